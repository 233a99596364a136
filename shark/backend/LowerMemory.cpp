// Memory accesses with Java's alias rules and memory model, and the inline paths of allocation, type tests,
// interface calls and locks.
#include <llvm/IR/MDBuilder.h>

#include "shark/backend/Lowering.h"

namespace thresher::shark {
namespace {

using llvm::AtomicOrdering;

constexpr int prefetchDistance = 512;  // a free list mostly runs upwards through memory

AtomicOrdering atomicOrderingOf(Ordering ordering) {
  switch (ordering) {
    case Ordering::Plain: return AtomicOrdering::Unordered;
    case Ordering::Opaque: return AtomicOrdering::Monotonic;
    case Ordering::Acquire: return AtomicOrdering::Acquire;
    case Ordering::Release: return AtomicOrdering::Release;
    default: return AtomicOrdering::SequentiallyConsistent;
  }
}

// A plain primitive is not atomic, so that loops over it vectorise; through Unsafe it may not even be aligned.
template <class Access>
void applyOrdering(Access& access, const Node& node, bool optimized) {
  if (node.ordering != Ordering::Plain || node.memory == BasicType::Reference) {
    if (node.ordering == Ordering::Plain && !optimized) return;
    access.setAtomic(atomicOrderingOf(node.ordering));
    access.setAlignment(
        llvm::Align(llvm::getLoadStoreType(&access)->isPointerTy() ? access.getAlign().value() : sizeOf(node.memory)));
    access.setVolatile(node.ordering == Ordering::Opaque);
  } else if (node.alias == Alias::Any || node.scale == 1) {
    access.setAlignment(llvm::Align(1));
  }
}

}  // namespace

llvm::Value* Lowering::lowerMemory(const Node& node) {
  switch (node.op) {
    case Op::Address: return placeOf(node);
    case Op::Load: return lowerLoad(node);
    case Op::Store: lowerStore(node); return nullptr;
    case Op::CompareAndExchange:
    case Op::FetchAndAdd:
    case Op::Exchange: return lowerAtomic(node);
    case Op::Fence: return ir_.CreateFence(atomicOrderingOf(node.ordering));
    case Op::Publish: orderStores(); return nullptr;
    case Op::KeepAlive:
      store(input(node, 0), newStackSlots(pointer_, 1), Alias::Thread)->setVolatile(true);
      return nullptr;
    case Op::ClassOf: return load(pointer_, input(node, 0), Alias::Header);
    case Op::ArrayLength: {
      llvm::LoadInst* length = load(ir_.getInt32Ty(), at(input(node, 0), layout_.arrayLength), Alias::Header);
      length->setMetadata(llvm::LLVMContext::MD_range, llvm::MDBuilder(context_).createRange(
                                                           llvm::APInt(32, 0), llvm::APInt::getSignedMinValue(32)));
      return length;
    }
    case Op::InstanceOf: return lowerInstanceOf(node);
    case Op::New:
    case Op::NewArray: return lowerAllocation(node);
    case Op::Box: return lowerBox(node);
    case Op::SelectMethod: return lowerSelectMethod(node);
    case Op::Lock:
    case Op::Unlock: return lowerLocking(node);
    default: llvm::report_fatal_error("Shark cannot lower a memory operation");
  }
}

llvm::Value* Lowering::at(llvm::Value* base, int64_t offset) {
  return offset == 0 ? base : ir_.CreateInBoundsGEP(ir_.getInt8Ty(), base, ir_.getInt64(offset));
}

llvm::Value* Lowering::at(llvm::Value* base, int64_t offset, llvm::Value* index, unsigned scale) {
  if (index->getType() != slot_) index = ir_.CreateZExt(index, slot_, "", /*IsNonNeg=*/true);
  return ir_.CreateInBoundsGEP(llvm::ArrayType::get(ir_.getInt8Ty(), scale), at(base, offset), index);
}

llvm::Value* Lowering::placeOf(const Node& node) {
  llvm::Value* base = input(node, 0);
  if (node.inputs[1]->isConstant(0)) return at(base, node.value);
  if (node.alias == Alias::Any || node.alias == Alias::Native)
    return ir_.CreateGEP(ir_.getInt8Ty(), base, input(node, 1));
  return at(base, node.value, input(node, 1), node.scale);
}

llvm::MDNode* Lowering::tagFor(Alias alias) {
  llvm::MDNode*& tag = tags_[alias];
  if (tag == nullptr && alias != Alias::Any) {
    llvm::MDBuilder metadata(context_);
    llvm::MDNode* type = metadata.createTBAAScalarTypeNode(std::to_string(static_cast<uint32_t>(alias)),
                                                           metadata.createTBAARoot("Java"));
    tag = metadata.createTBAAStructTagNode(type, type, 0);
  }
  return tag;
}

llvm::LoadInst* Lowering::load(llvm::Type* type, llvm::Value* address, Alias alias) {
  llvm::LoadInst* access = ir_.CreateLoad(type, address);
  if (alias == Alias::Immutable) {
    access->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(context_, {}));
  } else {
    access->setMetadata(llvm::LLVMContext::MD_tbaa, tagFor(alias));
  }
  return access;
}

