// It takes nothing for granted, since a worker's graph comes from another process.
#include <fmt/core.h>

#include <algorithm>

#include "shark/ir/Assertion.h"
#include "shark/verifier/Rules.h"
#include "vm/objects/Code.h"

namespace thresher::shark {
namespace {

// See Operations.h.
bool fitsLetter(Type type, char letter, const Node& node) {
  const auto any = [&](std::string_view letters) {
    return std::ranges::any_of(letters, [&](char each) { return fitsLetter(type, each, node); });
  };
  switch (letter) {
    case '-': return type == Type::Void;
    case 'b': return type == Type::Bool;
    case 'i': return type == Type::Int;
    case 'l': return type == Type::Long;
    case 'f': return isFloating(type);
    case 'a': return type == Type::Address;
    case 'p': return type == Type::Proof;
    case 'v': return isVector(type);
    case 'M': return isVector(node.type) && type == maskFor(node.type);
    case 'r':
    case 'o':
    case 'q': return type == Type::Reference;
    case 'n': return any("il");
    case 'k': return any("nb");
    case 'N': return any("nf");
    case 'P': return any("ra");
    case 's': return any("NPb");
    case 'x': return any("sv");
    case '?': return any("x-");
    case 't': return type == node.type;
    case '=': return type == node.inputs[0]->type;
    case 'c': return any(node.onReceiver ? "r" : "s");
    case 'm': return any("s") && (type == typeOf(node.stored) || (any("a") && node.stored == BasicType::Reference));
    default: return false;
  }
}

class Structure {
 public:
  explicit Structure(const Graph& graph) : graph_(graph), order_(graph.blockCount()), rank_(graph.nodeCount()) {}

  void run() {
    if (graph_.blocks.empty() || std::ranges::count(graph_.blocks, nullptr) != 0)
      throw CompilerFault("a block is missing");
    uint32_t count = 0;
    for (const Block* block : graph_.blocks)
      demand(std::exchange(order_[block->id], ++count) == 0, *block, "is listed twice");
    for (const Block* block : graph_.blocks) checkList(*block);
    for (const Block* block : graph_.blocks) checkEdges(*block);
    for (const Block* block : graph_.blocks) checkDominator(*block);
    for (const Block* block : graph_.blocks) {
      for (const Node* phi : block->phis) checkNode(*phi);
      for (const Node* node : block->nodes) checkNode(*node);
    }
  }

 private:
  [[nodiscard]] bool isListed(const Block* block) const { return block != nullptr && order_[block->id] != 0; }

  void checkList(const Block& block) {
    demand(!block.nodes.empty(), block, "is empty");
    uint32_t count = 0;
    for (const std::vector<Node*>* list : {&block.phis, &block.nodes}) {
      for (const Node* node : *list) {
        demand(node != nullptr, block, "lacks a node");
        demand(node->block == &block && !node->isFloating(), *node, "is in a block that is not its own");
        demand(std::exchange(rank_[node->id], ++count) == 0, *node, "is listed twice");
        demand((node->op == Op::Phi) == (list == &block.phis), *node, "is in the wrong list of its block");
        demand((node->info().nature == Nature::Terminator) == (node == block.nodes.back()), block,
               "does not have exactly one terminator, at its end");
      }
    }
    const bool isEntry = &block == graph_.blocks.front();
    demand(isEntry ? block.dominator == nullptr && block.depth == 0 && block.predecessors.empty()
                   : isListed(block.dominator) && block.depth == block.dominator->depth + 1 &&
                         order_[block.dominator->id] < order_[block.id],
           block, "is not in its place in the dominator tree");
  }

  void checkEdges(const Block& block) const {
    const Op end = block.nodes.back()->op;
    const size_t ways = end == Op::Switch ? block.keys.size() + 1 : (end == Op::Branch ? 2 : (end == Op::Jump ? 1 : 0));
    demand(block.successors.size() == ways && (block.weights.empty() || block.weights.size() == ways), block,
           "has the wrong number of successors");
    for (const Block* next : block.successors) {
      demand(isListed(next) && std::ranges::count(next->predecessors, &block) == 1, block,
             "is not its successor's predecessor");
      demand(end == Op::Jump || (next->predecessors.size() == 1 && next->phis.empty()), block, "has a critical edge");
    }
    for (const Block* previous : block.predecessors) {
      demand(isListed(previous) && std::ranges::count(previous->successors, &block) == 1, block,
             "is not its predecessor's successor");
    }
  }

  // If this holds everywhere, each path from the entry passes through all of a block's dominators.
  void checkDominator(const Block& block) const {
    if (&block == graph_.blocks.front()) return;
    demand(std::ranges::any_of(block.predecessors, [&](const Block* x) { return order_[x->id] < order_[block.id]; }),
           block, "comes before all its predecessors");
    for (const Block* previous : block.predecessors)
      demand(block.dominator->dominates(previous), block, "can be reached without passing its dominator");
  }

