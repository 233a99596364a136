// Abstract interpretation of bytecode into a graph, inlining as it goes. The class is private to the front end, and
// its parts are in files by subject: Parser (blocks and scopes), Exits (guards and exceptions), Operations
// (arithmetic and branches), Objects, Calls, SnippetCalls, and three of intrinsics.
//
// An instruction makes its guards before its first side effect, so the interpreter can always run it afresh.
// An exception stays in the thread until a handler takes it.
#pragma once

#include <map>
#include <optional>
#include <random>
#include <vector>

#include "shark/frontend/Builder.h"
#include "shark/frontend/Frontend.h"
#include "vm/code/BlockMap.h"

namespace thresher::shark {

// A branch or a call must have run this often before its profile is believed to be complete.
constexpr double matureCount = 20;

using Arguments = std::vector<Node*>;  // one for each parameter

// Paths that are to be merged, each with its values.
struct Arrivals {
  std::vector<Path> paths;
  std::vector<std::vector<Node*>> values;

  void take(Builder& builder, std::vector<Node*> row) {
    if (!builder.isLive()) return;
    paths.push_back(std::exchange(builder.path, {}));
    values.push_back(std::move(row));
  }
};

// One activation of a method: the one being compiled, or one inlined into it.
struct Scope {
  struct Loop {
    Block* header = nullptr;
    std::vector<Node*> phis;  // by local, then by stack entry; null where the loop changes nothing
  };

  Scope(Scope* caller, const MethodFacts& method, uint32_t entryBci);

  [[nodiscard]] bool holdsLock() const { return lock != nullptr && !skipsLock; }

  Scope* caller;
  MethodFacts method;
  FlowMap flow;
  BlockMap map;
  int32_t callerPosition = -1;
  int depth = 0;  // not counting method handles' forms
  double frequencyOfOneCount = 1;
  Block* entry = nullptr;
  Node* lock = nullptr;
  bool skipsLock = false;      // since a caller holds it
  Node* constructs = nullptr;  // a constructor's receiver

  // A subroutine keeps locals whose type depends on its caller, so in a method that has any, locals hold raw slots.
  bool hasRawLocals;
  std::vector<Node*> locals;
  std::vector<Node*> stack;        // null above a long or a double
  std::vector<Node*> stackBefore;  // the current instruction
  const BytecodeBlock* block = nullptr;
  uint32_t bci = 0;

  std::map<uint32_t, Arrivals> pending;  // by the order of their blocks
  std::map<uint32_t, Loop> loops;
  Arrivals returns;
  Arrivals unwinds;  // of a synchronized method
};

class Parser : Builder {
 public:
  Parser(Graph& graph, Oracle& oracle, const Strategy& strategy)
      : Builder(graph, oracle), strategy_(strategy), dice_(strategy.stressSeed) {
    remembersFields = strategy.enabled.loadElimination;
  }

  void run();

 private:
  // Parser.cpp
  Node* parseScope(Scope& scope, const Arguments& arguments);
  bool cancelUnlock(const Node* object);
  void enterLoopFromInterpreter();
  void parseBlocks();
  void parseBlock(const BytecodeBlock& block);
  void beginLoop(const BytecodeBlock& block);
  Node* leaveScope();
  void flowTo(Scope& scope, const BytecodeBlock& target, const std::vector<Node*>& stack);
  void flowTo(uint32_t bci) { flowTo(*scope_, scope_->map.startingAt(bci), scope_->stack); }
  void setPosition(uint32_t bci);
  void push(Node* value);
  Node* pop(Type type);
  Node* pop(char letter) { return pop(typeOf(basicTypeOf(letter))); }
  Node* local(uint16_t index, Type type);
  void setLocal(uint16_t index, Node* value);
  [[nodiscard]] Ref method() const { return scope_->method.ref; }
  [[nodiscard]] Instruction instruction() const { return {scope_->method.info->code, scope_->bci}; }
  // Under stress, true once in so many times.
  bool byChance(uint64_t odds) { return strategy_.stressSeed != 0 && dice_() % odds == 0; }
  bool happened(Profile::Event event) { return oracle.happened(method(), scope_->bci, event); }

  // Exits.cpp
  FrameState* captureState(uint8_t blame);
  FrameState* resumeState();
  void guard(Condition condition, uint8_t blame = 0);
  void deoptimize(uint8_t blame = 0);
  bool mayGuess() { return strategy_.speculates && !happened(Profile::GuessFailed); }
  [[nodiscard]] bool catches() const;
  bool expectsNoThrow() { return strategy_.speculates && !happened(Profile::Threw); }
  void require(Condition condition, Failure failure, Node* first = nullptr, Node* second = nullptr);
  void requireNonNull(Node* object) { require(!isNull(object), Failure::NullPointer); }
  void requireNoException();
  Node* callFallibleHelper(Helper helper, Arguments arguments, Type result = Type::Void, TypeFact fact = {});
  Node* addFallible(Node node, Helper equivalent);
  void throwPending();
  void parseHandlerTest(const BytecodeBlock& block);
  Place pendingException() { return threadField(graph.layout.threadException, BasicType::Reference); }

