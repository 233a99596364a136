#include "shark/ir/Graph.h"

#include <algorithm>
#include <span>
#include <utility>

#include "shark/ir/Assertion.h"

namespace thresher::shark {

namespace {

// Whether the operand is a class that is compared with a header, or stored in one.
bool takesHeaderForm(const Node& user, const Node& operand) {
  switch (user.op) {
    case Op::Equal: return user.inputs[0]->op == Op::ClassOf;
    case Op::InstanceOf: return user.subtypeTest == SubtypeTest::Exact && &operand == user.inputs[1];
    case Op::New:
    case Op::NewArray:
    case Op::Box: return &operand == user.inputs[0];
    default: return false;
  }
}

}  // namespace

Block* commonDominator(Block* a, Block* b) {
  while (a != b) {
    if (a->depth < b->depth) std::swap(a, b);
    a = a->dominator;
  }
  return a;
}

const VirtualObject* FrameState::findObject(const Node* allocation) const {
  const auto found = std::ranges::find(objects, allocation, &VirtualObject::allocation);
  return found == objects.end() ? nullptr : &*found;
}

bool hasCost(const Node& node) {
  // Most tests of assumptions are removed.
  if (node.op == Op::Guard && !node.inputs.empty() && node.inputs[0]->forAssumption) return false;
  if (node.op == Op::Guard) return node.state == nullptr || !node.state->isAfterCall;
  return node.info().group != Group::Proof && node.op != Op::StoreHome && node.op != Op::IsStale;
}

Node* Graph::newNode(Node node) {
  if (hasCost(node)) cost_++;
  node.id = static_cast<uint32_t>(nodes_.size());
  return &nodes_.emplace_back(std::move(node));
}

Block* Graph::newBlock() { return &blocks_.emplace_back(Block{.id = static_cast<uint32_t>(blocks_.size())}); }

Node* Graph::constant(Type type, int64_t bits) {
  if (type == Type::Int) bits = static_cast<int32_t>(bits);
  if (type == Type::Float) bits = static_cast<uint32_t>(bits);
  Node*& node = constants_[{type, bits}];
  if (node == nullptr) node = newNode({.op = Op::Constant, .type = type, .bits = bits});
  return node;
}

Node* Graph::known(Ref ref) {
  Node*& node = known_[ref];
  if (node == nullptr) node = newNode({.op = Op::Known, .type = Type::Address, .known = ref});
  SHARK_ASSERT(ref != Ref::None && node->type == Type::Address);
  return node;
}

Node* Graph::knownObject(Ref object, Ref type) {
  Node*& node = known_[object];
  if (node == nullptr)
    node = newNode({.op = Op::Known, .type = Type::Reference, .fact = {type, true, true}, .known = object});
  SHARK_ASSERT(object != Ref::None && node->type == Type::Reference);
  return node;
}

Node* Graph::evident() {
  if (evident_ == nullptr) evident_ = newNode({.op = Op::Evident, .type = Type::Proof});
  return evident_;
}

void Graph::addVectorClass(const VectorClass& vectors) {
  if (std::ranges::find(vectorClasses, vectors) == vectorClasses.end()) vectorClasses.push_back(vectors);
}

void Graph::orderBlocks() {
  std::vector<bool> seen(blocks_.size());
  std::vector<std::pair<Block*, size_t>> path{{blocks.front(), 0}};
  blocks.clear();
  while (!path.empty()) {
    auto& [block, visited] = path.back();
    if (visited == block->successors.size()) {
      blocks.push_back(block);
      path.pop_back();
    } else if (Block* next = block->successors[block->successors.size() - ++visited]; !seen[next->id]) {
      seen[next->id] = true;
      path.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(blocks);
  seen[blocks.front()->id] = true;
  for (Block* block : blocks) {
    for (size_t i = block->predecessors.size(); i-- > 0;) {
      const Block& source = *block->predecessors[i];
      if (seen[source.id] && !source.successors.empty()) continue;
      block->predecessors.erase(block->predecessors.begin() + i);
      for (Node* phi : block->phis) phi->inputs.erase(phi->inputs.begin() + i);
    }
  }

  // Cooper, Harvey and Kennedy's iteration, with each block's place in the order for its depth until the end.
  for (uint32_t i = 0; i < blocks.size(); i++) {
    blocks[i]->dominator = nullptr;
    blocks[i]->depth = i;
  }
  const auto others = std::span(blocks).subspan(1);
  for (bool changed = true; changed;) {
    changed = false;
    for (Block* block : others) {
      Block* dominator = nullptr;
      for (Block* predecessor : block->predecessors) {
        if (predecessor->dominator == nullptr && predecessor != blocks.front()) continue;
        dominator = dominator == nullptr ? predecessor : commonDominator(dominator, predecessor);
      }
      changed |= std::exchange(block->dominator, dominator) != dominator;
    }
  }
  for (Block* block : others) block->depth = block->dominator->depth + 1;
}

void Graph::applyReplacements() {
  const auto update = [](Node*& node) { node = resolved(node); };
  for (Block* block : blocks) {
    for (std::vector<Node*>* list : {&block->phis, &block->nodes}) {
      std::erase_if(*list, [](const Node* node) { return node->replacement != nullptr; });
      for (Node* node : *list) std::ranges::for_each(node->inputs, update);
    }
  }
  for (FrameState& state : states_)
    state.forEachValue([](Node*& value) {
      for (value = resolved(value); value->op == Op::Refine;) value = resolved(value->inputs[0]);
    });
}

std::vector<LoadedRef> Graph::assignSlots() {
  std::vector<const Block*> busiest(blocks.begin(), blocks.end());
  std::ranges::sort(busiest, {}, [](const Block* x) { return std::pair(-x->frequency, x->id); });
  std::vector<LoadedRef> loaded;
  const auto assign = [&](const Node* user) {
    for (Node* input : user->inputs) {
      if (input->op != Op::Known || input->slot != 0) continue;
      input->isCompressed = layout.referenceSize < layout.wordSize && takesHeaderForm(*user, *input);
      loaded.push_back({input->known, uint32_t{input->isCompressed}});
      input->slot = static_cast<uint32_t>(loaded.size());
    }
  };
  for (const Block* block : busiest) {
    std::ranges::for_each(block->phis, assign);
    std::ranges::for_each(block->nodes, assign);
  }
  slotCount = static_cast<uint32_t>(1 + loaded.size());
  return loaded;
}

void Graph::numberExits() {
  std::vector<uint32_t> exitsWith(nodeCount());
  for (const Block* block : blocks) {
    for (const Node* node : block->nodes) {
      FrameState* state = node->state;
      if (state == nullptr || state->exit >= 0) continue;
      state->exit = static_cast<int32_t>(exits.size());
      exits.push_back(state);
      state->forEachValue([&](Node* value) {
        if (value->isFloating() || state->findObject(value) != nullptr) return;
        if (std::ranges::find(state->passed, value) != state->passed.end()) return;
        state->passed.push_back(value);
        exitsWith[value->id]++;
      });
    }
  }
  for (FrameState* state : exits)
    std::ranges::sort(state->passed, std::greater(), [&](const Node* x) { return std::pair(exitsWith[x->id], x->id); });
}

}  // namespace thresher::shark
