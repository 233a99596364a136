// Escape analysis gives up on an object that reaches a phi, or escapes anywhere. A vector's box has no identity to
// keep, so here it becomes a register that is boxed anew at each of the rare places that need an object.
//
// Each phi of boxes gets a phi of vectors beside it. The old phi stays for the objects that come from elsewhere (null,
// a parameter, the interpreter's), and holds the class's placeholder whenever the value is only in the vector phi. So
// null tests and type tests work on it as they did, with no speculation. The placeholder may come from elsewhere too:
// the vector phi then has its lanes, so an equal box is made.
#include <algorithm>
#include <map>
#include <optional>

#include <set>
#include "shark/passes/Escapes.h"
#include "shark/passes/Folding.h"
#include "shark/passes/Passes.h"
#include "shark/passes/VectorClasses.h"

namespace thresher::shark {
namespace {

// Unboxing stops paying when a box escapes on more than this share of the times that it is made.
constexpr double worthwhileEscapes = 0.75;

class VectorUnboxing {
 public:
  VectorUnboxing(Graph& graph, VmQueries& vm) : graph_(graph), vm_(vm) {}

  bool run() {
    findUses();
    findBoxes();
    while (std::erase_if(boxes_, [&](const auto& entry) { return !isWorthUnboxing(entry.second); }) != 0) {
    }
    for (auto& [id, box] : boxes_) {
      if (box.node->op == Op::Phi) addVectorPhi(box);
    }
    sharpenFacts();
    for (auto& [id, box] : boxes_) rewriteUses(box);
    for (auto& [id, box] : boxes_) {
      if (box.node->op == Op::Phi) fillVectorPhi(box);
    }
    describeInStates();
    replaceBoxes();
    graph_.applyReplacements();
    return !boxes_.empty();
  }

 private:
  // A New, a BoxVector or a phi.
  struct Box {
    Node* node;
    const VectorClass* vectors;
    TypeFact fact = node->fact;  // for its new boxes, and the phi that replaces it
    Node* vectorPhi = nullptr;
    std::vector<Node*> lanes;  // of the vector phi, if the class has a field for each
  };
  struct Use {
    Node* user;
    size_t input;

    // The node before which the value is needed.
    [[nodiscard]] Node* place() const {
      return user->op == Op::Phi ? user->block->predecessors[input]->nodes.back() : user;
    }
  };
  enum class Need : uint8_t { Nothing, Lane, Vector, Object, Identity };

  void findUses() {
    for (const Block* block : graph_.blocks) {
      for (const std::vector<Node*>* list : {&block->phis, &block->nodes}) {
        for (Node* node : *list) {
          for (size_t i = 0; i < node->inputs.size(); i++) uses_[unrefined(node->inputs[i])].push_back({node, i});
        }
      }
    }
  }

