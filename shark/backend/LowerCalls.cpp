// The frame record, and calls: to methods (vm/objects/Code.h), to C functions and to the VM's helpers.
#include <algorithm>

#include "shark/backend/Lowering.h"
#include "vm/objects/Code.h"

namespace thresher::shark {
namespace {

llvm::Attribute::AttrKind extensionOf(BasicType type) {
  if (type == BasicType::Boolean || type == BasicType::Char) return llvm::Attribute::ZExt;
  return typeOf(type) == Type::Int ? llvm::Attribute::SExt : llvm::Attribute::None;
}

}  // namespace

llvm::Value* Lowering::frame() {
  if (frame_ == nullptr) {
    const uint64_t homesEnd = layout_.frameHomes + (graph_.homeCount * sizeof(Slot));
    llvm::AllocaInst* record = newStackSlots(pointer_, graph_.homeCount == 0 ? 3 : homesEnd / layout_.wordSize);
    if (graph_.homeCount != 0) record->setAlignment(llvm::Align(sizeof(Slot)));
    frame_ = record;
    frame_->setName(frameRecordName);
  }
  return frame_;
}

void Lowering::enterFrame() {
  linkFrame();
  // A loop is entered in the middle of its method, where nothing may be raised outside the handlers. And no root
  // holds the locals until they are loaded.
  if (!graph_.entersAtLoop) testStackLimit(0, unwindBlock());
}

void Lowering::linkFrame() {
  llvm::Value* top = at(thread_, layout_.threadTopFrame);
  store(load(pointer_, top, Alias::Thread), frame(), Alias::Thread)->setVolatile(true);
  store(code_, at(frame(), layout_.wordSize), Alias::Thread)->setVolatile(true);
  store(frame(), top, Alias::Thread)->setVolatile(true);
}

void Lowering::unlinkFrame() {
  llvm::LoadInst* previous = load(pointer_, frame(), Alias::Thread);
  previous->setVolatile(true);
  store(previous, at(thread_, layout_.threadTopFrame), Alias::Thread)->setVolatile(true);
}

void Lowering::storeCallSite(llvm::Value* site) {
  store(ir_.CreateTrunc(site, word_), at(frame(), int64_t{2} * layout_.wordSize), Alias::Thread)->setVolatile(true);
}

// The stack-overflow test, which is also the safepoint poll.
void Lowering::testStackLimit(int32_t position, llvm::BasicBlock* thrown) {
  llvm::LoadInst* limit = load(pointer_, at(thread_, layout_.threadStackLimit), Alias::Thread);
  limit->setVolatile(true);
  unlessRare(
      ir_.CreateICmpUGE(frame(), limit), [] { return nullptr; },
      [&] {
        expect(ir_.CreateIsNotNull(callRareHelper(Helper::StackLimit, position, {ir_.getInt64(0)})), true, thrown);
        return nullptr;
      });
}

llvm::Value* Lowering::overflowSlot(size_t index) {
  return at(thread_, layout_.threadOverflow + (index * sizeof(Slot)));
}

llvm::Value* Lowering::lowerParameter(const Node& node) {
  if (node.place < firstOverflow)
    return fromSlot(toSlot(function_->getArg(firstArgument + node.place)), typeFor(node.type));
  return fromSlot(load(slot_, overflowSlot(node.place - firstOverflow), Alias::Thread), typeFor(node.type));
}

llvm::Value* Lowering::lowerAnyCall(const Node& node) {
  if (node.op == Op::Call) return lowerCall(node);
  if (node.op == Op::CallForeign) return lowerForeignCall(node);
  if (node.op != Op::CallHelper) return lowerNativeCall(node);
  std::vector<llvm::Value*> arguments;
  arguments.reserve(node.inputs.size());
  for (const Node* argument : node.inputs) arguments.push_back(valueOf(argument));
  return fromSlot(callHelper(node.helper, helperSite(node.position), arguments), typeFor(node.type));
}

llvm::Value* Lowering::lowerCall(const Node& node) {
  if (graph_.linksFrame) return fromSlot(callMethod(node), typeFor(node.type));
  llvm::BasicBlock* done = newBlock();
  testStackLimit(node.position, done);
  llvm::BasicBlock* thrown = done->getSinglePredecessor();
  linkFrame();
  llvm::Value* returned = callMethod(node);
  unlinkFrame();
  llvm::PHINode* result = llvm::IRBuilder<>(done).CreatePHI(slot_, 2);
  result->addIncoming(returned, ir_.GetInsertBlock());
  result->addIncoming(llvm::UndefValue::get(slot_), thrown);
  ir_.CreateBr(done);
  ir_.SetInsertPoint(done);
  return fromSlot(result, typeFor(node.type));
}

llvm::Value* Lowering::callMethod(const Node& node) {
  std::vector<llvm::Value*> arguments{thread_, code_};
  llvm::Value* entry = function_;
  if (!node.recursive) {
    // What is read through the code is ordered by its dependence on it.
    llvm::LoadInst* code = load(pointer_, at(input(node, 0), layout_.methodCode), Alias::Thread);
    if (optimized_) code->setAtomic(llvm::AtomicOrdering::Monotonic);
    arguments[1] = code;
    entry = load(pointer_, code, Alias::Header);
  }
  for (size_t place = 0; place + 1 < node.inputs.size(); place++) {
    const Node* argument = node.inputs[place + 1];
    if (place >= firstOverflow) {
      store(toSlot(valueOf(argument)), overflowSlot(place - firstOverflow), Alias::Thread);
      continue;
    }
    llvm::Type* type = function_->getArg(firstArgument + place)->getType();
    arguments.push_back(argument->op == Op::Undefined ? llvm::UndefValue::get(type)
                                                      : fromSlot(toSlot(valueOf(argument)), type));
  }
  const uintptr_t site = callSite(node.position, false);
  storeCallSite(ir_.getInt64(site));
  llvm::CallInst* call = ir_.CreateCall(function_->getFunctionType(), entry, arguments);
  calls_.markSafepoint(*call, site);
  return call;
}

llvm::Value* Lowering::lowerNativeCall(const Node& node) {
  std::vector<llvm::Type*> types;
  std::vector<llvm::Value*> arguments;
  for (size_t i = 0; i < node.parameterTypes.size(); i++) {
    types.push_back(typeFor(node.parameterTypes[i]));
    arguments.push_back(ir_.CreateTruncOrBitCast(input(node, i + 1), types.back()));
  }
  llvm::CallInst* call =
      ir_.CreateCall(llvm::FunctionType::get(typeFor(node.resultType), types, false), input(node, 0), arguments);
  for (unsigned i = 0; i < types.size(); i++) {
    if (const auto extension = extensionOf(node.parameterTypes[i]); extension != llvm::Attribute::None)
      call->addParamAttr(i, extension);
  }
  if (node.op == Op::CallPure) call->setDoesNotAccessMemory();
  if (node.op == Op::CallLeaf && !node.writes()) call->setOnlyReadsMemory();
  if (node.op != Op::CallNative) {
    call->setDoesNotThrow();
    call->addFnAttr(llvm::Attribute::WillReturn);
  }
  return widen(call, node.resultType);
}

// A downcall of java.lang.foreign: see vm/linking/Foreign.h.
llvm::Value* Lowering::lowerForeignCall(const Node& node) {
  constexpr size_t firstArgument = 3;
  std::vector<llvm::Type*> types;
  std::vector<llvm::Value*> arguments;
  for (size_t i = 0; i < node.parameterTypes.size(); i++) {
    types.push_back(typeFor(node.parameterTypes[i]));
    arguments.push_back(input(node, firstArgument + i));
  }
  const auto second = node.secondResultType;
  llvm::Type* result = typeFor(node.resultType);
  if (second != BasicType::Void) result = llvm::StructType::get(result, typeFor(second));
  llvm::Value* call = ir_.CreateCall(llvm::FunctionType::get(result, types, true), input(node, 0), arguments);
  if (second == BasicType::Void) return call;
  for (const unsigned half : {0, 1}) ir_.CreateStore(ir_.CreateExtractValue(call, half), input(node, 1 + half));
  return nullptr;
}

llvm::CallInst* Lowering::callHelper(Helper helper, llvm::Value* site, llvm::ArrayRef<llvm::Value*> arguments) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(site);
  // Code that has not linked its record passes that, with the site in it, for the helper to link.
  if (!graph_.linksFrame) storeCallSite(site);
  llvm::CallInst* call = callHelperWith(helper, graph_.linksFrame ? site : frame(), arguments);
  passedSafepoint_ = true;
  calls_.markSafepoint(*call, constant != nullptr ? std::optional<uint32_t>(constant->getZExtValue()) : std::nullopt);
  return call;
}

