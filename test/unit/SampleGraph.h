// A graph for the tests that need no front end.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "shark/ir/Graph.h"
#include "vm/objects/Code.h"

namespace thresher::test {

// For a word n and a double x: floor(fma(x, x, n + 0.37)) for n below 12, by a switch of constants, or else x.
inline void buildSwitchOfFmas(shark::Graph& graph, uint32_t wordSize) {
  using namespace shark;
  constexpr int arms = 12;
  const auto add = [&](Block* block, Node node) {
    node.block = block;
    return block->nodes.emplace_back(graph.newNode(std::move(node)));
  };
  graph.name = "subject";
  graph.layout = {.wordSize = wordSize, .codeSlots = 16};
  Block* entry = graph.blocks.front();
  Node* key = add(entry, {.op = Op::Parameter, .type = Type::Int});
  Node* x = add(entry, {.op = Op::Parameter, .type = Type::Double, .place = wordArguments});
  add(entry, {.op = Op::Switch, .inputs = {key}});
  for (int i = 0; i <= arms; i++) {
    Block* arm = entry->successors.emplace_back(graph.newBlock());
    arm->predecessors.push_back(entry);
    Node* result = x;
    if (i < arms) {
      entry->keys.push_back(i);
      Node* addend = graph.constant(Type::Double, std::bit_cast<int64_t>(i + 0.37));
      result = add(arm, {.op = Op::FusedMultiplyAdd, .type = Type::Double, .inputs = {x, x, addend}});
      result = add(arm, {.op = Op::Floor, .type = Type::Double, .inputs = {result}});
    }
    add(arm, {.op = Op::Return, .inputs = {result}});
  }
  graph.orderBlocks();
}

}  // namespace thresher::test