  // Publish shows that the constructor is in the graph, and has no callee that sets the lanes.
  void findBoxes() {
    for (const Block* block : graph_.blocks) {
      for (Node* node : block->nodes) {
        Node* made = node->op == Op::Publish && node->inputs[0]->op == Op::New ? node->inputs[0] : node;
        if (made == node && !isNewBox(*node)) continue;
        const auto vectors = std::ranges::find(graph_.vectorClasses, made->fact.type, &VectorClass::type);
        if (vectors != graph_.vectorClasses.end() && (made == node || !vectors->hasPayload())) addBox(made, *vectors);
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
    const auto found = boxes_.find(unrefined(node)->id);
    return found != boxes_.end() && found->second.vectors == vectors ? &found->second : nullptr;
  }

  static std::optional<size_t> laneAt(const Node& access, const VectorClass& vectors) {
    for (size_t i = 0; i < vectors.aliases.size(); i++) {
      if (access.holder == vectors.type && access.offset == vectors.offsetOf(i)) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] Need needOf(const Box& box, const Use& use) const {
    const Node& user = *use.user;
    const bool isPhi = box.node->op == Op::Phi;
    switch (user.op) {
      case Op::Phi: return boxOf(&user, box.vectors) != nullptr ? Need::Nothing : Need::Object;
      case Op::Refine:
      case Op::Declared: return Need::Nothing;
      case Op::UnboxVector: return user.holder == box.vectors->type ? Need::Vector : Need::Object;
      case Op::LoadField:
        if (!laneAt(user, *box.vectors)) return Need::Object;
        return isPhi ? Need::Lane : Need::Nothing;
      case Op::StoreField:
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
    const auto isBox = [&](const Node* input) {
      return unrefined(input) != box.node && boxOf(input, box.vectors) != nullptr;
    };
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

  // A jump's position does not say which handlers cover it.
  bool mayCatchAnywhere() {
    for (size_t i = 0; i < graph_.positions.size(); i++) {
      if (mayCatch(graph_, vm_, static_cast<int32_t>(i))) return true;
    }
    return false;
  }

  // How an allocation before `place` can fail: by unwinding, which is null, or by a state with no side effect since.
  std::optional<FrameState*> exitBefore(const Node& place) {
    if (place.op == Op::Return) return nullptr;
    if (place.op == Op::Jump ? !mayCatchAnywhere() : !mayCatch(graph_, vm_, place.position)) return nullptr;
    const Block* block = place.block;
    for (auto at = std::ranges::find(block->nodes, &place);;) {
      if (at == block->nodes.begin()) {
        if (block->predecessors.size() != 1) return std::nullopt;
        block = block->predecessors[0];
        at = block->nodes.end();
      }
      const Node& node = **--at;
      if (node.writes() || node.changesAnyMemory()) return std::nullopt;
      if (node.state != nullptr && node.state->reason == 0) return node.state;
    }
  }

  Node* insertBefore(const Node& place, Node node) {
    node.block = place.block;
    node.position = place.position;
    return *place.block->nodes.insert(std::ranges::find(place.block->nodes, &place), graph_.newNode(std::move(node)));
  }

  Node* placeholderOf(const VectorClass& vectors) { return knownObject(graph_, vm_, vectors.placeholder); }

  void addVectorPhi(Box& box) {
    Block& block = *box.node->block;

    box.vectorPhi =
        block.phis.emplace_back(graph_.newNode({.op = Op::Phi, .type = box.vectors->vector, .block = &block}));
    const Node& first = *block.nodes.front();
    for (size_t i = 0; i < box.vectors->aliases.size(); i++) {
      box.lanes.push_back(insertBefore(
          first, {.op = Op::Lane, .type = Type::Long, .inputs = {box.vectorPhi}, .lane = static_cast<uint8_t>(i)}));
    }
  }

  // Null for a New, whose lanes are left to escape analysis.
  static Node* vectorOf(const Box& box) { return box.node->op == Op::BoxVector ? box.node->inputs[3] : box.vectorPhi; }

  // The vector in any reference. If that is not one of the class, the result means nothing and nothing uses it.
  Node* vectorIn(Node* object, const VectorClass& vectors, const Node& place) {
    if (const Box* box = boxOf(object, &vectors); box != nullptr && vectorOf(*box) != nullptr) return vectorOf(*box);
    const bool isOne = isProven(vm_, object, {vectors.type, true, true});
    Node* plain = unrefined(object);
    if (plain->isFloating()) {
      object = isOne ? plain : placeholderOf(vectors);
    } else if (!isOne) {
      Node* test = insertBefore(place, instanceTest(vm_, object, graph_.known(vectors.type), false));
      object = insertBefore(place, {.op = Op::Select,
                                    .type = Type::Reference,
                                    .inputs = {test, plain, placeholderOf(vectors)},
                                    .fact = {vectors.type, true, true}});
    }
    return unbox(graph_, vm_, vectors, object, [&](Node node) { return insertBefore(place, std::move(node)); });
  }

  Node* boxAgain(const Box& box, const Node& place) {
    Node* original = box.vectorPhi != nullptr ? box.node : nullptr;
    Node made = boxing(graph_, vm_, *box.vectors, vectorIn(box.node, *box.vectors, place), original, box.fact);
    made.state = exitBefore(place).value_or(nullptr);
    return insertBefore(place, std::move(made));
  }

  // What was proven of a phi holds for its new box, which has the same class.
  Node* refineLike(const Node& model, Node* object, const Node& place) {
    if (model.op != Op::Refine) return object;
    Node* inner = refineLike(*model.inputs[0], object, place);
    if (isProven(vm_, inner, model.fact)) return inner;
    return insertBefore(
        place, {.op = Op::Refine, .type = Type::Reference, .inputs = {inner, model.inputs[1]}, .fact = model.fact});
  }

  static bool precedes(const Node& a, const Node& b) {
    if (a.block != b.block) return a.block->dominates(b.block);
    return std::ranges::find(a.block->nodes, &a) < std::ranges::find(a.block->nodes, &b);
  }

  void rewriteUses(const Box& box) {
    std::vector<Node*> made;
    for (const Use& use : uses_[box.node]) {
      const Need need = needOf(box, use);
      if (need == Need::Lane) use.user->replacement = box.lanes[laneAt(*use.user, *box.vectors).value_or(0)];
      if (need == Need::Vector) use.user->replacement = vectorOf(box);
      if (need != Need::Object) continue;
      const auto earlier = std::ranges::find_if(made, [&](const Node* x) { return precedes(*x, *use.place()); });
      Node* object = earlier != made.end() ? *earlier : made.emplace_back(boxAgain(box, *use.place()));
      Node*& input = use.user->inputs[use.input];
      input = refineLike(*input, object, *use.place());
    }
  }

  void fillVectorPhi(const Box& box) {
    for (size_t i = 0; i < box.node->inputs.size(); i++) {
      Node*& input = box.node->inputs[i];
      box.vectorPhi->inputs.push_back(vectorIn(input, *box.vectors, *Use{box.node, i}.place()));
      if (unrefined(input)->op != Op::Phi && boxOf(input, box.vectors) != nullptr) input = placeholderOf(*box.vectors);
    }
  }

  void describeInStates() {
    std::set<FrameState*> seen;
    for (const Block* block : graph_.blocks) {
      for (const Node* node : block->nodes) {
        if (node->state != nullptr && seen.insert(node->state).second) describeIn(*node->state);
      }
    }
  }

  void describeIn(FrameState& state) {
    std::map<uint32_t, Node*> standIns;  // by box
    state.forEachValue([&](Node*& value) {
      const auto found = boxes_.find(value->id);
      if (found == boxes_.end() || vectorOf(found->second) == nullptr) return;
      Node*& standIn = standIns[value->id];
      if (standIn == nullptr) standIn = newStandIn();
      value = standIn;
    });
    for (const auto& [id, standIn] : standIns) describeIn(state, boxes_.at(id), standIn);
  }

  void describeIn(FrameState& state, const Box& box, Node* standIn) {
    const VectorClass& vectors = *box.vectors;
    Node* unlocked = graph_.constant(Type::Int, 0);
    VirtualObject object{standIn, vectors.type, unlocked, {{vectors.offset, laneType(vectors.vector), vectorOf(box)}}};
    if (vectors.hasPayload()) {
      VirtualObject payload{newStandIn(), vectors.payloadType, unlocked, object.fields};
      payload.fields[0].offset = graph_.layout.arrayData;
      payload.length = static_cast<int32_t>(laneCount(vectors.vector));
      object.fields[0] = {vectors.offset, BasicType::Reference, payload.allocation};
      state.objects.push_back(std::move(payload));
    }
    if (box.vectorPhi != nullptr) {
      object.original = box.node;
      object.placeholder = placeholderOf(vectors);
    }
    state.objects.push_back(std::move(object));
  }

  Node* newStandIn() { return graph_.newNode({.op = Op::New, .type = Type::Reference}); }

  // The front end knows nothing of a loop's phi. Each is taken for a box until one of its inputs shows otherwise.
  void sharpenFacts() {
    std::map<const Node*, TypeFact> facts;
    for (const auto& [id, box] : boxes_) {
      if (box.vectorPhi != nullptr) facts[box.node] = {box.vectors->type, true, true};
    }
    const auto holds = [&](const Node* input, const TypeFact& wanted) {
      const auto guessed = facts.find(unrefined(input));
      return isProven(vm_, input, wanted) || (guessed != facts.end() && implies(vm_, guessed->second, wanted));
    };
    for (bool changed = true; changed;) {
      changed = false;
      for (auto& [phi, fact] : facts) {
        const TypeFact before = fact;
        for (const Node* input : phi->inputs) {
          if (!holds(input, {.nonNull = true})) fact.nonNull = false;
          if (!holds(input, fact.orNull())) fact = {.nonNull = fact.nonNull};
        }
        changed |= fact != before;
      }
    }
    for (auto& [id, box] : boxes_) {
      if (box.vectorPhi == nullptr) continue;
      const TypeFact found = facts[box.node];
      const TypeFact& typed = found.type != Ref::None ? found : box.fact;
      box.fact = {typed.type, typed.exact, found.nonNull || box.fact.nonNull};
    }
  }

  void replaceBoxes() {
    for (const auto& [id, box] : boxes_) {
      if (box.node->op == Op::BoxVector) box.node->replacement = placeholderOf(*box.vectors);
      if (box.vectorPhi == nullptr) continue;
      Node& phi = *box.node;
      phi.replacement = phi.block->phis.emplace_back(graph_.newNode(
          {.op = Op::Phi, .type = Type::Reference, .inputs = phi.inputs, .fact = box.fact, .block = phi.block}));
    }
  }

  Graph& graph_;
  VmQueries& vm_;
  std::map<const Node*, std::vector<Use>> uses_;
  std::map<uint32_t, Box> boxes_;  // by node
};

}  // namespace

bool unboxVectors(Graph& graph, VmQueries& vm) {
  return !graph.vectorClasses.empty() && VectorUnboxing(graph, vm).run();
}

}  // namespace thresher::shark
