// Escape analysis gives up on an object that reaches a phi, or escapes anywhere. A vector's box has no identity to
// keep, so here it becomes a register that is boxed anew at each of the rare places that need an object.
//
// A phi of boxes gets a twin, a phi of vectors. The old phi stays, for the objects that come from elsewhere (null, a
// parameter, the interpreter's), and is the class's placeholder whenever the value is only in the twin. So tests of
// null and of class work on it as they did, and nothing has to be guessed.
#include <algorithm>
#include <map>
#include <optional>

#include "shark/frontend/Folding.h"
#include "shark/passes/Passes.h"

namespace thresher::shark {
namespace {

// Of the times that a box is made, the share at which boxing it again stops paying.
constexpr double worthwhileEscapes = 0.75;

class VectorUnboxing {
 public:
  VectorUnboxing(Graph& graph, Oracle& oracle) : graph_(graph), oracle_(oracle) {}

  bool run() {
    findUses();
    findBoxes();
    while (std::erase_if(boxes_, [&](const auto& entry) { return !isWorthUnboxing(entry.second); }) != 0) {
    }
    for (auto& [id, box] : boxes_) {
      if (box.node->op == Op::Phi) addTwin(box);
    }
    refineFacts();
    for (auto& [id, box] : boxes_) rewriteUses(box);
    for (auto& [id, box] : boxes_) {
      if (box.node->op == Op::Phi) fillTwin(box);
    }
    describeInStates();
    graph_.applyReplacements();
    return !boxes_.empty();
  }

 private:
  // A New or a phi.
  struct Box {
    Node* node;
    const VectorClass* vectors;
    Node* twin = nullptr;
    std::vector<Node*> lanes;  // of the twin
  };
  struct Use {
    Node* user;
    size_t input;

    // The node before which the value is needed.
    [[nodiscard]] Node* place() const {
      return user->op == Op::Phi ? user->block->predecessors[input]->nodes.back() : user;
    }
  };
  enum class Need : uint8_t { Nothing, Lane, Object, Identity };

  void findUses() {
    for (const Block* block : graph_.blocks) {
      for (const std::vector<Node*>* list : {&block->phis, &block->nodes}) {
        for (Node* node : *list) {
          for (size_t i = 0; i < node->inputs.size(); i++) uses_[node->inputs[i]].push_back({node, i});
        }
      }
    }
  }

  // Publish shows that the constructor is in the graph, and has no callee that sets the lanes.
  void findBoxes() {
    for (const Block* block : graph_.blocks) {
      for (const Node* node : block->nodes) {
        if (node->op != Op::Publish || node->inputs[0]->op != Op::New) continue;
        const auto vectors = std::ranges::find(graph_.vectorClasses, node->inputs[0]->fact.type, &VectorClass::type);
        if (vectors != graph_.vectorClasses.end()) addBox(node->inputs[0], *vectors);
      }
    }
  }

  void addBox(Node* node, const VectorClass& vectors) {
    if (!boxes_.try_emplace(node->id, Box{node, &vectors}).second) return;
    for (const Use& use : uses_[node]) {
      if (use.user->op == Op::Phi) addBox(use.user, vectors);
    }
  }

  const Box* boxOf(const Node* node, const VectorClass* vectors) const {
    const auto found = boxes_.find(node->id);
    return found != boxes_.end() && found->second.vectors == vectors ? &found->second : nullptr;
  }

