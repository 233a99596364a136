// Links with ORC and JITLink.
#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#if LLVM_VERSION_MAJOR >= 21
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>
#endif

#include <algorithm>
#include <utility>

#include "shark/backend/Linker.h"

namespace thresher::shark {
namespace {

namespace jitlink = llvm::jitlink;
namespace orc = llvm::orc;

// Puts an object's segments end to end in one block. ORC's own manager would give each a page.
class OrcMemory final : public jitlink::JITLinkMemoryManager {
 public:
  explicit OrcMemory(Backend::Allocator allocator) : allocator_(allocator) {}

  void allocate(const jitlink::JITLinkDylib* /*library*/, jitlink::LinkGraph& graph,
                OnAllocatedFunction done) override {
    jitlink::BasicLayout layout(graph);
    // Relative to an unknown base, a segment may need all of its alignment.
    uint64_t size = 0;
    for (auto& [group, segment] : layout.segments())
      size += segment.Alignment.value() + segment.ContentSize + segment.ZeroFillSize;
    block = allocator_(size);
    if (block.empty()) return done(llvm::createStringError(std::errc::not_enough_memory, "no memory for machine code"));
    std::ranges::fill(block, 0);
    char* next = reinterpret_cast<char*>(block.data());
    for (auto& [group, segment] : layout.segments()) {
      segment.WorkingMem = reinterpret_cast<char*>(llvm::alignAddr(next, segment.Alignment));
      segment.Addr = orc::ExecutorAddr::fromPtr(segment.WorkingMem);
      next = segment.WorkingMem + segment.ContentSize + segment.ZeroFillSize;
    }
    if (llvm::Error error = layout.apply()) return done(std::move(error));
    done(std::make_unique<InPlace>(orc::ExecutorAddr::fromPtr(block.data())));
  }

  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction done) override {
    for (FinalizedAlloc& allocation : allocations) allocation.release();
    done(llvm::Error::success());
  }

  std::span<uint8_t> block;  // the latest

 private:
  class InPlace final : public InFlightAlloc {
   public:
    explicit InPlace(orc::ExecutorAddr address) : address_(address) {}
    void abandon(OnAbandonedFunction done) override { done(llvm::Error::success()); }
    void finalize(OnFinalizedFunction done) override { done(FinalizedAlloc(address_)); }

   private:
    orc::ExecutorAddr address_;
  };

  Backend::Allocator allocator_;
};

class OrcLinker final : public Linker {
 public:
  explicit OrcLinker(Backend::Allocator allocator)
      : memory_(allocator),
        session_(llvm::cantFail(
            orc::SelfExecutorProcessControl::Create(nullptr, std::make_unique<orc::InPlaceTaskDispatcher>()))),
        layer_(session_, memory_),
        library_(session_.createBareJITDylib("java")) {
    library_.addGenerator(llvm::cantFail(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess('\0')));
    session_.setErrorReporter([this](llvm::Error error) { problem_ += llvm::toString(std::move(error)) + "; "; });
  }

  ~OrcLinker() override { llvm::consumeError(session_.endSession()); }

  void link(llvm::StringRef object, llvm::StringRef symbol, Emitted& result) override {
    const orc::ResourceTrackerSP tracker = library_.createResourceTracker();
    llvm::Error error = layer_.add(tracker, llvm::MemoryBuffer::getMemBuffer(object, symbol, false));
    if (!error) {
      llvm::Expected<orc::ExecutorSymbolDef> found = session_.lookup({&library_}, symbol);
      if (found) {
        result.entry = found->getAddress().toPtr<void*>();
      } else {
        error = found.takeError();
      }
    }
    error = llvm::joinErrors(std::move(error), tracker->remove());
    if (error) result.error = std::exchange(problem_, {}) + llvm::toString(std::move(error));
    result.memory = std::exchange(memory_.block, {});
    session_.getSymbolStringPool()->clearDeadEntries();
  }

 private:
  OrcMemory memory_;
  orc::ExecutionSession session_;
  orc::ObjectLinkingLayer layer_;
  orc::JITDylib& library_;
  std::string problem_;
};

}  // namespace

std::unique_ptr<Linker> createOrcLinker(Backend::Allocator allocator) { return std::make_unique<OrcLinker>(allocator); }

}  // namespace thresher::shark
