// The plug-in: lowers, optimises, generates an object and links it.
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <mutex>

#include "shark/backend/Backend.h"
#include "shark/backend/Linker.h"
#include "shark/backend/Lowering.h"
#include "shark/backend/Pipeline.h"

namespace thresher::shark {
namespace {

// A context keeps every constant and metadata node that it has made.
constexpr unsigned compilationsPerContext = 256;

using Machine = std::unique_ptr<llvm::TargetMachine>;

llvm::Expected<Machine> createMachine(const std::string& cpu, llvm::CodeGenOptLevel level) {
  llvm::Expected<llvm::orc::JITTargetMachineBuilder> builder = llvm::orc::JITTargetMachineBuilder::detectHost();
  if (!builder) return builder.takeError();
  builder->setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small).setCodeGenOptLevel(level);
  builder->getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  llvm::Expected<Machine> host = builder->createTargetMachine();
  if (!host || cpu.empty()) return host;
  if (!(*host)->getMCSubtargetInfo()->isCPUStringValid(cpu)) {
    return llvm::createStringError(std::errc::invalid_argument, "LLVM knows no processor named '%s'", cpu.c_str());
  }
  return builder->setCPU(cpu).setFeatures("").createTargetMachine();
}

// Setting up the code generator's passes takes as long as running the quick ones, so they are kept.
class Generator {
 public:
  Generator(llvm::TargetMachine& machine, llvm::CodeGenFileType kind) {
    machine.addPassesToEmitFile(passes_, stream_, nullptr, kind);
  }

  llvm::StringRef run(llvm::Module& module) {
    output_.clear();
    passes_.run(module);
    return output_;
  }

 private:
  llvm::SmallString<0> output_;
  llvm::raw_svector_ostream stream_{output_};
  llvm::legacy::PassManager passes_;
};

class LlvmBackend final : public Backend {
 public:
  LlvmBackend(Machine optimizing, Machine quick, Allocator allocator)
      : optimizing_(std::move(optimizing)),
        quick_(std::move(quick)),
        optimizingGenerator_(*optimizing_, llvm::CodeGenFileType::ObjectFile),
        quickGenerator_(*quick_, llvm::CodeGenFileType::ObjectFile),
        pipeline_(*optimizing_),
        linker_(allocator) {}

  Emitted compile(const Graph& graph, const BackendOptions& options) override {
    if (compilations_++ % compilationsPerContext == 0) context_ = std::make_unique<llvm::LLVMContext>();
    llvm::TargetMachine& machine = options.optimizes ? *optimizing_ : *quick_;
    llvm::Module module("shark", *context_);
    module.setDataLayout(machine.createDataLayout());
#if LLVM_VERSION_MAJOR >= 21
    module.setTargetTriple(machine.getTargetTriple());
#else
    module.setTargetTriple(machine.getTargetTriple().str());
#endif

    Emitted result;
    const llvm::Triple& triple = machine.getTargetTriple();
    llvm::Function& function = Lowering(graph, module, options.optimizes, triple.isX86() || triple.isSystemZ()).run();
    if (llvm::raw_string_ostream problems(result.error); llvm::verifyFunction(function, &problems)) return result;
    if (options.optimizes) pipeline_.optimize(function, graph.hasTightLoops);

    llvm::raw_string_ostream listing(result.listing);
    if (options.printsLlvm) module.print(listing, nullptr);
    if (options.printsAssembly)
      listing << Generator(machine, llvm::CodeGenFileType::AssemblyFile).run(*llvm::CloneModule(module));
    const std::string symbol = function.getName().str();
    linker_.link((options.optimizes ? optimizingGenerator_ : quickGenerator_).run(module), symbol, result);
    return result;
  }

 private:
  Machine optimizing_;
  Machine quick_;
  Generator optimizingGenerator_;
  Generator quickGenerator_;
  std::unique_ptr<llvm::LLVMContext> context_;
  unsigned compilations_ = 0;
  Pipeline pipeline_;
  Linker linker_;
};

}  // namespace

extern "C" __attribute__((visibility("default"))) CreateBackend thresherCreateBackend;

Backend* thresherCreateBackend(const std::string& cpu, Backend::Allocator allocator, std::string& error) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    // Out-of-order processors gain nothing from a second scheduling.
    const std::array arguments{"shark", "-disable-post-ra"};
    llvm::cl::ParseCommandLineOptions(arguments.size(), arguments.data(), "", &llvm::nulls());
  });
  std::vector<Machine> machines;
  for (const auto level : {llvm::CodeGenOptLevel::Default, llvm::CodeGenOptLevel::None}) {
    llvm::Expected<Machine> machine = createMachine(cpu, level);
    if (!machine) {
      error = llvm::toString(machine.takeError());
      return nullptr;
    }
    machines.push_back(std::move(*machine));
  }
  return new LlvmBackend(std::move(machines[0]), std::move(machines[1]), allocator);
}

}  // namespace thresher::shark
