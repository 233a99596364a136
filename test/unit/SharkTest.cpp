#include "shark/driver/MethodPattern.h"
#include "shark/ir/Graph.h"
#include "test/unit/Catch.h"
#include "vm/code/Profile.h"
#include "vm/objects/Class.h"

namespace thresher::test {
namespace {

void connect(shark::Block* from, shark::Block* to) {
  from->successors.push_back(to);
  to->predecessors.push_back(from);
}

TEST_CASE("A graph finds dominators, and forgets edges from blocks that cannot be reached") {
  using namespace shark;
  Graph graph;
  Block* entry = graph.blocks.front();
  Block* left = graph.newBlock();
  Block* right = graph.newBlock();
  Block* join = graph.newBlock();
  connect(entry, left);
  connect(entry, right);
  connect(left, join);
  connect(right, join);
  Node* one = graph.constant(Type::Int, 1);
  Node* two = graph.constant(Type::Int, 2);
  join->phis.push_back(graph.newNode({.op = Op::Phi, .type = Type::Int, .inputs = {one, two}, .block = join}));
  graph.orderBlocks();
  CHECK(graph.blocks == std::vector{entry, left, right, join});
  CHECK(join->dominator == entry);

  entry->successors = {right};
  graph.orderBlocks();
  CHECK(graph.blocks == std::vector{entry, right, join});
  CHECK(join->dominator == right);
  CHECK(join->phis[0]->inputs == std::vector{two});
}

TEST_CASE("Method patterns include and exclude") {
  CHECK(shark::matchesAny("A::x,java.lang.*::hash*", "java.lang.String::hashCode"));
  CHECK_FALSE(shark::matchesAny("A::x", "A::xy"));
  CHECK_FALSE(shark::matchesAny("A::*,!A::x", "A::x"));
  CHECK(shark::matchesAny("!A::x", "B::x"));
}

TEST_CASE("A call's profile finds a common receiver that came late") {
  std::array<Class, TypeCounts::width + 1> classes;
  TypeCounts counts;
  for (Class& type : classes) counts.record(type);
  for (int i = 0; i < 1000; i++) counts.record(classes.back());
  const size_t place =
      std::find(counts.classes.begin(), counts.classes.end(), &classes.back()) - counts.classes.begin();
  REQUIRE(place < TypeCounts::width);
  CHECK(counts.counts[place].get() > 10 * counts.others.get());
  CHECK(counts.others.get() > 0);
}

}  // namespace
}  // namespace thresher::test
