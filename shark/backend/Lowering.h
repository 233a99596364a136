// From a graph to one LLVM function. The class is in files by subject; Lowering.cpp has control flow and values.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <array>
#include <map>
#include <vector>

#include <llvm/Target/TargetMachine.h>
#include "shark/backend/CallSites.h"
#include "shark/backend/EarlyReturns.h"
#include "shark/backend/ExitTree.h"
#include "shark/ir/Graph.h"
#include "vm/code/FrameMap.h"

namespace thresher::shark {

class Lowering {
 public:
  // What is not `optimized` is neither split nor reordered by LLVM, so it needs few of the atomic operations that the
  // fast instruction selector cannot handle.
  Lowering(const Graph& graph, llvm::Module& module, const llvm::TargetMachine& machine, bool optimized,
           bool keepsStoresInOrder);

  llvm::Function& run();

 private:
  static constexpr unsigned firstArgument = 2;  // after the thread and the code

  // Lowering.cpp
  void lowerPrologue();
  void returnEarly(const Block& block);
  llvm::Value* lower(const Node& node);
  void lowerControl(const Node& node);
  llvm::MDNode* weightsOf(llvm::ArrayRef<double> shares);
  // Goes on in a new block if `test` is `expected`, as it nearly always is, and to `otherwise` if not.
  void expect(llvm::Value* test, bool expected, llvm::BasicBlock* otherwise);
  // The value of `usually` if `test` is true, and of `rarely` if not. Both give null if there is no value.
  llvm::Value* unlessRare(llvm::Value* test, llvm::function_ref<llvm::Value*()> usually,
                          llvm::function_ref<llvm::Value*()> rarely);
  llvm::BasicBlock* newBlock() { return llvm::BasicBlock::Create(context_, "", function_); }
  llvm::AllocaInst* newStackSlots(llvm::Type* type, size_t count);

  llvm::Value* loadSlot(const Node& known);
  llvm::Value* valueOf(const Node* node);
  llvm::Value* input(const Node& node, size_t index) { return valueOf(node.inputs[index]); }
  llvm::Type* typeFor(Type type);
  llvm::Type* typeFor(BasicType type);
  llvm::Value* toSlot(llvm::Value* value);
  llvm::Value* asWideAsSlot(llvm::Value* value);
  llvm::Value* fromSlot(llvm::Value* slot, llvm::Type* type);

  // LowerArithmetic.cpp
  llvm::Value* lowerArithmetic(const Node& node);
  llvm::Value* lowerDivision(const Node& node, llvm::Value* dividend, llvm::Value* divisor);

  llvm::Value* widen(llvm::Value* value, BasicType from);

  // LowerCalls.cpp
  llvm::Value* overflowSlot(size_t index);
  llvm::Value* lowerParameter(const Node& node);
  llvm::Value* frame();
  void enterFrame();
  void linkFrame();
  void unlinkFrame();
  void storeCallSite(llvm::Value* site);
  llvm::Value* helperSite(int32_t position) { return ir_.getInt64(callSite(position, true)); }
  void testStackLimit(int32_t position, llvm::BasicBlock* thrown);
  llvm::Value* lowerAnyCall(const Node& node);
  llvm::Value* lowerCall(const Node& node);
  llvm::Value* callMethod(const Node& node);
  llvm::Value* lowerNativeCall(const Node& node);
  llvm::Value* lowerForeignCall(const Node& node);
  llvm::CallInst* callHelper(Helper helper, llvm::Value* site, llvm::ArrayRef<llvm::Value*> arguments);
  llvm::CallInst* callHelperWith(Helper helper, llvm::Value* where, llvm::ArrayRef<llvm::Value*> arguments);
  llvm::Value* callRareHelper(Helper helper, int32_t position, llvm::ArrayRef<llvm::Value*> arguments);

  // LowerExits.cpp
  void lowerGuard(const Node& node);
  void lowerPoll(const Node& node);
  void lowerCount(const Node& node);
  void reportUnless(llvm::Value* test, Helper helper, const Node& node);
  llvm::StoreInst* storeInSlots(const Node& value, llvm::Value* slots);
  void storePassed(const Node& value, llvm::Value* slots);
  void leave(llvm::Value* result);
  llvm::BasicBlock* unwindBlock();
  llvm::BasicBlock* exitBlock(const FrameState& state) { return exitPart(state.exit); }
  llvm::BasicBlock* exitPart(size_t index);
  void callDeoptimize();
  llvm::BasicBlock* failureBlock(const Node& check);

