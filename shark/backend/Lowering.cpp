#include "shark/backend/Lowering.h"

#include <llvm/IR/MDBuilder.h>

#include <algorithm>

#include "vm/objects/Code.h"

namespace thresher::shark {

Lowering::Lowering(const Graph& graph, llvm::Module& module, const llvm::TargetMachine& machine, bool optimized,
                   bool keepsStoresInOrder)
    : graph_(graph),
      layout_(graph.layout),
      optimized_(optimized),
      keepsStoresInOrder_(keepsStoresInOrder),
      machine_(machine),
      module_(module),
      context_(module.getContext()),
      ir_(context_),
      calls_(module),
      pointer_(ir_.getPtrTy()),
      word_(ir_.getIntNTy(8 * layout_.wordSize)),
      slot_(ir_.getInt64Ty()),
      values_(graph.nodeCount()),
      blocks_(graph.blockCount()),
      earlyReturns_(graph),
      exitTree_(graph.exits),
      exitParts_(exitTree_.parts.size()),
      coveredAfter_(graph.blockCount()) {}

llvm::Function& Lowering::run() {
  lowerPrologue();
  for (const Block* block : graph_.blocks) {
    blocks_[block->id] = block == graph_.blocks.front() ? ir_.GetInsertBlock() : newBlock();
    for (const Node* phi : block->phis) {
      values_[phi->id] = llvm::IRBuilder<>(blocks_[block->id]).CreatePHI(typeFor(phi->type), phi->inputs.size());
    }
  }
  for (const Block* block : graph_.blocks) {
    ir_.SetInsertPoint(blocks_[block->id]);
    startCovering(*block);
    isInTightLoop_ = block->isInTightLoop;
    if (block == earlyReturns_.linking && graph_.linksFrame) enterFrame();
    for (const Node* node : block->nodes) {
      if (node == block->nodes.back() && llvm::is_contained(earlyReturns_.returning, block)) {
        returnEarly(*block);
      } else if (node->op != Op::Parameter) {
        values_[node->id] = lower(*node);
      }
      updateCovering(*node);
    }
  }
  inlineSnippetFunctions();
  calls_.markOthers(*function_);
  return *function_;
}

void Lowering::lowerPrologue() {
  std::vector<llvm::Type*> parameters(firstArgument, pointer_);
  parameters.insert(parameters.end(), wordArguments, word_);
  parameters.insert(parameters.end(), floatArguments, ir_.getDoubleTy());
  function_ = llvm::Function::Create(llvm::FunctionType::get(slot_, parameters, false), llvm::Function::ExternalLinkage,
                                     graph_.name, module_);
  function_->setDSOLocal(true);
  function_->addFnAttr(llvm::Attribute::NoUnwind);
  function_->addFnAttr(llvm::Attribute::NullPointerIsValid);  // Unsafe adds addresses to null
  function_->addFnAttr("no-builtins");
  function_->addDereferenceableParamAttr(1, layout_.codeSlots + (uint64_t{graph_.slotCount} * layout_.wordSize));
  function_->addParamAttr(1, llvm::Attribute::getWithAlignment(context_, llvm::Align(layout_.wordSize)));
  thread_ = function_->getArg(0);
  code_ = function_->getArg(1);
  thread_->setName("thread");
  code_->setName("code");

  ir_.SetInsertPoint(newBlock());
  for (const Node* node : graph_.blocks.front()->nodes) {
    if (node->op == Op::Parameter) values_[node->id] = lowerParameter(*node);
  }
  for (const uint32_t index : graph_.overflowReferences) {
    store(llvm::ConstantInt::get(slot_, 0), overflowSlot(index), Alias::Thread);
  }
}

void Lowering::returnEarly(const Block& block) {
  const Block& last = block.successors.empty() ? block : *block.successors[0];
  const std::vector<Node*>& results = last.nodes.back()->inputs;
  const Node* result = results.empty() ? nullptr : results[0];
  if (&last != &block && result != nullptr && result->block == &last)
    result = result->inputs[std::ranges::find(last.predecessors, &block) - last.predecessors.begin()];
  ir_.CreateRet(result != nullptr ? toSlot(valueOf(result)) : llvm::UndefValue::get(slot_));
}

llvm::Value* Lowering::lower(const Node& node) {
  switch (node.info().group) {
    case Group::Value:
    case Group::Proof: return nullptr;
    case Group::Arithmetic: return lowerArithmetic(node);
    case Group::Memory: return lowerMemory(node);
    case Group::Object: return lowerObject(node);
    case Group::Call: return lowerAnyCall(node);
    case Group::Snippet: return lowerSnippet(node);
    case Group::Vector: return lowerVector(node);
    case Group::Control: lowerControl(node); break;
  }
  return nullptr;
}

void Lowering::lowerControl(const Node& node) {
  const Block& block = *node.block;
  const auto successor = [&](size_t index) { return blocks_[block.successors[index]->id]; };
  switch (node.op) {
    case Op::Poll: lowerPoll(node); break;
    case Op::Count: lowerCount(node); break;
    case Op::Guard: lowerGuard(node); break;
    case Op::Check: expect(input(node, 0), node.expected, failureBlock(node)); break;
    case Op::Jump: {
      const Block& next = *block.successors[0];
      const size_t index = std::ranges::find(next.predecessors, &block) - next.predecessors.begin();
      for (const Node* phi : next.phis)
        llvm::cast<llvm::PHINode>(values_[phi->id])->addIncoming(input(*phi, index), ir_.GetInsertBlock());
      ir_.CreateBr(successor(0));
      break;
    }
    case Op::Branch: ir_.CreateCondBr(input(node, 0), successor(0), successor(1), weightsOf(block.weights)); break;
    case Op::Switch: {
      std::vector<double> shares = block.weights;  // LLVM has the default first
      if (!shares.empty()) std::rotate(shares.begin(), shares.end() - 1, shares.end());
      llvm::SwitchInst* choice =
          ir_.CreateSwitch(input(node, 0), successor(block.keys.size()), block.keys.size(), weightsOf(shares));
      for (size_t i = 0; i < block.keys.size(); i++) choice->addCase(ir_.getInt32(block.keys[i]), successor(i));
      break;
    }
    case Op::Return: leave(node.inputs.empty() ? nullptr : toSlot(input(node, 0))); break;
    case Op::Unwind: ir_.CreateBr(unwindBlock()); break;
    case Op::Deoptimize: ir_.CreateBr(exitBlock(*node.state)); break;
    default: break;
  }
}

llvm::MDNode* Lowering::weightsOf(llvm::ArrayRef<double> shares) {
  constexpr uint32_t certainWeight = 1U << 20;
  if (shares.empty() || !optimized_) return nullptr;
  llvm::SmallVector<uint32_t> weights;
  for (const double share : shares) weights.push_back(1 + static_cast<uint32_t>(share * certainWeight));
  return llvm::MDBuilder(context_).createBranchWeights(weights);
}

void Lowering::expect(llvm::Value* test, bool expected, llvm::BasicBlock* otherwise) {
  llvm::BasicBlock* next = newBlock();
  next->moveAfter(ir_.GetInsertBlock());
  ir_.CreateCondBr(test, expected ? next : otherwise, expected ? otherwise : next,
                   weightsOf({expected ? 1.0 : 0.0, expected ? 0.0 : 1.0}));
  ir_.SetInsertPoint(next);
}

llvm::Value* Lowering::unlessRare(llvm::Value* test, llvm::function_ref<llvm::Value*()> usually,
                                  llvm::function_ref<llvm::Value*()> rarely) {
  llvm::BasicBlock* rare = newBlock();
  llvm::BasicBlock* join = newBlock();
  expect(test, true, rare);
  llvm::Value* usual = usually();
  llvm::BasicBlock* usualEnd = ir_.GetInsertBlock();
  join->moveAfter(usualEnd);
  ir_.CreateBr(join);
  ir_.SetInsertPoint(rare);
  llvm::Value* other = rarely();
  llvm::BasicBlock* rareEnd = ir_.GetInsertBlock();
  ir_.CreateBr(join);
  ir_.SetInsertPoint(join);
  if (usual == nullptr) return nullptr;
  llvm::PHINode* result = ir_.CreatePHI(usual->getType(), 2);
  result->addIncoming(usual, usualEnd);
  result->addIncoming(other, rareEnd);
  return result;
}

llvm::AllocaInst* Lowering::newStackSlots(llvm::Type* type, size_t count) {
  llvm::BasicBlock& entry = function_->getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(llvm::ArrayType::get(type, count));
}

// LLVM keeps what it takes for invariant in a register or on the stack, even across calls, where loading it again is
// cheaper. That pays only for the objects that a tight loop works on.
llvm::Value* Lowering::loadSlot(const Node& known) {
  const Alias ofObjects = isInTightLoop_ ? Alias::Immutable : Alias::Header;
  llvm::Value* place = at(code_, layout_.codeSlots + (int64_t{known.slot} * layout_.wordSize));
  if (!known.isCompressed) return load(pointer_, place, known.type == Type::Reference ? ofObjects : Alias::Thread);
  const int64_t lowHalf = module_.getDataLayout().isBigEndian() ? layout_.wordSize - layout_.referenceSize : 0;
  return decode(load(heapReferenceType(), at(place, lowHalf), Alias::Thread));
}

llvm::Value* Lowering::valueOf(const Node* node) {
  switch (node->op) {
    case Op::Constant: return fromSlot(ir_.getInt64(node->bits), typeFor(node->type));
    case Op::Known: return loadSlot(*node);
    case Op::Undefined: return llvm::UndefValue::get(typeFor(node->type));
    case Op::Thread: return thread_;

    case Op::Refine: return input(*node, 0);
    case Op::Widen: return input(*node, 1);
    default: return values_[node->id];
  }
}

llvm::Type* Lowering::typeFor(Type type) {
  if (isVector(type))
    return llvm::FixedVectorType::get(isMask(type) ? ir_.getInt1Ty() : typeFor(laneType(type)), laneCount(type));
  switch (type) {
    case Type::Bool: return ir_.getInt1Ty();
    case Type::Int: return ir_.getInt32Ty();
    case Type::Long: return slot_;
    case Type::Float: return ir_.getFloatTy();
    case Type::Double: return ir_.getDoubleTy();
    case Type::Reference:
    case Type::Address: return pointer_;

    default: return ir_.getVoidTy();
  }
}

llvm::Type* Lowering::typeFor(BasicType type) {
  return typeOf(type) == Type::Int ? ir_.getIntNTy(8 * sizeOf(type)) : typeFor(typeOf(type));
}

llvm::Value* Lowering::toSlot(llvm::Value* value) {
  llvm::Type* type = value->getType();
  if (type->isPointerTy()) return ir_.CreatePtrToInt(value, slot_);
  return ir_.CreateZExt(ir_.CreateBitCast(value, ir_.getIntNTy(type->getScalarSizeInBits())), slot_);
}

// LLVM would convert an address once for all the rare paths that pass it, and keep the result in a register.
llvm::Value* Lowering::asWideAsSlot(llvm::Value* value) {
  return value->getType() == pointer_ && word_ == slot_ ? value : toSlot(value);
}

llvm::Value* Lowering::fromSlot(llvm::Value* slot, llvm::Type* type) {
  if (type->isVoidTy()) return nullptr;
  if (type->isPointerTy()) return ir_.CreateIntToPtr(slot, type);
  return ir_.CreateBitCast(ir_.CreateTrunc(slot, ir_.getIntNTy(type->getScalarSizeInBits())), type);
}

}  // namespace thresher::shark
