// Shark's own SSA form: blocks of nodes in order, with a frame state wherever compiled code may deoptimise.
//
// It holds no address of the VM's: a Ref stands for each, so a graph can be compiled on another machine. Operations.def
// describes each operation, and Node.h says how accesses are tied to their checks.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "shark/ir/Node.h"

namespace thresher::shark {

struct Block {
  uint32_t id = 0;
  std::vector<Node*> phis;
  std::vector<Node*> nodes;  // the terminator last
  std::vector<Block*> predecessors;
  std::vector<Block*> successors;
  std::vector<double> weights;  // of the successors of a Branch or a Switch; empty if unknown
  std::vector<int32_t> keys;    // of a Switch
  double frequency = 0;         // for each call of the method
  bool isLoopHeader = false;
  bool isInTightLoop = false;  // see hasTightLoops
  Block* dominator = nullptr;
  uint32_t depth = 0;  // in the dominator tree

  [[nodiscard]] bool dominates(const Block* other) const {
    while (other->depth > depth) other = other->dominator;
    return other == this;
  }
};

Block* commonDominator(Block* a, Block* b);

// An object that escape analysis removed, as it would be now.
struct VirtualObject {
  struct Field {
    uint32_t offset;
    BasicType type;
    Node* value;  // a vector fills the fields or the elements from there on
  };
  Node* allocation;  // what stands for it among the values
  Ref type;
  Node* timesLocked;
  std::vector<Field> fields;
  int32_t length = -1;  // of an array
  // Of a box: the array of shared ones that valueOf gives, and the first one's value.
  Ref cache = Ref::None;
  int32_t leastCached = 0;
  // Of a vector's box: `original` is the object itself, and there is none to rebuild, unless it is `placeholder`.
  Node* original = nullptr;
  Node* placeholder = nullptr;
};

// Where the interpreter takes over, laid out as a Resumption. Nothing between this point and a guard that uses it
// has a side effect, so many guards share one: the interpreter repeats the work, and its profile learns what failed.
struct FrameState {
  struct Frame {
    Ref method;
    uint32_t bci;
    uint32_t stackDepth;
    bool skippedLock;  // since a frame further out holds it
  };
  std::vector<Frame> frames;
  std::vector<Node*> values;  // see vm/code/FrameValues.h; null where dead
  std::vector<VirtualObject> objects;
  // The Profile::Event to note at the innermost bci, for a failure that the interpreter would not notice.
  uint8_t reason = 0;
  bool isAfterCall = false;  // as in a Resumption
  uint32_t site = 0;         // if a debugger can read it, the call site (vm/code/FrameMap.h) during which it holds

  // Set by Graph::numberExits: the index of the exit, and the values that compiled code hands over. Those that most
  // exits have come first, so that exits can share the code that stores them.
  int32_t exit = -1;
  std::vector<Node*> passed;

  template <class Visit>
  void forEachValue(Visit visit) {
    for (Node*& value : values) {
      if (value != nullptr) visit(value);
    }
    for (VirtualObject& object : objects) {
      visit(object.timesLocked);
      if (object.original != nullptr) visit(object.original);
      for (VirtualObject::Field& field : object.fields) visit(field.value);
    }
  }
  [[nodiscard]] const VirtualObject* findObject(const Node* allocation) const;
};

// Whether a node counts against the budgets for inlining. Proofs make no code, and what serves agents is left out so
// that they do not change what is inlined.
bool hasCost(const Node& node);

struct LoadedRef {
  Ref ref;
  uint32_t isCompressed;
};

struct Position {
  Ref method;
  int32_t bci;
  int32_t caller;  // -1 if none
};

// A class whose instances are boxes for vectors, and have no identity to keep. Long2, Long4 and Long8 have a field for
// each lane. The Vector API's vectors, masks and shuffles have one field, for an array: the payload.
struct VectorClass {
  Ref type;
  Type vector;
  Ref placeholder;             // any one instance
  uint32_t offset;             // of the first lane, or of the payload
  std::vector<Alias> aliases;  // by lane, if they are fields
  Ref payloadType = Ref::None;

  [[nodiscard]] bool hasPayload() const { return payloadType != Ref::None; }
  [[nodiscard]] uint32_t offsetOf(size_t lane) const { return offset + static_cast<uint32_t>(lane * sizeof(Slot)); }
  bool operator==(const VectorClass&) const = default;
};

// A compile server is sent each field of this, of Block and of FrameState, but for the few that its encoder names.
struct GraphFields {
  std::string name;
  std::vector<Block*> blocks;  // the entry first
  std::vector<Position> positions;
  std::vector<FrameState*> exits;
  std::vector<Snippet> snippets;
  std::vector<VectorClass> vectorClasses;  // the back end has no use for them
  uint32_t slotCount = 0;
  uint32_t homeCount = 0;
  double callsPerRun = 0;
  int64_t roundsInStrip = 8192;  // how long a counted loop may go without a poll
  bool entersAtLoop = false;     // by on-stack replacement, at the first position
  bool linksFrame = false;       // for its whole run; otherwise each call and helper links one for it
  bool returnsEarly = false;     // it need not do so yet: see shark/backend/EarlyReturns.h
  // The overflow slots that bring references, used or not. They are roots, so the prologue clears them.
  std::vector<uint32_t> overflowReferences;
  bool hasTightLoops = false;  // busy ones that call nothing: LLVM's loop passes are worth their time only for those
  Layout layout{};
};

class Graph : public GraphFields {
 public:
  Graph() { blocks.push_back(newBlock()); }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // In no block yet.
  Node* newNode(Node node);
  Block* newBlock();
  FrameState* newState() { return &states_.emplace_back(); }
  Node* constant(Type type, int64_t bits);
  Node* null() { return constant(Type::Reference, 0); }
  // A class, a method or a function.
  Node* known(Ref ref);
  Node* knownObject(Ref object, Ref type);
  Node* evident();
  // Notes that the graph may have boxes of the class.
  void addVectorClass(const VectorClass& vectors);
  // Of all that were ever made. A node's id is below it.
  [[nodiscard]] size_t nodeCount() const { return nodes_.size(); }
  // The same, without those that have no cost.
  [[nodiscard]] size_t cost() const { return cost_; }
  [[nodiscard]] size_t blockCount() const { return blocks_.size(); }

  // Lists the blocks that can be reached, in reverse postorder, and finds their dominators.
  void orderBlocks();
  // Makes each use of a node that has a replacement use that instead, and takes the node out of its block.
  // Frame states get unrefined objects.
  void applyReplacements();
  void numberExits();
  // Gives each Known that the code loads a slot of the code buffer, the busiest first, so that a run touches few lines
  // of the processor's cache. Slot 0 is the helpers'. Returns what the others hold.
  std::vector<LoadedRef> assignSlots();

  // The calls in inlined methods that have mixed profiles, and that no draft has sampled.
  double unsampledCallsPerRun = 0;

 private:
  std::deque<Node> nodes_;
  std::deque<Block> blocks_;
  std::deque<FrameState> states_;
  std::map<std::pair<Type, int64_t>, Node*> constants_;
  std::map<Ref, Node*> known_;
  Node* evident_ = nullptr;
  size_t cost_ = 0;
};

}  // namespace thresher::shark
