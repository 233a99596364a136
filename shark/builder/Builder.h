// Graph building. A Builder appends nodes, and leaves out what it can already tell: constants fold, a value computed in
// a dominating block is reused, a test that is decided there is not made again, and a field that was just read or
// written is not loaded. LLVM would find most of this, but its time grows with all that it is given, and inlining needs
// the answers now.
//
// Its callers hold unrefined objects. It remembers which proofs hold in which blocks, and refines each operand that
// needs it as the node is added. An access whose proof it cannot find is a CompilerFault.
//
// Builder.cpp has nodes and control flow, Conditions.cpp tests and proofs, and Accesses.cpp memory. GuardedBuilder adds
// what can fail.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "shark/ir/Assertion.h"
#include "shark/ir/Graph.h"
#include "shark/oracle/Oracle.h"

namespace thresher::shark {

// Holds when `test` is `sense`.
struct Condition {
  Node* test;
  bool sense = true;
  Node* proof = nullptr;  // if the test is a constant only because of earlier ones

  Condition operator!() const { return {test, !sense}; }
};

struct Place {
  enum Kind : uint8_t { Field, Element, Raw, Unchecked };

  Kind kind;
  Node* base;
  int64_t offset;
  BasicType stored;
  Alias alias;
  Ordering ordering = Ordering::Plain;
  Ref holder = Ref::None;
  Node* index = nullptr;
  uint8_t scale = 0;
  Node* inRange = nullptr;  // an element's proof
  bool isFinal = false;     // no call or loop changes it
};

// One way that control has reached an unfinished block.
struct Path {
  struct Content {
    Node* base;
    int64_t offset;
    Alias alias;
    Node* value;
    bool isFinal;
    bool operator==(const Content&) const = default;
  };

  Block* block = nullptr;        // null if control does not get here
  double frequency = 1;          // for each call of the method being compiled
  FrameState* resume = nullptr;  // an earlier state with no side effect since
  std::vector<Content> memory;
  bool isFresh = false;  // the code was not stale when the thread last synchronised
};

class Builder {
 public:
  Builder(Graph& graph, Oracle& oracle);

  [[nodiscard]] bool isLive() const { return path.block != nullptr; }

  // The node, or one that stands for it. Where control does not get, nothing is added.
  Node* add(Node node);
  Node* operation(Op op, Node* a, Node* b) { return add({.op = op, .type = a->type, .inputs = {a, b}}); }
  Node* convert(Node* value, BasicType to);
  Node* reinterpret(Node* value, Type to) { return add({.op = Op::Reinterpret, .type = to, .inputs = {value}}); }
  // To what a variable of that type holds.
  Node* narrow(Node* value, BasicType type);
  Node* intConstant(int32_t value) { return graph.constant(Type::Int, value); }
  Node* null() { return graph.null(); }
  Node* constant(Value value, BasicType type);
  Node* mirrorOf(Ref type) { return constant({.object = oracle.mirrorOf(type)}, BasicType::Reference); }
  [[nodiscard]] Node* thread() const { return thread_; }
  [[nodiscard]] Node* undefined() const { return undefined_; }
  Node* callHelper(Helper helper, std::vector<Node*> arguments, Type result = Type::Void, TypeFact fact = {});
  // CallPure or CallLeaf, of a function whose parameters and result have the widest of Java's types.
  Node* callFunction(Op op, Ref function, const std::vector<Node*>& arguments, Type result,
                     Alias changes = Alias::Immutable);
  Node* identityHash(Node* object) { return add({.op = Op::IdentityHash, .type = Type::Int, .inputs = {object}}); }

