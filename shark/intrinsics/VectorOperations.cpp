// The Vector API's operations on vectors, masks and shuffles. See VectorCall.h.
#include <algorithm>
#include <bit>
#include <limits>

#include "shark/intrinsics/VectorCall.h"
#include "vm/support/Split.h"

namespace thresher::shark {
namespace {

// VectorSupport's numbers, as from JDK 21 on.
enum Opcode : int32_t {
  UnsignedCast = 18,
  ReinterpretBits = 19,
  TrueCount = 20,
  FirstTrue = 21,
  LastTrue = 22,
  ToLong = 23,
  CompressLanes = 26,
  ExpandLanes = 27,
  Power = 115,
};

constexpr std::pair<int32_t, LaneOp> laneOpcodes[] = {{0, LaneOp::Abs},
                                                      {1, LaneOp::Negate},
                                                      {2, LaneOp::Sqrt},
                                                      {3, LaneOp::BitCount},
                                                      {4, LaneOp::Add},
                                                      {5, LaneOp::Subtract},
                                                      {6, LaneOp::Multiply},
                                                      {7, LaneOp::Divide},
                                                      {8, LaneOp::Min},
                                                      {9, LaneOp::Max},
                                                      {10, LaneOp::And},
                                                      {11, LaneOp::Or},
                                                      {12, LaneOp::Xor},
                                                      {13, LaneOp::FusedMultiplyAdd},
                                                      {14, LaneOp::ShiftLeft},
                                                      {15, LaneOp::ShiftRight},
                                                      {16, LaneOp::ShiftUnsigned},
                                                      {24, LaneOp::RotateLeft},
                                                      {25, LaneOp::RotateRight},
                                                      {29, LaneOp::TrailingZeros},
                                                      {30, LaneOp::LeadingZeros},
                                                      {31, LaneOp::ReverseBits},
                                                      {32, LaneOp::ReverseBytes},
                                                      {33, LaneOp::CompressBits},
                                                      {34, LaneOp::ExpandBits},
                                                      {119, LaneOp::AddSaturating},
                                                      {120, LaneOp::SubtractSaturating},
                                                      {121, LaneOp::AddSaturatingUnsigned},
                                                      {122, LaneOp::SubtractSaturatingUnsigned},
                                                      {123, LaneOp::MinUnsigned},
                                                      {124, LaneOp::MaxUnsigned}};

struct Relation {
  int32_t opcode;
  LaneOp op;
  bool swaps;
};
constexpr Relation relations[] = {{0, LaneOp::Equal, false},         {4, LaneOp::NotEqual, false},
                                  {3, LaneOp::Less, false},          {1, LaneOp::Less, true},
                                  {5, LaneOp::LessOrEqual, false},   {7, LaneOp::LessOrEqual, true},
                                  {19, LaneOp::Below, false},        {17, LaneOp::Below, true},
                                  {21, LaneOp::BelowOrEqual, false}, {23, LaneOp::BelowOrEqual, true}};
constexpr int32_t anyIsTrue = 4;
constexpr int32_t allAreTrue = 2;

// For a conversion or a question about a mask. JDK 17 has no unsigned cast.
int32_t opcodeOf(const VectorCall& call) {
  return call.opcode + (call.release() == 17 && call.opcode >= UnsignedCast ? 1 : 0);
}

// None unless it applies to the call's lanes.
LaneOp laneOpOf(const VectorCall& call) {
  const auto* row = std::ranges::find(laneOpcodes, call.opcode, &std::pair<int32_t, LaneOp>::first);
  return row != std::end(laneOpcodes) && infoOf(row->second).takes(call.type()) ? row->second : LaneOp::None;
}

// The library passes a lane as a long, which for a floating-point one holds its bits.
Node* laneFromBits(VectorCall& call, Node* bits) {
  return hasFloatingLanes(call.type()) ? call.b.reinterpret(bits, typeOf(laneType(call.type()))) : bits;
}

Node* bitsOfLane(VectorCall& call, Node* lane) {
  return lane->type == Type::Int ? call.b.convert(lane, BasicType::Long) : call.b.reinterpret(lane, Type::Long);
}

int64_t allBits(size_t lanes) { return static_cast<int64_t>(~uint64_t{0} >> (mostLanes - lanes)); }

// 1 << count, for an int or a long.
Node* bitAt(VectorCall& call, Node* count) {
  GuardedBuilder& b = call.b;
  if (count->type == Type::Int) count = b.convert(count, BasicType::Long);
  return b.operation(Op::ShiftLeft, call.longConstant(1), b.operation(Op::And, count, call.longConstant(63)));
}

Replacement fromBits(VectorCall& call) {
  Node* bits = call.scalars[0];
  if (isMask(call.type())) return call.box(call.make(Op::BitsToMask, call.type(), {bits}));
  return call.box(call.broadcast(call.type(), laneFromBits(call, bits)));
}

// Null if the processor has no library for it.
Node* callMathLibrary(VectorCall& call) {
  if (!hasFloatingLanes(call.type())) return nullptr;
  const size_t lanes = std::max<size_t>(call.lanes(), 16 / sizeOf(laneType(call.type())));
  const Type type = vectorType(laneType(call.type()), lanes);
  const std::optional<LaneFunctionFacts> facts = call.b.oracle.laneFunction(call.opcode, type);
  if (!facts || facts->operands != call.vectors.size()) return nullptr;
  Node* base = call.resize(call.vectors.front(), lanes);
  Node* exponent = call.resize(call.vectors.back(), lanes);
  Node* result = call.make(Op::CallOnLanes, type, {call.b.graph.known(facts->function), base, exponent});
  if (call.opcode == Power) {
    // For 1 or -1 to a power that is not finite, C gives 1 and Java NaN.
    Node* zeroOrNaN = call.lanewise(LaneOp::Subtract, {exponent, exponent});
    Node* isUnit = call.compare(LaneOp::Equal, call.lanewise(LaneOp::Abs, {base}), call.broadcast(type, 1));
    result = call.blend(isUnit, call.lanewise(LaneOp::Add, {result, zeroOrNaN}), result);
  }
  return call.resize(result, call.lanes());
}

// A shift by a scalar comes here too.
Replacement computeLanes(VectorCall& call) {
  std::vector<Node*> operands = call.vectors;
  if (!call.scalars.empty()) operands.push_back(call.broadcast(call.type(), call.scalars[0]));
  const LaneOp op = laneOpOf(call);
  Node* result = infoOf(op).operands == operands.size() ? call.lanewise(op, operands) : callMathLibrary(call);
  if (result == nullptr) return std::nullopt;
  return call.box(call.masked(result, operands[0]));
}

Replacement compareLanes(VectorCall& call) {
  const Relation* row = std::ranges::find(relations, call.opcode, &Relation::opcode);
  if (row == std::end(relations) || !infoOf(row->op).takes(call.type())) return std::nullopt;
  Node* holds = call.compare(row->op, call.vectors[row->swaps ? 1 : 0], call.vectors[row->swaps ? 0 : 1]);
  return call.box(call.mask == nullptr ? holds : call.lanewise(LaneOp::And, {holds, call.mask}), call.second);
}

Replacement blendLanes(VectorCall& call) {
  return call.box(call.blend(call.vectors[2], call.vectors[1], call.vectors[0]));
}

// What a lane may hold and not change the result.
Node* neutralFor(VectorCall& call, LaneOp op) {
  if (op != LaneOp::Min && op != LaneOp::Max)
    return call.b.intConstant(op == LaneOp::Multiply ? 1 : (op == LaneOp::And ? -1 : 0));
  if (hasFloatingLanes(call.type())) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    return call.b.graph.constant(Type::Double, std::bit_cast<int64_t>(op == LaneOp::Min ? infinity : -infinity));
  }
  const int64_t greatest = INT64_MAX >> (64 - (8 * sizeOf(laneType(call.type()))));
  return call.longConstant(op == LaneOp::Min ? greatest : ~greatest);
}

// The specification leaves open the order of a floating-point sum or product. HotSpot keeps that of the lanes before
// JDK 25, and programs have come to rely on it.
Replacement reduceLanes(VectorCall& call) {
  const LaneOp op = laneOpOf(call);
  if (infoOf(op).use != LaneOperationInfo::Reduce) return std::nullopt;
  Node* lanes = call.masked(call.vectors[0], call.broadcast(call.type(), neutralFor(call, op)));
  return bitsOfLane(call, call.b.add({.op = Op::Reduce,
                                      .type = typeOf(laneType(call.type())),
                                      .inputs = {lanes},
                                      .laneOp = op,
                                      .inAnyOrder = call.release() >= 25}));
}

Node* laneOfMask(VectorCall& call) {
  Node* bit = call.b.operation(Op::And, call.bitsOf(call.vectors[0]), bitAt(call, call.scalars[0]));
  return call.b.asInt(!call.b.equal(bit, call.longConstant(0)));
}

Replacement extractLane(VectorCall& call) {
  GuardedBuilder& b = call.b;
  Node* vector = call.vectors[0];
  Node* index = call.scalars[0];
  if (isMask(call.type())) return b.convert(laneOfMask(call), BasicType::Long);
  if (!index->isConstant())
    vector =
        call.make(Op::Permute, call.type(), {vector, call.broadcast(withLanes(call.type(), BasicType::Int), index)});
  return bitsOfLane(call, b.add({.op = Op::Lane,
                                 .type = typeOf(laneType(call.type())),
                                 .inputs = {vector},
                                 .lane = static_cast<uint8_t>(index->bits & (call.lanes() - 1))}));
}

Replacement insertLane(VectorCall& call) {
  Node* where = call.make(Op::BitsToMask, maskFor(call.type()), {bitAt(call, call.scalars[0])});
  return call.box(call.blend(where, call.broadcast(call.type(), laneFromBits(call, call.scalars[1])), call.vectors[0]));
}

Replacement addIndexes(VectorCall& call) {
  Node* steps =
      call.lanewise(LaneOp::Multiply, {call.indexes(call.type()), call.broadcast(call.type(), call.scalars[0])});
  return call.box(call.lanewise(LaneOp::Add, {call.vectors[0], steps}));
}

// Masks.

Replacement testMask(VectorCall& call) {
  if (call.opcode != anyIsTrue && call.opcode != allAreTrue) return std::nullopt;
  const bool wantsAll = call.opcode == allAreTrue;
  const Condition same =
      call.b.equal(call.bitsOf(call.vectors[0]), call.longConstant(wantsAll ? allBits(call.lanes()) : 0));
  return call.b.asInt(wantsAll ? same : !same);
}

Replacement maskToLong(VectorCall& call) { return call.bitsOf(call.vectors[0]); }

Replacement isLaneSet(VectorCall& call) {
  GuardedBuilder& b = call.b;
  if (!b.maySpeculate()) return std::nullopt;
  b.guard(b.below(call.scalars[0], b.intConstant(static_cast<int32_t>(call.lanes()))), Profile::SpeculationFailed);
  return laneOfMask(call);
}

// The result is an int in JDK 17.
Replacement reduceMask(VectorCall& call) {
  GuardedBuilder& b = call.b;
  Node* result = call.bitsOf(call.vectors[0]);
  const auto count = [&](Op op) { return call.make(op, Type::Long, {result}); };
  switch (opcodeOf(call)) {
    case TrueCount: result = count(Op::BitCount); break;
    case FirstTrue:
      result = b.operation(Op::Or, result, call.longConstant(~allBits(call.lanes())));
      result = count(Op::TrailingZeros);
      break;
    case LastTrue: result = b.operation(Op::Subtract, call.longConstant(63), count(Op::LeadingZeros)); break;
    case ToLong: break;
    default: return std::nullopt;
  }
  return call.release() == 17 ? b.convert(result, BasicType::Int) : result;
}

// Fewer than 64.
Node* lowBits(VectorCall& call, Node* count) {
  return call.b.operation(Op::Subtract, bitAt(call, count), call.longConstant(1));
}

// The library has seen that some lanes are below the limit, and not all.
Replacement maskUpToLimit(VectorCall& call) {
  Node* bits = lowBits(call, call.b.operation(Op::Subtract, call.scalars[1], call.scalars[0]));
  return call.box(call.make(Op::BitsToMask, call.type(), {bits}));
}

Replacement compressMask(VectorCall& call) {
  GuardedBuilder& b = call.b;
  Node* bits = call.bitsOf(call.vectors[0]);
  Node* isFull = b.equal(bits, call.longConstant(-1)).test;
  Node* packed =
      call.make(Op::Select, Type::Long, {isFull, bits, lowBits(call, call.make(Op::BitCount, Type::Long, {bits}))});
  return call.box(call.make(Op::BitsToMask, call.type(), {packed}));
}

Replacement compressOrExpand(VectorCall& call) {
  if (call.opcode != CompressLanes && call.opcode != ExpandLanes) return std::nullopt;
  return call.box(call.make(call.opcode == CompressLanes ? Op::Compress : Op::Expand, call.type(), call.vectors));
}

// Shuffles.

// An index that is out of range becomes a negative one that is congruent to it.
Node* markExceptional(VectorCall& call, Node* indexes) {
  const auto lanes = static_cast<int32_t>(laneCount(indexes->type));
  Node* isValid = call.compare(LaneOp::Below, indexes, call.broadcast(indexes->type, lanes));
  return call.blend(isValid, indexes, call.lanewise(LaneOp::Or, {indexes, call.broadcast(indexes->type, -lanes)}));
}

Replacement countingShuffle(VectorCall& call) {
  if (!call.scalars[2]->isConstant()) return std::nullopt;
  const Type ints = withLanes(call.type(), BasicType::Int);
  Node* steps = call.lanewise(LaneOp::Multiply, {call.indexes(ints), call.broadcast(ints, call.scalars[1])});
  Node* indexes = call.lanewise(LaneOp::Add, {steps, call.broadcast(ints, call.scalars[0])});
  indexes = call.scalars[2]->isConstant(0)
                ? markExceptional(call, indexes)
                : call.lanewise(LaneOp::And, {indexes, call.broadcast(ints, static_cast<int32_t>(call.lanes() - 1))});
  return call.box(call.convert(indexes, laneType(call.type())));
}

Replacement shuffleToVector(VectorCall& call) { return call.box(call.convert(call.vectors[0], laneType(call.type()))); }

// Before JDK 25 the library has refused a negative index, or will not use its lane.
Replacement permuted(VectorCall& call, Node* vector, Node* indexes) {
  return call.box(call.masked(call.make(Op::Permute, call.type(), {vector, indexes}), call.broadcast(call.type(), 0)));
}

Replacement rearrangeLanes(VectorCall& call) { return permuted(call, call.vectors[0], call.vectors[1]); }

Replacement selectFromOne(VectorCall& call) {
  Node* indexes = call.vectors[0];
  if (hasFloatingLanes(call.type()))
    indexes = call.convert(indexes, laneType(call.type()) == BasicType::Float ? BasicType::Int : BasicType::Long);
  return permuted(call, call.vectors[1], indexes);
}

Replacement selectFromTwo(VectorCall& call) {
  Node* indexes = hasFloatingLanes(call.type()) ? call.convert(call.vectors[0], BasicType::Int) : call.vectors[0];
  Node* which =
      call.lanewise(LaneOp::And, {indexes, call.broadcast(indexes->type, static_cast<int32_t>(call.lanes()))});
  Node* fromFirst = call.make(Op::Permute, call.type(), {call.vectors[1], indexes});
  Node* fromSecond = call.make(Op::Permute, call.type(), {call.vectors[2], indexes});
  return call.box(
      call.blend(call.compare(LaneOp::Equal, which, call.broadcast(which->type, 0)), fromFirst, fromSecond));
}

Replacement convertLanes(VectorCall& call) {
  const Type to = call.second.vector;
  Node* vector = call.vectors[0];
  if (isMask(to) || isMask(call.type()))
    return to == call.type() ? Replacement(call.box(vector, call.second)) : std::nullopt;
  if (opcodeOf(call) == ReinterpretBits) return call.box(call.make(Op::ReinterpretLanes, to, {vector}), call.second);

  // From JDK 25 on, the library has marked them itself.
  if (call.second.isShuffle && call.release() < 25) {
    const bool isNarrow = sizeOf(laneType(call.type())) < sizeof(int32_t);
    vector = markExceptional(call, isNarrow ? vector : call.convert(vector, BasicType::Int));
  }
  vector = call.resize(vector, std::min(call.lanes(), laneCount(to)));
  const Type converted = withLanes(vector->type, laneType(to));
  const bool extends = opcodeOf(call) == UnsignedCast && vectorBytes(converted) > vectorBytes(vector->type);
  vector = call.make(extends ? Op::ExtendLanes : Op::ConvertLanes, converted, {vector});
  return call.box(call.resize(vector, laneCount(to)), call.second);
}

struct VectorMethod {
  std::string_view name;
  std::string_view patterns;  // one for each number of arguments that it has had
  Replacement (*build)(VectorCall& call);
};

// The first row whose pattern can be read is used.
// clang-format off
constexpr VectorMethod vectorMethods[] = {
    {"broadcastCoerced",           "k..s..",                                   fromBits},
    {"fromBitsCoerced",            "k..s...",                                  fromBits},
    {"unaryOp",                    "ok..v. okM..vm.",                          computeLanes},
    {"binaryOp",                   "ok..vv. okM..vvm.",                        computeLanes},
    {"ternaryOp",                  "ok..vvv. okM..vvvm.",                      computeLanes},
    {"broadcastInt",               "ok..vs. okM..vsm.",                        computeLanes},
    {"compare",                    "okK..vv. okK..vvm.",                       compareLanes},
    {"blend",                      "kK..vvw.",                                 blendLanes},
    {"reductionCoerced",           "ok..v. okM..vm.",                          reduceLanes},
    {"extract",                    "k..vs.",                                   extractLane},
    {"insert",                     "k..vss.",                                  insertLane},
    {"indexVector",                "k..vs..",                                  addIndexes},
    {"test",                       "ok..v..",                                  testMask},
    {"maskReductionCoerced",       "ok..v.",                                   reduceMask},
    {"indexPartiallyInUpperRange", "k..ss.",                                   maskUpToLimit},
    {"compressExpandOp",           "okK..vw.",                                 compressOrExpand},
    {"compressExpandOp",           "..k..-v.",                                 compressMask},
    {"shuffleIota",                ".k..sss.",                                 countingShuffle},
    {"shuffleToVector",            "k.Kw..",                                   shuffleToVector},
    {"rearrangeOp",                "kK..vw. kKM..vwm.",                        rearrangeLanes},
    {"selectFromOp",               "kM..vvm.",                                 selectFromOne},
    {"selectFromTwoVectorOp",      "k..vvv.",                                  selectFromTwo},
    {"convert",                    "ok..K..v..",                               convertLanes},
    {"load",                       "k..sss... k..ss.s...",                     loadVector},
    {"loadMasked",                 "kM..ssmss... kM..ss.mss...",               loadVector},
    {"store",                      "k..ssvs.. k..ss.vs..",                     storeVector},
    {"storeMasked",                "kM..ssvms.. kM..ss.vms..",                 storeVector},
    {"loadWithMap",                "k..Kssw...... kM..Ksswm......",            gatherVector},
    {"loadWithMap",                "kM...ss-m.sss..",                          gatherVector},
    {"storeWithMap",               "k..Ksswv..... kM..Ksswvm.....",            scatterVector},
    // Of VectorMathLibrary.
    {"unaryMathOp",                ".o..x",                                    computeLanes},
    {"binaryMathOp",               ".o..xv",                                   computeLanes},
    // What older releases do in Java.
    {"toLong",                     "x",                                        maskToLong},
    {"laneIsSet",                  "xs",                                       isLaneSet},
    {"intoArray",                  "xssy",                                     storeMaskedInArray},
};
// clang-format on

}  // namespace

Replacement intrinsics::vectorOperation(GuardedBuilder& b, const IntrinsicCall& call) {
  if (!b.strategy.enabled.vectorApi) return std::nullopt;
  for (const auto& [name, patterns, build] : vectorMethods) {
    if (name != call.callee.name()) continue;
    for (const std::string_view pattern : split(patterns, ' ')) {
      if (VectorCall operation(b, call); operation.read(pattern)) return build(operation);
    }
  }
  return std::nullopt;
}

}  // namespace thresher::shark