llvm::StoreInst* Lowering::store(llvm::Value* value, llvm::Value* address, Alias alias) {
  llvm::StoreInst* access = ir_.CreateStore(value, address);
  access->setMetadata(llvm::LLVMContext::MD_tbaa, tagFor(alias));
  return access;
}

llvm::Value* Lowering::lowerLoad(const Node& node) {
  llvm::LoadInst* access = load(typeFor(node.memory), placeOf(node), node.alias);
  if (node.alias == Alias::Immutable || node.alias == Alias::Thread) return widen(access, node.memory);
  applyOrdering(*access, node, optimized_);
  // To LLVM a load that races has no one value, and a check of it would prove nothing.
  const bool mayBeIndex = optimized_ && !access->isAtomic() && node.type == Type::Int;
  return widen(mayBeIndex ? ir_.CreateFreeze(access) : access, node.memory);
}

// Every store of a reference in compiled code comes through here or lowerAtomic: the place for a write barrier.
void Lowering::lowerStore(const Node& node) {
  llvm::Value* value = ir_.CreateTruncOrBitCast(input(node, 2), typeFor(node.memory));
  applyOrdering(*store(value, placeOf(node), node.alias), node, optimized_);
}

void Lowering::orderStores() {
  if (optimized_ || !keepsStoresInOrder_) ir_.CreateFence(AtomicOrdering::Release);
}

llvm::Value* Lowering::lowerAtomic(const Node& node) {
  constexpr AtomicOrdering sequential = AtomicOrdering::SequentiallyConsistent;
  llvm::Value* place = placeOf(node);
  llvm::Value* operand = input(node, 2);
  if (node.op == Op::CompareAndExchange) {
    return ir_.CreateExtractValue(ir_.CreateAtomicCmpXchg(place, operand, input(node, 3), {}, sequential, sequential),
                                  0);
  }
  return ir_.CreateAtomicRMW(node.op == Op::Exchange ? llvm::AtomicRMWInst::Xchg : llvm::AtomicRMWInst::Add, place,
                             operand, {}, sequential);
}

llvm::Value* Lowering::callFallibleHelper(Helper helper, const Node& node, size_t inputs) {
  std::vector<llvm::Value*> arguments(inputs);
  for (size_t i = 0; i < inputs; i++) arguments[i] = input(node, i);
  llvm::Value* result = callRareHelper(helper, node.position, arguments);
  expect(ir_.CreateIsNotNull(result), true, node.state != nullptr ? exitBlock(*node.state) : unwindBlock());
  return fromSlot(result, pointer_);
}

// See vm/heap/FreeLists.h.
llvm::Value* Lowering::lowerAllocation(const Node& node) {
  const bool isArray = node.op == Op::NewArray;
  llvm::Value* list = ir_.getInt32(node.value);
  llvm::Value* length = isArray ? input(node, 1) : nullptr;
  if (isArray) {
    const uint32_t size = node.memory == BasicType::Reference ? layout_.wordSize : sizeOf(node.memory);
    llvm::Value* bytes =
        ir_.CreateAdd(ir_.CreateMul(length, ir_.getInt32(size)), ir_.getInt32(layout_.arrayData + layout_.granule - 1));
    list = ir_.CreateAdd(list, ir_.CreateUDiv(bytes, ir_.getInt32(layout_.granule)));
    llvm::Value* isSmall = ir_.CreateICmpULE(length, ir_.getInt32((layout_.largestCell - layout_.arrayData) / size));
    list = ir_.CreateSelect(isSmall, list, ir_.getInt32(0));  // which is always empty
  }
  llvm::Value* head = at(thread_, layout_.threadFreeLists, list, layout_.wordSize);
  llvm::Value* cell = load(pointer_, head, Alias::Thread);
  const auto pop = [&] {
    llvm::Value* next = load(pointer_, cell, Alias::Header);
    store(next, head, Alias::Thread)->setVolatile(true);
    store(input(node, 0), cell, Alias::Header)->setVolatile(true);
    if (isArray) store(length, at(cell, layout_.arrayLength), Alias::Header);
    orderStores();
    if (optimized_) {
      // For writing, into every cache.
      for (llvm::Value* ahead : {next, ir_.CreateGEP(ir_.getInt8Ty(), cell, ir_.getInt32(prefetchDistance))}) {
        ir_.CreateIntrinsic(llvm::Intrinsic::prefetch, {pointer_},
                            {ahead, ir_.getInt32(1), ir_.getInt32(3), ir_.getInt32(1)})
            ->setMetadata(llvm::LLVMContext::MD_tbaa, tagFor(Alias::Thread));
      }
    }
    return cell;
  };
  return unlessRare(ir_.CreateIsNotNull(cell), pop, [&] {
    return callFallibleHelper(isArray ? Helper::NewArray : Helper::New, node, isArray ? 2 : 1);
  });
}

