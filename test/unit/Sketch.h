// Small graphs, written by hand, over a made-up family of classes: Derived is a final subclass of Base, Other is not
// related to them, and Lanes is a vector's box.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "shark/ir/Assertion.h"
#include "shark/ir/VmQueries.h"
#include "shark/passes/Folding.h"
#include "shark/verifier/Verifier.h"
#include "vm/objects/Code.h"

namespace thresher::test::sketch {

using namespace shark;

constexpr Ref method{1};
constexpr Ref base{2};
constexpr Ref derived{3};
constexpr Ref other{4};
constexpr Ref ints{5};
constexpr Ref lanes{6};
constexpr Ref placeholder{7};

struct Classes final : VmQueries {
  bool isSubtype(Ref type, Ref super) override { return type == super || (type == derived && super == base); }
  ClassFacts classFacts(Ref type) override {
    return {.isArray = type == ints,
            .hasNoSubtypes = type != base && type != other,
            .slotDecides = true,
            .elementType = type == ints ? BasicType::Int : BasicType::Void,
            .slot = 1};
  }
  Ref classOf(Ref /*object*/) override { return lanes; }
  int32_t lengthOf(Ref /*array*/) override { return 0; }
  std::optional<Value> readFinal(Ref /*object*/, uint32_t /*offset*/, BasicType /*type*/) override { return Value{}; }
  bool catchesAt(Ref /*method*/, int32_t /*bci*/) override { return false; }
};

// Every field and method is declared as a Base. Each state gets a bci of its own.
struct Bytecode final : Program {
  bool isSubtype(Ref type, Ref super) override { return classes.isSubtype(type, super); }
  bool hasNoSubtypes(Ref type) override { return classes.hasNoSubtypes(type); }
  bool isArrayOf(Ref type, Elements elements) override { return classes.isArrayOf(type, elements); }
  bool holdsOnly(Ref /*arrayType*/, Ref /*type*/) override { return false; }
  bool isOfClass(Ref object, Ref type) override { return classes.classOf(object) == type; }
  std::optional<int32_t> lengthOf(Ref /*object*/) override { return std::nullopt; }
  bool declares(Ref /*method*/, uint32_t /*bci*/, Ref type) override { return type == base; }
  std::optional<FrameShape> shapeAt(Ref /*method*/, uint32_t bci) override {
    return bci < shapes.size() ? std::optional(shapes[bci]) : std::nullopt;
  }
  std::optional<int> monitorsAt(Ref /*method*/, uint32_t bci) override {
    return bci < monitors.size() ? monitors[bci] : 0;
  }

  Classes classes;
  std::vector<FrameShape> shapes;
  std::vector<int> monitors;
};

struct Sketch {
  Sketch() {
    graph.positions.push_back({method, 0, -1});
    graph.layout.arrayData = 16;
  }

  Node* add(Node node) {
    node.block = block;
    return (node.op == Op::Phi ? block->phis : block->nodes).emplace_back(graph.newNode(std::move(node)));
  }
  Node* number(int32_t value) { return graph.constant(Type::Int, value); }
  Node* parameter(Type type, TypeFact fact = {}) { return add({.op = Op::Parameter, .type = type, .fact = fact}); }
  Node* compare(Op op, Node* a, Node* b) { return add({.op = op, .type = Type::Bool, .inputs = {a, b}}); }
  Node* sum(Node* a, Node* b) { return add({.op = Op::Add, .type = Type::Int, .inputs = {a, b}}); }
  Node* phi(std::vector<Node*> inputs, TypeFact fact = {}) {
    return add({.op = Op::Phi, .type = inputs[0]->type, .inputs = std::move(inputs), .fact = fact});
  }

  FrameState* state(const std::vector<Node*>& locals = {}, int monitors = 0) {
    FrameState* made = graph.newState();
    made->frames.push_back({method, static_cast<uint32_t>(program.shapes.size()), 0, false});
    made->values.push_back(nullptr);
    FrameShape& shape = program.shapes.emplace_back();
    program.monitors.push_back(monitors);
    for (Node* local : locals) {
      made->values.push_back(local);
      shape.locals.push_back(local->type);
    }
    return made;
  }

