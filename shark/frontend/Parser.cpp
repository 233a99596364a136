#include "shark/frontend/Parser.h"

#include <algorithm>
#include <list>

#include "shark/builder/Convention.h"
#include "shark/frontend/Head.h"
#include "vm/code/Engines.h"
#include "vm/code/MonitorCounts.h"
#include "vm/natives/Binding.h"

namespace thresher::shark {

// Access-control contexts and the bindings of scoped values come from their locals.
bool isCompilable(const MethodFacts& method) {
  if (uint32_t{method.info->maxLocals} + method.info->maxStack > largestInterpretedFrame) return false;
  if (hasUnstructuredLocking(*method.file, *method.info)) return false;
  if (!method.isBoot) return true;
  return method.name() != "executePrivileged" &&
         !(method.name() == "runWith" && method.className != "java/lang/Thread") &&
         !(method.is(acc::Native) && loadsLibraries(method.className, method.name()));
}

void parseMethod(Graph& graph, Oracle& oracle, const Strategy& strategy) {
  constexpr int mostSurveys = 4;
  const Budget budget = budgetOf(strategy);
  CallTree calls(budget.leastPrice);
  // The code must not depend on what only a survey asked. Their oracles keep the methods of `bodies` loaded.
  std::list<Oracle> surveyOracles;
  Bodies bodies(strategy.isDebuggable);
  for (int surveys = 1; strategy.optimizes && strategy.enabled.inlining && strategy.enabled.callTree; surveys++) {
    Oracle& ownOracle = surveyOracles.emplace_back(oracle.method(Oracle::root), /*records=*/false);
    Graph trial;
    trial.layout = graph.layout;
    Parser survey(trial, ownOracle, strategy, calls, bodies);
    survey.run();
    if (survey.inlinedNodes() <= budget.surveyedNodes || surveys == mostSurveys) break;
    calls.restart();
  }
  calls.choose(budget.nodes);
  Parser(graph, oracle, strategy, calls, bodies).run();
}

void Parser::run() {
  const MethodFacts method = oracle.methodFacts(Oracle::root);
  Scope root(nullptr, method, bodies.of(method, strategy.loop.value_or(0)));
  if (dice.oneIn(2)) graph.roundsInStrip = 3;
  graph.entersAtLoop = strategy.loop.has_value();
  Node* result = parseScope(root, strategy.loop ? Arguments{} : receiveParameters(*this, root.method));
  finish({.op = Op::Return, .inputs = result != nullptr ? std::vector{result} : std::vector<Node*>{}});
}

Node* Parser::parseScope(Scope& scope, const Arguments& arguments) {
  current = &scope;
  oracle.readBody(method());
  scope.frequencyOfOneCount = path.frequency / oracle.invocations(method());
  scope.entry = path.block;
  setPosition(scope.map.blocks().front()->start);
  if (scope.hasRawLocals) std::ranges::fill(scope.locals, graph.constant(Type::Long, 0));

  if (scope.caller == nullptr && strategy.loop) {
    enterLoopFromInterpreter();
  } else {
    for (size_t i = 0, index = 0; i < arguments.size(); index += slotsOf(scope.method.signature->parameters[i++])) {
      setLocal(static_cast<uint16_t>(index), arguments[i]);
    }
    if (profiles()) {
      increment(oracle.callCounter());
      add({.op = Op::Count});
    }
    if (scope.method.is(acc::Synchronized)) {
      scope.lock = scope.method.is(acc::Static) ? mirrorOf(scope.method.holder) : arguments[0];
      for (const Scope* outer = scope.caller; outer != nullptr; outer = outer->caller)
        scope.skipsLock |= strategy.enabled.lockElision && outer->lock == scope.lock;
      if (!scope.skipsLock && !cancelUnlock(scope.lock)) lockMethod();
    }
    if (scope.method.name() == "<init>") scope.constructs = arguments[0];
    if (scope.constructs != nullptr && scope.method.className == "java/lang/Object") registerFinalizer(arguments[0]);
  }
  flowTo(scope, *scope.map.blocks().front(), {});
  parseBlocks();
  return leaveScope();
}

void Parser::lockMethod() {
  current->block = current->map.blocks().front();
  lock(current->lock);
  // A test at the next inlined method instead would keep cancelUnlock from joining the two.
  if (current->caller != nullptr) requireFreshBody(current->method);
}

// If a synchronized method has just returned, and nothing since can leave the compiled code, its lock is simply kept.
bool Parser::cancelUnlock(const Node* object) {
  if (!strategy.enabled.lockElision || !isLive() || lastUnlock_ == nullptr ||
      unrefined(lastUnlock_->inputs[0]) != object)
    return false;
  std::vector<Node*>& nodes = path.block->nodes;
  const auto unlock = std::ranges::find(nodes, lastUnlock_);
  const auto staysHere = [](const Node* node) {
    return node->isEffectless() || (node->writes() && node->op != Op::CallLeaf);
  };
  if (nodes.end() - unlock < 2 || unlock[1]->op != Op::Check || !std::all_of(unlock + 2, nodes.end(), staysHere))
    return false;
  // An allocation that a pass puts among these must see that a lock is held.
  for (Node* node : std::span(unlock + 2, nodes.end())) node->position = lastUnlock_->position;
  nodes.erase(unlock, unlock + 2);
  path.resume = nullptr;
  return true;
}

void Parser::enterLoopFromInterpreter() {
  Node* slots = add({.op = Op::Parameter, .type = Type::Address});
  const Liveness& live = current->map.blocks().front()->liveIn;
  for (size_t i = 0; i < live.size(); i++) {
    if (live[i] == BasicType::Void) continue;
    Node* bits = load(raw(slots, i * sizeof(Slot), BasicType::Long, Alias::Any));
    current->locals[i] = current->hasRawLocals ? bits : reinterpret(bits, typeOf(live[i]));
  }
  if (current->method.name() == "<init>") current->constructs = null();
}

// The earliest block with pending paths is parsed next, so all its forward predecessors are done. In an irreducible
// loop a block may come up again, and is then parsed again; a loop header never is.
void Parser::parseBlocks() {
  Scope& scope = *current;
  while (!scope.pending.empty()) {
    auto next = scope.pending.extract(scope.pending.begin());
    const BytecodeBlock& block = *scope.map.blocks()[next.key()];
    enterBlock(block, std::move(next.mapped()));
    if (scope.head != nullptr) {
      if (!scope.head->contains(block.start)) scope.departures.take(*this, {});
    } else if (block.isLoopHeader) {
      if (wantsPeeling(block)) peelRound(block);
      if (isLive()) beginLoop(block);
    }
    if (isLive()) parseBlock(block);
  }
}

void Parser::enterBlock(const BytecodeBlock& block, PendingPaths ways) {
  Scope& scope = *current;
  const std::vector<Node*> values = merge(std::move(ways.paths), ways.values);
  const auto firstOperand = values.begin() + std::ssize(scope.locals);
  scope.locals.assign(values.begin(), firstOperand);
  scope.stack.assign(firstOperand, values.end());
  scope.block = &block;
  setPosition(block.start);
}

void Parser::parseBlock(const BytecodeBlock& block) {
  if (block.tests != nullptr) return parseHandlerTest(block);
  for (uint32_t bci = block.start; bci < block.end && isLive();) {
    const Instruction instruction(current->method.info->code, bci);
    setPosition(bci);
    current->stackBefore = current->stack;
    parse(instruction);
    bci = instruction.next();
  }
  if (isLive()) flowTo(block.end);
}

// Merges the scope's returns and releases its lock. An exception from here on is the caller's to catch.
Node* Parser::leaveScope() {
  Scope& scope = *current;
  current = scope.caller;
  if (!scope.unwinds.paths.empty()) {
    merge(std::move(scope.unwinds.paths), scope.unwinds.values);
    add({.op = Op::Unlock, .type = Type::Bool, .inputs = {scope.lock}});
    throwPending();
  }
  Node* result = nullptr;
  if (!scope.returns.paths.empty()) {
    result = merge(std::move(scope.returns.paths), scope.returns.values)[0];
    if (scope.holdsLock()) {
      lastUnlock_ = add({.op = Op::Unlock, .type = Type::Bool, .inputs = {scope.lock}});
      require({lastUnlock_}, Failure::NotOwner);
    }
  }
  if (current != nullptr) position = scope.callerPosition;
  return result;
}

void Parser::setPosition(uint32_t bci) {
  current->bci = bci;
  int32_t& known = current->positions[bci];
  if (known < 0) {
    known = static_cast<int32_t>(graph.positions.size());
    graph.positions.push_back({method(), static_cast<int32_t>(bci), current->callerPosition});
  }
  position = known;
}

void Parser::push(Node* value) {
  current->stack.push_back(value);
  if (takesTwoSlots(value->type)) current->stack.push_back(nullptr);
}

Node* Parser::pop(Type type) {
  SHARK_ASSERT(current->stack.size() >= (takesTwoSlots(type) ? 2 : 1));
  if (takesTwoSlots(type)) current->stack.pop_back();
  Node* value = current->stack.back();
  current->stack.pop_back();
  if (value == nullptr || value->type != type) throw Refusal{"an operand has no single type"};
  return value;
}

Node* Parser::local(uint16_t index, Type type) {
  Node* value = current->locals[index];
  if (value == nullptr) throw Refusal{"a local has no single type"};
  return current->hasRawLocals ? reinterpret(value, type) : value;
}

void Parser::setLocal(uint16_t index, Node* value) {
  current->locals[index] = current->hasRawLocals ? reinterpret(value, Type::Long) : value;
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
  current->stackBefore = {exception};
  if (mayPrune(oracle.invocations(method())) && !happened(Profile::Caught)) {
    current->block = block.successors.front();
    return deoptimize(Profile::Caught);
  }
  flowTo(*current, *block.successors.front(), {exception});
}

}  // namespace thresher::shark