llvm::Value* Lowering::lowerBox(const Node& node) {
  llvm::Value* primitive = input(node, 1);
  const auto number = [&](size_t index) {
    return llvm::ConstantInt::getSigned(primitive->getType(), node.inputs[index]->value);
  };
  llvm::Value* index = ir_.CreateSub(primitive, number(4));
  llvm::BasicBlock* cached = newBlock();
  llvm::BasicBlock* made = newBlock();
  llvm::BasicBlock* done = newBlock();
  llvm::PHINode* result = llvm::IRBuilder<>(done).CreatePHI(pointer_, 2);
  ir_.CreateCondBr(ir_.CreateICmpULT(index, number(5)), cached, made);
  ir_.SetInsertPoint(cached);
  result->addIncoming(load(pointer_, at(input(node, 3), layout_.arrayData, index, layout_.wordSize), Alias::Immutable),
                      cached);
  ir_.CreateBr(done);
  ir_.SetInsertPoint(made);
  llvm::Value* box = lowerAllocation(node);
  store(ir_.CreateTrunc(primitive, typeFor(node.memory)), at(box, node.inputs[2]->value), node.alias);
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
  if (!node.has(Node::NonNullInput)) decideIf(ir_.CreateIsNull(object), node.has(Node::NullPasses));

  llvm::Value* wanted = input(node, 1);
  llvm::Value* type = load(pointer_, object, Alias::Header);
  llvm::Value* slot = ir_.getInt32(node.value);
  if (node.value < 0) slot = load(ir_.getInt32Ty(), at(wanted, layout_.classSlot), Alias::Immutable);
  llvm::Value* found =
      node.has(Node::ExactClass)
          ? type
          : load(pointer_, at(type, layout_.classSupertypes, slot, layout_.wordSize), Alias::Immutable);
  llvm::Value* answer = ir_.CreateICmpEQ(found, wanted);
  if (!node.has(Node::ExactClass) && !node.has(Node::NoSearch)) {
    decideIf(answer, true);
    llvm::Value* crowded = load(ir_.getInt32Ty(), at(type, layout_.classCrowdedSlots), Alias::Immutable);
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
  llvm::LoadInst* selection =
      load(pointer_, at(input(node, 0), layout_.classSelections + (node.value * layout_.wordSize)), Alias::Thread);
  if (optimized_) selection->setAtomic(AtomicOrdering::Unordered);
  llvm::Value* key = load(pointer_, selection, Alias::Immutable);
  return unlessRare(
      ir_.CreateICmpEQ(key, input(node, 1)),
      [&] { return load(pointer_, at(selection, layout_.wordSize), Alias::Immutable); },
      [&] { return callFallibleHelper(Helper::SelectMethod, node, 2); });
}

// See vm/threads/Monitors.h.
llvm::Value* Lowering::lowerLocking(const Node& node) {
  const bool locks = node.op == Op::Lock;
  llvm::Value* object = input(node, 0);
  llvm::Value* mine = load(ir_.getInt32Ty(), at(thread_, layout_.threadThinLock), Alias::Thread);
  llvm::Value* unlocked = ir_.getInt32(0);
  llvm::Value* exchange =
      ir_.CreateAtomicCmpXchg(at(object, layout_.objectLock), locks ? unlocked : mine, locks ? mine : unlocked, {},
                              locks ? AtomicOrdering::Acquire : AtomicOrdering::Release, AtomicOrdering::Monotonic);
  return unlessRare(
      ir_.CreateExtractValue(exchange, 1), [&] { return ir_.getTrue(); },
      [&] {
        return ir_.CreateIsNotNull(
            callHelper(locks ? Helper::Lock : Helper::Unlock, ir_.getInt64(node.position), {object}));
      });
}

}  // namespace thresher::shark