  // Operations.cpp
  void parse(const Instruction& instruction);
  void parseConstant(const Instruction& instruction);
  void parseShuffle(Bytecode bytecode);
  void parseArithmetic(Bytecode bytecode);
  void parseBranch(const Instruction& instruction);
  void parseSwitch(const Instruction& instruction);
  void parseRet(const Instruction& instruction);
  void parseReturn();
  bool mayPrune(double total);
  [[nodiscard]] bool profiles() const { return strategy_.counts && scope_->caller == nullptr; }
  void tally(Counters counters) {
    add({.op = Op::Tally, .inputs = {graph.known(counters.base)}, .offset = counters.offset});
  }
  void tallyBranch(uint32_t way, bool taken);

  // Objects.cpp
  void parseObjectInstruction(const Instruction& instruction);
  Place checkedElement(BasicType type);
  void parseArrayLoad(BasicType type);
  void parseArrayStore(BasicType type);
  void parseField(const Instruction& instruction);
  void parseUnreadyField(const Instruction& instruction, BasicType type);
  Node* readField(Place place, const FieldFacts& field, std::string_view descriptor);
  Node* foldStable(Ref object, uint32_t offset, BasicType type, size_t dimensions);
  Node* classOperand(const Instruction& instruction);
  void parseNew(const Instruction& instruction);
  Node* newInstance(Ref type);
  Node* newArray(Node* type, Node* length);
  void parseTypeTest(const Instruction& instruction);

  // Calls.cpp
  void parseInvoke(const Instruction& instruction);
  void tallyReceiver(Node* receiver);
  Node* callUnready(const Instruction& instruction, const Signature& signature, Arguments arguments);
  Node* dispatch(const MethodFacts& declared, const Arguments& arguments, Ref mustBe, ReceiverProfile profile);
  void dispatchByClass(const MethodFacts& declared, const Arguments& arguments, Ref mustBe,
                       const ReceiverProfile& profile, Arrivals& results);
  Node* selectAtRunTime(const MethodFacts& declared, Node* receiver);
  void checkReceiver(Node* receiver, const MethodFacts& callee);
  void requireReceiver(Node* receiver, Ref mustBe);
  Node* callDirect(Ref callee, const Arguments& arguments);
  void keepConstructed(const MethodFacts& callee, const Arguments& arguments);
  Node* callLinker(const MethodFacts& linker, Arguments arguments);
  Node* call(Node* code, const MethodFacts& callee, const Arguments& arguments);
  Node* call(Node* code, const Signature& signature, const Arguments& arguments, std::optional<Ref> holder = {});
  TypeFact declaredResult();
  bool shouldInline(const MethodFacts& callee, const Arguments& arguments, double share = 1);

  // Intrinsics.cpp. Each gives no value if the method is not one of its own, and null for a void result.
  using Intrinsic = std::optional<Node*>;
  Intrinsic intrinsic(const MethodFacts& callee, const Arguments& arguments);
  Intrinsic mathIntrinsic(const MethodFacts& callee, const Arguments& arguments);
  Intrinsic numberIntrinsic(const MethodFacts& callee, const Arguments& arguments);
  Intrinsic objectIntrinsic(const MethodFacts& callee, const Arguments& arguments);
  Intrinsic classIntrinsic(const MethodFacts& callee, const Arguments& arguments);
  Intrinsic callerIntrinsic();
  Intrinsic box(const MethodFacts& callee, Node* primitive);
  Intrinsic checkIndex(Node* index, Node* length);
  Node* floatingRemainder(Node* dividend, Node* divisor);

  // UnsafeIntrinsics.cpp
  Alias aliasBehind(Node* base);
  Intrinsic unsafeIntrinsic(const MethodFacts& callee, const Arguments& arguments);

  // ArrayIntrinsics.cpp
  Intrinsic leafIntrinsic(const MethodFacts& callee, Arguments arguments);
  Node* roomForProduct(const Arguments& arguments);
  Intrinsic accessUtf16(const MethodFacts& callee, const Arguments& arguments);
  Node* copyArray(const Arguments& arguments);
  Intrinsic cloneArray(Node* original);
  void moveElements(BasicType type, Node* source, Node* sourceIndex, Node* target, Node* targetIndex, Node* count);

  // SnippetCalls.cpp
  Intrinsic inlineSnippet(const MethodFacts& callee, Arguments arguments);
  Node* unboxVector(Node* box, const VectorClass& vectors);

  const Strategy& strategy_;
  Scope* scope_ = nullptr;
  std::map<std::tuple<Ref, uint32_t, int32_t>, int32_t> positions_;
  std::map<Ref, size_t> stableDimensions_;  // of arrays whose elements are @Stable
  Node* lastUnlock_ = nullptr;              // of a synchronized method
  uint64_t guardCount_ = 0;
  std::mt19937_64 dice_;
};

}  // namespace thresher::shark
