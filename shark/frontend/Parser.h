// Abstract interpretation of bytecode. Parser.cpp has blocks and scopes, Loops.cpp loops, Operations.cpp constants,
// arithmetic and control flow, and Objects.cpp fields, arrays and monitors.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "shark/frontend/CallBuilder.h"
#include "shark/frontend/Frontend.h"

namespace thresher::shark {

class Parser final : CallBuilder {
 public:
  Parser(Graph& graph, Oracle& oracle, const Strategy& strategy, CallTree& calls, Bodies& bodies)
      : CallBuilder(graph, oracle, strategy, calls, bodies) {}

  void run();
  using CallBuilder::inlinedNodes;

 private:
  // Parser.cpp
  Node* parseScope(Scope& scope, const Arguments& arguments) override;
  void lockMethod();
  bool cancelUnlock(const Node* object);
  void enterLoopFromInterpreter();
  void parseBlocks();
  void enterBlock(const BytecodeBlock& block, PendingPaths ways);
  void parseBlock(const BytecodeBlock& block);
  Node* leaveScope();
  using GuardedBuilder::flowTo;
  void flowTo(uint32_t bci) { flowTo(*current, current->map.startingAt(bci), current->stack); }
  void setPosition(uint32_t bci);
  void push(Node* value);
  Node* pop(Type type);
  Node* pop(char letter) { return pop(typeOf(basicTypeOf(letter))); }
  Node* local(uint16_t index, Type type);
  void setLocal(uint16_t index, Node* value);
  void parseHandlerTest(const BytecodeBlock& block);

  // Loops.cpp
  bool mayHoist(const BytecodeBlock& header);
  bool wantsPeeling(const BytecodeBlock& header);
  void peelRound(const BytecodeBlock& header);
  void beginLoop(const BytecodeBlock& block);

  // Operations.cpp
  void parse(const Instruction& instruction);
  void parseConstant(const Instruction& instruction);
  void parseShuffle(Bytecode bytecode);
  void parseArithmetic(Bytecode bytecode);
  Node* floatingRemainder(Node* dividend, Node* divisor);
  void leaveUnless(Condition condition);
  void parseBranch(const Instruction& instruction);
  void parseSwitch(const Instruction& instruction);
  void parseRet(const Instruction& instruction);
  void parseReturn();
  void parseInvoke(const Instruction& instruction);
  bool leavesUnresolved();
  bool mayPrune(double total);
  void increment(Counters counters) {
    add({.op = Op::Increment, .inputs = {graph.known(counters.base)}, .offset = counters.offset});
  }
  void profileBranch(uint32_t way, bool taken);

  // Objects.cpp
  void parseObjectInstruction(const Instruction& instruction);
  Place checkedElement(BasicType type);
  void parseArrayLoad(BasicType type);
  void predictArrayClass(Node* array);
  void parseArrayStore(BasicType type);
  void parseField(const Instruction& instruction);
  void parseUnresolvedField(const Instruction& instruction, BasicType type);
  Node* readField(Place place, const FieldFacts& field, std::string_view descriptor);
  Node* foldStable(Ref object, uint32_t offset, BasicType type, size_t dimensions);
  Node* classOperand(const Instruction& instruction);
  void registerFinalizer(Node* object);
  Node* newSmallMatrix(Node* type, const Arguments& lengths);
  void parseNew(const Instruction& instruction);
  void predictOperand(Node* object, Ref wanted);
  void parseTypeTest(const Instruction& instruction);

  std::map<Ref, size_t> stableDimensions_;  // of arrays whose elements are @Stable
  Node* lastUnlock_ = nullptr;              // of a synchronized method
};

}  // namespace thresher::shark