  void checkNode(const Node& node) const {
    demand(node.info().takes(node.inputs.size()), node, "has the wrong number of operands");
    demand(node.op != Op::Phi || node.inputs.size() == node.block->predecessors.size(), node,
           "does not have an input for each predecessor");
    for (size_t i = 0; i < node.inputs.size(); i++) {
      const Node* input = node.inputs[i];
      demand(input != nullptr, node, "lacks an operand");
      checkAvailable(*input, node.op == Op::Phi ? *node.block->predecessors[i]->nodes.back() : node, node);
      if (!fitsLetter(input->type, node.info().operand(i), node))
        reject(node, fmt::format("has the wrong type of operand {}", i));
    }
    checkOwnFields(node);
    checkParticulars(node);
    if (node.state != nullptr) checkState(node);
  }

  void checkOwnFields(const Node& node) const {
    const OperationInfo& info = node.info();
    demand(node.replacement == nullptr, node, "has been replaced");
    demand(fitsLetter(node.type, info.result, node), node, "has the wrong type");
    demand(node.type == Type::Reference || node.fact == TypeFact{}, node, "has facts, and is no reference");
    forEachAttribute(
        [&](Attribute attribute, const auto& value, const auto& initial) {
          if (!info.has(attribute) && value != initial)
            reject(node, fmt::format("has a stray {}", attributeNames[static_cast<size_t>(attribute)]));
        },
        node, blank_);
    const bool mayHaveState = info.exit != Exit::Never && info.exit != Exit::Unwinding;
    demand(node.state != nullptr ? mayHaveState : info.exit != Exit::ByState, node,
           "does not leave as its operation does");
  }

  // What the table's letters cannot say.
  void checkParticulars(const Node& node) const {
    const OperationInfo& info = node.info();
    const size_t count = node.inputs.size();
    bool holds = true;
    if (info.has(Attribute::parameterTypes)) holds = count == node.parameterTypes.size() + info.operands.size() - 2;
    if (info.has(Attribute::snippet))
      holds = node.snippet < graph_.snippets.size() && count + 1 == graph_.snippets[node.snippet].signature.size();
    if (info.has(Attribute::stored)) holds = node.stored >= BasicType::Boolean && node.stored < BasicType::Void;
    if (info.has(Attribute::stored) && info.has(Attribute::elements)) holds &= node.elements == elementsOf(node.stored);
    if (info.group == Group::Vector) holds = hasFittingLanes(node);
    switch (node.op) {
      case Op::Parameter: holds = node.block == graph_.blocks.front(); break;
      case Op::Known: holds = node.slot < std::max(graph_.slotCount, 1U); break;
      case Op::Convert: holds = node.type == typeOf(node.converted); break;
      case Op::Call: holds = count > firstOverflow; break;
      case Op::CallHelper: holds = node.helper < Helper::End; break;
      case Op::Check: holds = node.failure < Failure::End; break;

      case Op::StoreHome: holds = uint64_t{node.place} + passedSlots(node.inputs[0]->type) <= graph_.homeCount; break;
      case Op::Return: holds = count <= 1; break;
      default: break;
    }
    demand(holds, node, "has attributes or operands that do not agree");
  }

  void checkAvailable(const Node& value, const Node& at, const Node& user) const {
    if (value.isFloating()) {
      demand(value.inputs.empty(), value, "has the wrong number of operands");
      checkOwnFields(value);
      return checkParticulars(value);
    }
    const bool isBefore = rank_[value.id] != 0 &&
                          (value.block == at.block ? rank_[value.id] < rank_[at.id] : value.block->dominates(at.block));
    if (!isBefore) reject(user, fmt::format("uses v{}, which is not defined on every path to it", value.id));
  }

  void checkState(const Node& node) const {
    FrameState& state = *node.state;
    const auto check = [&](const Node* value) {
      demand(value != nullptr, node, "has a state that lacks a value");
      if (state.findObject(value) != nullptr) return;
      checkAvailable(*value, node, node);
      const bool isField = std::ranges::find(state.values, value) == state.values.end();
      demand(fitsLetter(value->type, isField ? 'x' : 's', node), node,
             "has a state with a value that no slot can hold");
    };
    state.forEachValue(check);
    std::ranges::for_each(state.passed, check);
    const bool isNumbered =
        state.exit >= 0 && state.exit < std::ssize(graph_.exits) && graph_.exits[state.exit] == &state;
    demand(isNumbered || (graph_.exits.empty() && !state.frames.empty()), node,
           "has a state that is not among the exits");
  }

  const Graph& graph_;
  const Node blank_{};
  std::vector<uint32_t> order_;  // by block, from 1; 0 if it is not in the graph
  std::vector<uint32_t> rank_;   // by node, in its block, likewise
};

}  // namespace

void verifyStructure(const Graph& graph) { Structure(graph).run(); }

}  // namespace thresher::shark
