// References in the heap: their compression, and the write barrier. See vm/objects/ReferenceSlot.h.
#include <llvm/IR/PatternMatch.h>

#include <algorithm>

#include "shark/backend/Lowering.h"
#include "vm/objects/LockWord.h"
#include "vm/objects/ReferenceSlot.h"

namespace thresher::shark {
namespace {

// What `Lowering::decode` made the address from, or null.
llvm::Value* compressedFormOf(llvm::Value* address) {
  namespace p = llvm::PatternMatch;
  llvm::Value* bits = nullptr;
  const auto decoded = p::m_IntToPtr(p::m_NSWShl(p::m_ZExt(p::m_Value(bits)), p::m_SpecificInt(cellAlignmentShift)));
  return p::match(address, decoded) ? bits : nullptr;
}

}  // namespace

llvm::Type* Lowering::heapReferenceType() {
  return layout_.referenceSize < layout_.wordSize ? static_cast<llvm::Type*>(ir_.getInt32Ty()) : pointer_;
}

llvm::Value* Lowering::encode(llvm::Value* address) {
  if (heapReferenceType() == pointer_) return address;
  if (llvm::Value* bits = compressedFormOf(address)) return bits;
  llvm::Value* bits = ir_.CreateLShr(ir_.CreatePtrToInt(address, word_), cellAlignmentShift, "", /*isExact=*/true);
  return ir_.CreateTrunc(bits, ir_.getInt32Ty());
}

llvm::Value* Lowering::decode(llvm::Value* bits) {
  if (bits->getType() == pointer_) return bits;
  return ir_.CreateIntToPtr(ir_.CreateShl(ir_.CreateZExt(bits, word_), cellAlignmentShift, "", true, true), pointer_);
}

llvm::Value* Lowering::compareAddresses(llvm::Value* a, llvm::Value* b) {
  const bool areCompressed =
      compressedFormOf(a) != nullptr && (compressedFormOf(b) != nullptr || llvm::isa<llvm::ConstantPointerNull>(b));
  return areCompressed ? ir_.CreateICmpEQ(encode(a), encode(b)) : ir_.CreateICmpEQ(a, b);
}

llvm::Value* Lowering::loadClass(llvm::Value* object) {
  return decode(load(heapReferenceType(), object, Alias::Header));
}

// The cell's first word may not be zero, and a compressed class shares it with the lock word.
void Lowering::storeClass(llvm::Value* type, llvm::Value* cell) {
  llvm::Value* header = encode(type);
  if (heapReferenceType() != pointer_) {
    header = ir_.CreateZExt(header, word_);
    if (module_.getDataLayout().isBigEndian()) header = ir_.CreateShl(header, 8 * layout_.referenceSize);
  }
  store(header, cell, heapReferenceType() == pointer_ ? Alias::Header : Alias::Any);
}

llvm::Value* Lowering::loadLockWord(llvm::Value* object) {
  llvm::LoadInst* word = load(ir_.getInt32Ty(), at(object, layout_.objectLock), Alias::Thread);
  if (optimized_) word->setAtomic(llvm::AtomicOrdering::Unordered);
  return word;
}

// No safepoint may come between the store and the mark on its card. LLVM takes a poll to touch only Alias::Thread, so
// the mark has that class, and the store is volatile.
void Lowering::lowerBarrier(const Node& node, llvm::Instruction& store, llvm::Value* place) {
  if (layout_.threadCardBase == 0 || node.inputs.back()->isConstant(0)) return;
  if (auto* plain = llvm::dyn_cast<llvm::StoreInst>(&store); plain != nullptr && optimized_) plain->setVolatile(true);
  const Node* object = unrefined(node.inputs[0]);
  // Any card of an instance stands for all its fields. An array's stand for their own elements.
  const bool isField = node.op == Op::StoreField;
  const bool isYoung = object->op == Op::NewArray;
  if (object == covered_ && (isField || isYoung)) return;
  if (isField) covered_ = object;
  const auto card = [&] {
    llvm::Value* index = ir_.CreateLShr(ir_.CreatePtrToInt(isField ? input(node, 0) : place, word_), cardShift);
    return ir_.CreateGEP(ir_.getInt8Ty(), load(pointer_, at(thread_, layout_.threadCardBase), Alias::Thread), index);
  };
  const auto mark = [&](llvm::Value* address) { this->store(ir_.getInt8(dirtyCard), address, Alias::Thread); };
  // A static field that was not resolved has only an address.
  if (object->isConstant()) return mark(card());
  // Young objects fill the gaps between old ones. If stores into them marked cards, each pause would scan those too.
  llvm::Value* isOld = ir_.CreateIsNotNull(ir_.CreateAnd(loadLockWord(input(node, 0)), lockword::oldBit));
  // The quick tier's register allocator spills all at a branch.
  if (!optimized_) return mark(ir_.CreateSelect(isOld, card(), at(thread_, layout_.threadSink)));
  llvm::BasicBlock* old = newBlock();
  llvm::BasicBlock* done = newBlock();
  ir_.CreateCondBr(isOld, old, done);
  ir_.SetInsertPoint(old);
  mark(card());
  ir_.CreateBr(done);
  ir_.SetInsertPoint(done);
}

// An object is covered from its allocation, or from a mark on its card, to the next safepoint.
void Lowering::startCovering(const Block& block) {
  // Blocks come after their predecessors, but for a loop's header, and what has not been lowered covers nothing.
  const auto coveredAfter = [&](const Block* before) { return coveredAfter_[before->id]; };
  covered_ = block.predecessors.empty() ? nullptr : coveredAfter(block.predecessors.front());
  if (std::ranges::count(block.predecessors, covered_, coveredAfter) != std::ssize(block.predecessors))
    covered_ = nullptr;
  keptAlive_ = nullptr;
}

void Lowering::updateCovering(const Node& node) {
  const bool mayStop = node.info().group == Group::Call || node.info().group == Group::Snippet;
  if (std::exchange(passedSafepoint_, false) || mayStop) covered_ = keptAlive_ = nullptr;
  if (node.op == Op::New || node.op == Op::NewArray) covered_ = &node;
  coveredAfter_[node.block->id] = covered_;
}

}  // namespace thresher::shark
