// The plug-in: lowers, optimises, generates an object and links it.
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>
#include <mutex>

#include "shark/backend/Backend.h"
#include "shark/backend/Generator.h"
#include "shark/backend/Linker.h"
#include "shark/backend/Lowering.h"
#include "shark/backend/Pipeline.h"
#include "shark/backend/SnippetListing.h"
#include "shark/backend/Target.h"
#include "shark/ir/Fingerprint.h"

namespace thresher::shark {
namespace {

// A context keeps every constant and metadata node that it has made.
constexpr unsigned compilationsPerContext = 256;

std::unique_ptr<llvm::Module> newModule(llvm::LLVMContext& context, const llvm::TargetMachine& machine) {
  auto module = std::make_unique<llvm::Module>("shark", context);
  module->setDataLayout(machine.createDataLayout());
#if LLVM_VERSION_MAJOR >= 21
  module->setTargetTriple(machine.getTargetTriple());
#else
  module->setTargetTriple(machine.getTargetTriple().str());
#endif
  return module;
}

// For profilers and debuggers: the VM walks its own frame records.
void makeWalkable(llvm::Function& function, const llvm::TargetMachine& machine, const BackendOptions& options) {
  if (options.describesFrames) function.setUWTableKind(llvm::UWTableKind::Async);
  if (!options.keepsFramePointer) return;
  function.addFnAttr("frame-pointer", "all");
  if (machine.getTargetTriple().isSystemZ())
    function.addFnAttr("target-features", (machine.getTargetFeatureString() + ",+backchain").str());
}

// Such code enters the safe state, so a collection can happen outside its calls.
bool callsNativeCode(const Graph& graph) {
  return llvm::any_of(graph.blocks, [](const Block* block) {
    return llvm::any_of(block->nodes,
                        [](const Node* x) { return x->op == Op::CallNative || x->op == Op::CallForeign; });
  });
}

Generator::Passes passesFor(const Graph& graph, const BackendOptions& options) {
  using enum Generator::Passes;
  const auto computes = [&](bool (*isWanted)(Type)) {
    return llvm::any_of(graph.blocks, [&](const Block* block) {
      return llvm::any_of(block->nodes, [&](const Node* x) { return isWanted(x->type); });
    });
  };
  if (!options.optimizes || !graph.snippets.empty() || computes(isVector)) return All;
  if (options.drafts) return Draft;
  return options.isThorough || graph.hasTightLoops || computes(isFloating) ? All : Plain;
}

// The code that another target would get, but for its offsets, which are this VM's.
std::string listForeignCode(const Graph& graph, const BackendOptions& options) {
  const auto level = options.optimizes ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None;
  const auto [name, processor] = llvm::StringRef(options.printedTarget).split(':');
  llvm::Expected<const Target&> target = Target::named(name);
  llvm::Expected<Machine> machine = target ? target->createMachine(processor.str(), level) : target.takeError();
  if (!machine) return llvm::toString(machine.takeError()) + "\n";
  llvm::LLVMContext context;
  std::string errors;
  collectErrors(context, errors);
  const std::unique_ptr<llvm::Module> module = newModule(context, **machine);
  llvm::Function& function = Lowering(graph, *module, **machine, options.optimizes, target->keepsStoresInOrder()).run();
  if (options.optimizes) Pipeline(**machine).optimize(function, graph.hasTightLoops, options);
  target->completeBarriers(function);
  const std::string listing = Generator(**machine, llvm::CodeGenFileType::AssemblyFile).generate(*module).str();
  return errors.empty() ? listing : errors;
}

class LlvmBackend final : public Backend {
 public:
  LlvmBackend(const Target& target, Machine optimizing, Machine quick)
      : target_(target),
        optimizing_(std::move(optimizing)),
        quick_(std::move(quick)),
        pipeline_(*optimizing_),
        linker_(target.linker == Target::Linking::JitLink ? createOrcLinker() : createDyldLinker()) {}

