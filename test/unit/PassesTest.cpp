// Each pass on small graphs, which the verifier checks before and after.

#include "shark/passes/Passes.h"
#include "test/unit/Catch.h"
#include "test/unit/Sketch.h"

namespace thresher::test::sketch {
namespace {

struct Passes : Sketch {
  void run(auto pass) {
    REQUIRE_THAT(complaint(), Catch::Equals(""));
    pass();
    REQUIRE_THAT(complaint(), Catch::Equals(""));
  }
  void runSimplify() {
    run([&] { simplify(graph, classes); });
  }
  bool runEscapeAnalysis() {
    bool removed = false;
    run([&] { removed = removeAllocations(graph, {}); });
    runSimplify();
    return removed;
  }
  void runLoops() {
    run([&] { optimizeLoops(graph, classes, {}); });
    runSimplify();
  }
};

TEST_CASE_METHOD(Passes, "simplify drops the checks that an object's own facts pass, and no others") {
  const Ref known = GENERATE(derived, base);
  Node* object = parameter(Type::Reference, {known, false, true});
  finish({load(nonNull(cast(object, derived)), derived)});
  runSimplify();
  CHECK(all(Op::Guard).size() == (known == derived ? 0 : 1));
  CHECK((result()->inputs[0] == object) == (known == derived));
}

TEST_CASE_METHOD(Passes, "simplify ends a block at a cast that always fails") {
  finish({load(cast(allocate(other), base), base)});
  runSimplify();
  CHECK(entry->nodes.back()->op == Op::Deoptimize);
  CHECK(all(Op::LoadField).empty());
}

TEST_CASE_METHOD(Passes, "simplify takes a decided branch, and keeps the cast that stood for the phi") {
  Node* object = parameter(Type::Reference, {.nonNull = true});
  Block* otherwise = branch(compare(Op::Less, number(1), number(2)));
  Node* left = cast(object, base);
  Block* join = jump();
  block = otherwise;
  Node* right = allocate(derived);
  jump(join);
  finish({load(phi({left, right}, {base, false, true}), base)});
  runSimplify();
  CHECK(all(Op::Branch).empty());
  CHECK(all(Op::New).empty());
  CHECK(result()->inputs[0] == left);
}

TEST_CASE_METHOD(Passes, "removeAllocations merges a field's values, and describes the object to the interpreter") {
  Node* count = parameter(Type::Int);
  Node* object = allocate(base);
  add({.op = Op::Lock, .inputs = {object, graph.known(base)}});
  Block* otherwise = branch(compare(Op::Less, count, number(0)));
  store(object, base, count);
  Block* join = jump();
  block = otherwise;
  jump(join);
  FrameState* exit = state({object}, 1);
  guard(compare(Op::Equal, count, number(5)), false, exit);
  add({.op = Op::Unlock, .type = Type::Bool, .inputs = {object}});
  finish({load(object, base)});

  REQUIRE(runEscapeAnalysis());
  CHECK(all(Op::New).empty());
  CHECK(all(Op::Lock).empty());
  CHECK(result()->inputs == std::vector{count, number(0)});
  REQUIRE(exit->objects.size() == 1);
  CHECK(exit->objects[0].fields.at(0).value == result());
  CHECK(exit->objects[0].timesLocked == number(1));
}

TEST_CASE_METHOD(Passes, "removeAllocations keeps a load's class behind the place of the load") {
  Node* object = parameter(Type::Reference);
  Node* holder = allocate(other);
  store(holder, other, object, BasicType::Reference);
  finish({load(nonNull(load(holder, other, BasicType::Reference, 16, {base})), base)});
  REQUIRE(runEscapeAnalysis());
  CHECK(unrefined(result()->inputs[0]) == object);
  CHECK(object->fact == TypeFact{});
  CHECK(all(Op::Declared).size() == 1);
}

TEST_CASE_METHOD(Passes, "removeAllocations leaves an object that escapes") {
  Node* object = allocate(base);
  SECTION("into a call") { call(object, base); }
  SECTION("into a field") {
    store(parameter(Type::Reference, {base, false, true}), base, object, BasicType::Reference);
  }
  finish({load(object, base)});
  CHECK_FALSE(runEscapeAnalysis());
  CHECK(all(Op::New).size() == 1);
}

TEST_CASE_METHOD(Passes, "An invariant load leaves a loop only with its checks") {
  const bool maySpeculate = GENERATE(true, false);
  Node* object = parameter(Type::Reference);
  countTo(parameter(Type::Int), maySpeculate,
          [&](Node* /*counter*/) { return load(nonNull(cast(object, base)), base); });
  runLoops();
  CHECK((all(Op::LoadField).at(0)->block == entry) == maySpeculate);
  for (const Node* each : all(Op::Guard)) CHECK((each->block == entry) == maySpeculate);
}

TEST_CASE_METHOD(Passes, "A load behind casts in the arms of a branch leaves a loop only behind a test of its own") {
  const bool maySpeculate = GENERATE(true, false);
  Node* object = parameter(Type::Reference, {.nonNull = true});
  countTo(parameter(Type::Int), maySpeculate, [&](Node* counter) {
    Block* otherwise = branch(compare(Op::Equal, counter, number(7)));
    cast(object, base);
    Block* join = jump();
    block = otherwise;
    cast(object, base);
    jump(join);
    return load(declared(object, base), base);
  });
  runLoops();
  const Node& value = *all(Op::LoadField).at(0);
  CHECK((value.block == entry) == maySpeculate);
  CHECK(value.inputs[0]->inputs[1]->op == (maySpeculate ? Op::Guard : Op::Declared));
}

TEST_CASE_METHOD(Passes, "A load stays in a loop that stores to its field") {
  const uint32_t stored = GENERATE(16, 20);
  Node* object = parameter(Type::Reference, {base, false, true});
  countTo(parameter(Type::Int), true, [&](Node* counter) {
    Node* value = load(object, base);
    store(object, base, counter, BasicType::Int, stored);
    return value;
  });
  runLoops();
  CHECK((all(Op::LoadField).at(0)->block == entry) == (stored != 16));
}

TEST_CASE_METHOD(Passes, "A counted loop polls between strips, and loses the range checks of linear indexes") {
  const bool isLinear = GENERATE(true, false);
  Node* array = parameter(Type::Reference, {ints, true, true});
  countTo(parameter(Type::Int), true, [&](Node* counter) {
    Node* index = sum(counter, isLinear ? number(1) : counter);
    return element(array, index, guard(compare(Op::Below, index, length(array))));
  });
  runLoops();
  REQUIRE(all(Op::Poll).size() == 1);
  CHECK(!all(Op::Poll)[0]->block->dominates(all(Op::LoadElement).at(0)->block));
  REQUIRE(all(Op::Guard).size() == 1);
  CHECK((all(Op::Guard)[0]->block == entry) == isLinear);
  CHECK(all(Op::LoadElement).at(0)->inputs[2]->op == (isLinear ? Op::Predicated : Op::Guard));
}

TEST_CASE_METHOD(Passes, "unboxVectors turns a phi of boxes into a phi of vectors") {
  graph.vectorClasses.push_back(
      {lanes, vectorType(BasicType::Long, 2), placeholder, 16, {fieldAlias(0, 16), fieldAlias(0, 24)}});
  Node* first = parameter(Type::Long);
  Node* second = parameter(Type::Long);
  const auto box = [&](Node* lane) {
    Node* made = allocate(lanes);
    store(made, lanes, lane, BasicType::Long);
    add({.op = Op::Publish, .inputs = {made}});
    return made;
  };
  Block* otherwise = branch(compare(Op::Less, first, second));
  Node* left = box(first);
  Block* join = jump();
  block = otherwise;
  Node* right = box(second);
  jump(join);
  finish({load(nonNull(declared(phi({left, right}), lanes)), lanes, BasicType::Long)});

  run([&] { REQUIRE(unboxVectors(graph, classes)); });
  runSimplify();
  REQUIRE(runEscapeAnalysis());
  CHECK(all(Op::New).empty());
  CHECK(all(Op::Guard).empty());
  REQUIRE(result()->op == Op::Lane);
  CHECK(result()->inputs[0]->type == vectorType(BasicType::Long, 2));
}

}  // namespace
}  // namespace thresher::test::sketch