  static std::optional<size_t> laneAt(const Node& access, const VectorClass& vectors) {
    for (size_t i = 0; i < vectors.aliases.size(); i++) {
      if (access.value == vectors.offsetOf(i) && access.alias == vectors.aliases[i]) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] Need needOf(const Box& box, const Use& use) const {
    const Node& user = *use.user;
    const bool isPhi = box.node->op == Op::Phi;
    switch (user.op) {
      case Op::Phi: return boxOf(&user, box.vectors) != nullptr ? Need::Nothing : Need::Object;
      case Op::Load:
        if (!laneAt(user, *box.vectors)) return Need::Object;
        return isPhi ? Need::Lane : Need::Nothing;
      case Op::Store:
        if (use.input != 0 || !laneAt(user, *box.vectors)) return Need::Object;
        [[fallthrough]];
      case Op::Publish: return isPhi ? Need::Identity : Need::Nothing;
      case Op::Equal: return user.inputs[1 - use.input]->isConstant() ? Need::Nothing : Need::Object;
      case Op::ClassOf:
      case Op::InstanceOf:
      case Op::Check: return isPhi ? Need::Nothing : Need::Object;  // a failure's message has only the class
      case Op::Lock:
      case Op::Unlock: return Need::Identity;
      default: return Need::Object;
    }
  }

  bool isWorthUnboxing(const Box& box) {
    const auto isBox = [&](const Node* input) { return input != box.node && boxOf(input, box.vectors) != nullptr; };
    if (box.node->op == Op::Phi && std::ranges::none_of(box.node->inputs, isBox)) return false;
    // A loop's header may have only the frequency of the loop's entry.
    double made = box.node->block->frequency;
    for (const Block* next : box.node->block->successors) {
      if (next->predecessors.size() == 1) made = std::max(made, next->frequency);
    }
    double escapes = 0;
    for (const Use& use : uses_[box.node]) {
      const Need need = needOf(box, use);
      if (need == Need::Identity) return false;
      if (need != Need::Object) continue;
      if (!exitBefore(*use.place())) return false;
      escapes += use.place()->block->frequency;
    }
    return escapes <= worthwhileEscapes * made;
  }

  bool mayCatch(int32_t position) {
    for (; position >= 0; position = graph_.positions[position].caller) {
      const MethodFacts method = oracle_.methodFacts(graph_.positions[position].method);
      const auto covers = [bci = graph_.positions[position].bci](const auto& x) {
        return x.start <= bci && bci < x.end;
      };
      if (method.is(acc::Synchronized) || std::ranges::any_of(method.info->handlers, covers)) return true;
    }
    return false;
  }

  // A jump's position does not say which handlers cover it.
  bool mayCatchAnywhere() {
    for (size_t i = 0; i < graph_.positions.size(); i++) {
      if (mayCatch(static_cast<int32_t>(i))) return true;
    }
    return false;
  }

  // How an allocation before `place` can fail: by unwinding, which is null, or by a state with no side effect since.
  std::optional<FrameState*> exitBefore(const Node& place) {
    if (place.op == Op::Return) return nullptr;
    if (place.op == Op::Jump ? !mayCatchAnywhere() : !mayCatch(place.position)) return nullptr;
    const Block* block = place.block;
    for (auto at = std::ranges::find(block->nodes, &place);;) {
      if (at == block->nodes.begin()) {
        if (block->predecessors.size() != 1) return std::nullopt;
        block = block->predecessors[0];
        at = block->nodes.end();
      }
      const Node& node = **--at;
      if (node.writes() || node.changesAnyMemory()) return std::nullopt;
      if (node.state != nullptr && node.state->blame == 0) return node.state;
    }
  }

  Node* insertBefore(const Node& place, Node node) {
    node.block = place.block;
    node.position = place.position;
    return *place.block->nodes.insert(std::ranges::find(place.block->nodes, &place), graph_.newNode(std::move(node)));
  }

  Node* placeholderOf(const VectorClass& vectors) { return knownObject(graph_, oracle_, vectors.placeholder); }

  void addTwin(Box& box) {
    Block& block = *box.node->block;
    const size_t lanes = box.vectors->aliases.size();
    box.twin = block.phis.emplace_back(graph_.newNode({.op = Op::Phi, .type = vectorType(lanes), .block = &block}));
    const Node& first = *block.nodes.front();
    for (size_t i = 0; i < lanes; i++) {
      box.lanes.push_back(insertBefore(
          first, {.op = Op::Lane, .type = Type::Long, .inputs = {box.twin}, .value = static_cast<int64_t>(i)}));
    }
  }

  // The vector in any reference. If that is not one of the class, the result means nothing and nothing uses it.
  Node* vectorIn(Node* object, const VectorClass& vectors, const Node& place) {
    if (const Box* box = boxOf(object, &vectors); box != nullptr && box->twin != nullptr) return box->twin;
    const bool isOne = object->fact.type == vectors.type && object->fact.nonNull;
    if (!isOne && natureOf(object->op) == Nature::Floating) {
      object = placeholderOf(vectors);
    } else if (!isOne) {
      Node* test = insertBefore(place, {.op = Op::InstanceOf,
                                        .type = Type::Bool,
                                        .inputs = {object, graph_.known(vectors.type)},
                                        .flags = Node::ExactClass});
      object = insertBefore(
          place, {.op = Op::Select, .type = Type::Pointer, .inputs = {test, object, placeholderOf(vectors)}});
    }
    Node pack{.op = Op::Pack, .type = vectorType(vectors.aliases.size())};
    for (size_t i = 0; i < vectors.aliases.size(); i++) {
      const std::optional<Value> lane = object->op == Op::Known
                                            ? oracle_.readFinal(object->known(), vectors.offsetOf(i), BasicType::Long)
                                            : std::nullopt;
      if (lane) {
        pack.inputs.push_back(graph_.constant(Type::Long, static_cast<int64_t>(lane->bits)));
        continue;
      }
      pack.inputs.push_back(insertBefore(place, {.op = Op::Load,
                                                 .type = Type::Long,
                                                 .inputs = {object, graph_.constant(Type::Int, 0)},
                                                 .value = vectors.offsetOf(i),
                                                 .memory = BasicType::Long,
                                                 .flags = Node::Unchecked,
                                                 .alias = vectors.aliases[i]}));
    }
    return insertBefore(place, std::move(pack));
  }

  Node* boxAgain(const Box& box, const Node& place) {
    const VectorClass& vectors = *box.vectors;
    Node* placeholder = placeholderOf(vectors);
    Node* vector = vectorIn(box.node, vectors, place);
    return insertBefore(place, {.op = Op::BoxVector,
                                .type = Type::Pointer,
                                .inputs = {graph_.known(vectors.type), box.twin != nullptr ? box.node : placeholder,
                                           placeholder, vector, graph_.constant(Type::Int, vectors.offset)},
                                .value = oracle_.classFacts(vectors.type).freeList,
                                .fact = box.node->fact,
                                .state = exitBefore(place).value_or(nullptr)});
  }

  // Another class may have a field of a lane's name and offset. A snippet's own loads say which class they mean.
  Node* readLane(const Box& box, const Node& load) {
    Node* lane = box.lanes[laneAt(load, *box.vectors).value_or(0)];
    if (box.node->fact.type == box.vectors->type || load.fact.type == box.vectors->type) return lane;
    Node* isInTwin =
        insertBefore(load, {.op = Op::Equal, .type = Type::Bool, .inputs = {box.node, placeholderOf(*box.vectors)}});
    return insertBefore(load,
                        {.op = Op::Select, .type = Type::Long, .inputs = {isInTwin, lane, insertBefore(load, load)}});
  }

  static bool precedes(const Node& a, const Node& b) {
    if (a.block != b.block) return a.block->dominates(b.block);
    return std::ranges::find(a.block->nodes, &a) < std::ranges::find(a.block->nodes, &b);
  }

  void rewriteUses(const Box& box) {
    std::vector<Node*> made;
    for (const Use& use : uses_[box.node]) {
      const Need need = needOf(box, use);
      if (need == Need::Lane) use.user->replacement = readLane(box, *use.user);
      if (need != Need::Object) continue;
      const auto earlier = std::ranges::find_if(made, [&](const Node* x) { return precedes(*x, *use.place()); });
      use.user->inputs[use.input] = earlier != made.end() ? *earlier : made.emplace_back(boxAgain(box, *use.place()));
    }
  }

  void fillTwin(const Box& box) {
    for (size_t i = 0; i < box.node->inputs.size(); i++) {
      Node*& input = box.node->inputs[i];
      box.twin->inputs.push_back(vectorIn(input, *box.vectors, *Use{box.node, i}.place()));
      if (input->op == Op::New && boxOf(input, box.vectors) != nullptr) input = placeholderOf(*box.vectors);
    }
  }

  void describeInStates() {
    for (const Block* block : graph_.blocks) {
      for (const Node* node : block->nodes) {
        if (node->state == nullptr) continue;
        for (const auto& [id, box] : boxes_) {
          if (box.twin != nullptr) describeIn(*node->state, box);
        }
      }
    }
  }

  void describeIn(FrameState& state, const Box& box) {
    if (std::ranges::find(state.objects, box.node, &VirtualObject::original) != state.objects.end()) return;
    Node* standIn = nullptr;
    state.forEachValue([&](Node*& value) {
      if (value != box.node) return;
      if (standIn == nullptr) standIn = graph_.newNode({.op = Op::New, .type = Type::Pointer});
      value = standIn;
    });
    if (standIn == nullptr) return;
    VirtualObject object{standIn, box.vectors->type, graph_.constant(Type::Int, 0)};
    for (size_t i = 0; i < box.lanes.size(); i++)
      object.fields.push_back({box.vectors->offsetOf(i), BasicType::Long, box.lanes[i]});
    object.original = box.node;
    object.placeholder = placeholderOf(*box.vectors);
    state.objects.push_back(std::move(object));
  }

  // The front end knows nothing of a loop's phi. Each is taken for a box until one of its inputs shows otherwise.
  void refineFacts() {
    std::map<const Node*, TypeFact> facts;
    for (const auto& [id, box] : boxes_) {
      if (box.twin != nullptr) facts[box.node] = {box.vectors->type, true, true};
    }
    for (bool changed = true; changed;) {
      changed = false;
      for (auto& [phi, fact] : facts) {
        for (const Node* input : phi->inputs) {
          const TypeFact other = facts.contains(input) ? facts[input] : input->fact;
          if (!other.nonNull) changed |= std::exchange(fact.nonNull, false);
          if (other.type != fact.type && !input->isConstant())
            changed |= std::exchange(fact.type, Ref::None) != Ref::None;
        }
      }
    }
    for (const auto& [id, box] : boxes_) {
      if (box.twin == nullptr) continue;
      const TypeFact found = facts[box.node];
      TypeFact& fact = box.node->fact;
      if (found.type != Ref::None) fact = {found.type, true, fact.nonNull};
      fact.nonNull |= found.nonNull;
    }
  }

  Graph& graph_;
  Oracle& oracle_;
  std::map<const Node*, std::vector<Use>> uses_;
  std::map<uint32_t, Box> boxes_;  // by node
};

}  // namespace

bool unboxVectors(Graph& graph, Oracle& oracle) {
  return !graph.vectorClasses.empty() && VectorUnboxing(graph, oracle).run();
}

}  // namespace thresher::shark