  Emitted compile(const Graph& graph, const BackendOptions& options) override {
    if (compilations_++ % compilationsPerContext == 0) context_ = std::make_unique<llvm::LLVMContext>();
    llvm::TargetMachine& machine = options.optimizes ? *optimizing_ : *quick_;
    const std::unique_ptr<llvm::Module> module = newModule(*context_, machine);

    Emitted result;
    collectErrors(*context_, result.error);
    llvm::Function& function = Lowering(graph, *module, machine, options.optimizes, target_.keepsStoresInOrder()).run();
    if (!result.error.empty()) return result;
    if (options.verifies || !graph.snippets.empty()) {
      if (llvm::raw_string_ostream problems(result.error); llvm::verifyFunction(function, &problems)) return result;
    }
    const Generator::Passes passes = passesFor(graph, options);
    if (passes == Generator::Passes::Draft) {
      pipeline_.draft(function);
    } else if (options.optimizes) {
      pipeline_.optimize(function, graph.hasTightLoops, options);
    }
    target_.completeBarriers(function);
    makeWalkable(function, machine, options);

    llvm::raw_string_ostream listing(result.listing);
    if (options.printsLlvm) module->print(listing, nullptr);
    if (options.printsAssembly && options.printedTarget.empty()) {
      listing << Generator(machine, llvm::CodeGenFileType::AssemblyFile, passes).generate(*llvm::CloneModule(*module));
    } else if (options.printsAssembly) {
      listing << listForeignCode(graph, options);
    }
    const std::string symbol = function.getName().str();
    Generator& generator =
        generators_.try_emplace({&machine, passes}, machine, llvm::CodeGenFileType::ObjectFile, passes).first->second;
    const llvm::StringRef object = generator.generate(*module);
    if (!result.error.empty()) return result;
    if (options.disassembles) listing << disassemble(object, machine);
    if (std::optional<Image> image = takeSelfContained(object, symbol)) {
      result.image = std::move(*image);
    } else if (llvm::Error error = linker_->link(object, symbol).moveInto(result.image)) {
      result.error = llvm::toString(std::move(error));
    }
    if (!callsNativeCode(graph)) result.image.frameMap = generator.takeFrameMap();
    return result;
  }

  std::string features() override {
    std::string names;
    for (const auto& feature : optimizing_->getMCSubtargetInfo()->getEnabledProcessorFeatures())
      names += (names.empty() ? "" : " ") + std::string(feature.Key);
    return names;
  }

 private:
  const Target& target_;
  Machine optimizing_;
  Machine quick_;
  std::map<std::pair<llvm::TargetMachine*, Generator::Passes>, Generator> generators_;
  std::unique_ptr<llvm::LLVMContext> context_;
  unsigned compilations_ = 0;
  Pipeline pipeline_;
  std::unique_ptr<Linker> linker_;
};

}  // namespace

extern "C" __attribute__((visibility("default"))) CreateBackend thresherCreateBackend;

Backend* thresherCreateBackend(const char* fingerprint, const Processor& processor, std::string& error) {
  if (llvm::StringRef(fingerprint) != backendFingerprint()) {
    error = std::string(backendFileName) + " is from another build";
    return nullptr;
  }
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    // Out-of-order processors gain nothing from a second scheduling, and predict a few tests better than a table's
    // jump, and than the arithmetic that would join them. RuntimeDyld does not know MIPS's hint for calls. A store that
    // is narrowed to the bytes which change would mix them with another thread's value. A floating-point sum in a
    // vectorised loop is added lane by lane, in Java's order.
    const std::array arguments{"shark",
                               "-disable-post-ra",
                               "-force-ordered-reductions",
                               "-min-jump-table-entries=8",
                               "-x86-br-merging-likely-bias=-3",
                               "-mips-jalr-reloc=false",
                               "-combiner-reduce-load-op-store-width=false",
                               "-combiner-shrink-load-replace-store-with-store=false"};
    llvm::cl::ParseCommandLineOptions(arguments.size(), arguments.data(), "", &llvm::nulls());
  });
  llvm::Expected<const Target&> target = processor.target.empty() ? Target::host() : Target::named(processor.target);
  if (!target) {
    error = llvm::toString(target.takeError());
    return nullptr;
  }
  std::vector<Machine> machines;
  for (const auto level : {llvm::CodeGenOptLevel::Default, llvm::CodeGenOptLevel::None}) {
    llvm::Expected<Machine> machine = processor.target.empty() && processor.cpu.empty()
                                          ? target->createHostMachine(level)
                                          : target->createMachine(processor.cpu, level);
    if (!machine) {
      error = llvm::toString(machine.takeError());
      return nullptr;
    }
    machines.push_back(std::move(*machine));
  }
  return new LlvmBackend(*target, std::move(machines[0]), std::move(machines[1]));
}

}  // namespace thresher::shark
