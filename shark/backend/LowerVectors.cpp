// Vectors in memory and in their boxes. Lanes.h has what is done to them in registers.
#include "shark/backend/Lanes.h"
#include "shark/backend/Lowering.h"

namespace thresher::shark {

llvm::Value* Lowering::lowerVector(const Node& node) {
  if (node.info().has(Attribute::alias)) return lowerVectorAccess(node);
  if (node.op == Op::BoxVector) return lowerBoxVector(node);

  std::vector<llvm::Value*> operands;
  operands.reserve(node.inputs.size());
  for (const Node* operand : node.inputs) operands.push_back(valueOf(operand));
  llvm::Value* first = operands[0];
  llvm::Type* type = typeFor(node.type);
  const auto toLane = [&](llvm::Value* scalar) { return ir_.CreateTruncOrBitCast(scalar, type->getScalarType()); };
  const auto fromLane = [&](llvm::Value* lane) { return widen(lane, laneType(node.inputs[0]->type)); };
  Lanes lanes(ir_, machine_);
  switch (node.op) {
    case Op::Pack: {
      llvm::Value* vector = llvm::PoisonValue::get(type);
      for (size_t i = 0; i < operands.size(); i++) vector = ir_.CreateInsertElement(vector, toLane(operands[i]), i);
      return vector;
    }
    case Op::Broadcast: return ir_.CreateVectorSplat(laneCount(node.type), toLane(first));
    case Op::Lane: return fromLane(ir_.CreateExtractElement(first, uint64_t{node.lane}));
    case Op::Lanewise:
    case Op::CompareLanes: return lanes.compute(node.laneOp, operands);
    case Op::Reduce: return fromLane(lanes.reduce(node.laneOp, first, node.inAnyOrder));
    case Op::Blend: return ir_.CreateSelect(first, operands[1], operands[2]);
    case Op::Permute: return lanes.permute(first, operands[1]);
    case Op::Compress: return lanes.compress(first, operands[1]);
    case Op::Expand: return lanes.expand(first, operands[1]);
    case Op::ConvertLanes: return lanes.convert(first, type);
    case Op::ExtendLanes: return ir_.CreateZExt(first, type);
    case Op::ReinterpretLanes: return lanes.reinterpret(first, type);
    case Op::CallOnLanes: return lanes.call(first, operands[1], operands[2]);
    case Op::MaskToBits: return lanes.maskToBits(first);
    case Op::BitsToMask: return lanes.bitsToMask(first, type);
    case Op::UnboxVector: {
      llvm::Value* payload = decode(load(heapReferenceType(), at(first, node.offset), Alias::Any));
      return loadVector(node.type, at(payload, layout_.arrayData), Alias::Any);
    }
    default: llvm::report_fatal_error("Shark cannot lower an operation on vectors");
  }
}

llvm::Value* Lowering::loadVector(Type type, llvm::Value* address, Alias alias) {
  llvm::LoadInst* access = load(typeFor(isMask(type) ? withLanes(type, BasicType::Byte) : type), address, alias);
  access->setAlignment(llvm::Align(1));
  return isMask(type) ? ir_.CreateIsNotNull(access) : access;
}

llvm::StoreInst* Lowering::storeVector(llvm::Value* vector, llvm::Value* address, Alias alias) {
  if (vector->getType()->isIntOrIntVectorTy(1))
    vector = ir_.CreateZExt(vector, vector->getType()->getWithNewBitWidth(8));
  llvm::StoreInst* access = store(vector, address, alias);
  access->setAlignment(llvm::Align(1));
  return access;
}

// With a mask, the address may be outside the object.
llvm::Value* Lowering::lowerVectorAccess(const Node& node) {
  const bool writes = node.info().effect == Effect::Writes;
  const Type type = writes ? node.inputs[2]->type : node.type;
  llvm::Value* value = writes ? input(node, 2) : nullptr;
  llvm::Value* mask = node.inputs.size() > (writes ? 3 : 2) ? valueOf(node.inputs.back()) : nullptr;
  llvm::Value* zeros = llvm::Constant::getNullValue(typeFor(type));
  llvm::CallInst* call = nullptr;
  llvm::Value* access = nullptr;
  if (node.op == Op::Gather || node.op == Op::Scatter) {
    llvm::Value* places = ir_.CreateGEP(typeFor(laneType(type)), at(input(node, 0), layout_.arrayData), input(node, 1));
    const llvm::Align natural(sizeOf(laneType(type)));
    access = call = writes ? ir_.CreateMaskedScatter(value, places, natural, mask)
                           : ir_.CreateMaskedGather(typeFor(type), places, natural, mask, zeros);
  } else if (llvm::Value* place = ir_.CreateGEP(ir_.getInt8Ty(), input(node, 0), input(node, 1)); mask != nullptr) {
    access = call = writes ? ir_.CreateMaskedStore(value, place, llvm::Align(1), mask)
                           : ir_.CreateMaskedLoad(typeFor(type), place, llvm::Align(1), mask, zeros);
  } else {
    access = writes ? storeVector(value, place, node.alias) : loadVector(type, place, node.alias);
  }
  if (call != nullptr) call->setMetadata(llvm::LLVMContext::MD_tbaa, tagFor(node.alias));
  // As for a scalar, a check of an index that races would prove nothing.
  return !writes && optimized_ && typeOf(laneType(type)) == Type::Int ? ir_.CreateFreeze(access) : access;
}

// The payload comes first, so the box is young when it is filled, and needs no barrier.
llvm::Value* Lowering::lowerBoxVector(const Node& node) {
  const auto allocate = [&] {
    llvm::Value* payload = nullptr;
    if (node.inputs.size() > 4) {
      payload = lowerAllocation({.op = Op::NewArray,
                                 .inputs = {node.inputs[4], node.inputs[5]},
                                 .state = node.state,
                                 .stored = laneType(node.inputs[3]->type),
                                 .freeList = node.payloadList,
                                 .position = node.position});
      storeVector(input(node, 3), at(payload, layout_.arrayData), Alias::Any);
    }
    llvm::Value* box = lowerAllocation(node);
    if (payload != nullptr) {
      store(encode(payload), at(box, node.offset), Alias::Any);
    } else {
      storeVector(input(node, 3), at(box, node.offset), Alias::Any);
    }
    orderStores();
    return box;
  };
  if (node.inputs[1] == node.inputs[2]) return allocate();
  return unlessRare(ir_.CreateICmpEQ(input(node, 1), input(node, 2)), allocate, [&] { return input(node, 1); });
}

}  // namespace thresher::shark
