// Shark's own SSA form: blocks of nodes in order, with the interpreter's state wherever compiled code may leave.
// It holds no address of the VM's: a Ref stands for each.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "shark/ir/Runtime.h"
#include "shark/ir/Snippet.h"
#include "vm/classfile/BasicType.h"

namespace thresher::shark {

// A class, method, object or function that the oracle has named.
enum class Ref : uint32_t { None };

// Pointer is to an object or to the VM's metadata. A vector has that many lanes of 64 bits.
enum class Type : uint8_t { Void, Bool, Int, Long, Float, Double, Pointer, Vector2, Vector4, Vector8 };

constexpr Type typeOf(BasicType type) {
  switch (type) {
    case BasicType::Long: return Type::Long;
    case BasicType::Float: return Type::Float;
    case BasicType::Double: return Type::Double;
    case BasicType::Reference: return Type::Pointer;
    case BasicType::Void: return Type::Void;
    default: return Type::Int;
  }
}
constexpr bool isFloating(Type type) { return type == Type::Float || type == Type::Double; }
constexpr Type vectorType(size_t lanes) { return static_cast<Type>(static_cast<size_t>(Type::Vector2) + (lanes / 4)); }
// Of a letter in a snippet's signature.
constexpr Type snippetType(char letter) {
  return lanesOf(letter) != 0 ? vectorType(lanesOf(letter)) : typeOf(basicTypeOf(letter));
}

enum class Nature : uint8_t { Floating, Pure, Dependent, Fixed, Barrier, Terminator };

enum class Op : uint8_t {
#define OPERATION(name, nature) name,
#include "shark/ir/Operations.def"
#undef OPERATION
};

constexpr Nature natureOf(Op op) {
  constexpr Nature natures[] = {
#define OPERATION(name, nature) Nature::nature,
#include "shark/ir/Operations.def"
#undef OPERATION
  };
  return natures[static_cast<size_t>(op)];
}

// Accesses in different classes never overlap, but for Any. Each element type and each field has its own.
// Thread also covers what may change at a poll. Native is all memory outside the heap that Java can reach.
enum class Alias : uint32_t { Any, Immutable, Thread, Header, Native = 0x80 };
constexpr Alias elementAlias(BasicType type) {
  return static_cast<Alias>(type == BasicType::Boolean ? BasicType::Byte : type);
}
constexpr Alias fieldAlias(uint32_t nameHash, uint32_t offset) {
  return static_cast<Alias>((nameHash + offset) | 0x100);
}

enum class Ordering : uint8_t { Plain, Opaque, Acquire, Release, Sequential };

// What is known of a reference.
struct TypeFact {
  Ref type = Ref::None;  // it is null or an instance of this
  bool exact = false;
  bool nonNull = false;
};

struct Block;
struct FrameState;

struct Node {
  enum Flag : uint8_t {
    Expected = 1,      // Guard, Check: the test's usual value
    NoWrap = 2,        // Add, Subtract, Multiply: the signed result fits
    Hoistable = 2,     // Check: it has never failed
    Unchecked = 4,     // Load: no check in the graph says when it is safe
    NonNullInput = 8,  // InstanceOf
    NullPasses = 16,   // InstanceOf
    NoSearch = 32,     // InstanceOf: the supertype slot decides
    ExactClass = 64,   // InstanceOf: the class has no subtypes
    Recursive = 128,   // Call: to the method being compiled
  };

  Op op;
  Type type = Type::Void;
  std::vector<Node*> inputs;
  int64_t value = 0;
  BasicType memory = BasicType::Void;
  uint8_t flags = 0;
  uint8_t scale = 0;
  Ordering ordering = Ordering::Plain;
  Alias alias = Alias::Any;
  TypeFact fact;
  int32_t position = 0;  // in Graph::positions; of a Known, its slot
  FrameState* state = nullptr;
  std::vector<BasicType> parameterTypes;

