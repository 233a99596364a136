// Memory accesses, with Java's alias rules and memory model.
#include <llvm/IR/MDBuilder.h>

#include "shark/backend/Lowering.h"

namespace thresher::shark {
namespace {

using llvm::AtomicOrdering;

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
  if (node.ordering != Ordering::Plain || node.stored == BasicType::Reference) {
    if (node.ordering == Ordering::Plain && !optimized) return;
    access.setAtomic(atomicOrderingOf(node.ordering));
    access.setAlignment(
        llvm::Align(node.stored == BasicType::Reference ? access.getAlign().value() : sizeOf(node.stored)));
    access.setVolatile(node.ordering == Ordering::Opaque);
  } else if (node.alias == Alias::Any || node.scale == 1) {
    access.setAlignment(llvm::Align(1));
  }
}

// The VM's own structures, and the fields that it injects, hold whole addresses.
bool isHeapReference(const Node& access, const Node& value) {
  return value.type == Type::Reference && access.op != Op::LoadRaw && access.op != Op::StoreRaw;
}

}  // namespace

llvm::Value* Lowering::lowerMemory(const Node& node) {
  if (node.op == Op::IsStale)
    return ir_.CreateIsNotNull(load(ir_.getInt8Ty(), at(code_, layout_.codeIsStale), node.alias));
  if (node.info().effect == Effect::Reads) return lowerLoad(node);
  if (node.info().effect == Effect::Writes) return lowerStore(node);
  switch (node.op) {
    case Op::ElementAddress:
    case Op::RawAddress: return placeOf(node);
    case Op::CompareAndExchange:
    case Op::FetchAndAdd:
    case Op::Exchange: return lowerAtomic(node);
    case Op::Fence: return ir_.CreateFence(atomicOrderingOf(node.ordering));
    case Op::Publish: orderStores(); return nullptr;
    case Op::KeepAlive:
      // Only a safepoint can tell that an object is dead, and each one so far has been followed by the last store.
      if (node.inputs[0]->isConstant() || std::exchange(keptAlive_, node.inputs[0]) == node.inputs[0]) return nullptr;
      store(input(node, 0), at(thread_, layout_.threadSink), Alias::Thread)->setVolatile(true);
      return nullptr;
    case Op::SaveRegisters:
      for (const Node* kept : node.inputs)
        store(valueOf(kept), newStackSlots(pointer_, 1), Alias::Thread)->setVolatile(true);
      ir_.CreateIntrinsic(ir_.getVoidTy(), llvm::Intrinsic::eh_unwind_init, {});
      return ir_.CreateStackSave();
    case Op::Spill: return lowerSpill(node);
    case Op::StoreHome:
      storeInSlots(*node.inputs[0], at(frame(), layout_.frameHomes + (node.place * sizeof(Slot))))->setVolatile(true);
      return nullptr;
    case Op::Sample: store(input(node, 1), input(node, 0), Alias::Thread)->setVolatile(true); return nullptr;
    case Op::Increment: {
      llvm::Value* counter = placeOf(node);
      return store(ir_.CreateAdd(load(ir_.getInt32Ty(), counter, Alias::Thread), ir_.getInt32(1)), counter,
                   Alias::Thread);
    }
    default: llvm::report_fatal_error("Shark cannot lower a memory operation");
  }
}

llvm::Value* Lowering::lowerSpill(const Node& node) {
  llvm::Value* slots = newStackSlots(slot_, std::max<size_t>(1, node.inputs.size()));
  for (size_t i = 0; i < node.inputs.size(); i++) {
    if (node.inputs[i]->op != Op::Undefined)
      storeInSlots(*node.inputs[i], at(slots, static_cast<int64_t>(i * sizeof(Slot))));
  }
  return slots;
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
  if (node.elements != Elements::None) {
    const int64_t size = layout_.sizeInHeap(node.stored);
    if (node.inputs[1]->isConstant()) return at(base, layout_.arrayData + (node.inputs[1]->bits * size));
    return at(base, layout_.arrayData, input(node, 1), size);
  }
  if (node.scale == 0 || node.inputs[1]->isConstant(0)) return at(base, node.offset);
  if (node.alias == Alias::Any || node.alias == Alias::Native)
    return ir_.CreateGEP(ir_.getInt8Ty(), at(base, node.offset), input(node, 1));
  return at(base, node.offset, input(node, 1), node.scale);
}

llvm::MDNode* Lowering::tagFor(Alias alias) {
  if (!optimized_ || alias == Alias::Any) return nullptr;
  llvm::MDNode*& tag = tags_[alias];
  if (tag == nullptr) {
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
  const bool isInHeap = isHeapReference(node, node);
  llvm::LoadInst* access = load(isInHeap ? heapReferenceType() : typeFor(node.stored), placeOf(node), node.alias);
  const bool mayRace = node.alias != Alias::Immutable && node.alias != Alias::Thread;
  if (mayRace) applyOrdering(*access, node, optimized_);
  if (isInHeap) return decode(access);
  // To LLVM a load that races has no one value, and a check of it would prove nothing.
  const bool mayBeIndex = mayRace && optimized_ && !access->isAtomic() && node.type == Type::Int;
  return widen(mayBeIndex ? ir_.CreateFreeze(access) : access, node.stored);
}

llvm::Value* Lowering::lowerStore(const Node& node) {
  llvm::Value* value = ir_.CreateTruncOrBitCast(valueOf(node.inputs.back()), typeFor(node.stored));
  const bool isInHeap = isHeapReference(node, *node.inputs.back());
  llvm::Value* place = placeOf(node);
  llvm::StoreInst* access = store(isInHeap ? encode(value) : value, place, node.alias);
  applyOrdering(*access, node, optimized_);
  if (node.isUnpublished && keepsStoresInOrder_) access->setOrdering(AtomicOrdering::Release);
  if (isInHeap) lowerBarrier(node, *access, place);
  return access;
}

void Lowering::orderStores() {
  if (!keepsStoresInOrder_) {
    ir_.CreateFence(AtomicOrdering::Release);
  } else if (optimized_) {
    ir_.CreateFence(AtomicOrdering::Release, llvm::SyncScope::SingleThread);
  }
}

llvm::Value* Lowering::lowerAtomic(const Node& node) {
  constexpr AtomicOrdering sequential = AtomicOrdering::SequentiallyConsistent;
  llvm::Value* place = ir_.CreateGEP(ir_.getInt8Ty(), input(node, 0), input(node, 1));
  const bool isReference = node.type == Type::Reference;
  const auto operand = [&](size_t index) { return isReference ? encode(input(node, index)) : input(node, index); };
  llvm::Value* first = operand(2);
  llvm::Value* old = nullptr;
  if (node.op == Op::CompareAndExchange) {
    old = ir_.CreateExtractValue(ir_.CreateAtomicCmpXchg(place, first, operand(3), {}, sequential, sequential), 0);
  } else {
    old = ir_.CreateAtomicRMW(node.op == Op::Exchange ? llvm::AtomicRMWInst::Xchg : llvm::AtomicRMWInst::Add, place,
                              first, {}, sequential);
  }
  if (!isReference) return old;
  lowerBarrier(node, *llvm::cast<llvm::Instruction>(old), place);
  return decode(old);
}

}  // namespace thresher::shark
