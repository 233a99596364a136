// The builder's tests: making them, deciding them from earlier ones, and turning what they prove into refinements.
#include <algorithm>
#include <utility>

#include "shark/builder/Builder.h"
#include "shark/passes/Folding.h"

namespace thresher::shark {
namespace {

bool isMirrorLoad(const Node& node) {
  return node.op == Op::LoadRaw && node.inputs[0]->op == Op::ClassOf && node.offset == offsetof(Class, mirror);
}

bool isBitSelect(const Node& node) {
  return node.op == Op::Select && node.inputs[1]->isConstant() && node.inputs[2]->isConstant() &&
         node.inputs[1]->bits + node.inputs[2]->bits == 1 && node.inputs[1]->bits * node.inputs[2]->bits == 0;
}

}  // namespace

Condition Builder::equal(Node* a, Node* b) {
  if (a->isFloating()) std::swap(a, b);
  if (b->isConstant(0) && a->type == Type::Int) {
    if (a->op == Op::ThreeWay) return equal(a->inputs[0], a->inputs[1]);
    if (isBitSelect(*a)) return {a->inputs[0], a->inputs[1]->bits == 0};
  }
  if (isMirrorLoad(*a)) {
    if (isMirrorLoad(*b)) return equal(a->inputs[0], b->inputs[0]);
    const Ref type = b->op == Op::Known ? oracle.classBehind(b->known) : Ref::None;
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
    const bool holdsForNaN = comparison.unordered == (tellsBelow ? -1 : 1);
    if (holdsForNaN) return {add({.op = Op::LessOrEqual, .type = Type::Bool, .inputs = {b, a}}), false};
  }
  return {add({.op = Op::Less, .type = Type::Bool, .inputs = {a, b}})};
}

// The library often checks an index itself, just before the bytecode does.
Condition Builder::below(Node* a, Node* b) {
  const auto findLess = [&](Node* left, Node* right, bool value) -> Node* {
    const auto duplicates = values_.find({Op::Less, Type::Bool, {left, right}});
    if (duplicates == values_.end() || !isLive()) return nullptr;
    const auto found = std::ranges::find_if(duplicates->second, [&](Node* test) { return decide({test}) == value; });
    return found == duplicates->second.end() ? nullptr : *found;
  };
  Node* upper = findLess(a, b, true);
  Node* lower = upper != nullptr ? findLess(a, intConstant(0), false) : nullptr;
  if (lower == nullptr) return {add({.op = Op::Below, .type = Type::Bool, .inputs = {a, b}})};
  return {graph.constant(Type::Bool, 1), true, operation(Op::Both, proofOf({upper}), proofOf({lower, false}))};
}

Condition Builder::isInstance(Node* object, Node* type, bool nullPasses) {
  Node test = instanceTest(oracle, object, type, nullPasses);
  if (type->op == Op::Known && isLive()) {
    const TypeFact best = factOf(object);
    std::optional<bool> decided = decideInstanceOf(oracle, test, best);
    for (const auto& [block, fact, reason] : knownFacts_[object]) {
      if (!decided && block->dominates(path.block))
        decided = decideInstanceOf(oracle, test, {fact.type, fact.exact, best.nonNull});
    }
    if (decided) return {graph.constant(Type::Bool, *decided ? 1 : 0)};
    if (best.type != Ref::None && oracle.isSubtype(best.type, type->known)) return !isNull(object);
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

Builder::Outcome* Builder::outcomeOf(Node* test) {
  for (Outcome& outcome : outcomes_[test]) {
    if (outcome.block->dominates(path.block)) return &outcome;
  }
  return nullptr;
}

std::optional<bool> Builder::decide(Condition condition) {
  if (!isLive()) return true;
  if (condition.test->isConstant()) return (condition.test->bits != 0) == condition.sense;
  const Outcome* outcome = outcomeOf(condition.test);
  return outcome == nullptr ? std::nullopt : std::optional(outcome->value == condition.sense);
}

void Builder::assume(Condition condition, Node* proof) {
  outcomes_[condition.test].push_back({path.block, condition.sense, proof});
  if (const std::optional<Claim> claim = claimOf(*condition.test, condition.sense))
    knownFacts_[claim->object].push_back({path.block, claim->fact, {condition.test, condition.sense}});
}

Node* Builder::proofOf(Condition condition) {
  if (condition.proof != nullptr) return condition.proof;
  if (!isLive() || condition.test->isConstant()) return graph.evident();
  Outcome* outcome = outcomeOf(condition.test);
  SHARK_ASSERT(outcome != nullptr && outcome->value == condition.sense);
  if (outcome->proof == nullptr) {
    outcome->proof = graph.newNode({.op = Op::Assume,
                                    .type = Type::Proof,
                                    .inputs = {condition.test},
                                    .expected = condition.sense,
                                    .position = position,
                                    .block = outcome->block});
    outcome->block->nodes.insert(outcome->block->nodes.begin(), outcome->proof);
  }
  return outcome->proof;
}

void Builder::declare(Node* object, Ref holder, Elements elements) {
  const TypeFact fact{.type = holder, .elements = elements};
  if (!isLive() || isProven(oracle, object, fact) || findKnownFact(object, fact) != nullptr) return;
  Node* proof =
      add({.op = Op::Declared, .type = Type::Proof, .inputs = {object}, .holder = holder, .elements = elements});
  knownFacts_[object].push_back({path.block, fact, {.proof = proof}});
}

Ref Builder::verifiedClass(Ref type) {
  const ClassFacts facts = oracle.classFacts(type);
  return facts.isInterface || facts.isObject() ? Ref::None : type;
}

// The earliest, which leaves an access the most room to move.
const Builder::KnownFact* Builder::findKnownFact(Node* object, const TypeFact& wanted) {
  for (const KnownFact& known : knownFacts_[object]) {
    if (known.block->dominates(path.block) && implies(oracle, known.fact, wanted)) return &known;
  }
  return nullptr;
}

Node* Builder::refine(Node* object, const TypeFact& wanted) {
  Node* refined = object;
  for (const TypeFact& part : {TypeFact{wanted.type, wanted.exact}, TypeFact{.elements = wanted.elements},
                               TypeFact{.nonNull = wanted.nonNull}}) {
    if (isProven(oracle, refined, part)) continue;
    const KnownFact* known = findKnownFact(object, part);
    SHARK_ASSERT(known != nullptr);
    refined = add(
        {.op = Op::Refine, .type = Type::Reference, .inputs = {refined, proofOf(known->reason)}, .fact = known->fact});
  }
  return refined;
}

TypeFact Builder::factOf(Node* object) { return isLive() ? factIn(path.block, object) : object->fact; }

TypeFact Builder::factIn(const Block* block, Node* object) {
  TypeFact best = object->fact;
  const auto found = knownFacts_.find(object);
  if (found == knownFacts_.end()) return best;
  for (const auto& [since, fact, reason] : found->second) {
    if (!since->dominates(block)) continue;
    best.nonNull |= fact.nonNull;
    if (best.exact || fact.type == Ref::None) continue;
    if (best.type == Ref::None || fact.exact || oracle.isSubtype(fact.type, best.type))
      best = {fact.type, fact.exact || oracle.hasNoSubtypes(fact.type), best.nonNull};
  }
  return best;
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
