// A Builder that knows the bytecode position, and so can add what may fail: guards, checks, allocations and helper
// calls. There are three ways to fail, and it picks the cheapest that is correct:
//
//   - If no frame of this compilation has a handler or holds a lock, a Check raises and unwinds. It needs no frame
//   state.
//   - If the instruction has never thrown, a Guard deoptimises, and the interpreter raises.
//   - Otherwise the code raises the exception and branches to the handlers.
//
// An instruction makes its guards before its first side effect, so the interpreter can always run it afresh. An
// exception stays in the thread until a handler takes it.
#pragma once

#include "shark/builder/Builder.h"
#include "shark/builder/Scope.h"
#include "shark/inlining/Strategy.h"

namespace thresher::shark {

class GuardedBuilder : public Builder {
 public:
  GuardedBuilder(Graph& graph, Oracle& oracle, const Strategy& strategy) : Builder(graph, oracle), strategy(strategy) {
    remembersFields = strategy.enabled.loadElimination;
  }

  [[nodiscard]] Ref method() const { return current->method.ref; }
  [[nodiscard]] Instruction instruction() const { return {current->method.info->code, current->bci}; }
  // What the profile says of the current instruction.
  bool happened(Profile::Event event) { return oracle.happened(method(), current->bci, event); }
  bool maySpeculate() { return strategy.speculates && !happened(Profile::SpeculationFailed); }
  bool expectsNoThrow() { return strategy.speculates && !happened(Profile::Threw); }
  // Whether an exception here would run a handler or release a lock of this compilation.
  [[nodiscard]] bool catches() const;

  // The state before the current instruction. `reason` is the Profile::Event that a deoptimisation to it records.
  FrameState* captureState(uint8_t reason, bool isAfterCall = false);
  // The same, or an earlier state with no side effect since.
  FrameState* resumeState();
  void guard(Condition condition, uint8_t reason = 0);
  void deoptimize(uint8_t reason = 0);

  // Before the callee's body, or what stands for it. A thread can tell that an agent has redefined a method only by
  // synchronising with another or by calling, so one test serves until it next does.
  void requireFreshBody(const MethodFacts& callee);

  // Before the code relies on an assumption. An instance of a new class may reach it by a race, so each stop counts.
  // Passes move allocations, so only passes/Freshness.cpp can tell which of these tests are needless.
  void requireAssumptions();

  // In a debuggable VM these two have frame states, from which a debugger reads: see passes/Homes.cpp.
  void lock(Node* object);
  // After a call.
  void leaveIfWanted(Node* result);

  // Control goes on only where the condition holds. Elsewhere the failure is raised, with its two details.
  void require(Condition condition, Failure failure, Node* first = nullptr, Node* second = nullptr);
  void requireNonNull(Node* object) { require(!isNull(object), Failure::NullPointer); }
  void requireNoException();
  Node* callFallibleHelper(Helper helper, Arguments arguments, Type result = Type::Void, TypeFact fact = {});
  // Adds a node that can raise, or calls its equivalent where a handler is expected to run.
  Node* addFallible(Node node, Helper equivalent);
  Node* newInstance(Ref type);
  Node* newArray(Node* type, Node* length);

  // These two end the path.
  void throwPending();
  void flowTo(Scope& scope, const BytecodeBlock& target, const std::vector<Node*>& stack);

  Place pendingException() { return threadField(graph.layout.threadException, BasicType::Reference); }

  const Strategy& strategy;
  Scope* current = nullptr;

 private:
  Condition isStale(bool forAssumption = false) {
    return {add({.op = Op::IsStale, .type = Type::Bool, .alias = Alias::Thread, .forAssumption = forAssumption})};
  }

  uint64_t guardCount_ = 0;
};

}  // namespace thresher::shark
