#include <catch2/catch.hpp>
#include <random>

#include "shark/driver/MethodPattern.h"
#include "shark/ir/Graph.h"
#include "shark/leaves/BigIntegers.h"
#include "shark/leaves/Leaves.h"
#include "vm/code/Profile.h"
#include "vm/objects/Class.h"

namespace thresher::test {
namespace {

void connect(shark::Block* from, shark::Block* to) {
  from->successors.push_back(to);
  to->predecessors.push_back(from);
}

// An int[] outside the heap.
class LooseInts {
 public:
  explicit LooseInts(const std::vector<uint32_t>& values) : words_((Array::dataOffset / 8) + values.size() + 1) {
    array()->set(Array::lengthOffset, static_cast<int32_t>(values.size()));
    std::ranges::copy(values, array()->data<uint32_t>());
  }
  Array* array() { return reinterpret_cast<Array*>(words_.data()); }

  uint64_t modulo(uint32_t divisor) {
    uint64_t rest = 0;
    for (const uint32_t digit : array()->elements<uint32_t>()) rest = (rest << 32 | digit) % divisor;
    return rest;
  }

 private:
  std::vector<uint64_t> words_;
};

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

TEST_CASE("A product of magnitudes has the product of their remainders") {
  constexpr uint32_t prime = 4294967291;
  auto random = std::mt19937(GENERATE(1, 2, 3));
  const auto digits = [&](size_t count) {
    std::vector<uint32_t> values(count);
    for (uint32_t& value : values) value = random() % 3 == 0 ? UINT32_MAX : random();
    return values;
  };
  for (int32_t length = 1; length < 400; length += 1 + (length / 4)) {
    const auto other = static_cast<int32_t>(1 + (random() % 9));
    LooseInts x(digits(length));
    LooseInts y(digits(other));
    LooseInts product(digits(length + other));
    REQUIRE(shark::multiplyMagnitudes(x.array(), length, y.array(), other, product.array()) == 0);
    CHECK(product.modulo(prime) == x.modulo(prime) * y.modulo(prime) % prime);
    CHECK(shark::multiplyMagnitudes(x.array(), length + 1, y.array(), other, product.array()) == shark::Leaf::refused);
    CHECK(shark::multiplyMagnitudes(x.array(), length, y.array(), other, x.array()) == shark::Leaf::refused);
  }
}

TEST_CASE("A call's profile finds a common receiver that came late") {
  std::array<Class, 3> classes;
  TypeCounts counts;
  for (Class& type : classes) counts.record(type);
  for (int i = 0; i < 1000; i++) counts.record(classes[2]);
  const size_t place = counts.classes[0] == &classes[2] ? 0 : 1;
  CHECK(counts.classes[place] == &classes[2]);
  CHECK(counts.counts[place].get() > 10 * counts.others.get());
  CHECK(counts.others.get() > 0);
}

}  // namespace
}  // namespace thresher::test
