#include "shark/builder/Builder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "shark/passes/Folding.h"

namespace thresher::shark {
namespace {

BasicType widest(Type type) {
  switch (type) {
    case Type::Void: return BasicType::Void;
    case Type::Long: return BasicType::Long;
    case Type::Double: return BasicType::Double;
    case Type::Reference:
    case Type::Address: return BasicType::Reference;
    default: return BasicType::Int;
  }
}

bool hasSameAttributes(const Node& a, const Node& b) {
  bool same = true;
  forEachAttribute([&](Attribute /*which*/, const auto& x, const auto& y) { same = same && x == y; }, a, b);
  return same;
}

}  // namespace

Builder::Builder(Graph& graph, Oracle& oracle)
    : graph(graph),
      oracle(oracle),
      path{.block = graph.blocks.front(), .isFresh = true},
      thread_(graph.newNode({.op = Op::Thread, .type = Type::Address})),
      undefined_(graph.newNode({.op = Op::Undefined, .type = Type::Long})) {}

Node* Builder::add(Node node) {
  if (!isLive()) return graph.newNode({.op = Op::Undefined, .type = node.type});
  if (Node* folded = fold(graph, oracle, node)) return folded;
  std::vector<Node*>* duplicates = nullptr;
  if (node.isEffectless() && !node.reads()) {
    duplicates = &values_[{node.op, node.type, node.inputs}];
    for (Node* duplicate : *duplicates) {
      if (duplicate->block->dominates(path.block) && hasSameAttributes(*duplicate, node)) return duplicate;
    }
  }
  for (size_t i = 0; i < node.inputs.size(); i++) {
    if (node.needsProven(i)) node.inputs[i] = refine(node.inputs[i], node.need());
  }
  // It then needs no test of null of its own.
  if (node.op == Op::InstanceOf && factOf(node.inputs[0]).nonNull)
    node.inputs[0] = refine(node.inputs[0], {.nonNull = true});
  if (node.changesAnyMemory()) forgetAllButFinals();
  if (node.hasSideEffect()) path.resume = nullptr;
  if (node.acquires()) path.isFresh = false;

  path.block->frequency = path.frequency;
  node.block = path.block;
  node.position = position;
  Node* added = graph.newNode(std::move(node));
  path.block->nodes.push_back(added);
  if (duplicates != nullptr) duplicates->push_back(added);
  return added;
}

Node* Builder::convert(Node* value, BasicType to) {
  return add({.op = Op::Convert, .type = typeOf(to), .inputs = {value}, .converted = to});
}

Node* Builder::narrow(Node* value, BasicType type) {
  if (type == BasicType::Boolean) return operation(Op::And, value, intConstant(1));
  return sizeOf(type) < sizeof(int32_t) ? convert(value, type) : value;
}

Node* Builder::constant(Value value, BasicType type) {
  if (type == BasicType::Reference) return knownObject(graph, oracle, value.object);
  return graph.constant(typeOf(type), static_cast<int64_t>(value.bits));
}

Node* Builder::callHelper(Helper helper, std::vector<Node*> arguments, Type result, TypeFact fact) {
  return add({.op = Op::CallHelper, .type = result, .inputs = std::move(arguments), .fact = fact, .helper = helper});
}

Node* Builder::callFunction(Op op, Ref function, const std::vector<Node*>& arguments, Type result, Alias changes) {
  Node call{.op = op, .type = result, .inputs = {graph.known(function)}, .resultType = widest(result)};
  if (op == Op::CallLeaf) call.alias = changes;
  for (Node* argument : arguments) {
    call.inputs.push_back(argument);
    call.parameterTypes.push_back(widest(argument->type));
  }
  forget(changes);
  return add(std::move(call));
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
    assume({condition.test, sense}, nullptr);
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
  SHARK_ASSERT(isLive());
  path.block->successors.push_back(to);
  to->predecessors.push_back(path.block);
  finish({.op = Op::Jump});
}

Node* Builder::newPhi(Block* block, Type type, std::vector<Node*> inputs, TypeFact fact) {
  return block->phis.emplace_back(
      graph.newNode({.op = Op::Phi, .type = type, .inputs = std::move(inputs), .fact = fact, .block = block}));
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
    merged.isFresh &= other.isFresh;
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
      const TypeFact fact = column[0]->type == Type::Reference ? commonFact(paths, column) : TypeFact{};
      for (size_t way = 0; way < paths.size() && fact != TypeFact{}; way++) {
        path = {paths[way].block, paths[way].frequency};
        column[way] = refine(column[way], fact);
      }
      results[i] = newPhi(merged.block, column[0]->type, column, fact);
    }
  }
  for (Path& each : paths) {
    path = std::move(each);
    jump(merged.block);
  }
  path = std::move(merged);
  return results;
}

}  // namespace thresher::shark