  // Ends the block. `probability` is of the condition, and negative if unknown. A side that cannot be taken has no
  // block.
  std::pair<Path, Path> branch(Condition condition, double probability);
  // Ends the block with a Switch to a new block for each of `keys` and one more.
  std::vector<Path> switchOn(Node* key, const std::vector<int32_t>& keys, const std::vector<double>& weights);
  // Ends the block with a node that has no successor.
  void finish(Node terminator);
  void jump(Block* to);
  Block* newBlock(Block* dominator);
  // Goes on from all these live paths at once, giving for each column of `values` what stands for it. A column with a
  // null in it gives null.
  std::vector<Node*> merge(std::vector<Path> paths, const std::vector<std::vector<Node*>>& values);
  Node* newPhi(Block* block, Type type, std::vector<Node*> inputs, TypeFact fact = {});

  Condition equal(Node* a, Node* b);
  Condition less(Node* a, Node* b);
  Condition below(Node* a, Node* b);
  Condition isNull(Node* pointer) { return equal(pointer, graph.constant(pointer->type, 0)); }
  Condition isInstance(Node* object, Node* type, bool nullPasses);
  Node* asBool(Condition condition);
  Node* asInt(Condition condition);
  std::optional<bool> decide(Condition condition);
  // Records that it holds from here on. With no proof, the block is that side of a branch on it.
  void assume(Condition condition, Node* proof);
  // Of a condition that is decided to hold.
  Node* proofOf(Condition condition);
  // That the bytecode gives the object this class, or makes it such an array, from here on.
  void declare(Node* object, Ref holder, Elements elements = Elements::None);
  // The class, unless it is one that verification promises nothing by: Object or an interface.
  Ref verifiedClass(Ref type);
  TypeFact factOf(Node* object);

  Node* classOf(Node* object, Ref holder = Ref::None);
  Node* lengthOf(Node* array);
  static Place field(Node* object, Ref holder, int64_t offset, BasicType type, Alias alias,
                     Ordering ordering = Ordering::Plain);
  Place element(Node* array, Node* index, Node* inRange, BasicType type);
  static Place raw(Node* address, size_t offset, BasicType type, Alias alias, Ordering ordering = Ordering::Plain);
  Place threadField(size_t offset, BasicType type, Ordering ordering = Ordering::Plain);
  // `index` counts bytes.
  Place unchecked(Node* base, int64_t offset, Node* index, BasicType type, Ordering ordering = Ordering::Plain);
  Node* load(const Place& place, TypeFact fact = {}) { return read(place, typeOf(place.stored), fact); }
  Node* loadAddress(const Place& place) { return read(place, Type::Address, {}); }
  void store(const Place& place, Node* value);
  // What the place was last seen to hold, or null.
  [[nodiscard]] Node* recall(const Place& place, Type type) const;
  void remember(const Place& place, Node* value);
  // Before a node that may write anywhere in that memory.
  void forget(Alias alias);
  void forgetAllButFinals();

  Graph& graph;
  Oracle& oracle;
  Path path;
  int32_t position = 0;
  bool remembersFields = true;

 private:
  // A test's value in the blocks that `block` dominates.
  struct Outcome {
    Block* block;
    bool value;
    Node* proof;  // of a branch, null until it is needed
  };
  // What is known of an object there: from a test, or else from a Declared.
  struct KnownFact {
    Block* block;
    TypeFact fact;
    Condition reason;
  };

  Path fork(double share);

  Outcome* outcomeOf(Node* test);
  TypeFact factIn(const Block* block, Node* object);
  TypeFact commonFact(const std::vector<Path>& paths, const std::vector<Node*>& objects);
  const KnownFact* findKnownFact(Node* object, const TypeFact& wanted);
  Node* refine(Node* object, const TypeFact& wanted);

  Node* read(const Place& place, Type type, TypeFact fact);
  Node access(const Place& place, Node* value, Type type, TypeFact fact);

  Node* thread_;
  Node* undefined_;
  std::map<std::tuple<Op, Type, std::vector<Node*>>, std::vector<Node*>> values_;
  std::unordered_map<Node*, std::vector<Outcome>> outcomes_;
  std::unordered_map<Node*, std::vector<KnownFact>> knownFacts_;
};

}  // namespace thresher::shark
