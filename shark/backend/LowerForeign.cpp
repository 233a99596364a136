// Downcalls of java.lang.foreign: see vm/linking/Foreign.h.
#include "shark/backend/Lowering.h"

namespace thresher::shark {

llvm::Value* Lowering::lowerForeignCall(const Node& node) {
  constexpr size_t firstArgument = 3;
  std::vector<llvm::Type*> types;
  std::vector<llvm::Value*> arguments;
  for (size_t i = 0; i < node.parameterTypes.size(); i++) {
    types.push_back(typeFor(node.parameterTypes[i]));
    arguments.push_back(input(node, firstArgument + i));
  }
  const auto second = static_cast<BasicType>(node.value);
  llvm::Type* result = typeFor(node.memory);
  if (second != BasicType::Void) result = llvm::StructType::get(result, typeFor(second));
  llvm::Value* call = ir_.CreateCall(llvm::FunctionType::get(result, types, true), input(node, 0), arguments);
  if (second == BasicType::Void) return call;
  for (const unsigned half : {0, 1}) ir_.CreateStore(ir_.CreateExtractValue(call, half), input(node, 1 + half));
  return nullptr;
}

}  // namespace thresher::shark
