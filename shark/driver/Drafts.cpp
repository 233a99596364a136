#include "shark/driver/Drafts.h"

#include <algorithm>
#include <set>

#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

// A method that does more in one call needs LLVM's loop passes, and its calls say little of how hot it is.
constexpr double mostNodesPerRun = 2000;

}  // namespace

bool wantsDraft(const Task& task, uint64_t backlog) {
  if (task.tier != Tier::Optimized || task.loop || task.replacesDraft || task.isInterpreted()) return false;
  return backlog >= settings.draftBacklog ||
         (settings.stressSeed != 0 && (settings.stressSeed + task.method->name->hash()) % 2 == 0);
}

bool makeDraft(Graph& graph) {
  double nodesPerRun = 0;
  for (const Block* block : graph.blocks) {
    if (std::ranges::any_of(block->nodes, [](const Node* x) { return isVector(x->type); })) return false;
    const auto nodes = std::ranges::count_if(block->nodes, [](const Node* x) { return hasCost(*x); });
    nodesPerRun += block->frequency * static_cast<double>(nodes);
  }
  if (nodesPerRun > mostNodesPerRun || !graph.snippets.empty()) return false;
  // The world can stop here, as it can in the prologue.
  Block& entry = *graph.blocks.front();
  entry.nodes.insert(std::ranges::find_if(entry.nodes, [](const Node* x) { return x->op != Op::Parameter; }),
                     graph.newNode({.op = Op::Count, .block = &entry}));
  return true;
}

std::vector<InlinedProfile> copyInlinedProfiles(const Graph& graph, const Oracle& oracle) {
  std::set<Ref> seen{Oracle::root};
  std::vector<InlinedProfile> profiles;
  for (const Position& position : graph.positions) {
    Method& method = oracle.method(position.method);
    if (seen.insert(position.method).second && Profile::find(method) != nullptr)
      profiles.push_back({position.method, copyProfile(method)});
  }
  return profiles;
}

}  // namespace thresher::shark
