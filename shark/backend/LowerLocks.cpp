// The inline paths of locks. See vm/objects/LockWord.h, and Bias.h and HeldMonitors.h in vm/threads/.
//
// Volatile accesses keep the order that a Bias needs. A path that gives up leaves its flag set for the helper to clear.
#include "shark/backend/Lowering.h"
#include "vm/objects/LockWord.h"

namespace thresher::shark {

using namespace lockword;
using llvm::AtomicOrdering;

llvm::Value* Lowering::lowerLocking(const Node& node) {
  const bool locks = node.op == Op::Lock;
  // Even in quick code: a call would leave the object's address on the stack, where a later frame may keep it alive.
  llvm::BasicBlock* slow = newBlock();
  locks ? enterInline(node, slow) : exitInline(node, slow);
  llvm::BasicBlock* done = newBlock();
  done->moveAfter(ir_.GetInsertBlock());
  llvm::PHINode* result = llvm::IRBuilder<>(done).CreatePHI(ir_.getInt1Ty(), 2);
  result->addIncoming(ir_.getTrue(), ir_.GetInsertBlock());
  ir_.CreateBr(done);
  ir_.SetInsertPoint(slow);
  llvm::Value* site = helperSite(node.position);
  llvm::Value* answer = ir_.CreateIsNotNull(locks ? callHelper(Helper::Lock, site, {input(node, 0), input(node, 1)})
                                                  : callHelper(Helper::Unlock, site, {input(node, 0)}));
  result->addIncoming(answer, ir_.GetInsertBlock());
  ir_.CreateBr(done);
  ir_.SetInsertPoint(done);
  return result;
}

// So even its first entry needs no atomic instruction. A bias that is suspended meanwhile does no harm.
void Lowering::biasNewObject(llvm::Value* object) {
  llvm::LoadInst* own = load(ir_.getInt32Ty(), at(thread_, layout_.threadBiasOwner), Alias::Thread);
  own->setVolatile(true);
  store(ir_.CreateAnd(own, ownerMask), at(object, layout_.objectLock), Alias::Thread);
}

void Lowering::enterInline(const Node& node, llvm::BasicBlock* otherwise) {
  llvm::Value* topPlace = at(thread_, layout_.threadHeldTop);
  llvm::Value* top = load(pointer_, topPlace, Alias::Thread);
  llvm::Value* newTop = at(top, int64_t{2} * layout_.wordSize);
  expect(ir_.CreateICmpEQ(newTop, load(pointer_, at(thread_, layout_.threadHeldLimit), Alias::Thread)), false,
         otherwise);

  llvm::Value* place = at(input(node, 0), layout_.objectLock);
  const auto [own, word] = beginLockChange(place);
  llvm::BasicBlock* biased = newBlock();
  llvm::BasicBlock* unbiased = newBlock();
  llvm::BasicBlock* entered = newBlock();
  ir_.CreateCondBr(ir_.CreateICmpEQ(ir_.CreateAnd(word, reentryMask), own), biased, unbiased, weightsOf({0.9, 0.1}));
  ir_.SetInsertPoint(biased);
  store(ir_.CreateAdd(word, ir_.getInt32(oneEntry)), place, Alias::Thread)->setVolatile(true);
  ir_.CreateBr(entered);

  ir_.SetInsertPoint(unbiased);
  expect(ir_.CreateIsNull(ir_.CreateAnd(word, ~(oldBit | sharedBit))), true, otherwise);
  llvm::Value* thread = load(ir_.getInt32Ty(), at(thread_, layout_.threadThinLock), Alias::Thread);
  llvm::Value* exchange = ir_.CreateAtomicCmpXchg(place, word, ir_.CreateOr(ir_.CreateOr(word, thread), oneEntry), {},
                                                  AtomicOrdering::Acquire, AtomicOrdering::Monotonic);
  ir_.CreateCondBr(ir_.CreateExtractValue(exchange, 1), entered, otherwise, weightsOf({1.0, 0.0}));

  ir_.SetInsertPoint(entered);
  markLockChange(false);
  ir_.CreateFence(AtomicOrdering::Acquire, llvm::SyncScope::SingleThread);
  store(input(node, 0), top, Alias::Thread);
  store(input(node, 1), at(top, layout_.wordSize), Alias::Thread);
  store(newTop, topPlace, Alias::Thread);
}

void Lowering::exitInline(const Node& node, llvm::BasicBlock* otherwise) {
  llvm::Value* topPlace = at(thread_, layout_.threadHeldTop);
  llvm::Value* newTop = at(load(pointer_, topPlace, Alias::Thread), int64_t{-2} * layout_.wordSize);
  expect(ir_.CreateICmpEQ(load(pointer_, newTop, Alias::Thread), input(node, 0)), true, otherwise);

  ir_.CreateFence(AtomicOrdering::Release, llvm::SyncScope::SingleThread);
  llvm::Value* place = at(input(node, 0), layout_.objectLock);
  const auto [own, word] = beginLockChange(place);
  // This is the entries that will be left, if the word is the thread's and has any. Otherwise it has other bits too.
  llvm::Value* left = ir_.CreateSub(ir_.CreateAnd(word, ~(oldBit | sharedBit)), ir_.CreateOr(own, oneEntry));
  llvm::BasicBlock* biased = newBlock();
  llvm::BasicBlock* unbiased = newBlock();
  llvm::BasicBlock* exited = newBlock();
  ir_.CreateCondBr(ir_.CreateIsNull(ir_.CreateAnd(left, ~entriesMask)), biased, unbiased, weightsOf({0.95, 0.05}));
  ir_.SetInsertPoint(unbiased);
  exitUnbiased(place, word, exited, otherwise);

  ir_.SetInsertPoint(biased);
  llvm::Value* isFreed =
      ir_.CreateICmpEQ(ir_.CreateAnd(word, sharedBit | entriesMask), ir_.getInt32(sharedBit | oneEntry));
  // Whoever takes a word that stays biased has the kernel run the fence.
  if (!keepsStoresInOrder_) {
    llvm::BasicBlock* release = newBlock();
    llvm::BasicBlock* next = newBlock();
    ir_.CreateCondBr(isFreed, release, next);
    ir_.SetInsertPoint(release);
    orderStores();
    ir_.CreateBr(next);
    ir_.SetInsertPoint(next);
  }
  llvm::Value* after =
      ir_.CreateSelect(isFreed, ir_.CreateAnd(word, oldBit | sharedBit), ir_.CreateSub(word, ir_.getInt32(oneEntry)));
  store(after, place, Alias::Thread)->setVolatile(true);
  ir_.CreateBr(exited);
  ir_.SetInsertPoint(exited);
  markLockChange(false);
  store(newTop, topPlace, Alias::Thread);
}

// From a lock's only entry, unless the bias is due.
void Lowering::exitUnbiased(llvm::Value* place, llvm::Value* word, llvm::BasicBlock* done,
                            llvm::BasicBlock* otherwise) {
  llvm::Value* exitsPlace = at(thread_, layout_.threadBiasExits);
  llvm::Value* exits = load(ir_.getInt32Ty(), exitsPlace, Alias::Thread);
  llvm::Value* once =
      ir_.CreateOr(load(ir_.getInt32Ty(), at(thread_, layout_.threadThinLock), Alias::Thread), oneEntry);
  expect(ir_.CreateICmpEQ(ir_.CreateAnd(word, ~(oldBit | sharedBit)), once), true, otherwise);
  expect(ir_.CreateIsNull(exits), false, otherwise);
  store(ir_.CreateSub(exits, ir_.getInt32(1)), exitsPlace, Alias::Thread);
  llvm::Value* exchange = ir_.CreateAtomicCmpXchg(place, word, ir_.CreateXor(word, once), {}, AtomicOrdering::Release,
                                                  AtomicOrdering::Monotonic);
  ir_.CreateCondBr(ir_.CreateExtractValue(exchange, 1), done, otherwise, weightsOf({1.0, 0.0}));
}

// Gives Bias::owner and the lock word.
std::pair<llvm::Value*, llvm::Value*> Lowering::beginLockChange(llvm::Value* place) {
  markLockChange(true);
  llvm::LoadInst* own = load(ir_.getInt32Ty(), at(thread_, layout_.threadBiasOwner), Alias::Thread);
  llvm::LoadInst* word = load(ir_.getInt32Ty(), place, Alias::Thread);
  own->setVolatile(true);
  word->setVolatile(true);
  return {own, word};
}

void Lowering::markLockChange(bool isChanging) {
  store(ir_.getInt8(isChanging ? 1 : 0), at(thread_, layout_.threadBiasIsChanging), Alias::Thread)->setVolatile(true);
}

}  // namespace thresher::shark
