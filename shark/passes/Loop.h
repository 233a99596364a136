// A natural loop of a graph, and the block before it where hoisted work goes.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "shark/ir/Graph.h"
#include "shark/ir/VmQueries.h"

namespace thresher::shark {

class Loop {
 public:
  // The loops that have one way in, inner ones first.
  static std::vector<Loop> findAll(Graph& graph);

  [[nodiscard]] bool contains(const Block* block) const { return block->id < members_.size() && members_[block->id]; }
  [[nodiscard]] bool isInvariant(const Node* node) const { return node->block == nullptr || !contains(node->block); }
  [[nodiscard]] bool runsEveryIteration(const Block* block) const;
  [[nodiscard]] bool has(bool (*test)(const Node&)) const;
  [[nodiscard]] bool mayChange(Alias alias) const {
    return alias != Alias::Immutable && (changesAny_ || changed_.contains(alias));
  }
  // Whether a guard before the loop may stand for the Guard, Check or Branch.
  [[nodiscard]] bool maySpeculate(const Node& test) const;

  void hoist(Node& node) const;
  // A new node before the loop.
  Node* emit(Node node) const;
  Node* guard(Node* test) const;

  Graph* graph;
  Block* header;
  Block* preheader;
  std::vector<Block*> blocks;   // in order
  FrameState* entryState;       // null if nothing may be assumed before the loop
  FrameState* shortEntryState;  // null unless it may be assumed to have few rounds

 private:
  Loop(Graph& graph, Block& header);

  std::vector<bool> members_;
  std::set<Alias> changed_;
  bool changesAny_ = false;
};

// Whether it loads a field that another thread changes only while this one polls.
bool changesAtPolls(const Node& node);
void hoistInvariants(const Loop& loop, VmQueries& vm);
// If so, the loops must be found again.
bool unswitch(const Loop& loop, VmQueries& vm);

// The loop goes on into `body` while counter + bias is below the limit, or above it if it counts down.
struct Counting {
  Node* counter;
  Node* step;    // the Add or Subtract that gives the next value
  Node* stride;  // its other operand
  int64_t bias;
  Node* biased = nullptr;  // that sum, if there is a bias
  Node* limit;
  bool up;
  bool inclusive;
  Block* body;
};

// If the loop counts towards an invariant limit, removes what range checks it can, and says how it counts.
std::optional<Counting> optimizeCountedLoop(const Loop& loop);
// Takes the poll out of such a loop, if it is tight and has no other. The graph's blocks must then be ordered again.
void mineStrips(const Loop& loop, const Counting& counting, VmQueries& vm);
// The last change to a loop: other passes look for the poll in its header.
void sinkPoll(const Loop& loop);

}  // namespace thresher::shark
