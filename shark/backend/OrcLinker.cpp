// Links with ORC and JITLink, at a made-up address. The link graph's edges then say which words hold addresses.
#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <llvm/ExecutionEngine/JITLink/aarch32.h>
#include <llvm/ExecutionEngine/JITLink/aarch64.h>
#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#if LLVM_VERSION_MAJOR >= 21
#include <llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h>
#endif

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "shark/backend/Linker.h"

namespace thresher::shark {
namespace {

namespace jitlink = llvm::jitlink;
namespace orc = llvm::orc;

WordFormat wordsOf(const jitlink::LinkGraph& graph) { return {graph.getPointerSize(), graph.getEndianness()}; }

// Both are too high for a short form of address, and too far apart for a call to skip its stub.
uint64_t imageAddress(WordFormat word) { return uint64_t{1} << ((8 * word.size) - 4); }
uint64_t functionAddress(WordFormat word) { return 4 * imageAddress(word); }

// Puts an object's segments end to end in the image. ORC's own manager would give each a page.
class OrcMemory final : public jitlink::JITLinkMemoryManager {
 public:
  explicit OrcMemory(Image& image) : image_(image) {}

  void allocate(const jitlink::JITLinkDylib* /*library*/, jitlink::LinkGraph& graph,
                OnAllocatedFunction done) override {
    jitlink::BasicLayout layout(graph);
    start = orc::ExecutorAddr(imageAddress(wordsOf(graph)));
    uint64_t size = 0;
    for (auto& [group, segment] : layout.segments()) {
      if (segment.Alignment > Image::alignment)
        return done(llvm::createStringError("the code needs too strict an alignment"));
      segment.Addr = start + llvm::alignTo(size, segment.Alignment);
      size = segment.Addr - start + segment.ContentSize + segment.ZeroFillSize;
    }
    image_.bytes.resize(size);
    for (auto& [group, segment] : layout.segments())
      segment.WorkingMem = reinterpret_cast<char*>(image_.bytes.data()) + (segment.Addr - start);
    if (llvm::Error error = layout.apply()) return done(std::move(error));
    done(std::make_unique<InPlace>(start));
  }

  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction done) override {
    for (FinalizedAlloc& allocation : allocations) allocation.release();
    done(llvm::Error::success());
  }

  orc::ExecutorAddr start;  // of the latest image

 private:
  class InPlace final : public InFlightAlloc {
   public:
    explicit InPlace(orc::ExecutorAddr address) : address_(address) {}
    void abandon(OnAbandonedFunction done) override { done(llvm::Error::success()); }
    void finalize(OnFinalizedFunction done) override { done(FinalizedAlloc(address_)); }

   private:
    orc::ExecutorAddr address_;
  };

  Image& image_;
};

// ARMv7's stubs spread an address over two instructions. Those for older processors load a word.
llvm::Error addWordStubs(jitlink::LinkGraph& graph) {
  jitlink::aarch32::StubsManager_prev7 stubs;
  jitlink::visitExistingEdges(graph, stubs);
  return llvm::Error::success();
}

// ADRP rounds its own address down to a page, which would tie the image to its offset in one. ADR reaches the same
// point of the image from anywhere, and differs in one bit.
llvm::Error replacePageAddressing(jitlink::LinkGraph& graph) {
  constexpr uint64_t pageMask = 0xfff;
  for (jitlink::Block* block : graph.blocks()) {
    for (jitlink::Edge& edge : block->edges()) {
      if (edge.getKind() != jitlink::aarch64::Page21) continue;
      block->getAlreadyMutableContent()[edge.getOffset() + 3] &= 0x7f;
      const uint64_t target = edge.getTarget().getAddress().getValue() + edge.getAddend();
      edge.setKind(jitlink::aarch64::ADRLiteral21);
      edge.setAddend(edge.getAddend() - static_cast<int64_t>(target & pageMask));
    }
  }
  return llvm::Error::success();
}

// JITLink names its kinds of edge alike on every target but RISC-V, where they have ELF's names. There a pair of
// edges, such as an ADD and a SUB, gives the distance between two labels.
bool isRelative(llvm::StringRef kind) {
  constexpr std::array marks{"Delta",   "PCRel",      "PRel", "Branch", "Call", "Jump",
                             "Literal", "PageOffset", "_JAL", "_ADD",   "_SUB", "_SET"};
  return std::ranges::any_of(marks, [&](const char* mark) { return kind.contains_insensitive(mark); });
}

bool isWholeAddress(llvm::StringRef kind, WordFormat word) {
  return word.size == 8 ? kind.ends_with("Pointer64") || kind == "R_RISCV_64" : kind.ends_with("Pointer32");
}

std::string nameOf(const jitlink::Symbol& symbol) {
#if LLVM_VERSION_MAJOR >= 20
  return (*symbol.getName()).str();
#else
  return symbol.getName().str();
#endif
}

// Makes a fixup of each word that holds an address, and takes the made-up address out of it.
llvm::Error collectFixups(jitlink::LinkGraph& graph, Image& image) {
  const WordFormat word = wordsOf(graph);
  for (const jitlink::Block* block : graph.blocks()) {
    if (block->getSection().getMemLifetime() == orc::MemLifetime::NoAlloc) continue;
    for (const jitlink::Edge& edge : block->edges()) {
      const llvm::StringRef kind = graph.getEdgeKindName(edge.getKind());
      const bool isOutside = edge.getTarget().isExternal();
      if (!edge.isRelocation() || kind == "None" || (!isOutside && isRelative(kind))) continue;
      if (!isWholeAddress(kind, word)) return llvm::createStringError("the code holds part of an address, as " + kind);
      const auto offset = static_cast<uint32_t>(block->getFixupAddress(edge).getValue() - imageAddress(word));
      uint8_t* place = &image.bytes[offset];
      word.write(place, word.read(place) - (isOutside ? functionAddress(word) : imageAddress(word)));
      image.fixups.push_back(isOutside ? Fixup{offset, Fixup::Kind::Function, nameOf(edge.getTarget())}
                                       : Fixup{offset});
    }
  }
  std::ranges::sort(image.fixups, {}, &Fixup::offset);
  if (const jitlink::Section* table = graph.findSectionByName(".eh_frame"); table != nullptr && !table->empty()) {
    const jitlink::SectionRange range(*table);
    image.unwindOffset = range.getStart().getValue() - imageAddress(word);
    image.unwindSize = range.getSize();
  }
  return llvm::Error::success();
}

class PositionIndependence final : public orc::ObjectLinkingLayer::Plugin {
 public:
  explicit PositionIndependence(Image& image) : image_(image) {}

