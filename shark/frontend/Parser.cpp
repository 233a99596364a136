#include "shark/frontend/Parser.h"

#include <algorithm>

#include "shark/frontend/Convention.h"
#include "vm/code/Engines.h"
#include "vm/code/MonitorCounts.h"
#include "vm/natives/Binding.h"

namespace thresher::shark {
namespace {

FlowMap consistentFlowOf(const MethodFacts& method) {
  FlowMap flow(*method.file, *method.info);
  if (!flow.isConsistent()) throw Refusal{"inconsistent operand stack"};
  return flow;
}

}  // namespace

// Access-control contexts and the bindings of scoped values come from their locals.
bool isCompilable(const MethodFacts& method) {
  if (uint32_t{method.info->maxLocals} + method.info->maxStack > largestInterpretedFrame) return false;
  if (hasUnstructuredLocking(*method.file, *method.info)) return false;
  if (!method.isBoot) return true;
  return method.name() != "executePrivileged" && method.name() != "runWith" &&
         !(method.is(acc::Native) && loadsLibraries(method.className, method.name()));
}

void parseMethod(Graph& graph, Oracle& oracle, const Strategy& strategy) { Parser(graph, oracle, strategy).run(); }

Scope::Scope(Scope* caller, const MethodFacts& method, uint32_t entryBci)
    : caller(caller),
      method(method),
      flow(consistentFlowOf(method)),
      map(*method.info, flow, entryBci),
      hasRawLocals(!map.returnPoints().empty()),
      locals(method.info->maxLocals) {}

void Parser::run() {
  Scope root(nullptr, oracle.methodFacts(Oracle::root), strategy_.loop.value_or(0));
  if (byChance(2)) graph.roundsInStrip = 3;
  graph.entersAtLoop = strategy_.loop.has_value();
  Node* result = parseScope(root, strategy_.loop ? Arguments{} : receiveParameters(*this, root.method));
  finish({.op = Op::Return, .inputs = result != nullptr ? std::vector{result} : std::vector<Node*>{}});
}

// Gives the method's result, with the path going on after its return.
Node* Parser::parseScope(Scope& scope, const Arguments& arguments) {
  scope_ = &scope;
  oracle.readBody(method());
  scope.frequencyOfOneCount = path.frequency / oracle.invocations(method());
  scope.entry = path.block;
  setPosition(scope.map.blocks().front()->start);
  if (scope.hasRawLocals) std::ranges::fill(scope.locals, graph.constant(Type::Long, 0));

  if (scope.caller == nullptr && strategy_.loop) {
    enterLoopFromInterpreter();
  } else {
    for (size_t i = 0, index = 0; i < arguments.size(); index += slotsOf(scope.method.signature->parameters[i++])) {
      setLocal(static_cast<uint16_t>(index), arguments[i]);
    }
    if (profiles()) {
      tally(oracle.callCounter());
      add({.op = Op::Count});
    }
    if (scope.method.is(acc::Synchronized)) {
      scope.lock = scope.method.is(acc::Static) ? mirrorOf(scope.method.holder) : arguments[0];
      for (const Scope* outer = scope.caller; outer != nullptr; outer = outer->caller)
        scope.skipsLock |= strategy_.enabled.lockElision && outer->lock == scope.lock;
      if (!scope.skipsLock && !cancelUnlock(scope.lock))
        add({.op = Op::Lock, .inputs = {scope.lock, graph.known(method())}});
    }
    if (scope.method.name() == "<init>") scope.constructs = arguments[0];
  }
  flowTo(scope, *scope.map.blocks().front(), {});
  parseBlocks();
  return leaveScope();
}

// If a synchronized method has just returned, and nothing since can leave the compiled code, its lock is simply kept.
bool Parser::cancelUnlock(const Node* object) {
  if (!strategy_.enabled.lockElision || !isLive() || lastUnlock_ == nullptr ||
      unrefined(lastUnlock_->inputs[0]) != object)
    return false;
  std::vector<Node*>& nodes = path.block->nodes;
  const auto unlock = std::ranges::find(nodes, lastUnlock_);
  const auto staysHere = [](const Node* node) {
    return node->isEffectless() || (node->writes() && node->op != Op::CallLeaf);
  };
  if (nodes.end() - unlock < 2 || unlock[1]->op != Op::Check || !std::all_of(unlock + 2, nodes.end(), staysHere))
    return false;
  nodes.erase(unlock, unlock + 2);
  path.resume = nullptr;
  return true;
}

void Parser::enterLoopFromInterpreter() {
  Node* slots = add({.op = Op::Parameter, .type = Type::Address});
  const Liveness& live = scope_->map.blocks().front()->liveIn;
  for (size_t i = 0; i < live.size(); i++) {
    if (live[i] == BasicType::Void) continue;
    Node* bits = load(raw(slots, i * sizeof(Slot), BasicType::Long, Alias::Any));
    scope_->locals[i] = scope_->hasRawLocals ? bits : reinterpret(bits, typeOf(live[i]));
  }
  if (scope_->method.name() == "<init>") scope_->constructs = null();
}

// The earliest block that has arrivals is next, so it has all that come from before it. In a loop that has several
// entries a block may come up again, and is then parsed again; a header never is.
void Parser::parseBlocks() {
  Scope& scope = *scope_;
  while (!scope.pending.empty()) {
    auto next = scope.pending.extract(scope.pending.begin());
    const BytecodeBlock& block = *scope.map.blocks()[next.key()];
    const std::vector<Node*> values = merge(std::move(next.mapped().paths), next.mapped().values);
    const auto firstOperand = values.begin() + std::ssize(scope.locals);
    scope.locals.assign(values.begin(), firstOperand);
    scope.stack.assign(firstOperand, values.end());
    scope.block = &block;
    setPosition(block.start);
    if (block.isLoopHeader) beginLoop(block);
    if (block.tests != nullptr) {
      parseHandlerTest(block);
    } else {
      parseBlock(block);
    }
  }
}

void Parser::parseBlock(const BytecodeBlock& block) {
  for (uint32_t bci = block.start; bci < block.end && isLive();) {
    const Instruction instruction(scope_->method.info->code, bci);
    setPosition(bci);
    scope_->stackBefore = scope_->stack;
    parse(instruction);
    bci = instruction.next();
  }
  if (isLive()) flowTo(block.end);
}

void Parser::beginLoop(const BytecodeBlock& block) {
  Scope& scope = *scope_;
  const bool reducible = scope.map.isReducible();
  if (block.tests == nullptr && reducible && strategy_.optimizes && strategy_.speculates &&
      !happened(Profile::HoistFailed)) {
    scope.stackBefore = scope.stack;
    add({.op = Op::LoopEntry, .state = captureState(Profile::HoistFailed)});
    if (!happened(Profile::RanLong)) add({.op = Op::ShortLoopEntry, .state = captureState(Profile::RanLong)});
  }
  Scope::Loop& loop = scope.loops[block.order];
  loop.header = newBlock(reducible ? path.block : scope.entry);
  loop.header->isLoopHeader = true;
  const double frequency = path.frequency;
  jump(loop.header);
  path = {.block = loop.header, .frequency = frequency};

  const auto vary = [&](Node*& value, bool changes) {
    changes &= value != nullptr;
    if (changes) value = newPhi(loop.header, value->type, {value});
    loop.phis.push_back(changes ? value : nullptr);
  };
  for (size_t i = 0; i < scope.locals.size(); i++) vary(scope.locals[i], block.changedInLoop[i] || !reducible);
  for (Node*& operand : scope.stack) vary(operand, true);
  scope.stackBefore = scope.stack;
  add({.op = strategy_.counts ? Op::Count : Op::Poll,
       .state = block.tests == nullptr && strategy_.speculates ? resumeState() : nullptr,
       .inLoop = strategy_.counts});
}

void Parser::flowTo(Scope& scope, const BytecodeBlock& target, const std::vector<Node*>& stack) {
  if (!isLive()) return;
  std::vector<Node*> values = scope.locals;
  for (size_t i = 0; i < values.size(); i++) {
    if (target.liveIn[i] == BasicType::Void) values[i] = nullptr;
  }
  values.insert(values.end(), stack.begin(), stack.end());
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

// What goes wrong from here on is the caller's to catch.
Node* Parser::leaveScope() {
  Scope& scope = *scope_;
  scope_ = scope.caller;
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
  if (scope_ != nullptr) position = scope.callerPosition;
  return result;
}

void Parser::setPosition(uint32_t bci) {
  scope_->bci = bci;
  const auto [entry, isNew] = positions_.try_emplace({method(), bci, scope_->callerPosition}, graph.positions.size());
  if (isNew) graph.positions.push_back({method(), static_cast<int32_t>(bci), scope_->callerPosition});
  position = entry->second;
}

void Parser::push(Node* value) {
  scope_->stack.push_back(value);
  if (takesTwoSlots(value->type)) scope_->stack.push_back(nullptr);
}

Node* Parser::pop(Type type) {
  SHARK_ASSERT(scope_->stack.size() >= (takesTwoSlots(type) ? 2 : 1));
  if (takesTwoSlots(type)) scope_->stack.pop_back();
  Node* value = scope_->stack.back();
  scope_->stack.pop_back();
  if (value == nullptr || value->type != type) throw Refusal{"an operand has no single type"};
  return value;
}

Node* Parser::local(uint16_t index, Type type) {
  Node* value = scope_->locals[index];
  if (value == nullptr) throw Refusal{"a local has no single type"};
  return scope_->hasRawLocals ? reinterpret(value, type) : value;
}

void Parser::setLocal(uint16_t index, Node* value) {
  scope_->locals[index] = scope_->hasRawLocals ? reinterpret(value, Type::Long) : value;
}

}  // namespace thresher::shark
