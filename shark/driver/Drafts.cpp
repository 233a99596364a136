#include "shark/driver/Drafts.h"

#include <algorithm>
#include <limits>
#include <set>

#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

// A method that does more in one call needs LLVM's loop passes, and its calls say little of how hot it is.
constexpr double mostNodesPerRun = 2000;
// One that samples counts in its loops too, but a call that has begun stays in the draft.
constexpr double mostSampledNodesPerRun = 1e6;
// A call is worth about 25 nodes, and those to be sampled must come to a tenth of the method's work.
constexpr double mostNodesPerSampledCall = 250;
// Each lets callees be inlined whose own calls may need the next.
constexpr uint8_t mostDraftsForSamples = 4;

bool mayBeDrafted(const Task& task) { return task.tier == Tier::Optimized && !task.loop && settings.tieredCompilation; }

// Infinite for a graph that the fast instruction selector cannot take.
double nodesPerRunOf(const Graph& graph) {
  constexpr double unfit = std::numeric_limits<double>::infinity();
  double nodesPerRun = 0;
  for (const Block* block : graph.blocks) {
    if (std::ranges::any_of(block->nodes, [](const Node* x) { return isVector(x->type); })) return unfit;
    const auto nodes = std::ranges::count_if(block->nodes, [](const Node* x) { return hasCost(*x); });
    nodesPerRun += block->frequency * static_cast<double>(nodes);
  }
  return graph.snippets.empty() ? nodesPerRun : unfit;
}

}  // namespace

Draft firstChoiceOfDraft(const Task& task, uint64_t backlog) {
  const bool isStressed = settings.stressSeed != 0 && (settings.stressSeed + task.method->name->hash()) % 2 == 0;
  const bool hurries = backlog >= settings.draftBacklog || isStressed;
  return mayBeDrafted(task) && !task.isInterpreted() && !task.replacesDraft && hurries ? Draft::ForBacklog
                                                                                       : Draft::None;
}

Draft reviseChoiceOfDraft(const Task& task, Draft choice, const Graph& graph) {
  if (choice == Draft::ForSamples || !mayBeDrafted(task)) return choice;
  const double nodesPerRun = nodesPerRunOf(graph);
  if (choice == Draft::ForBacklog && nodesPerRun <= mostNodesPerRun) return choice;
  uint8_t& drafts = task.entryPoint->draftsForSamples;
  if (drafts == mostDraftsForSamples ||
      nodesPerRun >= std::min(mostSampledNodesPerRun, graph.unsampledCallsPerRun * mostNodesPerSampledCall))
    return Draft::None;
  drafts++;
  return Draft::ForSamples;
}

void makeDraft(Graph& graph) {
  // The world can stop here, as it can in the prologue.
  Block& entry = *graph.blocks.front();
  entry.nodes.insert(std::ranges::find_if(entry.nodes, [](const Node* x) { return x->op != Op::Parameter; }),
                     graph.newNode({.op = Op::Count, .block = &entry}));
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
