// The ways that an instruction can fail, cheapest first:
//  - If no frame of this compilation could catch or hold a lock, a Check raises and unwinds. It keeps nothing alive.
//  - If the instruction has never thrown, a Guard leaves it to the interpreter.
//  - Otherwise the exception is raised here, and takes a branch to the handlers.
#include <ranges>

#include "shark/frontend/Parser.h"

namespace thresher::shark {
namespace {

constexpr double exceptionProbability = 1e-4;

}  // namespace

FrameState* Parser::captureState(uint8_t blame) {
  std::vector<const Scope*> scopes;
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->caller) scopes.push_back(scope);
  FrameState* state = graph.newState();
  state->blame = blame;
  for (const Scope* scope : std::views::reverse(scopes)) {
    const std::vector<Node*>& stack = scope == scope_ ? scope->stackBefore : scope->stack;
    state->frames.push_back({scope->method.ref, scope->bci, static_cast<uint32_t>(stack.size()), scope->skipsLock});
    state->values.push_back(scope->lock);
    const Liveness live = scope->map.liveBefore(*scope->block, scope->bci);
    for (size_t i = 0; i < live.size(); i++)
      state->values.push_back(live[i] == BasicType::Void ? nullptr : scope->locals[i]);
    state->values.insert(state->values.end(), stack.begin(), stack.end());
  }
  return state;
}

FrameState* Parser::resumeState() {
  if (path.resume == nullptr) path.resume = captureState(0);
  return path.resume;
}

void Parser::guard(Condition condition, uint8_t blame) {
  if (const std::optional<bool> decided = decide(condition)) {
    if (!*decided) deoptimize(blame);
    return;
  }
  const bool stressed = strategy_.failEvery != 0 && ++guardCount_ % strategy_.failEvery == 0;
  const Condition tested = stressed ? Condition{graph.constant(Type::Bool, 0)} : condition;
  assume(condition, add({.op = Op::Guard,
                         .type = Type::Proof,
                         .inputs = {tested.test},
                         .state = blame != 0 ? captureState(blame) : resumeState(),
                         .expected = tested.sense}));
}

void Parser::deoptimize(uint8_t blame) {
  if (isLive()) finish({.op = Op::Deoptimize, .state = blame != 0 ? captureState(blame) : resumeState()});
}

bool Parser::catches() const {
  for (const Scope* scope = scope_; scope != nullptr; scope = scope->caller) {
    if (scope->block->onException != nullptr || scope->lock != nullptr) return true;
  }
  return false;
}

void Parser::require(Condition condition, Failure failure, Node* first, Node* second) {
  if (decide(condition).value_or(false)) return;
  if (first == nullptr) first = undefined();
  if (second == nullptr) second = undefined();
  // These two are found out after the instruction has had its effect.
  const bool repeatable = failure != Failure::Pending && failure != Failure::NotOwner;
  const bool expected = repeatable && expectsNoThrow();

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

void Parser::requireNoException() { require(isNull(load(pendingException())), Failure::Pending); }

Node* Parser::callFallibleHelper(Helper helper, Arguments arguments, Type result, TypeFact fact) {
  Node* value = callHelper(helper, std::move(arguments), result, fact);
  requireNoException();
  return value;
}

Node* Parser::addFallible(Node node, Helper equivalent) {
  if (!isLive() || !catches()) return add(std::move(node));
  if (!expectsNoThrow()) return callFallibleHelper(equivalent, node.inputs, node.type, node.fact);
  node.state = resumeState();
  return add(std::move(node));
}

void Parser::throwPending() {
  for (Scope* scope = scope_; scope != nullptr; scope = scope->caller) {
    if (scope->block->onException != nullptr) return flowTo(*scope, *scope->block->onException, {});
    if (scope->holdsLock()) return scope->unwinds.take(*this, {});
  }
  finish({.op = Op::Unwind});
}

void Parser::parseHandlerTest(const BytecodeBlock& block) {
  Node* exception = load(pendingException(), {.nonNull = true});
  Condition matches{graph.constant(Type::Bool, 1)};
  if (const uint16_t index = block.tests->catchType; index != 0) {
    if (const Ref caught = oracle.caughtClass(method(), index); caught != Ref::None) {
      matches = isInstance(exception, graph.known(caught), false);
    } else {
      matches = !equal(callHelper(Helper::Catches, {intConstant(index)}, Type::Int), intConstant(0));
    }
  }
  auto [caught, missed] = branch(matches, -1);
  path = std::move(missed);
  throwPending();

  path = std::move(caught);
  store(pendingException(), null());
  scope_->stackBefore = {exception};
  if (mayPrune(oracle.invocations(method())) && !happened(Profile::Caught)) {
    scope_->block = block.successors.front();
    return deoptimize(Profile::Caught);
  }
  flowTo(*scope_, *block.successors.front(), {exception});
}

}  // namespace thresher::shark
