// Links with RuntimeDyld, LLVM's older linker, on the targets that JITLink does not know.
#include <dlfcn.h>
#include <llvm/ExecutionEngine/RTDyldMemoryManager.h>
#include <llvm/Object/ObjectFile.h>

#include <algorithm>
#include <vector>

#include "shark/backend/Linker.h"

namespace thresher::shark {
namespace {

// Puts an object's sections end to end in one block.
class DyldMemory final : public llvm::RTDyldMemoryManager {
 public:
  explicit DyldMemory(Backend::Allocator allocator) : allocator_(allocator) {}

  bool needsToReserveAllocationSpace() override { return true; }

  // The sizes allow for the padding between sections of one kind, and here the kinds are mixed.
  void reserveAllocationSpace(uintptr_t code, llvm::Align codeAlignment, uintptr_t constants,
                              llvm::Align constantAlignment, uintptr_t data, llvm::Align dataAlignment) override {
    const uint64_t padding = 4 * std::max({codeAlignment, constantAlignment, dataAlignment}).value();
    block = allocator_(code + constants + data + padding);
    std::ranges::fill(block, 0);
  }

  uint8_t* allocateCodeSection(uintptr_t size, unsigned alignment, unsigned /*id*/, llvm::StringRef /*name*/) override {
    return take(size, llvm::MaybeAlign(alignment).valueOrOne());
  }

  uint8_t* allocateDataSection(uintptr_t size, unsigned alignment, unsigned /*id*/, llvm::StringRef /*name*/,
                               bool /*isReadOnly*/) override {
    return take(size, llvm::MaybeAlign(alignment).valueOrOne());
  }

  uint64_t getSymbolAddress(const std::string& name) override {
    return reinterpret_cast<uintptr_t>(dlsym(RTLD_DEFAULT, name.c_str()));
  }

  void registerEHFrames(uint8_t* /*start*/, uint64_t /*address*/, size_t /*size*/) override {}
  bool finalizeMemory(std::string* /*error*/) override { return false; }

  bool overflowed() const { return !scratch_.empty(); }

  std::span<uint8_t> block;

 private:
  // RuntimeDyld ends the process if it is refused memory, so what does not fit is linked on the side and thrown away.
  uint8_t* take(size_t size, llvm::Align alignment) {
    const size_t start = used_ + llvm::offsetToAlignedAddr(block.data() + used_, alignment);
    if (block.empty() || start + size > block.size()) {
      uint8_t* scratch = scratch_.emplace_back(size + alignment.value()).data();
      return scratch + llvm::offsetToAlignedAddr(scratch, alignment);
    }
    used_ = start + size;
    return block.data() + start;
  }

  Backend::Allocator allocator_;
  size_t used_ = 0;
  std::vector<std::vector<uint8_t>> scratch_;
};

class DyldLinker final : public Linker {
 public:
  explicit DyldLinker(Backend::Allocator allocator) : allocator_(allocator) {}

  void link(llvm::StringRef object, llvm::StringRef symbol, Emitted& result) override {
    auto file = llvm::object::ObjectFile::createObjectFile({object, symbol});
    if (!file) {
      result.error = llvm::toString(file.takeError());
      return;
    }
    DyldMemory memory(allocator_);
    llvm::RuntimeDyld linker(memory, memory);
    const auto loaded = linker.loadObject(**file);
    if (!linker.hasError() && !memory.overflowed()) linker.resolveRelocations();
    result.memory = memory.block;
    if (linker.hasError()) {
      result.error = linker.getErrorString();
    } else if (memory.overflowed()) {
      result.error = "no memory for machine code";
    } else {
      result.entry = linker.getSymbolLocalAddress(symbol);
    }
  }

 private:
  Backend::Allocator allocator_;
};

}  // namespace

std::unique_ptr<Linker> createDyldLinker(Backend::Allocator allocator) {
  return std::make_unique<DyldLinker>(allocator);
}

}  // namespace thresher::shark
