#include "shark/backend/Lowering.h"

#include <llvm/IR/MDBuilder.h>

#include <algorithm>

#include "vm/code/Code.h"

namespace thresher::shark {
namespace {

constexpr unsigned firstArgument = 2;  // after the thread and the code
constexpr unsigned firstOverflow = wordArguments + floatArguments;
constexpr uint32_t certainWeight = 1U << 20;

llvm::MDNode* weightsOf(llvm::LLVMContext& context, const std::vector<double>& shares) {
  if (shares.empty()) return nullptr;
  std::vector<uint32_t> weights;
  weights.reserve(shares.size());
  for (const double share : shares) weights.push_back(1 + static_cast<uint32_t>(share * certainWeight));
  return llvm::MDBuilder(context).createBranchWeights(weights);
}

llvm::Attribute::AttrKind extensionOf(BasicType type) {
  if (type == BasicType::Boolean || type == BasicType::Char) return llvm::Attribute::ZExt;
  return typeOf(type) == Type::Int ? llvm::Attribute::SExt : llvm::Attribute::None;
}

}  // namespace

Lowering::Lowering(const Graph& graph, llvm::Module& module, bool optimized, bool keepsStoresInOrder)
    : graph_(graph),
      layout_(graph.layout),
      optimized_(optimized),
      keepsStoresInOrder_(keepsStoresInOrder),
      module_(module),
      context_(module.getContext()),
      ir_(context_),
      pointer_(ir_.getPtrTy()),
      word_(ir_.getIntNTy(8 * layout_.wordSize)),
      slot_(ir_.getInt64Ty()),
      values_(graph.nodeCount()),
      blocks_(graph.blockCount()),
      exits_(graph.exits.size()) {}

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
    for (const Node* node : block->nodes) {
      if (node->op != Op::Parameter) values_[node->id] = lower(*node);
    }
  }
  inlineSnippetFunctions();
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
  if (!graph_.linksFrame) return;
  linkFrame();
  testStackLimit(0, unwindBlock());
}