  Node* guard(Node* test, bool expected = true, FrameState* exit = nullptr) {
    return add(
        {.op = Op::Guard, .type = Type::Proof, .inputs = {test}, .state = exit ? exit : state(), .expected = expected});
  }
  Node* refine(Node* object, Node* proof) {
    return add({.op = Op::Refine,
                .type = Type::Reference,
                .inputs = {object, proof},
                .fact = claimOf(*proof).value_or(Claim{}).fact});
  }
  Node* nonNull(Node* object) {
    return refine(object, guard(compare(Op::Equal, unrefined(object), graph.null()), false));
  }
  Node* cast(Node* object, Ref type) {
    return refine(object, guard(add(instanceTest(classes, object, graph.known(type), true))));
  }
  Node* declared(Node* object, Ref type) {
    return refine(object,
                  add({.op = Op::Declared, .type = Type::Proof, .inputs = {unrefined(object)}, .holder = type}));
  }

  Node* allocate(Ref type) {
    return add({.op = Op::New, .type = Type::Reference, .inputs = {graph.known(type)}, .fact = {type, true, true}});
  }
  Node* load(Node* object, Ref holder, BasicType stored = BasicType::Int, uint32_t offset = 16, TypeFact fact = {}) {
    return add({.op = Op::LoadField,
                .type = typeOf(stored),
                .inputs = {object},
                .fact = fact,
                .holder = holder,
                .offset = offset,
                .stored = stored,
                .alias = fieldAlias(0, offset)});
  }
  Node* store(Node* object, Ref holder, Node* value, BasicType stored = BasicType::Int, uint32_t offset = 16) {
    return add({.op = Op::StoreField,
                .inputs = {object, value},
                .holder = holder,
                .offset = offset,
                .stored = stored,
                .alias = fieldAlias(0, offset)});
  }
  Node* length(Node* array) {
    return add({.op = Op::ArrayLength, .type = Type::Int, .inputs = {array}, .elements = Elements::Any});
  }
  Node* element(Node* array, Node* index, Node* proof) {
    return add({.op = Op::LoadElement,
                .type = Type::Int,
                .inputs = {array, index, proof},
                .elements = elementsOf(BasicType::Int),
                .stored = BasicType::Int,
                .alias = elementAlias(BasicType::Int)});
  }
  Node* call(Node* receiver, Ref holder, TypeFact result = {}) {
    std::vector<Node*> inputs(1 + firstOverflow, receiver);
    inputs[0] = graph.known(method);
    return add({.op = Op::Call,
                .type = Type::Reference,
                .inputs = inputs,
                .fact = result,
                .holder = holder,
                .onReceiver = true});
  }

  void connect(Block* to) {
    block->successors.push_back(to);
    to->predecessors.push_back(block);
  }
  // These go on in the block that they give, or in the first side.
  Block* jump(Block* to = nullptr) {
    add({.op = Op::Jump});
    connect(to != nullptr ? to : graph.newBlock());
    return block = block->successors.back();
  }
  Block* branch(Node* test) {
    add({.op = Op::Branch, .inputs = {test}});
    connect(graph.newBlock());
    connect(graph.newBlock());
    Block* otherwise = block->successors[1];
    block = block->successors[0];
    return otherwise;
  }
  void finish(std::vector<Node*> result = {}) {
    add({.op = Op::Return, .inputs = std::move(result)});
    graph.orderBlocks();
  }

  // for (counter = 0; counter < limit; counter++) total += body(counter); return total;
  void countTo(Node* limit, bool maySpeculate, auto body) {
    if (maySpeculate) add({.op = Op::LoopEntry, .state = state()});
    Block* header = jump();
    Node* counter = phi({number(0)});
    Node* total = phi({number(0)});
    add({.op = Op::Poll});
    Block* after = branch(compare(Op::Less, counter, limit));
    total->inputs.push_back(sum(total, body(counter)));
    counter->inputs.push_back(sum(counter, number(1)));
    jump(header);
    block = after;
    finish({total});
  }

  [[nodiscard]] std::vector<Node*> all(Op op) const {
    std::vector<Node*> found;
    for (const Block* each : graph.blocks) {
      for (const auto* list : {&each->phis, &each->nodes})
        std::ranges::copy_if(*list, std::back_inserter(found), [&](const Node* node) { return node->op == op; });
    }
    return found;
  }
  [[nodiscard]] Node* result() const { return all(Op::Return).at(0)->inputs.at(0); }

  // Empty if the verifier has none.
  std::string complaint(bool asWorker = false) {
    try {
      verifyGraph(graph, asWorker ? nullptr : &program);
      return "";
    } catch (const CompilerFault& fault) {
      return fault.what();
    }
  }

  Graph graph;
  Block* const entry = graph.blocks.front();
  Block* block = entry;
  Classes classes;
  Bytecode program;
};

}  // namespace thresher::test::sketch