  void modifyPassConfig(orc::MaterializationResponsibility& /*unit*/, jitlink::LinkGraph& graph,
                        jitlink::PassConfiguration& passes) override {
    if (graph.getTargetTriple().isARM()) passes.PostPrunePasses.insert(passes.PostPrunePasses.begin(), addWordStubs);
    if (graph.getTargetTriple().isAArch64()) passes.PreFixupPasses.emplace_back(replacePageAddressing);
    // The C functions are resolved when the image is placed, so ORC must not fail for want of them.
    passes.PostPrunePasses.emplace_back([](jitlink::LinkGraph& pruned) {
      for (jitlink::Symbol* function : pruned.external_symbols()) function->setWeaklyReferenced(true);
      return llvm::Error::success();
    });
    passes.PreFixupPasses.insert(passes.PreFixupPasses.begin(), [](jitlink::LinkGraph& resolved) {
      for (jitlink::Symbol* function : resolved.external_symbols())
        function->getAddressable().setAddress(orc::ExecutorAddr(functionAddress(wordsOf(resolved))));
      return llvm::Error::success();
    });
    passes.PostFixupPasses.emplace_back([this](jitlink::LinkGraph& linked) { return collectFixups(linked, image_); });
  }

  llvm::Error notifyFailed(orc::MaterializationResponsibility& /*unit*/) override { return llvm::Error::success(); }
  llvm::Error notifyRemovingResources(orc::JITDylib& /*library*/, orc::ResourceKey /*key*/) override {
    return llvm::Error::success();
  }
  void notifyTransferringResources(orc::JITDylib& /*library*/, orc::ResourceKey /*to*/,
                                   orc::ResourceKey /*from*/) override {}

 private:
  Image& image_;
};

class OrcLinker final : public Linker {
 public:
  OrcLinker()
      : session_(llvm::cantFail(
            orc::SelfExecutorProcessControl::Create(nullptr, std::make_unique<orc::InPlaceTaskDispatcher>()))),
        layer_(session_, memory_),
        library_(session_.createBareJITDylib("java")) {
    layer_.addPlugin(std::make_unique<PositionIndependence>(image_));
    session_.setErrorReporter([this](llvm::Error error) { problem_ += llvm::toString(std::move(error)) + "; "; });
  }

  ~OrcLinker() override { llvm::consumeError(session_.endSession()); }

  llvm::Expected<Image> link(llvm::StringRef object, llvm::StringRef symbol) override {
    image_ = {};
    const orc::ResourceTrackerSP tracker = library_.createResourceTracker();
    llvm::Error error = layer_.add(tracker, llvm::MemoryBuffer::getMemBuffer(object, symbol, false));
    if (!error) {
      llvm::Expected<orc::ExecutorSymbolDef> found = session_.lookup({&library_}, symbol);
      if (found) {
        image_.entry = static_cast<uint32_t>(found->getAddress() - memory_.start);
      } else {
        error = found.takeError();
      }
    }
    error = llvm::joinErrors(std::move(error), tracker->remove());
    session_.getSymbolStringPool()->clearDeadEntries();
    if (error) return llvm::createStringError(std::exchange(problem_, {}) + llvm::toString(std::move(error)));
    return std::move(image_);
  }

 private:
  Image image_;  // being linked
  OrcMemory memory_{image_};
  orc::ExecutionSession session_;
  orc::ObjectLinkingLayer layer_;
  orc::JITDylib& library_;
  std::string problem_;
};

}  // namespace

std::unique_ptr<Linker> createOrcLinker() { return std::make_unique<OrcLinker>(); }

}  // namespace thresher::shark
