// Snippets. What is wrong with one is reported to the LLVM context, as the assembler's and the register allocator's
// complaints are.
#include "shark/backend/Lowering.h"
#include "shark/backend/SnippetAssembly.h"
#include "shark/backend/SnippetModule.h"

namespace thresher::shark {

llvm::Value* Lowering::lowerSnippet(const Node& node) {
  const Snippet& snippet = graph_.snippets[node.snippet];
  std::vector<llvm::Value*> arguments;
  arguments.reserve(node.inputs.size());
  for (const Node* argument : node.inputs) arguments.push_back(valueOf(argument));
  try {
    return snippet.form == Snippet::Form::Llvm ? callSnippetFunction(node, arguments)
                                               : callSnippetAssembly(node, arguments);
  } catch (const SnippetMistake& mistake) {
    context_.emitError(mistake.message);
    return node.type == Type::Void ? nullptr : llvm::PoisonValue::get(typeFor(node.type));
  }
}

llvm::Value* Lowering::callSnippetAssembly(const Node& node, const std::vector<llvm::Value*>& arguments) {
  const Snippet& snippet = graph_.snippets[node.snippet];
  // Code that may overwrite an argument's register could remove the collector's only reference to the object.
  if (node.op != Op::PureSnippet && (snippet.effects == Snippet::Effects::Unknown || !snippet.clobbers.empty())) {
    for (llvm::Value* argument : arguments) {
      if (argument->getType() == pointer_)
        store(argument, newStackSlots(pointer_, 1), Alias::Thread)->setVolatile(true);
    }
  }
  Snippet::Effects effects = Snippet::Effects::Writes;
  if (node.op != Op::Snippet) effects = node.op == Op::PureSnippet ? Snippet::Effects::Pure : Snippet::Effects::Reads;
  llvm::Value* result = emitSnippetAssembly(ir_, snippet, effects, typeFor(node.type), arguments);
  if (node.type != Type::Int) return result;
  const BasicType type = basicTypeOf(snippet.signature[0]);
  result = ir_.CreateTrunc(result, typeFor(type));
  return widen(type == BasicType::Boolean ? ir_.CreateIsNotNull(result) : result, type);
}

llvm::Value* Lowering::callSnippetFunction(const Node& node, std::vector<llvm::Value*> arguments) {
  const Snippet& snippet = graph_.snippets[node.snippet];
  llvm::Function*& function = snippetFunctions_[node.snippet];
  if (function == nullptr) {
    std::vector<llvm::Type*> types;
    for (const char letter : snippet.signature) {
      if (letter == 'Z') {
        types.push_back(ir_.getInt1Ty());
      } else {
        types.push_back(lanesOf(letter) != 0 ? typeFor(snippetType(letter)) : typeFor(basicTypeOf(letter)));
      }
    }
    function =
        &importSnippet(module_, snippet, *llvm::FunctionType::get(types[0], llvm::ArrayRef(types).drop_front(), false));
  }
  for (unsigned i = 0; i < arguments.size(); i++)
    arguments[i] = ir_.CreateTruncOrBitCast(arguments[i], function->getArg(i)->getType());
  llvm::Value* result = ir_.CreateCall(function, arguments);
  if (node.type == Type::Void) return nullptr;
  // A snippet may give poison, which Java's operations must never see.
  return ir_.CreateBitCast(widen(ir_.CreateFreeze(result), basicTypeOf(snippet.signature[0])), typeFor(node.type));
}

// Inlining splits blocks, so it waits until all are made.
void Lowering::inlineSnippetFunctions() {
  for (const auto& [index, function] : snippetFunctions_) {
    if (function != nullptr) inlineSnippet(*function);
  }
}

}  // namespace thresher::shark
