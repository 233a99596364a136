// An object escapes unless it is only read, written, locked and named in frame states. One that is stored in another
// escapes in this round, and is looked at again once the other has been removed.
#include <algorithm>
#include <map>
#include <set>

#include "shark/ir/Assertion.h"
#include "shark/passes/Escapes.h"
#include "shark/passes/Passes.h"
#include "vm/objects/FreeLists.h"

namespace thresher::shark {
namespace {

constexpr int64_t longestArray = 16;

bool accessesField(const Node& node) { return node.op == Op::LoadField || node.op == Op::StoreField; }
bool accessesElement(const Node& node) { return node.op == Op::LoadElement || node.op == Op::StoreElement; }

class ScalarReplacement {
 public:
  ScalarReplacement(Graph& graph, Node& allocation, const std::vector<Node*>& users)
      : graph_(graph), allocation_(allocation), isConstant_(users.empty()) {
    for (const Node* user : users) {
      if (user->stored != BasicType::Void && indexOf(*user) == fields_.size())
        fields_.push_back({offsetOf(*user), user->stored, graph.constant(typeOf(user->stored), 0)});
    }
    if (allocation.op == Op::Box) fields_.push_back({offsetOf(allocation), allocation.stored, allocation.inputs[1]});
  }

  void run() {
    for (Block* block : graph_.blocks) {
      if (allocation_.block->dominates(block)) rewrite(*block);
    }
    for (const auto& [block, phis] : loopPhis_) {
      for (size_t i = 0; i < phis.size(); i++) {
        for (const Block* predecessor : block->predecessors) phis[i]->inputs.push_back(atEnd_[predecessor][i]);
      }
    }
  }

 private:
  using Values = std::vector<Node*>;  // of the fields, then how many times it is locked

  [[nodiscard]] uint32_t offsetOf(const Node& access) const {
    if (!accessesElement(access)) return static_cast<uint32_t>(access.offset);
    return graph_.layout.arrayData +
           static_cast<uint32_t>(access.inputs[1]->bits * graph_.layout.sizeInHeap(access.stored));
  }

  [[nodiscard]] size_t indexOf(const Node& access) const {
    return std::ranges::find(fields_, offsetOf(access), &VirtualObject::Field::offset) - fields_.begin();
  }

  [[nodiscard]] Values initialValues() const {
    Values values;
    for (const auto& field : fields_) values.push_back(field.value);
    values.push_back(graph_.constant(Type::Int, 0));
    return values;
  }

  Values valuesOnEntry(Block& block) {
    Values values = initialValues();
    if (&block == allocation_.block || isConstant_) return values;
    const bool isLoop = std::ranges::any_of(block.predecessors, [&](const Block* x) { return !atEnd_.contains(x); });
    for (size_t i = 0; i < values.size(); i++) {
      Values inputs;
      if (!isLoop) {
        for (const Block* predecessor : block.predecessors) inputs.push_back(atEnd_[predecessor][i]);
      }
      if (!isLoop && std::ranges::count(inputs, inputs[0]) == std::ssize(inputs)) {
        values[i] = inputs[0];
      } else {
        values[i] = block.phis.emplace_back(
            graph_.newNode({.op = Op::Phi, .type = values[i]->type, .inputs = inputs, .block = &block}));
      }
    }
    if (isLoop) loopPhis_.emplace_back(&block, values);
    return values;
  }

  void describeIn(FrameState& state, const Values& values) {
    bool named = false;
    state.forEachValue([&](const Node* value) { named |= value == &allocation_; });
    if (!named || state.findObject(&allocation_) != nullptr) return;
    VirtualObject& object =
        state.objects.emplace_back(VirtualObject{&allocation_, allocation_.fact.type, values.back(), fields_});
    for (size_t i = 0; i < fields_.size(); i++) object.fields[i].value = values[i];
    if (allocation_.op == Op::NewArray) object.length = static_cast<int32_t>(allocation_.inputs[1]->bits);
    if (allocation_.op == Op::Box) {
      object.cache = allocation_.inputs[2]->known;
      object.leastCached = allocation_.leastCached;
    }
  }

