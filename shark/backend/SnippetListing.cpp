#include "shark/backend/SnippetListing.h"

#include <llvm-c/Disassembler.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/TargetSelect.h>

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <vector>

namespace thresher::shark {
namespace {

class ErrorCollector final : public llvm::DiagnosticHandler {
 public:
  explicit ErrorCollector(std::string& errors) : errors_(errors) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() != llvm::DS_Error) return true;
    if (!errors_.empty() && !errors_.ends_with('\n')) errors_ += '\n';
    llvm::raw_string_ostream out(errors_);
    llvm::DiagnosticPrinterRawOStream printer(out);
    diagnostic.print(printer);
    return true;
  }

 private:
  std::string& errors_;
};

}  // namespace

void collectErrors(llvm::LLVMContext& context, std::string& errors) {
  context.setDiagnosticHandler(std::make_unique<ErrorCollector>(errors));
}

std::string disassemble(llvm::StringRef object, const llvm::TargetMachine& machine) {
  static std::once_flag registered;
  std::call_once(registered, llvm::InitializeAllDisassemblers);
  const std::unique_ptr<void, void (*)(void*)> disassembler(
      LLVMCreateDisasmCPUFeatures(machine.getTargetTriple().str().c_str(), machine.getTargetCPU().str().c_str(),
                                  machine.getTargetFeatureString().str().c_str(), nullptr, 0, nullptr, nullptr),
      LLVMDisasmDispose);
  if (disassembler == nullptr) return "LLVM has no disassembler for this target\n";
  auto file = llvm::object::ObjectFile::createObjectFile({object, ""});
  if (!file) return llvm::toString(file.takeError()) + "\n";

  std::string listing;
  for (const llvm::object::SectionRef& section : (*file)->sections()) {
    if (!section.isText()) continue;
    const llvm::StringRef contents = llvm::expectedToOptional(section.getContents()).value_or("");
    std::vector<uint8_t> code(contents.begin(), contents.end());
    for (size_t at = 0, size = 0; at < code.size(); at += size) {
      std::array<char, 200> text{};
      size = LLVMDisasmInstruction(disassembler.get(), &code[at], code.size() - at, at, text.data(), text.size());
      const char* instruction = size != 0 ? text.data() : "\t(not an instruction)";
      size = std::max<size_t>(size, machine.getMCAsmInfo()->getMinInstAlignment());
      listing +=
          llvm::formatv("  {0:x-4}: {1,-22}{2}\n", at, llvm::toHex(contents.substr(at, size), true), instruction);
    }
  }
  return listing;
}

}  // namespace thresher::shark
