#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "shark/backend/Backend.h"
#include "shark/host/Placement.h"
#include "shark/ir/Fingerprint.h"
#include "test/unit/Catch.h"
#include "test/unit/SampleGraph.h"
#include "vm/code/MachineCode.h"
#include "vm/objects/Code.h"

namespace thresher::test {
namespace {

TEST_CASE("An image is placed with its fixups applied, or refused") {
  using shark::Fixup;
  constexpr uint32_t word = sizeof(uintptr_t);
  shark::Image image{std::vector<uint8_t>(1 + (3 * word)), 1};
  image.fixups = {{1}, {1 + word, Fixup::Kind::Function, "getpid"}, {1 + (2 * word), Fixup::Kind::Distance, "getpid"}};
  const uintptr_t addend = 5;
  for (const Fixup& fixup : image.fixups) std::memcpy(&image.bytes[fixup.offset], &addend, word);
  const shark::Placement placed = shark::place(image);
  REQUIRE(placed.entry == &placed.memory[1]);
  std::array<uintptr_t, 3> words{};
  std::memcpy(words.data(), placed.entry, sizeof words);
  const auto base = reinterpret_cast<uintptr_t>(placed.memory.data());
  const auto function = reinterpret_cast<uintptr_t>(dlsym(RTLD_DEFAULT, "getpid"));
  CHECK(words == std::array{base + addend, function + addend, function - base + addend});

  CHECK(shark::place({}).entry == nullptr);
  CHECK(shark::place({image.bytes, 0, {{2 + (2 * word)}}}).entry == nullptr);
  CHECK(shark::place({image.bytes, 0, {{UINT32_MAX}}}).entry == nullptr);
  CHECK_THAT(shark::place({image.bytes, 0, {{0, Fixup::Kind::Function, "nonesuch"}}}).error,
             Catch::Contains("nonesuch"));
}

#ifdef THRESHER_BACKEND
shark::Emitted compileSwitchOfFmas(const std::string& target, uint32_t wordSize, const shark::BackendOptions& options) {
  void* library = dlopen(THRESHER_BACKEND, RTLD_LAZY | RTLD_LOCAL);
  REQUIRE(library != nullptr);
  auto* create = reinterpret_cast<shark::CreateBackend*>(dlsym(library, shark::createBackendSymbol));
  std::string error;
  CHECK(create("another build's", {target, ""}, error) == nullptr);
  const std::unique_ptr<shark::Backend> backend(create(shark::backendFingerprint(), {target, ""}, error));
  REQUIRE(backend != nullptr);
  shark::Graph graph;
  buildSwitchOfFmas(graph, wordSize);
  return backend->compile(graph, options);
}

TEST_CASE("The back end links for every target") {
  const std::string target = GENERATE("amd64", "arm64", "armhf", "i386", "mips64el", "ppc64el", "riscv64", "s390x");
  const bool optimizes = GENERATE(false, true);
  const bool isWalkable = GENERATE(false, true);
  CAPTURE(target, optimizes, isWalkable);
  const shark::Emitted emitted =
      compileSwitchOfFmas(target, target == "armhf" || target == "i386" ? 4 : 8,
                          {.optimizes = optimizes, .keepsFramePointer = isWalkable, .describesFrames = isWalkable});
  REQUIRE_THAT(emitted.error, Catch::Equals(""));
  const bool callsFloor = std::ranges::count(emitted.image.fixups, "floor", &shark::Fixup::function) != 0;
  CHECK(callsFloor == (target != "arm64" && target != "ppc64el" && target != "riscv64" && target != "s390x"));
  CHECK((emitted.image.unwindSize != 0) == (isWalkable && target != "armhf"));
}

TEST_CASE("An image runs at any place in a page") {
  const shark::Emitted emitted =
      compileSwitchOfFmas(THRESHER_TARGET, sizeof(void*), {.optimizes = GENERATE(false, true)});
  REQUIRE_THAT(emitted.error, Catch::Equals(""));
  for (Word n = 0; n < 70; n++) {
    allocateMachineCode(machineCodeAlignment * (1 + (n % 2)));
    const shark::Placement placed = shark::place(emitted.image);
    REQUIRE(placed.entry != nullptr);
    flushMachineCode(placed.memory);
    publishMachineCode();
    std::array<void*, 2> code{};
    const Slot result = reinterpret_cast<Entry>(placed.entry)(nullptr, reinterpret_cast<Code*>(code.data()), n % 13, 0,
                                                              0, 0, 2.5, 0, 0, 0);
    CHECK(fromSlot<double>(result) == (n % 13 == 12 ? 2.5 : 6 + (n % 13)));
  }
}
#endif

}  // namespace
}  // namespace thresher::test
