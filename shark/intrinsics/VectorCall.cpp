#include "shark/intrinsics/VectorCall.h"

#include "shark/passes/VectorClasses.h"

namespace thresher::shark {
namespace {

bool isAmong(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

}  // namespace

std::optional<VectorFacts> VectorCall::classAt(size_t index, bool isBox) {
  Node* argument = call_.arguments[index];
  const Ref mirror = argument->known;
  const Ref type = isBox ? b.factOf(argument).type : (mirror != Ref::None ? b.oracle.classBehind(mirror) : Ref::None);
  return type == Ref::None ? std::nullopt : b.oracle.vectorFacts(type);
}

// The Java code raises what a null or a box of another class deserves.
Node* VectorCall::unboxed(Node* box, const VectorClass& expected) {
  const Condition fits = b.isInstance(box, b.graph.known(expected.type), false);
  const std::optional<bool> decided = b.decide(fits);
  if (decided ? !*decided : !b.maySpeculate()) return nullptr;
  b.guard(fits, Profile::SpeculationFailed);
  return unbox(b.graph, b.oracle, expected, box, [&](Node node) { return b.add(std::move(node)); });
}

bool VectorCall::read(std::string_view pattern) {
  const Arguments& arguments = call_.arguments;
  if (pattern.size() != arguments.size()) return false;
  const size_t maskAt = pattern.find('m');
  const bool hasMask = maskAt != std::string_view::npos && arguments[maskAt] != b.null();
  VectorFacts masks{};
  for (size_t i = 0; i < pattern.size(); i++) {
    const char letter = pattern[i];
    if (letter == '-' && arguments[i] != b.null()) return false;
    if (letter == 'o') {
      if (!arguments[i]->isConstant()) return false;
      opcode = static_cast<int32_t>(arguments[i]->bits);
    } else if (isAmong(letter, "kKxy") || (letter == 'M' && hasMask)) {
      const std::optional<VectorFacts> facts = classAt(i, isAmong(letter, "xy"));
      if (!facts) return false;
      (isAmong(letter, "kx") ? first : (letter == 'M' ? masks : second)) = *facts;
    }
  }
  // A comparison names one class of masks, for its result too.
  if (masks.type == Ref::None) masks = second;
  if (hasMask && masks.vector != maskFor(type())) return false;

  for (size_t i = 0; i < pattern.size(); i++) {
    const char letter = pattern[i];
    if (letter == 's') scalars.push_back(arguments[i]);
    if (isAmong(letter, "vwxy")) {
      if (vectors.emplace_back(unboxed(arguments[i], isAmong(letter, "vx") ? first : second)) == nullptr) return false;
    }
  }
  if (hasMask) mask = unboxed(arguments[maskAt], masks);
  return !hasMask || mask != nullptr;
}

Node* VectorCall::lanewise(LaneOp op, std::vector<Node*> operands) {
  const Type result = operands[0]->type;
  return b.add({.op = Op::Lanewise, .type = result, .inputs = std::move(operands), .laneOp = op});
}

Node* VectorCall::compare(LaneOp op, Node* left, Node* right) {
  return b.add({.op = Op::CompareLanes, .type = maskFor(left->type), .inputs = {left, right}, .laneOp = op});
}

Node* VectorCall::broadcast(Type vector, Node* scalar) {
  const BasicType lane = laneType(vector);
  // The cast of a number to a narrow type goes by way of int.
  if (scalar->type != typeOf(lane)) scalar = b.convert(scalar, typeOf(lane) == Type::Int ? BasicType::Int : lane);
  return make(Op::Broadcast, vector, {scalar});
}

Node* VectorCall::indexes(Type vector) {
  std::vector<Node*> numbers(laneCount(vector));
  for (size_t i = 0; i < numbers.size(); i++) numbers[i] = b.intConstant(static_cast<int32_t>(i));
  return convert(make(Op::Pack, withLanes(vector, BasicType::Byte), std::move(numbers)), laneType(vector));
}

// Where a handler might run, a failure is left to the interpreter: nothing that gives a vector has a side effect.
Node* VectorCall::box(Node* vector, const VectorClass& boxes) {
  SHARK_ASSERT(vector->type == boxes.vector);
  b.graph.addVectorClass(boxes);
  Node made = boxing(b.graph, b.oracle, boxes, vector);
  if (b.isLive() && b.catches()) made.state = b.resumeState();
  return b.add(std::move(made));
}

}  // namespace thresher::shark
