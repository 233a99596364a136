// An object escapes unless it is only read, written, locked and named in frame states. One that is stored in another
// escapes for now, and gets its turn when that one has gone.
#include <algorithm>
#include <map>
#include <set>

#include "shark/passes/Passes.h"

namespace thresher::shark {
namespace {

bool isFieldAccess(const Node& node) {
  return (node.op == Op::Load || node.op == Op::Store) && node.alias > Alias::Header && node.inputs[1]->isConstant(0);
}

constexpr int64_t longestArray = 16;

bool isCandidate(const Node& node) {
  if (node.op != Op::NewArray) return node.op == Op::New || node.op == Op::Box;
  const Node& length = *node.inputs[1];
  return node.fact.exact && length.isConstant() && length.value >= 0 && length.value <= longestArray;
}

// Some intrinsics go unchecked, and take bytes two at a time.
bool isElementOf(const Node& access, const Node& array, const Layout& layout) {
  const int64_t size = sizeOf(array.memory);
  const int64_t start = access.value - layout.arrayData;
  return sizeOf(access.memory) == sizeOf(array.memory) && start >= 0 && start < size * array.inputs[1]->value;
}

bool isHarmlessUse(const Node& user, size_t input, const Layout& layout, const Optimizations& enabled) {
  const Node& object = *user.inputs[input];
  if (input != 0 || object.op == Op::Box) return false;
  if (isFieldAccess(user)) return object.op == Op::New || isElementOf(user, object, layout);
  return user.op == Op::Publish || (enabled.lockElision && (user.op == Op::Lock || user.op == Op::Unlock));
}

class ScalarReplacement {
 public:
  ScalarReplacement(Graph& graph, Node& allocation, const std::vector<Node*>& users)
      : graph_(graph), allocation_(allocation), isConstant_(users.empty()) {
    for (const Node* user : users) {
      if (isFieldAccess(*user) && indexOf(*user) == fields_.size()) {
        fields_.push_back({static_cast<uint32_t>(user->value), user->memory, graph.constant(typeOf(user->memory), 0)});
      }
    }
    if (allocation.op == Op::Box)
      fields_.push_back({static_cast<uint32_t>(allocation.inputs[2]->value), allocation.memory, allocation.inputs[1]});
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

  [[nodiscard]] size_t indexOf(const Node& access) const {
    return std::ranges::find(fields_, access.value, &VirtualObject::Field::offset) - fields_.begin();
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
    if (allocation_.op == Op::NewArray) object.length = static_cast<int32_t>(allocation_.inputs[1]->value);
    if (allocation_.op == Op::Box) {
      object.cache = allocation_.inputs[3]->known();
      object.leastCached = static_cast<int32_t>(allocation_.inputs[4]->value);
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
      } else if (node->op == Op::Load) {
        node->replacement = values[indexOf(*node)];
      } else if (node->op == Op::Store) {
        values[indexOf(*node)] = node->inputs[2];
      } else if (node->op != Op::Publish) {
        countLock(*node, values.back(), kept);
      }
    }
    block.nodes = std::move(kept);
    atEnd_[&block] = std::move(values);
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

bool removeAllocations(Graph& graph, const Optimizations& enabled) {
  if (!enabled.escapeAnalysis) return false;
  std::vector<Node*> allocations;
  std::map<const Node*, std::vector<Node*>> users;
  std::set<const Node*> escaped;
  for (const Block* block : graph.blocks) {
    for (const std::vector<Node*>* list : {&block->phis, &block->nodes}) {
      for (Node* node : *list) {
        if (isCandidate(*node)) allocations.push_back(node);
        for (size_t i = 0; i < node->inputs.size(); i++) {
          if (!isCandidate(*node->inputs[i])) continue;
          users[node->inputs[i]].push_back(node);
          if (!isHarmlessUse(*node, i, graph.layout, enabled)) escaped.insert(node->inputs[i]);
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
