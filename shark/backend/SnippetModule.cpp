#include "shark/backend/SnippetModule.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <algorithm>

#include "shark/backend/SnippetAssembly.h"

namespace thresher::shark {
namespace {

std::unique_ptr<llvm::Module> parseSnippet(const Snippet& snippet, const llvm::Module& host) {
  llvm::SMDiagnostic diagnostic;
  std::unique_ptr<llvm::Module> module =
      llvm::parseAssembly({snippet.code, "<llvm>"}, diagnostic, host.getContext(), nullptr,
                          [&](llvm::StringRef, llvm::StringRef) { return host.getDataLayoutStr(); });
  std::string message;
  llvm::raw_string_ostream out(message);
  if (module == nullptr) diagnostic.print(nullptr, out, false, false);
  if (module == nullptr || llvm::verifyModule(*module, &out)) throw SnippetMistake{message};

  // What a compiler wrote about its own target means nothing here.
  module->setTargetTriple(host.getTargetTriple());
  llvm::StripDebugInfo(*module);
  while (!module->named_metadata_empty()) module->eraseNamedMetadata(&*module->named_metadata_begin());
  return module;
}

// Each method that inlines the snippet gets a copy of all of it, so it can have no state.
llvm::Function& soleFunctionOf(llvm::Module& module) {
  std::vector<llvm::Function*> defined;
  for (llvm::GlobalValue& global : module.global_values()) {
    auto* function = llvm::dyn_cast<llvm::Function>(&global);
    auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
    if (function != nullptr && !function->isDeclaration()) {
      defined.push_back(function);
    } else if (variable != nullptr && variable->isConstant() && variable->hasInitializer()) {
      variable->setLinkage(llvm::GlobalValue::PrivateLinkage);
      variable->setComdat(nullptr);
    } else if (function == nullptr || function->getIntrinsicID() == llvm::Intrinsic::not_intrinsic) {
      throw SnippetMistake{"@" + global.getName().str() + " is neither a constant nor an intrinsic"};
    }
  }
  if (defined.size() != 1)
    throw SnippetMistake{llvm::formatv("the IR must define one function, and defines {0}", defined.size())};
  return *defined.front();
}

void checkBody(const llvm::Function& function) {
  if (!function.use_empty()) throw SnippetMistake{"the function refers to itself"};
  bool hasAssembly = !function.getParent()->getModuleInlineAsm().empty();
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::AllocaInst>(instruction)) throw SnippetMistake{"a snippet cannot use alloca"};
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    hasAssembly |= call != nullptr && call->isInlineAsm();
  }
  if (hasAssembly) throw SnippetMistake{"a snippet of IR cannot have inline assembly"};
}

void checkType(const llvm::FunctionType& actual, const llvm::FunctionType& wanted) {
  const auto fits = [](llvm::Type* a, llvm::Type* b) {
    return a == b || (a->isVectorTy() && b->isVectorTy() && llvm::CastInst::isBitCastable(a, b));
  };
  if (!actual.isVarArg() && std::ranges::equal(actual.subtypes(), wanted.subtypes(), fits)) return;
  std::string message;
  llvm::raw_string_ostream(message) << "the function is " << actual << ", and the method type needs " << wanted;
  throw SnippetMistake{message};
}

}  // namespace

llvm::Function& importSnippet(llvm::Module& module, const Snippet& snippet, llvm::FunctionType& type) {
  if (!snippet.clobbers.empty()) throw SnippetMistake{"a snippet of IR cannot clobber registers"};
  std::unique_ptr<llvm::Module> own = parseSnippet(snippet, module);
  llvm::Function& function = soleFunctionOf(*own);
  checkBody(function);
  checkType(*function.getFunctionType(), type);
  function.setLinkage(llvm::GlobalValue::ExternalLinkage);
  function.setComdat(nullptr);
  function.setCallingConv(llvm::CallingConv::C);
  function.setName("snippet." + std::to_string(module.size()));
  const std::string name = function.getName().str();
  if (llvm::Linker::linkModules(module, std::move(own))) throw SnippetMistake{"the IR does not link"};
  return *module.getFunction(name);
}

void inlineSnippet(llvm::Function& function) {
  while (!function.use_empty()) {
    llvm::InlineFunctionInfo unused;
    const llvm::InlineResult result = llvm::InlineFunction(*llvm::cast<llvm::CallBase>(function.user_back()), unused);
    if (!result.isSuccess())
      return function.getContext().emitError(llvm::Twine("the IR cannot be inlined: ") + result.getFailureReason());
  }
  function.eraseFromParent();
}

}  // namespace thresher::shark
