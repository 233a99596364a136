// A natural loop of a graph, and the block before it where hoisted work goes.
#pragma once

#include <set>
#include <vector>

#include "shark/ir/Graph.h"
#include "shark/ir/Knowledge.h"

namespace thresher::shark {

class Loop {
 public:
  // The loops that have one way in, inner ones first.
  static std::vector<Loop> findAll(Graph& graph);

  [[nodiscard]] bool contains(const Block* block) const { return members_[block->id]; }
  [[nodiscard]] bool isInvariant(const Node* node) const { return node->block == nullptr || !contains(node->block); }
  [[nodiscard]] bool runsEveryIteration(const Block* block) const;
  [[nodiscard]] bool has(bool (*test)(const Node&)) const;
  [[nodiscard]] bool mayChange(Alias alias) const {
    return alias != Alias::Immutable && (changesAny_ || changed_.contains(alias));
  }
  // Whether a guard before the loop may stand for the Guard, Check or Branch.
  [[nodiscard]] bool mayGuess(const Node& test) const;

  void hoist(Node& node) const;
  // A new node before the loop.
  Node* emit(Node node) const;
  Node* guard(Node* test) const;

  Graph* graph;
  Block* header;
  Block* preheader;
  std::vector<Block*> blocks;  // in order
  FrameState* entryState;      // null if nothing may be assumed before the loop

 private:
  Loop(Graph& graph, Block& header);

  std::vector<bool> members_;
  std::set<Alias> changed_;
  bool changesAny_ = false;
};

// Whether it loads a field that another thread changes only while this one polls.
bool changesAtPolls(const Node& node);
void hoistInvariants(const Loop& loop, Knowledge& knowledge);

// If the loop counts towards an invariant limit, removes its poll and what range checks it can.
void optimizeCountedLoop(const Loop& loop);

}  // namespace thresher::shark