  void rewrite(Block& block) {
    Values values = valuesOnEntry(block);
    std::vector<Node*> kept;
    for (Node* node : block.nodes) {
      if (node == &allocation_) continue;
      if (node->state != nullptr) describeIn(*node->state, values);
      if (node->inputs.empty() || node->inputs[0] != &allocation_) {
        kept.push_back(node);
      } else if (node->reads()) {
        node->replacement = declareAs(*node, values[indexOf(*node)], kept);
      } else if (node->writes()) {
        values[indexOf(*node)] = node->inputs.back();
      } else if (node->op != Op::Publish) {
        SHARK_ASSERT(node->op == Op::Lock || node->op == Op::Unlock);
        countLock(*node, values.back(), kept);
      }
    }
    block.nodes = std::move(kept);
    atEnd_[&block] = std::move(values);
  }

  // The load's users rely on its class, which the stored value is known to have only from there on.
  Node* declareAs(const Node& load, Node* value, std::vector<Node*>& kept) {
    if (load.fact.type == Ref::None) return value;
    Node* proof = kept.emplace_back(graph_.newNode(
        {.op = Op::Declared, .type = Type::Proof, .inputs = {value}, .holder = load.fact.type, .block = load.block}));
    return kept.emplace_back(graph_.newNode(
        {.op = Op::Refine, .type = Type::Reference, .inputs = {value, proof}, .fact = load.fact, .block = load.block}));
  }

  // Unlocking fails, and changes nothing, at a count of zero.
  void countLock(Node& node, Node*& count, std::vector<Node*>& kept) {
    const auto make = [&](Op op, Type type, Node* a, Node* b) {
      return kept.emplace_back(graph_.newNode({.op = op, .type = type, .inputs = {a, b}, .block = node.block}));
    };
    Node* zero = graph_.constant(Type::Int, 0);
    if (node.op == Op::Unlock) node.replacement = make(Op::Less, Type::Bool, zero, count);
    count = make(Op::Add, Type::Int, count, graph_.constant(Type::Int, node.op == Op::Lock ? 1 : -1));
    if (node.op == Op::Unlock) count = make(Op::Max, Type::Int, count, zero);
  }

  Graph& graph_;
  Node& allocation_;
  bool isConstant_;
  std::vector<VirtualObject::Field> fields_;
  std::map<const Block*, Values> atEnd_;
  std::vector<std::pair<Block*, Values>> loopPhis_;
};

}  // namespace

bool isReplaceable(const Node& node) {
  if (node.op == Op::New) return FreeLists::kindOf(node.freeList) != CellKind::Reference;
  if (node.op != Op::NewArray) return node.op == Op::Box;
  const Node& length = *node.inputs[1];
  return node.fact.exact && length.isConstant() && length.bits >= 0 && length.bits <= longestArray;
}

bool isHarmlessUse(const Node& user, size_t input, const Optimizations& enabled) {
  const Node& object = *user.inputs[input];
  if (input != 0 || object.op == Op::Box) return false;
  if (accessesField(user)) return user.alias > Alias::Header;
  if (accessesElement(user)) {
    const Node& index = *user.inputs[1];
    return index.isConstant() && index.bits >= 0 && index.bits < object.inputs[1]->bits;
  }
  return user.op == Op::Publish || (enabled.lockElision && (user.op == Op::Lock || user.op == Op::Unlock));
}

bool removeAllocations(Graph& graph, const Optimizations& enabled) {
  if (!enabled.escapeAnalysis) return false;
  std::vector<Node*> allocations;
  std::map<const Node*, std::vector<Node*>> users;
  std::set<const Node*> escaped;
  for (const Block* block : graph.blocks) {
    for (const std::vector<Node*>* list : {&block->phis, &block->nodes}) {
      for (Node* node : *list) {
        if (isReplaceable(*node)) allocations.push_back(node);
        for (size_t i = 0; i < node->inputs.size(); i++) {
          if (!isReplaceable(*node->inputs[i])) continue;
          users[node->inputs[i]].push_back(node);
          if (!isHarmlessUse(*node, i, enabled)) escaped.insert(node->inputs[i]);
        }
      }
    }
  }
  std::erase_if(allocations, [&](const Node* allocation) { return escaped.contains(allocation); });
  for (Node* allocation : allocations) ScalarReplacement(graph, *allocation, users[allocation]).run();
  graph.applyReplacements();
  return !allocations.empty();
}

}  // namespace thresher::shark
