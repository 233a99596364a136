// Appends nodes to a graph, and leaves out what it can already tell: constants fold, a value computed in a dominating
// block is reused, a test that is decided there is not made again, and a field that was just read or written is not
// loaded. LLVM would find most of this, but its time grows with all that it is given, and inlining needs the answers
// now.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "shark/ir/Graph.h"
#include "shark/oracle/Oracle.h"

namespace thresher::shark {

// Holds when `test` is `sense`.
struct Condition {
  Node* test;
  bool sense = true;

  Condition operator!() const { return {test, !sense}; }
};

struct Place {
  Node* base;
  int64_t offset;
  BasicType type;
  Alias alias;
  Ordering ordering = Ordering::Plain;
  Node* index = nullptr;
  uint8_t scale = 0;
};

// One way that control has reached an unfinished block.
struct Path {
  struct Content {
    Node* base;
    int64_t offset;
    Alias alias;
    Node* value;
    bool operator==(const Content&) const = default;
  };

  Block* block = nullptr;        // null if control does not get here
  double frequency = 1;          // for each call of the method being compiled
  FrameState* resume = nullptr;  // an earlier state with no side effect since
  std::vector<Content> memory;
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
  Node* null() { return graph.constant(Type::Pointer, 0); }
  Node* constant(Value value, BasicType type);
  [[nodiscard]] Node* thread() const { return thread_; }
  [[nodiscard]] Node* undefined() const { return undefined_; }

  Condition equal(Node* a, Node* b);
  Condition less(Node* a, Node* b);
  Condition below(Node* a, Node* b);
  Condition isNull(Node* object) { return equal(object, null()); }
  Condition isInstance(Node* object, Node* type, bool nullPasses);
  Node* asBool(Condition condition);
  Node* asInt(Condition condition);
  std::optional<bool> decide(Condition condition);
  // Records that it holds from here on.
  void assume(Condition condition);
  TypeFact factOf(Node* object);

  Node* classOf(Node* object);
  Node* lengthOf(Node* array) { return add({.op = Op::ArrayLength, .type = Type::Int, .inputs = {array}}); }
  Place element(Node* array, Node* index, BasicType type);
  Place threadField(size_t offset, BasicType type, Ordering ordering = Ordering::Plain);
  Node* access(Op op, const Place& place, std::initializer_list<Node*> operands, TypeFact fact = {}, uint8_t flags = 0);
  Node* load(const Place& place, TypeFact fact = {});
  void store(const Place& place, Node* value);
  Node* callHelper(Helper helper, std::vector<Node*> arguments, Type result = Type::Void);

  // CallPure or CallLeaf, of a function whose parameters and result have the widest of Java's types.
  Node* callFunction(Op op, Ref function, const std::vector<Node*>& arguments, Type result,
                     Alias changes = Alias::Immutable);
  Node* identityHash(Node* object);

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
  Node* newPhi(Block* block, Type type, std::vector<Node*> inputs);

  Graph& graph;
  Oracle& oracle;
  Path path;
  int32_t position = 0;
  bool remembersFields = true;

 private:
  template <class T>
  struct Since {
    Block* block;
    T what;
  };
  using Key = std::tuple<Op, Type, int64_t, BasicType, uint8_t, std::vector<Node*>>;

  TypeFact factIn(const Block* block, Node* object);
  TypeFact commonFact(const std::vector<Path>& paths, const std::vector<Node*>& objects);
  void learn(Node* object, TypeFact fact) { facts_[object].push_back({path.block, fact}); }
  void remember(const Place& place, Node* value);
  Path fork(double share);

  Node* thread_;
  Node* undefined_;
  std::map<Key, std::vector<Node*>> values_;
  std::unordered_map<Node*, std::vector<Since<bool>>> tests_;
  std::unordered_map<Node*, std::vector<Since<TypeFact>>> facts_;
};

}  // namespace thresher::shark