llvm::CallInst* Lowering::callHelperWith(Helper helper, llvm::Value* where, llvm::ArrayRef<llvm::Value*> arguments) {
  std::vector<llvm::Value*> all{thread_, code_, asWideAsSlot(where)};
  for (llvm::Value* argument : arguments) all.push_back(asWideAsSlot(argument));
  std::vector<llvm::Type*> types(all.size());
  std::ranges::transform(all, types.begin(), &llvm::Value::getType);
  // Not invariant, so that they stay on the rare path that needs them.
  llvm::LoadInst* table = load(pointer_, at(code_, layout_.codeSlots), Alias::Thread);
  llvm::Value* function = load(pointer_, at(table, static_cast<int64_t>(helper) * layout_.wordSize), Alias::Thread);
  return ir_.CreateCall(llvm::FunctionType::get(slot_, types, false), function, all);
}

// For a helper that leaves alone whatever Java code can see.
llvm::Value* Lowering::callRareHelper(Helper helper, int32_t position, llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::CallInst* call = callHelper(helper, helperSite(position), arguments);
  call->addFnAttr(llvm::Attribute::Cold);
  call->setMetadata(llvm::LLVMContext::MD_tbaa, tagFor(Alias::Thread));
  return call;
}

}  // namespace thresher::shark
