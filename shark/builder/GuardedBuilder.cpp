#include "shark/builder/GuardedBuilder.h"

#include <algorithm>
#include <ranges>

#include "vm/code/FrameValues.h"

namespace thresher::shark {
namespace {

constexpr double exceptionProbability = 1e-4;

}  // namespace

FrameState* GuardedBuilder::captureState(uint8_t reason, bool isAfterCall) {
  std::vector<const Scope*> scopes;
  for (const Scope* scope = current; scope != nullptr; scope = scope->caller) scopes.push_back(scope);
  FrameState* state = graph.newState();
  state->reason = reason;
  state->isAfterCall = isAfterCall;
  for (const Scope* scope : std::views::reverse(scopes)) {
    const std::vector<Node*>& stack = scope == current && !isAfterCall ? scope->stackBefore : scope->stack;
    state->frames.push_back({scope->method.ref, scope->bci, static_cast<uint32_t>(stack.size()), scope->skipsLock});
    const Liveness live = scope->map.liveBefore(*scope->block, scope->bci);
    const size_t size = FrameValues<Node*>::sizeOf(live.size(), stack.size());
    state->values.resize(state->values.size() + size);
    std::span<Node*> room = std::span(state->values).last(size);
    const FrameValues values(room, live.size(), stack.size());
    values.lock = scope->lock;
    for (size_t i = 0; i < live.size(); i++) values.locals[i] = live[i] == BasicType::Void ? nullptr : scope->locals[i];
    std::ranges::copy(stack, values.stack.begin());
  }
  return state;
}

FrameState* GuardedBuilder::resumeState() {
  if (path.resume == nullptr) path.resume = captureState(0);
  return path.resume;
}

void GuardedBuilder::guard(Condition condition, uint8_t reason) {
  if (const std::optional<bool> decided = decide(condition)) {
    if (!*decided) deoptimize(reason);
    return;
  }
  const bool stressed = strategy.failEvery != 0 && ++guardCount_ % strategy.failEvery == 0;
  const Condition tested = stressed ? Condition{graph.constant(Type::Bool, 0)} : condition;
  assume(condition, add({.op = Op::Guard,
                         .type = Type::Proof,
                         .inputs = {tested.test},
                         .state = reason != 0 ? captureState(reason) : resumeState(),
                         .expected = tested.sense}));
}

void GuardedBuilder::deoptimize(uint8_t reason) {
  if (isLive()) finish({.op = Op::Deoptimize, .state = reason != 0 ? captureState(reason) : resumeState()});
}

void GuardedBuilder::requireFreshBody(const MethodFacts& callee) {
  if (!isLive() || path.isFresh || !callee.isModifiable || callee.is(acc::Native)) return;
  guard(!isStale());
  path.isFresh = true;
}

void GuardedBuilder::requireAssumptions() {
  if (!isLive()) return;
  guard(!isStale(true));
  path.isFresh = true;
}

void GuardedBuilder::lock(Node* object) {
  if (!isLive()) return;
  add({.op = Op::Lock,
       .inputs = {object, graph.known(current->method.ref)},
       .state = strategy.isDebuggable ? captureState(0) : nullptr});
}

void GuardedBuilder::leaveIfWanted(Node* result) {
  if (!strategy.isDebuggable) return;
  FrameState* state = captureState(0, true);
  state->values.push_back(result->type == Type::Void ? nullptr : result);
  const auto leaveUnless = [&](Condition stays) {
    assume(
        stays,
        add({.op = Op::Guard, .type = Type::Proof, .inputs = {stays.test}, .state = state, .expected = stays.sense}));
  };
  leaveUnless(!isStale());
  if (strategy.reportsExceptions) leaveUnless(isNull(load(pendingException())));
  path.isFresh = true;
}

bool GuardedBuilder::catches() const {
  for (const Scope* scope = current; scope != nullptr; scope = scope->caller) {
    if (scope->block->onException != nullptr || scope->lock != nullptr) return true;
  }
  return false;
}

void GuardedBuilder::require(Condition condition, Failure failure, Node* first, Node* second) {
  if (decide(condition).value_or(false)) return;
  if (first == nullptr) first = undefined();
  if (second == nullptr) second = undefined();
  // These two are found out after the instruction has had its effect.
  const bool repeatable = failure != Failure::Pending && failure != Failure::NotOwner;
  const bool expected = repeatable && expectsNoThrow();
  if (repeatable && strategy.reportsExceptions) return guard(condition, expected ? 0 : Profile::Threw);

  if (!catches() && decide(condition) != false) {
    return assume(condition, add({.op = Op::Check,
                                  .type = Type::Proof,
                                  .inputs = {condition.test, first, second},
                                  .failure = failure,
                                  .expected = condition.sense,
                                  .hoistable = expected}));
  }
  if (expected) return guard(condition);

  auto [passed, failed] = branch(condition, 1 - exceptionProbability);
  path = std::move(failed);
  if (failure != Failure::Pending)
    callHelper(Helper::Raise, {intConstant(static_cast<int32_t>(failure)), first, second});
  throwPending();
  path = std::move(passed);
}

void GuardedBuilder::requireNoException() { require(isNull(load(pendingException())), Failure::Pending); }

Node* GuardedBuilder::callFallibleHelper(Helper helper, Arguments arguments, Type result, TypeFact fact) {
  Node* value = callHelper(helper, std::move(arguments), result, fact);
  requireNoException();
  return value;
}

Node* GuardedBuilder::addFallible(Node node, Helper equivalent) {
  if (!isLive() || !catches()) return add(std::move(node));
  if (!expectsNoThrow()) return callFallibleHelper(equivalent, node.inputs, node.type, node.fact);
  node.state = resumeState();
  return add(std::move(node));
}

void GuardedBuilder::throwPending() {
  for (Scope* scope = current; scope != nullptr; scope = scope->caller) {
    if (scope->block->onException != nullptr) return flowTo(*scope, *scope->block->onException, {});
    if (scope->holdsLock()) return scope->unwinds.take(*this, {});
  }
  finish({.op = Op::Unwind});
}

void GuardedBuilder::flowTo(Scope& scope, const BytecodeBlock& target, const std::vector<Node*>& stack) {
  if (!isLive()) return;
  std::vector<Node*> values = scope.locals;
  for (size_t i = 0; i < values.size(); i++) {
    if (target.liveIn[i] == BasicType::Void) values[i] = nullptr;
  }
  values.insert(values.end(), stack.begin(), stack.end());
  if (&target == scope.peeled) return scope.secondRounds.take(*this, std::move(values));
  const auto loop = scope.loops.find(target.order);
  if (loop == scope.loops.end()) return scope.pending[target.order].take(*this, std::move(values));

  for (size_t i = 0; i < values.size(); i++) {
    Node* phi = loop->second.phis[i];
    if (phi == nullptr) continue;
    if (values[i] == nullptr || values[i]->type != phi->type) throw Refusal{"a value changes type around a loop"};
    phi->inputs.push_back(values[i]);
  }

  jump(loop->second.header);
}

Node* GuardedBuilder::newInstance(Ref type) {
  const TypeFact fact{type, true, true};
  const ClassFacts facts = oracle.classFacts(type);
  if (facts.freeList == FreeLists::none)
    return callFallibleHelper(Helper::New, {graph.known(type)}, Type::Reference, fact);
  return addFallible({.op = Op::New,
                      .type = Type::Reference,
                      .inputs = {graph.known(type)},
                      .fact = fact,
                      .freeList = facts.freeList,
                      .isBiased = facts.locksItself},
                     Helper::New);
}

Node* GuardedBuilder::newArray(Node* type, Node* length) {
  if (type->op != Op::Known)
    return callFallibleHelper(Helper::NewArray, {type, length}, Type::Reference, {.nonNull = true});
  const ClassFacts facts = oracle.classFacts(type->known);
  return addFallible({.op = Op::NewArray,
                      .type = Type::Reference,
                      .inputs = {type, length},
                      .fact = {type->known, true, true},
                      .stored = facts.elementType,
                      .freeList = facts.freeList},
                     Helper::NewArray);
}

}  // namespace thresher::shark