llvm::Value* Lowering::frame() {
  if (frame_ == nullptr) frame_ = newStackSlots(pointer_, 3);
  return frame_;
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

// It is the poll too.
void Lowering::testStackLimit(int32_t position, llvm::BasicBlock* thrown) {
  llvm::LoadInst* limit = load(pointer_, at(thread_, layout_.threadStackLimit), Alias::Thread);
  limit->setVolatile(true);
  unlessRare(
      ir_.CreateICmpUGE(frame(), limit), [] { return nullptr; },
      [&] {
        expect(ir_.CreateIsNotNull(callRareHelper(Helper::StackLimit, position, {})), true, thrown);
        return nullptr;
      });
}

llvm::Value* Lowering::lower(const Node& node) {
  if (natureOf(node.op) == Nature::Terminator) {
    lowerTerminator(node);
    return nullptr;
  }
  if (node.op < Op::Address) return lowerArithmetic(node);
  switch (node.op) {
    case Op::Spill: return spill(newStackSlots(slot_, std::max<size_t>(1, node.inputs.size())), node.inputs);
    case Op::Call: return lowerCall(node);
    case Op::CallForeign: return lowerForeignCall(node);
    case Op::CallNative:
    case Op::CallLeaf:
    case Op::CallPure: return lowerNativeCall(node);
    case Op::CallHelper: {
      std::vector<llvm::Value*> arguments;
      arguments.reserve(node.inputs.size());
      for (const Node* argument : node.inputs) arguments.push_back(valueOf(argument));
      return fromSlot(callHelper(static_cast<Helper>(node.value), ir_.getInt64(node.position), arguments),
                      typeFor(node.type));
    }
    case Op::Snippet:
    case Op::ReadingSnippet:
    case Op::PureSnippet: return lowerSnippet(node);
    case Op::Pack: return lowerPack(node);
    case Op::Lane: return nullptr;
    case Op::BoxVector: return lowerBoxVector(node);
    case Op::Poll: lowerPoll(node); return nullptr;
    case Op::Tally: {
      llvm::Value* counter = at(input(node, 0), node.value);
      return store(ir_.CreateAdd(load(ir_.getInt32Ty(), counter, Alias::Thread), ir_.getInt32(1)), counter,
                   Alias::Thread);
    }
    case Op::Count: lowerCount(node); return nullptr;
    case Op::Guard: expect(input(node, 0), node.has(Node::Expected), exitBlock(*node.state)); return nullptr;
    case Op::Check: expect(input(node, 0), node.has(Node::Expected), failureBlock(node)); return nullptr;
    default: return lowerMemory(node);
  }
}

void Lowering::lowerTerminator(const Node& node) {
  const Block& block = *node.block;
  const auto successor = [&](size_t index) { return blocks_[block.successors[index]->id]; };
  switch (node.op) {
    case Op::Jump: {
      const Block& next = *block.successors[0];
      const size_t index = std::ranges::find(next.predecessors, &block) - next.predecessors.begin();
      for (const Node* phi : next.phis)
        llvm::cast<llvm::PHINode>(values_[phi->id])->addIncoming(input(*phi, index), ir_.GetInsertBlock());
      ir_.CreateBr(successor(0));
      break;
    }
    case Op::Branch:
      ir_.CreateCondBr(input(node, 0), successor(0), successor(1), weightsOf(context_, block.weights));
      break;
    case Op::Switch: {
      std::vector<double> shares = block.weights;  // LLVM has the default first
      if (!shares.empty()) std::rotate(shares.begin(), shares.end() - 1, shares.end());
      llvm::SwitchInst* choice = ir_.CreateSwitch(input(node, 0), successor(block.keys.size()), block.keys.size(),
                                                  weightsOf(context_, shares));
      for (size_t i = 0; i < block.keys.size(); i++) choice->addCase(ir_.getInt32(block.keys[i]), successor(i));
      break;
    }
    case Op::Return: leave(node.inputs.empty() ? nullptr : toSlot(input(node, 0))); break;
    case Op::Unwind: ir_.CreateBr(unwindBlock()); break;
    default: ir_.CreateBr(exitBlock(*node.state)); break;
  }
}

llvm::Value* Lowering::lowerParameter(const Node& node) {
  if (node.value < firstOverflow)
    return fromSlot(toSlot(function_->getArg(firstArgument + node.value)), typeFor(node.type));
  llvm::Value* place = at(thread_, layout_.threadOverflow + ((node.value - firstOverflow) * sizeof(Slot)));
  return fromSlot(load(slot_, place, Alias::Thread), typeFor(node.type));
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
  if (!node.has(Node::Recursive)) {
    // What is read through the code is ordered by its dependence on it.
    llvm::LoadInst* code = load(pointer_, at(input(node, 0), layout_.methodCode), Alias::Thread);
    if (optimized_) code->setAtomic(llvm::AtomicOrdering::Monotonic);
    arguments[1] = code;
    entry = load(pointer_, code, Alias::Header);
  }
  for (size_t place = 0; place + 1 < node.inputs.size(); place++) {
    const Node* argument = node.inputs[place + 1];
    if (place >= firstOverflow) {
      store(toSlot(valueOf(argument)), at(thread_, layout_.threadOverflow + ((place - firstOverflow) * sizeof(Slot))),
            Alias::Thread);
      continue;
    }
    llvm::Type* type = function_->getArg(firstArgument + place)->getType();
    arguments.push_back(argument->op == Op::Undefined ? llvm::UndefValue::get(type)
                                                      : fromSlot(toSlot(valueOf(argument)), type));
  }
  store(llvm::ConstantInt::get(word_, node.position), at(frame(), int64_t{2} * layout_.wordSize), Alias::Thread)
      ->setVolatile(true);
  return ir_.CreateCall(function_->getFunctionType(), entry, arguments);
}

llvm::Value* Lowering::lowerNativeCall(const Node& node) {
  std::vector<llvm::Type*> types;
  std::vector<llvm::Value*> arguments;
  for (size_t i = 0; i < node.parameterTypes.size(); i++) {
    types.push_back(typeFor(node.parameterTypes[i]));
    arguments.push_back(ir_.CreateTruncOrBitCast(input(node, i + 1), types.back()));
  }
  llvm::CallInst* call =
      ir_.CreateCall(llvm::FunctionType::get(typeFor(node.memory), types, false), input(node, 0), arguments);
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
  return widen(call, node.memory);
}

void Lowering::lowerPoll(const Node& node) {
  llvm::LoadInst* limit = load(word_, at(thread_, layout_.threadStackLimit), Alias::Thread);
  limit->setVolatile(true);
  reportUnless(ir_.CreateICmpNE(limit, llvm::Constant::getAllOnesValue(word_)), Helper::Poll, node);
}

void Lowering::lowerCount(const Node& node) {
  llvm::Value* countdown = at(code_, layout_.codeCountdown);
  llvm::Value* left = ir_.CreateSub(load(ir_.getInt32Ty(), countdown, Alias::Thread), ir_.getInt32(1));
  store(left, countdown, Alias::Thread);
  reportUnless(ir_.CreateICmpSGE(left, ir_.getInt32(0)), Helper::Count, node);
}

void Lowering::reportUnless(llvm::Value* test, Helper helper, const Node& node) {
  unlessRare(
      test, [] { return nullptr; },
      [&] {
        llvm::Value* leaves = callRareHelper(helper, node.position, {ir_.getInt64(node.value)});
        if (node.state != nullptr) expect(ir_.CreateIsNull(leaves), true, exitBlock(*node.state));
        return nullptr;
      });
}

llvm::Value* Lowering::spill(llvm::AllocaInst* buffer, const std::vector<Node*>& values) {
  for (size_t i = 0; i < values.size(); i++) {
    if (values[i]->op != Op::Undefined)
      store(toSlot(valueOf(values[i])), at(buffer, static_cast<int64_t>(i * sizeof(Slot))), Alias::Thread);
  }
  return buffer;
}

llvm::CallInst* Lowering::callHelper(Helper helper, llvm::Value* position, llvm::ArrayRef<llvm::Value*> arguments) {
  std::vector<llvm::Value*> all{thread_, code_, position};
  for (llvm::Value* argument : arguments) all.push_back(toSlot(argument));
  std::vector<llvm::Type*> types(all.size(), slot_);
  types[0] = types[1] = pointer_;
  // Not invariant, so that they stay on the rare path that needs them.
  llvm::LoadInst* table = load(pointer_, at(code_, layout_.codeSlots), Alias::Thread);
  llvm::Value* function = load(pointer_, at(table, static_cast<int64_t>(helper) * layout_.wordSize), Alias::Thread);
  return ir_.CreateCall(llvm::FunctionType::get(slot_, types, false), function, all);
}

// For a helper that leaves alone whatever Java code can see.
llvm::Value* Lowering::callRareHelper(Helper helper, int32_t position, llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::CallInst* call = callHelper(helper, ir_.getInt64(position), arguments);
  call->addFnAttr(llvm::Attribute::Cold);
  call->setMetadata(llvm::LLVMContext::MD_tbaa, tagFor(Alias::Thread));
  return call;
}

void Lowering::leave(llvm::Value* result) {
  if (graph_.linksFrame) unlinkFrame();
  ir_.CreateRet(result != nullptr ? result : llvm::UndefValue::get(slot_));
}

llvm::BasicBlock* Lowering::unwindBlock() {
  if (unwind_ == nullptr) {
    const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
    ir_.SetInsertPoint(unwind_ = newBlock());
    leave(nullptr);
  }
  return unwind_;
}

llvm::BasicBlock* Lowering::exitBlock(const FrameState& state) {
  llvm::BasicBlock*& block = exits_[state.exit];
  if (block != nullptr) return block;
  const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
  if (exitIndex_ == nullptr) {
    size_t most = 1;
    for (const FrameState* each : graph_.exits) most = std::max(most, each->passed.size());
    exitValues_ = newStackSlots(slot_, most);
    ir_.SetInsertPoint(newBlock());
    exitIndex_ = ir_.CreatePHI(slot_, graph_.exits.size(), "exit");
    llvm::CallInst* result = callHelper(Helper::Deoptimize, exitIndex_, {exitValues_});
    result->addFnAttr(llvm::Attribute::Cold);
    ir_.CreateRet(result);
  }
  ir_.SetInsertPoint(block = newBlock());
  spill(exitValues_, state.passed);
  exitIndex_->addIncoming(ir_.getInt64(state.exit), block);
  ir_.CreateBr(exitIndex_->getParent());
  return block;
}

// One block raises each kind of failure for the whole function.
llvm::BasicBlock* Lowering::failureBlock(const Node& check) {
  if (static_cast<Failure>(check.value) == Failure::Pending) return unwindBlock();
  std::array<llvm::Value*, 3> operands{ir_.getInt64(check.position), input(check, 1), input(check, 2)};
  std::array<llvm::PHINode*, 3>& phis = failures_[check.value];
  if (phis[0] == nullptr) {
    const llvm::IRBuilderBase::InsertPointGuard restore(ir_);
    ir_.SetInsertPoint(newBlock());
    for (size_t i = 0; i < phis.size(); i++) phis[i] = ir_.CreatePHI(operands[i]->getType(), 2);
    callHelper(Helper::Raise, phis[0], {ir_.getInt64(check.value), phis[1], phis[2]})->addFnAttr(llvm::Attribute::Cold);
    ir_.CreateBr(unwindBlock());
  }
  for (size_t i = 0; i < phis.size(); i++) phis[i]->addIncoming(operands[i], ir_.GetInsertBlock());
  return phis[0]->getParent();
}

void Lowering::expect(llvm::Value* test, bool expected, llvm::BasicBlock* otherwise) {
  llvm::BasicBlock* next = newBlock();
  next->moveAfter(ir_.GetInsertBlock());
  ir_.CreateCondBr(test, expected ? next : otherwise, expected ? otherwise : next,
                   weightsOf(context_, {expected ? 1.0 : 0.0, expected ? 0.0 : 1.0}));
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

llvm::Value* Lowering::valueOf(const Node* node) {
  switch (node->op) {
    case Op::Constant: return fromSlot(ir_.getInt64(node->value), typeFor(node->type));
    case Op::Known:
      return load(pointer_, at(code_, layout_.codeSlots + (int64_t{node->position} * layout_.wordSize)),
                  Alias::Immutable);
    case Op::Undefined: return llvm::UndefValue::get(typeFor(node->type));
    case Op::Thread: return thread_;
    // At each use, since most are on the way to an exit.
    case Op::Lane: return ir_.CreateExtractElement(input(*node, 0), node->value);
    default: return values_[node->id];
  }
}

llvm::Type* Lowering::typeFor(Type type) {
  switch (type) {
    case Type::Bool: return ir_.getInt1Ty();
    case Type::Int: return ir_.getInt32Ty();
    case Type::Long: return slot_;
    case Type::Float: return ir_.getFloatTy();
    case Type::Double: return ir_.getDoubleTy();
    case Type::Pointer: return pointer_;
    case Type::Vector2: return llvm::FixedVectorType::get(slot_, 2);
    case Type::Vector4: return llvm::FixedVectorType::get(slot_, 4);
    case Type::Vector8: return llvm::FixedVectorType::get(slot_, 8);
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

llvm::Value* Lowering::fromSlot(llvm::Value* slot, llvm::Type* type) {
  if (type->isVoidTy()) return nullptr;
  if (type->isPointerTy()) return ir_.CreateIntToPtr(slot, type);
  return ir_.CreateBitCast(ir_.CreateTrunc(slot, ir_.getIntNTy(type->getScalarSizeInBits())), type);
}

}  // namespace thresher::shark
