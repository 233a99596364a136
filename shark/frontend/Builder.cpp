#include "shark/frontend/Builder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "shark/frontend/Folding.h"

namespace thresher::shark {
namespace {

constexpr size_t rememberedFields = 32;

BasicType widest(Type type) {
  switch (type) {
    case Type::Void: return BasicType::Void;
    case Type::Long: return BasicType::Long;
    case Type::Double: return BasicType::Double;
    case Type::Pointer: return BasicType::Reference;
    default: return BasicType::Int;
  }
}

bool isMirrorLoad(const Node& node) {
  return node.op == Op::Load && node.inputs[0]->op == Op::ClassOf && node.value == offsetof(Class, mirror);
}

bool isBitSelect(const Node& node) {
  return node.op == Op::Select && node.inputs[1]->isConstant() && node.inputs[2]->isConstant() &&
         node.inputs[1]->value + node.inputs[2]->value == 1 && node.inputs[1]->value * node.inputs[2]->value == 0;
}

}  // namespace

Builder::Builder(Graph& graph, Oracle& oracle)
    : graph(graph),
      oracle(oracle),
      path{.block = graph.blocks.front()},
      thread_(graph.newNode({.op = Op::Thread, .type = Type::Pointer})),
      undefined_(graph.newNode({.op = Op::Undefined, .type = Type::Long})) {}

Node* Builder::add(Node node) {
  if (!isLive()) return graph.newNode({.op = Op::Undefined, .type = node.type});
  if (Node* folded = fold(graph, oracle, node)) return folded;
  std::vector<Node*>* twins = nullptr;
  if (node.isEffectless() && (node.op != Op::Load || node.alias == Alias::Immutable)) {
    twins = &values_[{node.op, node.type, node.value, node.memory, node.flags & Node::NullPasses, node.inputs}];
    for (Node* twin : *twins) {
      if (twin->block->dominates(path.block)) return twin;
    }
  }
  if (node.changesAnyMemory()) path.memory.clear();
  const bool repeatable = node.op == Op::Load || (natureOf(node.op) != Nature::Barrier && !node.writes());
  if (!repeatable) path.resume = nullptr;

  path.block->frequency = path.frequency;
  node.block = path.block;
  node.position = position;
  Node* added = graph.newNode(std::move(node));
  path.block->nodes.push_back(added);
  if (twins != nullptr) twins->push_back(added);
  return added;
}

Node* Builder::convert(Node* value, BasicType to) {
  return add({.op = Op::Convert, .type = typeOf(to), .inputs = {value}, .memory = to});
}

Node* Builder::narrow(Node* value, BasicType type) {
  if (type == BasicType::Boolean) return operation(Op::And, value, intConstant(1));
  return sizeOf(type) < sizeof(int32_t) ? convert(value, type) : value;
}

Node* Builder::constant(Value value, BasicType type) {
  if (type == BasicType::Reference) return knownObject(graph, oracle, value.object);
  return graph.constant(typeOf(type), static_cast<int64_t>(value.bits));
}

Condition Builder::equal(Node* a, Node* b) {
  if (natureOf(a->op) == Nature::Floating) std::swap(a, b);
  if (b->isConstant(0) && a->type == Type::Int) {
    if (a->op == Op::ThreeWay) return equal(a->inputs[0], a->inputs[1]);
    if (isBitSelect(*a)) return {a->inputs[0], a->inputs[1]->value == 0};
  }
  if (isMirrorLoad(*a)) {
    if (isMirrorLoad(*b)) return equal(a->inputs[0], b->inputs[0]);
    const Ref type = b->op == Op::Known ? oracle.classBehind(b->known()) : Ref::None;
    if (type != Ref::None) return equal(a->inputs[0], graph.known(type));
  }
  if (b == null() && isLive() && factOf(a).nonNull) return {graph.constant(Type::Bool, 0)};
  return {add({.op = Op::Equal, .type = Type::Bool, .inputs = {a, b}})};
}

Condition Builder::less(Node* a, Node* b) {
  const bool tellsBelow = a->op == Op::ThreeWay && b->isConstant(0);
  if (tellsBelow || (b->op == Op::ThreeWay && a->isConstant(0))) {
    const Node& comparison = tellsBelow ? *a : *b;
    a = comparison.inputs[tellsBelow ? 0 : 1];
    b = comparison.inputs[tellsBelow ? 1 : 0];
    const bool holdsForNaN = comparison.value == (tellsBelow ? -1 : 1);
    if (holdsForNaN) return {add({.op = Op::LessOrEqual, .type = Type::Bool, .inputs = {b, a}}), false};
  }
  return {add({.op = Op::Less, .type = Type::Bool, .inputs = {a, b}})};
}

// The library often checks an index itself, just before the bytecode does.
Condition Builder::below(Node* a, Node* b) {
  const auto outcomeOf = [&](Node* left, Node* right) -> std::optional<bool> {
    const auto twins = values_.find({Op::Less, Type::Bool, 0, BasicType::Void, 0, {left, right}});
    if (twins == values_.end()) return std::nullopt;
    for (Node* test : twins->second) {
      if (const std::optional<bool> outcome = decide({test})) return outcome;
    }
    return std::nullopt;
  };
  if (outcomeOf(a, b) == true && outcomeOf(a, intConstant(0)) == false) return {graph.constant(Type::Bool, 1)};
  return {add({.op = Op::Below, .type = Type::Bool, .inputs = {a, b}})};
}

Condition Builder::isInstance(Node* object, Node* type, bool nullPasses) {
  Node test{.op = Op::InstanceOf, .type = Type::Bool, .inputs = {object, type}, .value = -1};
  const TypeFact best = factOf(object);
  test.flags = (nullPasses ? Node::NullPasses : 0) | (best.nonNull ? Node::NonNullInput : 0);
  if (type->op == Op::Known && isLive()) {
    std::optional<bool> decided = decideInstanceOf(oracle, test, best);
    for (const auto& [block, fact] : facts_[object]) {
      if (!decided && block->dominates(path.block))
        decided = decideInstanceOf(oracle, test, {fact.type, fact.exact, best.nonNull});
    }
    if (decided) return {graph.constant(Type::Bool, *decided ? 1 : 0)};
    if (best.type != Ref::None && oracle.isSubtype(best.type, type->known())) return !isNull(object);
    const ClassFacts facts = oracle.classFacts(type->known());
    test.value = facts.slot;
    test.flags |= (facts.slotDecides ? Node::NoSearch : 0) | (facts.hasNoSubtypes ? Node::ExactClass : 0);
  }
  return {add(std::move(test))};
}

Node* Builder::asBool(Condition condition) {
  return condition.sense ? condition.test : operation(Op::Xor, condition.test, graph.constant(Type::Bool, 1));
}

Node* Builder::asInt(Condition condition) {
  if (const std::optional<bool> decided = decide(condition)) return intConstant(*decided ? 1 : 0);
  return add({.op = Op::Select,
              .type = Type::Int,
              .inputs = {condition.test, intConstant(condition.sense ? 1 : 0), intConstant(condition.sense ? 0 : 1)}});
}

std::optional<bool> Builder::decide(Condition condition) {
  if (!isLive()) return true;
  if (condition.test->isConstant()) return (condition.test->value != 0) == condition.sense;
  for (const auto& [block, outcome] : tests_[condition.test]) {
    if (block->dominates(path.block)) return outcome == condition.sense;
  }
  return std::nullopt;
}

void Builder::assume(Condition condition) {
  const Node& test = *condition.test;
  tests_[condition.test].push_back({path.block, condition.sense});
  if (test.op == Op::Equal && test.inputs[1] == null() && !condition.sense) learn(test.inputs[0], {.nonNull = true});
  if (!condition.sense) return;
  if (test.op == Op::Equal && test.inputs[0]->op == Op::ClassOf && test.inputs[1]->op == Op::Known) {
    learn(test.inputs[0]->inputs[0], {test.inputs[1]->known(), true, true});
  } else if (test.op == Op::InstanceOf) {
    learn(test.inputs[0], {test.inputs[1]->known(), test.has(Node::ExactClass), !test.has(Node::NullPasses)});
  }
}

TypeFact Builder::factOf(Node* object) { return isLive() ? factIn(path.block, object) : object->fact; }

TypeFact Builder::factIn(const Block* block, Node* object) {
  TypeFact best = object->fact;
  const auto found = facts_.find(object);
  if (found == facts_.end()) return best;
  for (const auto& [since, fact] : found->second) {
    if (!since->dominates(block)) continue;
    best.nonNull |= fact.nonNull;
    if (best.exact || fact.type == Ref::None) continue;
    if (best.type == Ref::None || fact.exact || oracle.isSubtype(fact.type, best.type))
      best = {fact.type, fact.exact, best.nonNull};
  }
  return best;
}

Node* Builder::classOf(Node* object) {
  const TypeFact fact = factOf(object);
  if (fact.exact) return graph.known(fact.type);
  return add({.op = Op::ClassOf, .type = Type::Pointer, .inputs = {object}, .fact = {.nonNull = true}});
}

Place Builder::element(Node* array, Node* index, BasicType type) {
  const auto size = static_cast<uint8_t>(sizeOf(type));
  if (index->isConstant()) return {array, graph.layout.arrayData + (index->value * size), type, elementAlias(type)};
  return {array, graph.layout.arrayData, type, elementAlias(type), Ordering::Plain, index, size};
}

Place Builder::threadField(size_t offset, BasicType type, Ordering ordering) {
  return {thread_, static_cast<int64_t>(offset), type, Alias::Thread, ordering};
}

Node* Builder::access(Op op, const Place& place, std::initializer_list<Node*> operands, TypeFact fact, uint8_t flags) {
  Node node{.op = op,
            .type = typeOf(place.type),
            .inputs = {place.base, place.index != nullptr ? place.index : intConstant(0)},
            .value = place.offset,
            .memory = place.type,
            .flags = flags,
            .scale = place.scale,
            .ordering = place.ordering,
            .alias = place.alias,
            .fact = fact};
  if (op == Op::Store) node.type = Type::Void;
  if (op == Op::Address) node.type = Type::Pointer;
  node.inputs.insert(node.inputs.end(), operands);
  return add(std::move(node));
}

void Builder::remember(const Place& place, Node* value) {
  if (!remembersFields || place.index != nullptr || place.ordering != Ordering::Plain || place.alias <= Alias::Header)
    return;
  if (path.memory.size() == rememberedFields) path.memory.erase(path.memory.begin());
  path.memory.push_back({place.base, place.offset, place.alias, value});
}

Node* Builder::load(const Place& place, TypeFact fact) {
  if (place.index == nullptr && place.ordering == Ordering::Plain) {
    for (const Path::Content& content : path.memory) {
      if (content.base != place.base || content.offset != place.offset || content.alias != place.alias) continue;
      if (fact.type != Ref::None && isLive()) learn(content.value, fact);
      return content.value;
    }
  }
  Node* value = access(Op::Load, place, {}, fact);
  remember(place, value);
  return value;
}

void Builder::store(const Place& place, Node* value) {
  access(Op::Store, place, {value});
  std::erase_if(path.memory, [&](const Path::Content& content) {
    if (content.alias != place.alias || (place.index == nullptr && content.offset != place.offset)) return false;
    return content.base == place.base || content.base->op != Op::New || place.base->op != Op::New;
  });
  remember(place, value);
}

Node* Builder::callHelper(Helper helper, std::vector<Node*> arguments, Type result) {
  return add(
      {.op = Op::CallHelper, .type = result, .inputs = std::move(arguments), .value = static_cast<int64_t>(helper)});
}

Node* Builder::callFunction(Op op, Ref function, const std::vector<Node*>& arguments, Type result, Alias changes) {
  Node call{.op = op, .type = result, .inputs = {graph.known(function)}, .memory = widest(result), .alias = changes};
  for (Node* argument : arguments) {
    call.inputs.push_back(argument);
    call.parameterTypes.push_back(widest(argument->type));
  }
  std::erase_if(path.memory, [&](const Path::Content& content) { return content.alias == changes; });
  return add(std::move(call));
}

// As Object::identityHash; null's is 0.
Node* Builder::identityHash(Node* object) {
  Node* address =
      operation(Op::ShiftUnsigned, reinterpret(object, Type::Long), graph.constant(Type::Long, Object::hashShift));
  Node* mixed = operation(Op::Multiply, convert(address, BasicType::Int),
                          intConstant(static_cast<int32_t>(Object::hashMultiplier)));
  return operation(Op::ShiftUnsigned, mixed, intConstant(1));
}

Block* Builder::newBlock(Block* dominator) {
  Block* block = graph.newBlock();
  block->dominator = dominator;
  block->depth = dominator->depth + 1;
  return block;
}

Path Builder::fork(double share) {
  Path side = path;
  side.block = newBlock(path.block);
  side.frequency *= share;
  side.block->predecessors.push_back(path.block);
  path.block->successors.push_back(side.block);
  return side;
}

std::pair<Path, Path> Builder::branch(Condition condition, double probability) {
  if (const std::optional<bool> decided = decide(condition)) {
    Path only = std::exchange(path, {});
    return *decided ? std::pair(std::move(only), Path{}) : std::pair(Path{}, std::move(only));
  }
  add({.op = Op::Branch, .inputs = {condition.test}});
  const double holds = probability < 0 ? 0.5 : probability;
  const double ifTrue = condition.sense ? holds : 1 - holds;
  if (probability >= 0) path.block->weights = {ifTrue, 1 - ifTrue};
  std::array sides{fork(ifTrue), fork(1 - ifTrue)};
  for (const bool sense : {true, false}) {
    path.block = sides[sense ? 0 : 1].block;
    assume({condition.test, sense});
  }
  path = {};
  return {std::move(sides[condition.sense ? 0 : 1]), std::move(sides[condition.sense ? 1 : 0])};
}

std::vector<Path> Builder::switchOn(Node* key, const std::vector<int32_t>& keys, const std::vector<double>& weights) {
  add({.op = Op::Switch, .inputs = {key}});
  path.block->keys = keys;
  path.block->weights = weights;
  std::vector<Path> sides;
  for (size_t i = 0; i <= keys.size(); i++)
    sides.push_back(fork(weights.empty() ? 1.0 / (keys.size() + 1.0) : weights[i]));
  path = {};
  return sides;
}

void Builder::finish(Node terminator) {
  add(std::move(terminator));
  path = {};
}

void Builder::jump(Block* to) {
  path.block->successors.push_back(to);
  to->predecessors.push_back(path.block);
  finish({.op = Op::Jump});
}

Node* Builder::newPhi(Block* block, Type type, std::vector<Node*> inputs) {
  return block->phis.emplace_back(
      graph.newNode({.op = Op::Phi, .type = type, .inputs = std::move(inputs), .block = block}));
}

std::vector<Node*> Builder::merge(std::vector<Path> paths, const std::vector<std::vector<Node*>>& values) {
  Path merged = paths.front();
  if (paths.size() == 1) {
    path = std::move(merged);
    return values.front();
  }
  for (const Path& other : std::span(paths).subspan(1)) {
    merged.block = commonDominator(merged.block, other.block);
    merged.frequency += other.frequency;
    if (merged.resume != other.resume) merged.resume = nullptr;
    std::erase_if(merged.memory,
                  [&](const Path::Content& x) { return std::ranges::find(other.memory, x) == other.memory.end(); });
  }
  merged.block = newBlock(merged.block);

  std::vector<Node*> results = values.front();
  std::vector<Node*> column(paths.size());
  for (size_t i = 0; i < results.size(); i++) {
    std::ranges::transform(values, column.begin(), [&](const std::vector<Node*>& row) { return row[i]; });
    if (std::ranges::any_of(column, [&](const Node* x) { return x == nullptr || x->type != column[0]->type; })) {
      results[i] = nullptr;
    } else if (std::ranges::count(column, column[0]) != std::ssize(column)) {
      results[i] = newPhi(merged.block, column[0]->type, column);
      if (column[0]->type == Type::Pointer) results[i]->fact = commonFact(paths, column);
    }
  }
  for (Path& each : paths) {
    path = std::move(each);
    jump(merged.block);
  }
  path = std::move(merged);
  return results;
}

TypeFact Builder::commonFact(const std::vector<Path>& paths, const std::vector<Node*>& objects) {
  std::optional<TypeFact> common;
  bool nonNull = true;
  for (size_t i = 0; i < paths.size(); i++) {
    const TypeFact fact = factIn(paths[i].block, objects[i]);
    nonNull &= fact.nonNull;
    if (objects[i] == null()) continue;
    common = !common || common->type == fact.type ? TypeFact{fact.type, fact.exact && (!common || common->exact)}
                                                  : TypeFact{};
  }
  TypeFact result = common.value_or(TypeFact{});
  result.nonNull = nonNull;
  return result;
}

}  // namespace thresher::shark