  // LowerMemory.cpp
  llvm::Value* lowerMemory(const Node& node);
  llvm::Value* at(llvm::Value* base, int64_t offset);
  llvm::Value* at(llvm::Value* base, int64_t offset, llvm::Value* index, unsigned scale);
  llvm::Value* placeOf(const Node& node);
  llvm::MDNode* tagFor(Alias alias);
  llvm::LoadInst* load(llvm::Type* type, llvm::Value* address, Alias alias);
  llvm::StoreInst* store(llvm::Value* value, llvm::Value* address, Alias alias);
  llvm::Value* lowerLoad(const Node& node);
  llvm::Value* lowerStore(const Node& node);
  void orderStores();
  llvm::Value* lowerAtomic(const Node& node);
  llvm::Value* lowerSpill(const Node& node);

  // LowerReferences.cpp
  llvm::Type* heapReferenceType();
  llvm::Value* encode(llvm::Value* address);
  llvm::Value* decode(llvm::Value* bits);
  llvm::Value* compareAddresses(llvm::Value* a, llvm::Value* b);
  llvm::Value* loadClass(llvm::Value* object);
  void storeClass(llvm::Value* type, llvm::Value* cell);
  llvm::Value* loadLockWord(llvm::Value* object);
  void lowerBarrier(const Node& node, llvm::Instruction& store, llvm::Value* place);
  void startCovering(const Block& block);
  void updateCovering(const Node& node);

  // LowerObjects.cpp
  llvm::Value* lowerObject(const Node& node);
  llvm::Value* lowerIsArray(const Node& node);
  llvm::Value* lowerIdentityHash(const Node& node);
  void prefetch(llvm::Value* address);
  llvm::Value* lowerAllocation(const Node& node);
  llvm::Value* lowerBox(const Node& node);
  llvm::Value* lowerInstanceOf(const Node& node);
  llvm::Value* lowerSelectMethod(const Node& node);
  llvm::Value* callFallibleHelper(Helper helper, const Node& node, size_t inputs);

  // LowerLocks.cpp
  llvm::Value* lowerLocking(const Node& node);
  void biasNewObject(llvm::Value* object);
  void enterInline(const Node& node, llvm::BasicBlock* otherwise);
  void exitInline(const Node& node, llvm::BasicBlock* otherwise);
  void exitUnbiased(llvm::Value* place, llvm::Value* word, llvm::BasicBlock* done, llvm::BasicBlock* otherwise);
  std::pair<llvm::Value*, llvm::Value*> beginLockChange(llvm::Value* place);
  void markLockChange(bool isChanging);

  // LowerSnippets.cpp
  llvm::Value* lowerSnippet(const Node& node);
  llvm::Value* callSnippetAssembly(const Node& node, const std::vector<llvm::Value*>& arguments);
  llvm::Value* callSnippetFunction(const Node& node, std::vector<llvm::Value*> arguments);
  void inlineSnippetFunctions();

  // LowerVectors.cpp
  llvm::Value* lowerVector(const Node& node);

  llvm::Value* lowerVectorAccess(const Node& node);
  llvm::Value* loadVector(Type type, llvm::Value* address, Alias alias);
  llvm::StoreInst* storeVector(llvm::Value* vector, llvm::Value* address, Alias alias);

  llvm::Value* lowerBoxVector(const Node& node);

  const Graph& graph_;
  const Layout& layout_;
  bool optimized_;
  bool keepsStoresInOrder_;  // the processor does
  const llvm::TargetMachine& machine_;
  llvm::Module& module_;
  llvm::LLVMContext& context_;
  llvm::IRBuilder<> ir_;
  CallMarker calls_;
  llvm::PointerType* pointer_;
  llvm::IntegerType* word_;
  llvm::IntegerType* slot_;
  llvm::Function* function_ = nullptr;
  llvm::Value* thread_ = nullptr;
  llvm::Value* code_ = nullptr;
  llvm::Value* frame_ = nullptr;

  std::vector<llvm::Value*> values_;       // by node
  std::vector<llvm::BasicBlock*> blocks_;  // by block
  EarlyReturns earlyReturns_;
  ExitTree exitTree_;
  std::vector<llvm::BasicBlock*> exitParts_;
  // The object whose fields need no barrier here, or null; and the same at the end of each block.
  const Node* covered_ = nullptr;
  std::vector<const Node*> coveredAfter_;
  const Node* keptAlive_ = nullptr;  // in this block, since the last safepoint
  bool isInTightLoop_ = false;
  bool passedSafepoint_ = false;  // in the node that is being lowered
  llvm::BasicBlock* unwind_ = nullptr;
  llvm::Value* exitValues_ = nullptr;
  std::array<std::array<llvm::PHINode*, 3>, static_cast<size_t>(Failure::End)> failures_{};  // site, details
  std::map<Alias, llvm::MDNode*> tags_;
  std::map<int64_t, llvm::Function*> snippetFunctions_;  // by snippet
};

}  // namespace thresher::shark
