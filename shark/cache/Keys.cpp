#include "shark/cache/Keys.h"

#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <span>
#include <string>

#include "vm/code/Engines.h"
#include "vm/loading/ClassDigests.h"
#include "vm/objects/Library.h"
#include "vm/support/Fields.h"
#include "vm/support/Settings.h"
#include "vm/support/ThisLibrary.h"

namespace thresher::shark {
namespace {

// The notes hold the linker's digest of the library, and the library a fingerprint of the back end.
Hasher describeCompiler() {
  Hasher hasher;
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(startOfVm());
  for (const ElfW(Phdr) & segment :
       std::span(reinterpret_cast<const ElfW(Phdr)*>(startOfVm() + header.e_phoff), header.e_phnum)) {
    if (segment.p_type == PT_NOTE) hasher.addBytes(startOfVm() + segment.p_offset, segment.p_filesz);
  }
  forEachField(static_cast<const CodeSettings&>(settings), [&](const auto& setting) { hasher.add(setting); });
  return hasher;
}

// What LLVM would detect, without opening it: the first processor's name and features, in each port's words.
void describeProcessor(Hasher& hasher) {
  for (const unsigned long kind : {AT_HWCAP, AT_HWCAP2}) hasher.add(getauxval(kind));
  constexpr std::array<std::string_view, 8> titles{"model", "flags",     "Features",   "CPU part",
                                                   "cpu\t", "cpu model", "facilities", "features"};
  std::ifstream description("/proc/cpuinfo");
  // Code for an unknown processor serves this process alone.
  if (!description) hasher.add(getpid()).add(std::time(nullptr));
  for (std::string line; std::getline(description, line) && !line.empty();) {
    if (std::ranges::any_of(titles, [&](std::string_view title) { return line.starts_with(title); })) hasher.add(line);
  }
}

// The front end also knows where the library keeps the fields that the VM uses.
Digest digestEnvironment() {
  Hasher hasher = describeCompiler();
  if (settings.cpu.empty()) describeProcessor(hasher);
  for (const library::KnownClass& known : library::knownClasses()) {
    if (*known.place == nullptr) continue;
    for (const Field& field : (*known.place)->fields) hasher.add(field.name()->hash()).add(field.offset);
    hasher.add((*known.place)->file->major);
  }
  return hasher.finish();
}

}  // namespace

Digest keyOf(const Method& method, std::optional<uint32_t> loop, Tier tier) {
  static const Digest environment = digestEnvironment();
  Hasher hasher;
  hasher.add(environment).add(digestOf(*method.pool)).add(method.name->text()).add(method.descriptor->text());
  return hasher.add(loop.value_or(UINT32_MAX)).add(tier).add(engines.reportsExceptions.load()).finish();
}

uint32_t hintOf(const Method& method, std::optional<uint32_t> loop) {
  const std::array<uint64_t, 4> parts{classHashOf(*method.holder), method.name->hash(), method.descriptor->hash(),
                                      loop.value_or(UINT32_MAX)};
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(parts.data()), sizeof(parts)});
}

uint64_t programHint() { return truncatedDigest(describeCompiler().add(settings.program).finish()); }

}  // namespace thresher::shark
