// Each piece of code gets a file with one symbol and its unwind table. See "JIT Compilation Interface" in gdb's manual.
#include "runtime/profiler/Gdb.h"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>

#include <array>
#include <cstddef>
#include <mutex>
#include <string>
#include <utility>

#include "runtime/profiler/Names.h"

namespace thresher::profiler {

struct SymbolFileEntry {
  SymbolFileEntry* next;
  SymbolFileEntry* previous;
  const char* file;
  uint64_t size;
};

struct SymbolFileList {
  static constexpr uint32_t added = 1;

  uint32_t version = 1;
  uint32_t action = 0;
  SymbolFileEntry* subject = nullptr;
  SymbolFileEntry* first = nullptr;
};

// NOLINTBEGIN(bugprone-reserved-identifier): gdb looks for these names, and keeps a breakpoint in the function.
extern "C" {
[[gnu::visibility("default")]] SymbolFileList __jit_debug_descriptor;
[[gnu::visibility("default"), gnu::noinline]] void __jit_debug_register_code() {
  [[maybe_unused]] SymbolFileList* volatile shown = &__jit_debug_descriptor;
}
}
// NOLINTEND(bugprone-reserved-identifier)

namespace {

enum Section : uint8_t { NoSection, Text, UnwindTable, Symbols, Strings, sectionCount };

// The unwind table and the strings follow.
struct SymbolFileStart {
  ElfW(Ehdr) header;
  std::array<ElfW(Shdr), sectionCount> sections;
  std::array<ElfW(Sym), 2> symbols;
};

// The VM's own library knows the machine, its word size and byte order, and the flags of its ABI.
ElfW(Ehdr) symbolFileHeader() {
  Dl_info library{};
  dladdr(&__jit_debug_descriptor, &library);
  ElfW(Ehdr) header = *static_cast<const ElfW(Ehdr)*>(library.dli_fbase);
  header.e_type = ET_EXEC;
  header.e_entry = header.e_phoff = header.e_phnum = 0;
  header.e_shoff = offsetof(SymbolFileStart, sections);
  header.e_shentsize = sizeof(ElfW(Shdr));
  header.e_shnum = sectionCount;
  header.e_shstrndx = Strings;
  return header;
}

std::string symbolFile(const ElfW(Ehdr) & header, const PlacedCode& code) {
  std::string strings(1, '\0');
  const auto addString = [&](std::string_view text) {
    const auto offset = static_cast<uint32_t>(strings.size());
    strings.append(text).push_back('\0');
    return offset;
  };
  SymbolFileStart start{.header = header};
  const auto addSection = [&](Section index, const char* name, uint32_t type, size_t offset, size_t size) -> auto& {
    ElfW(Shdr) & section = start.sections[index];
    section = {.sh_name = addString(name), .sh_type = type, .sh_offset = offset, .sh_size = size, .sh_addralign = 1};
    return section;
  };
  const auto entry = reinterpret_cast<uintptr_t>(code.entry);
  const auto table = reinterpret_cast<uintptr_t>(code.unwindTable.data());
  // Constants may lie in either place, but sections must not overlap.
  const uintptr_t end = table > entry ? table : reinterpret_cast<uintptr_t>(code.memory.data()) + code.memory.size();

  auto& text = addSection(Text, ".text", SHT_NOBITS, sizeof start, end - entry);
  text.sh_flags = SHF_ALLOC | SHF_EXECINSTR;
  text.sh_addr = entry;
  auto& unwinding = addSection(UnwindTable, ".eh_frame", SHT_PROGBITS, sizeof start, code.unwindTable.size());
  unwinding.sh_flags = SHF_ALLOC;
  unwinding.sh_addr = table;

  auto& symbols = addSection(Symbols, ".symtab", SHT_SYMTAB, offsetof(SymbolFileStart, symbols), sizeof start.symbols);
  symbols.sh_link = Strings;
  symbols.sh_info = 1;  // the first that is global
  symbols.sh_entsize = sizeof(ElfW(Sym));
  ElfW(Sym) & function = start.symbols[1];
  function.st_name = addString(symbolFor(code));
  function.st_info = ELF32_ST_INFO(STB_GLOBAL, STT_FUNC);
  function.st_shndx = Text;
  function.st_value = entry;
  function.st_size = end - entry;

  auto& names = addSection(Strings, ".strtab", SHT_STRTAB, sizeof start + code.unwindTable.size(), 0);
  names.sh_size = strings.size();
  return std::string(reinterpret_cast<const char*>(&start), sizeof start)
      .append(code.unwindTable.begin(), code.unwindTable.end())
      .append(strings);
}

class GdbList final : public CodeObserver {
 public:
  // Its address is not used again, so an entry stays for good.
  void placed(const PlacedCode& code) override {
    const auto& file = *new std::string(symbolFile(header_, code));
    const std::scoped_lock guard(lock_);
    SymbolFileList& list = __jit_debug_descriptor;
    auto* entry = new SymbolFileEntry{list.first, nullptr, file.data(), file.size()};
    if (list.first != nullptr) list.first->previous = entry;
    list.first = list.subject = entry;
    list.action = SymbolFileList::added;
    __jit_debug_register_code();
  }

 private:
  const ElfW(Ehdr) header_ = symbolFileHeader();
  std::mutex lock_;
};

}  // namespace

void describeCodeToGdb() { codeObservers.push_back(new GdbList); }

}  // namespace thresher::profiler