  uint32_t id = 0;
  Block* block = nullptr;
  Node* replacement = nullptr;  // until Graph::applyReplacements

  [[nodiscard]] bool has(Flag flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool isConstant() const { return op == Op::Constant; }
  [[nodiscard]] bool isConstant(int64_t bits) const { return isConstant() && value == bits; }
  [[nodiscard]] Ref known() const { return op == Op::Known ? static_cast<Ref>(value) : Ref::None; }
  // Whether it may be shared with its like, and dropped if unused.
  [[nodiscard]] bool isEffectless() const { return natureOf(op) <= Nature::Dependent && ordering == Ordering::Plain; }
  [[nodiscard]] bool writes() const { return op == Op::Store || (op == Op::CallLeaf && alias != Alias::Immutable); }
  [[nodiscard]] bool changesAnyMemory() const {
    return natureOf(op) == Nature::Barrier || ordering != Ordering::Plain || (op == Op::Store && alias == Alias::Any);
  }
};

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
    Node* value;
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
  std::vector<Node*> values;  // null where dead
  std::vector<VirtualObject> objects;
  // The Profile::Event to note at the innermost bci, for a failure that the interpreter would not notice.
  uint8_t blame = 0;

  // Set by Graph::numberExits: the index of the exit, and the values that compiled code hands over.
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

struct Position {
  Ref method;
  int32_t bci;
  int32_t caller;  // -1 if none
};

// Long2, Long4 or Long8.
struct VectorClass {
  Ref type;
  Ref placeholder;             // an instance that no program sees
  uint32_t offset;             // of the first lane
  std::vector<Alias> aliases;  // by lane

  [[nodiscard]] uint32_t offsetOf(size_t lane) const { return offset + static_cast<uint32_t>(lane * sizeof(Slot)); }
  bool operator==(const VectorClass&) const = default;
};

class Graph {
 public:
  Graph() { blocks.push_back(newBlock()); }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // In no block yet.
  Node* newNode(Node node);
  Block* newBlock();
  FrameState* newState() { return &states_.emplace_back(); }
  // An int is sign-extended, and a float zero-extended.
  Node* constant(Type type, int64_t bits);
  Node* known(Ref ref, TypeFact fact = {});
  [[nodiscard]] size_t nodeCount() const { return nodes_.size(); }
  [[nodiscard]] size_t blockCount() const { return blocks_.size(); }

  // Lists the blocks that can be reached, in reverse postorder, and finds their dominators.
  void orderBlocks();
  // Makes each use of a node that has a replacement use that instead, and takes the node out of its block.
  void applyReplacements();
  void numberExits();
  // Gives each Known that the code loads a slot of the code buffer, the busiest first, so that a run touches few lines
  // of the processor's cache. Slot 0 is the helpers'. Returns the Refs of the others.
  std::vector<Ref> assignSlots();

  std::string name;
  std::vector<Block*> blocks;  // the entry first
  std::vector<Position> positions;
  std::vector<FrameState*> exits;
  std::vector<Snippet> snippets;
  std::vector<VectorClass> vectorClasses;  // those of the snippets; the back end has no use for them
  uint32_t slotCount = 0;
  double callsPerRun = 0;
  bool linksFrame = false;  // for its whole run; otherwise each call and helper links one for it
  // The overflow slots that bring references, used or not. They are roots, so the prologue clears them.
  std::vector<uint32_t> overflowReferences;
  bool hasTightLoops = false;  // busy ones that call nothing: LLVM's loop passes are worth their time only for those
  Layout layout{};

 private:
  std::deque<Node> nodes_;
  std::deque<Block> blocks_;
  std::deque<FrameState> states_;
  std::map<std::pair<Type, int64_t>, Node*> constants_;
  std::map<Ref, Node*> known_;
};

inline Node* resolved(Node* node) {
  while (node->replacement != nullptr) node = node->replacement;
  return node;
}

}  // namespace thresher::shark
