// Each case shows a sound graph, and then breaks it in the ways that a faulty pass could.

#include "test/unit/Catch.h"
#include "test/unit/Sketch.h"

namespace thresher::test::sketch {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(Sketch, "A field's access needs its object's class, and that it is not null") {
  Node* object = parameter(Type::Reference);
  Node* typed = cast(object, derived);
  Node* safe = nonNull(typed);
  Node* value = load(safe, base);
  finish({value});
  REQUIRE(complaint().empty());

  SECTION("no test of null") { value->inputs[0] = typed; }
  SECTION("no cast") { safe->inputs[0] = object; }
  SECTION("another class's field") { value->holder = other; }
  CHECK_THAT(complaint(), Contains("(LoadField) takes an object that is not proven"));
}

TEST_CASE_METHOD(Sketch, "The lanes of a vector operation agree") {
  const Type ints = vectorType(BasicType::Int, 4);
  Node* vector = add({.op = Op::Broadcast, .type = ints, .inputs = {parameter(Type::Int)}});
  Node* sum = add({.op = Op::Lanewise, .type = ints, .inputs = {vector, vector}, .laneOp = LaneOp::Add});
  Node* mask = add({.op = Op::CompareLanes, .type = maskFor(ints), .inputs = {sum, vector}, .laneOp = LaneOp::Below});
  Node* lane = add({.op = Op::Lane, .type = Type::Int, .inputs = {sum}, .lane = 3});
  finish({lane});
  REQUIRE(complaint().empty());

  SECTION("an operation for floats") { sum->laneOp = LaneOp::Sqrt; }
  SECTION("too few operands") { sum->inputs.pop_back(); }
  SECTION("a wider mask") { mask->type = vectorType(BasicType::Boolean, 8); }
  SECTION("a lane past the end") { lane->lane = 4; }
  CHECK_THAT(complaint(true), Contains("has attributes or operands that do not agree"));
}

TEST_CASE_METHOD(Sketch, "An access cannot rise above its check, nor outlive it") {
  Node* safe = nonNull(parameter(Type::Reference, {base}));
  finish({load(safe, base)});
  REQUIRE(complaint().empty());

  std::vector<Node*>& nodes = entry->nodes;
  SECTION("moved") { std::rotate(nodes.begin() + 1, nodes.end() - 2, nodes.end() - 1); }
  SECTION("dropped") { std::erase(nodes, safe->inputs[1]); }
  CHECK_THAT(complaint(), Contains("is not defined on every path"));
  CHECK(complaint(true) == complaint());
}

TEST_CASE_METHOD(Sketch, "A refinement needs a proof of that fact about that object") {
  Node* first = parameter(Type::Reference);
  Node* second = parameter(Type::Reference);
  Node* safe = nonNull(first);
  finish();
  REQUIRE(complaint().empty());

  SECTION("another object") { safe->inputs[0] = second; }
  SECTION("the other outcome") { safe->inputs[1]->expected = true; }
  SECTION("no proof") { safe->inputs[1] = graph.evident(); }
  CHECK_THAT(complaint(), Contains("(Refine) has facts that nothing supports"));
}

TEST_CASE_METHOD(Sketch, "An assumption heads its own side of a branch") {
  Node* test = compare(Op::Equal, parameter(Type::Reference), graph.null());
  Block* otherwise = branch(test);
  add({.op = Op::Unwind});
  block = otherwise;
  Node* proof = add({.op = Op::Assume, .type = Type::Proof, .inputs = {test}});
  finish();
  REQUIRE(complaint().empty());
  proof->expected = true;
  CHECK_THAT(complaint(), Contains("is not on that side"));
}

TEST_CASE_METHOD(Sketch, "A call gives no more than its instruction declares, and takes a proven receiver") {
  const Ref result = GENERATE(base, derived);
  const Ref holder = GENERATE(base, other);
  finish({call(parameter(Type::Reference, {base, false, true}), holder, {result})});
  if (holder == other) {
    CHECK_THAT(complaint(), Contains("(Call) takes an object that is not proven"));
  } else if (result == derived) {
    CHECK_THAT(complaint(), Contains("(Call) has facts that nothing supports"));
  } else {
    CHECK(complaint().empty());
  }
}

TEST_CASE_METHOD(Sketch, "A phi has only the facts that all its inputs have") {
  Node* object = parameter(Type::Reference);
  Block* otherwise = branch(compare(Op::Equal, parameter(Type::Int), number(0)));
  Node* left = cast(object, derived);
  Block* join = jump();
  block = otherwise;
  Node* right = cast(object, base);
  jump(join);
  Node* merged = phi({left, right}, {base});
  finish();
  REQUIRE(complaint().empty());

  SECTION("an input without them") {
    merged->inputs[1] = object;
    CHECK_THAT(complaint(), Contains("(Phi) has facts that nothing supports"));
  }
  SECTION("an input from the other arm") {
    merged->inputs[1] = left;
    CHECK_THAT(complaint(), Contains("is not defined on every path"));
  }
  SECTION("an input too few") {
    merged->inputs.pop_back();
    CHECK_THAT(complaint(), Contains("an input for each predecessor"));
  }
  SECTION("a wrong dominator") {
    join->dominator = otherwise;
    join->depth++;
    CHECK_THAT(complaint(), Contains("without passing its dominator"));
  }
}

TEST_CASE_METHOD(Sketch, "An element's access needs the range check of its own index and array") {
  Node* array = parameter(Type::Reference, {ints, true, true});
  Node* second = parameter(Type::Reference, {ints, true, true});
  Node* index = parameter(Type::Int);
  Node* test = compare(Op::Below, index, length(array));
  Node* value = element(array, index, guard(test));
  finish({value});
  REQUIRE(complaint().empty());

  SECTION("another array") { value->inputs[0] = second; }
  SECTION("another index") { value->inputs[1] = number(3); }
  SECTION("no lower bound") { test->op = Op::Less; }
  SECTION("no proof") { value->inputs[2] = graph.evident(); }
  CHECK_THAT(complaint(), Contains("not proven to be in range"));
}

TEST_CASE_METHOD(Sketch, "A division needs the test of its own divisor") {
  Node* a = parameter(Type::Int);
  Node* b = parameter(Type::Int);
  Node* quotient =
      add({.op = Op::Divide, .type = Type::Int, .inputs = {a, b, guard(compare(Op::Equal, b, number(0)), false)}});
  finish({quotient});
  REQUIRE(complaint().empty());
  quotient->inputs[1] = a;
  CHECK_THAT(complaint(), Contains("other than zero"));
}

TEST_CASE_METHOD(Sketch, "A node agrees with its row of the table") {
  Node* address = parameter(Type::Address);
  Node* value = load(parameter(Type::Reference, {base, false, true}), base);
  finish({value});
  REQUIRE(complaint().empty());

  const auto breaks = [&](const char* why) { CHECK_THAT(complaint(true), Contains(why)); };
  SECTION("an address for a reference") {
    value->inputs[0] = address;
    breaks("wrong type of operand 0");
  }
  SECTION("a result that is not what is stored") {
    value->type = Type::Long;
    breaks("has the wrong type");
  }
  SECTION("an operand too many") {
    value->inputs.push_back(address);
    breaks("wrong number of operands");
  }
  SECTION("another operation's attribute") {
    value->lane = 1;
    breaks("stray lane");
  }
  SECTION("a state") {
    value->state = state();
    breaks("does not leave as its operation does");
  }
  SECTION("no terminator") {
    entry->nodes.pop_back();
    breaks("exactly one terminator");
  }
}

TEST_CASE_METHOD(Sketch, "A frame state has the bytecode's shape") {
  Node* count = parameter(Type::Int);
  Node* object = parameter(Type::Reference);
  FrameState* exit = state({count, object});
  guard(compare(Op::Equal, count, number(0)), true, exit);
  finish();
  REQUIRE(complaint().empty());

  SECTION("a live local is missing") { exit->values[1] = nullptr; }
  SECTION("a local has another type") { exit->values[1] = object; }
  SECTION("the stack is too shallow") { program.shapes[0].stackDepth = 1; }
  SECTION("a lock of a method that takes none") { exit->values[0] = object; }
  SECTION("no instruction") { exit->frames[0].bci = 9; }
  CHECK_THAT(complaint(), Contains("(Guard) has a state"));
}

TEST_CASE_METHOD(Sketch, "Locks are held where the bytecode holds them, and released") {
  Node* object = parameter(Type::Reference, {.nonNull = true});
  Node* lock = add({.op = Op::Lock, .inputs = {object, graph.known(base)}});
  guard(compare(Op::Equal, parameter(Type::Int), number(0)), true, state({}, 1));
  Node* unlock = add({.op = Op::Unlock, .type = Type::Bool, .inputs = {object}});
  finish();
  REQUIRE(complaint().empty());

  std::erase(entry->nodes, unlock);
  CHECK_THAT(complaint(), Contains("(Return) leaves the method with its locks out of balance"));
  std::erase(entry->nodes, lock);
  CHECK_THAT(complaint(), Contains("(Guard) has a state that implies other locks"));
}

}  // namespace
}  // namespace thresher::test::sketch
