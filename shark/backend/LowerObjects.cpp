// The inline paths of allocation, type tests and method selection.
#include <llvm/IR/MDBuilder.h>

#include "shark/backend/Lowering.h"
#include "vm/objects/FreeLists.h"
#include "vm/objects/LockWord.h"

namespace thresher::shark {

llvm::Value* Lowering::lowerObject(const Node& node) {
  switch (node.op) {
    case Op::ClassOf: return loadClass(input(node, 0));
    case Op::ArrayLength: {
      llvm::LoadInst* length = load(ir_.getInt32Ty(), at(input(node, 0), layout_.arrayLength), Alias::Header);
      length->setMetadata(llvm::LLVMContext::MD_range, llvm::MDBuilder(context_).createRange(
                                                           llvm::APInt(32, 0), llvm::APInt::getSignedMinValue(32)));
      return length;
    }
    case Op::InstanceOf: return lowerInstanceOf(node);
    case Op::IdentityHash: return lowerIdentityHash(node);
    case Op::IsArray: return lowerIsArray(node);
    case Op::VirtualMethod: return load(pointer_, at(input(node, 0), node.offset), Alias::Immutable);
    case Op::New:
    case Op::NewArray: return lowerAllocation(node);
    case Op::Box: return lowerBox(node);
    case Op::SelectMethod: return lowerSelectMethod(node);
    case Op::Lock:
    case Op::Unlock: return lowerLocking(node);
    default: llvm::report_fatal_error("Shark cannot lower an operation on objects");
  }
}

llvm::Value* Lowering::lowerIsArray(const Node& node) {
  llvm::Value* object = input(node, 0);
  const auto hasElements = [&] {
    llvm::Value* type = loadClass(object);
    llvm::Value* element = load(ir_.getInt8Ty(), at(type, layout_.classElementType), Alias::Immutable);
    const auto is = [&](BasicType kind) { return ir_.CreateICmpEQ(element, ir_.getInt8(static_cast<uint8_t>(kind))); };
    if (node.elements == Elements::Any) return ir_.CreateNot(is(BasicType::Void));
    const auto kind = static_cast<BasicType>(node.elements);
    return kind == BasicType::Byte ? ir_.CreateOr(is(kind), is(BasicType::Boolean)) : is(kind);
  };
  return unlessRare(ir_.CreateIsNotNull(object), hasElements, [&] { return ir_.getTrue(); });
}

llvm::Value* Lowering::lowerIdentityHash(const Node& node) {
  llvm::Value* object = input(node, 0);
  const auto ofObject = [&] {
    llvm::Value* word = ir_.CreateAnd(loadLockWord(object), ~lockword::oldBit);
    return unlessRare(
        ir_.CreateICmpEQ(ir_.CreateAnd(word, lockword::tagMask), ir_.getInt32(lockword::hashedTag)),
        [&] {
          llvm::Value* seed = ir_.CreateLShr(word, lockword::tagBits);
          return ir_.CreateAnd(ir_.CreateMul(seed, ir_.getInt32(lockword::hashMultiplier)), INT32_MAX);
        },
        [&] {
          return ir_.CreateTrunc(callRareHelper(Helper::IdentityHash, node.position, {object}), ir_.getInt32Ty());
        });
  };
  return unlessRare(ir_.CreateIsNotNull(object), ofObject, [&] { return ir_.getInt32(0); });
}

llvm::Value* Lowering::callFallibleHelper(Helper helper, const Node& node, size_t inputs) {
  std::vector<llvm::Value*> arguments(inputs);
  for (size_t i = 0; i < inputs; i++) arguments[i] = input(node, i);
  llvm::Value* result = callRareHelper(helper, node.position, arguments);
  expect(ir_.CreateIsNotNull(result), true, node.state != nullptr ? exitBlock(*node.state) : unwindBlock());
  return fromSlot(result, pointer_);
}

// For reading, into the second level of cache.
void Lowering::prefetch(llvm::Value* address) {
  ir_.CreateIntrinsic(llvm::Intrinsic::prefetch, {pointer_},
                      {address, ir_.getInt32(0), ir_.getInt32(2), ir_.getInt32(1)});
}

// See vm/objects/FreeLists.h.
llvm::Value* Lowering::lowerAllocation(const Node& node) {
  const bool isArray = node.op == Op::NewArray;
  llvm::Value* list = ir_.getInt32(node.freeList);
  llvm::Value* length = isArray ? input(node, 1) : nullptr;
  llvm::Value* cellBytes = llvm::ConstantInt::get(word_, FreeLists::cellBytes(node.freeList));
  if (isArray) {
    const uint32_t size = layout_.sizeInHeap(node.stored);
    llvm::Value* bytes =
        ir_.CreateAdd(ir_.CreateMul(length, ir_.getInt32(size)), ir_.getInt32(layout_.arrayData + cellAlignment - 1));
    llvm::Value* sizeClass = ir_.CreateLShr(bytes, cellAlignmentShift);
    cellBytes = ir_.CreateZExt(ir_.CreateShl(sizeClass, cellAlignmentShift), word_);
    list = ir_.CreateAdd(list, sizeClass);
    llvm::Value* isSmall =
        ir_.CreateICmpULE(length, ir_.getInt32((sizeclass::largestLinear - layout_.arrayData) / size));
    list = ir_.CreateSelect(isSmall, list, ir_.getInt32(0));  // which is always empty
  }
  llvm::Value* head = at(thread_, layout_.threadFreeLists, list, 2 * layout_.wordSize);
  llvm::Value* cell = load(pointer_, head, Alias::Thread);
  const auto pop = [&] {
    llvm::Value* after = ir_.CreateGEP(ir_.getInt8Ty(), cell, cellBytes);
    llvm::Value* skip = load(word_, cell, Alias::Any);
    const auto skipAhead = [&] { return store(ir_.CreateGEP(ir_.getInt8Ty(), after, skip), head, Alias::Thread); };
    if (!optimized_) {
      skipAhead();
    } else {
      // With a branch, which the volatile store keeps, the next allocation need not wait for this one's load.
      store(after, head, Alias::Thread);
      unlessRare(
          ir_.CreateIsNull(skip), [] { return nullptr; },
          [&] {
            skipAhead()->setVolatile(true);
            return nullptr;
          });
      llvm::Value* ahead = load(word_, at(head, layout_.wordSize), Alias::Thread);
      prefetch(ir_.CreateGEP(ir_.getInt8Ty(), cell, ahead));
    }
    storeClass(input(node, 0), cell);
    if (node.isBiased && optimized_) biasNewObject(cell);
    if (isArray) store(length, at(cell, layout_.arrayLength), Alias::Header);
    orderStores();
    return cell;
  };
  return unlessRare(ir_.CreateIsNotNull(cell), pop, [&] {
    return callFallibleHelper(isArray ? Helper::NewArray : Helper::New, node, isArray ? 2 : 1);
  });
}

llvm::Value* Lowering::lowerBox(const Node& node) {
  llvm::Value* primitive = input(node, 1);
  const auto number = [&](int32_t value) { return llvm::ConstantInt::getSigned(primitive->getType(), value); };
  llvm::Value* index = ir_.CreateSub(primitive, number(node.leastCached));
  llvm::BasicBlock* cached = newBlock();
  llvm::BasicBlock* made = newBlock();
  llvm::BasicBlock* done = newBlock();
  llvm::PHINode* result = llvm::IRBuilder<>(done).CreatePHI(pointer_, 2);
  ir_.CreateCondBr(ir_.CreateICmpULT(index, number(node.cachedCount)), cached, made);
  ir_.SetInsertPoint(cached);
  llvm::Value* shared = at(input(node, 2), layout_.arrayData, index, layout_.referenceSize);
  result->addIncoming(decode(load(heapReferenceType(), shared, Alias::Immutable)), cached);
  ir_.CreateBr(done);
  ir_.SetInsertPoint(made);
  llvm::Value* box = lowerAllocation(node);
  store(ir_.CreateTrunc(primitive, typeFor(node.stored)), at(box, node.offset), node.alias);
  orderStores();
  result->addIncoming(box, ir_.GetInsertBlock());
  ir_.CreateBr(done);
  ir_.SetInsertPoint(done);
  return result;
}

// See Class::isSubtypeOf.
llvm::Value* Lowering::lowerInstanceOf(const Node& node) {
  llvm::Value* object = input(node, 0);
  llvm::BasicBlock* done = newBlock();
  llvm::PHINode* result = llvm::IRBuilder<>(done).CreatePHI(ir_.getInt1Ty(), 4);
  const auto decideIf = [&](llvm::Value* test, bool answer) {
    llvm::BasicBlock* next = newBlock();
    result->addIncoming(ir_.getInt1(answer), ir_.GetInsertBlock());
    ir_.CreateCondBr(test, done, next);
    ir_.SetInsertPoint(next);
  };
  if (!isNonNull(node.inputs[0]))
    decideIf(compareAddresses(object, llvm::ConstantPointerNull::get(pointer_)), node.nullPasses);

  llvm::Value* wanted = input(node, 1);
  llvm::Value* type = loadClass(object);
  llvm::Value* slot = ir_.getInt32(node.supertypeSlot);
  if (node.supertypeSlot < 0) slot = load(ir_.getInt32Ty(), at(wanted, layout_.classSlot), Alias::Immutable);
  llvm::Value* found =
      node.subtypeTest == SubtypeTest::Exact
          ? type
          : load(pointer_, at(type, layout_.classSupertypes, slot, layout_.wordSize), Alias::Immutable);
  llvm::Value* answer = compareAddresses(found, wanted);
  if (node.subtypeTest == SubtypeTest::Search) {
    decideIf(answer, true);
    llvm::Value* crowded = load(ir_.getInt32Ty(), at(type, layout_.classOverflowedSlots), Alias::Immutable);
    answer = unlessRare(
        ir_.CreateIsNull(ir_.CreateAnd(crowded, ir_.CreateShl(ir_.getInt32(1), slot))), [&] { return ir_.getFalse(); },
        [&] { return ir_.CreateIsNotNull(callRareHelper(Helper::SearchSupertypes, node.position, {type, wanted})); });
  }
  result->addIncoming(answer, ir_.GetInsertBlock());
  done->moveAfter(ir_.GetInsertBlock());
  ir_.CreateBr(done);
  ir_.SetInsertPoint(done);
  return result;
}

// The first Selection of the bucket: its key, then its target.
llvm::Value* Lowering::lowerSelectMethod(const Node& node) {
  llvm::LoadInst* selection = load(
      pointer_, at(input(node, 0), layout_.classSelections + (int64_t{node.bucket} * layout_.wordSize)), Alias::Thread);
  if (optimized_) selection->setAtomic(llvm::AtomicOrdering::Unordered);
  llvm::Value* key = load(pointer_, selection, Alias::Immutable);
  return unlessRare(
      ir_.CreateICmpEQ(key, input(node, 1)),
      [&] { return load(pointer_, at(selection, layout_.wordSize), Alias::Immutable); },
      [&] { return callFallibleHelper(Helper::SelectMethod, node, 2); });
}

}  // namespace thresher::shark
