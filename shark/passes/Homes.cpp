// A debugger reads a compiled frame while that is inside a call or waits for a lock, when its registers cannot be
// found. So the values of the frame state there are first stored in homes: slots that follow the frame's record.
//
// This comes after all other passes, so it keeps no object from being removed. A constant needs no home, a value that
// several locals hold needs one, and a store serves every later call that it dominates.
#include <algorithm>
#include <map>
#include <ranges>

#include "shark/passes/Passes.h"
#include "vm/code/FrameMap.h"

namespace thresher::shark {
namespace {

struct Site {
  Node* call;  // or lock
  FrameState* state;
};

// From a store to the last site that relies on it.
struct Stay {
  Node* value;
  const Node* before;  // where the store goes
  std::vector<const Site*> sites;
};

std::vector<Site> findSites(const Graph& graph) {
  std::vector<Site> sites;
  for (const Block* block : graph.blocks) {
    Node* call = nullptr;
    for (Node* node : block->nodes) {
      if (node->op == Op::Call) call = node;
      if (node->op == Op::Lock && node->state != nullptr) sites.push_back({node, node->state});
      if (call != nullptr && node->state != nullptr && node->state->isAfterCall)
        sites.push_back({std::exchange(call, nullptr), node->state});
    }
  }
  return sites;
}

class Homes {
 public:
  Homes(Graph& graph, const std::vector<Site>& sites)
      : graph_(graph), sites_(sites), number_(graph.nodeCount()), staysOf_(graph.nodeCount()) {
    uint32_t count = 0;
    for (const Block* block : graph.blocks) {
      for (const Node* node : block->nodes) number_[node->id] = count++;
    }
  }

  void run() {
    for (const Site& site : sites_) {
      // A position of its own lets the frame say which state holds.
      graph_.positions.push_back(graph_.positions[site.call->position]);
      site.call->position = static_cast<int32_t>(graph_.positions.size() - 1);
      site.state->site = callSite(site.call->position, site.call->op == Op::Lock);
      site.state->forEachValue([&](Node* value) {
        if (needsHome(*value, site)) require(*value, site);
      });
    }
    for (const Stay& stay : stays_) place(stay);
    for (Block* block : graph_.blocks) insertStores(*block);
  }

 private:
  using Ranges = std::map<uint32_t, uint32_t>;  // of nodes' numbers, from the first to the last

  // What is made from the call on is its result, which is passed as in any other exit.
  [[nodiscard]] bool needsHome(const Node& value, const Site& site) const {
    if (value.isFloating() || site.state->findObject(&value) != nullptr) return false;
    return value.block != site.call->block || value.op == Op::Phi || number_[value.id] < number_[site.call->id];
  }

  void require(Node& value, const Site& site) {
    for (const size_t index : staysOf_[value.id]) {
      Stay& stay = stays_[index];
      const bool isStored = stay.before->block == site.call->block ? number_[stay.before->id] <= number_[site.call->id]
                                                                   : stay.before->block->dominates(site.call->block);
      if (isStored) return stay.sites.push_back(&site);
    }
    // The store goes where it runs least often, and so out of loops.
    const Block* rarest = site.call->block;
    for (const Block* block = rarest; block != value.block;) {
      block = block->dominator;
      if (block->frequency < rarest->frequency) rarest = block;
    }
    staysOf_[value.id].push_back(stays_.size());
    stays_.push_back({&value, rarest == site.call->block ? site.call : rarest->nodes.back(), {&site}});
  }

  [[nodiscard]] Ranges rangesOf(const Stay& stay) const {
    Ranges ranges;
    std::vector<const Node*> ends;
    std::ranges::transform(stay.sites, std::back_inserter(ends), &Site::call);
    while (!ends.empty()) {
      const Node& end = *ends.back();
      ends.pop_back();
      const bool hasStore = end.block == stay.before->block;
      const auto [range, isNew] = ranges.try_emplace(number_[(hasStore ? stay.before : end.block->nodes.front())->id]);
      range->second = std::max(range->second, number_[end.id]);
      if (!isNew || hasStore) continue;
      for (const Block* predecessor : end.block->predecessors) ends.push_back(predecessor->nodes.back());
    }
    return ranges;
  }

  static bool overlap(const Ranges& taken, const Ranges& wanted) {
    return std::ranges::any_of(wanted, [&](const auto& range) {
      const auto after = taken.upper_bound(range.second);
      return after != taken.begin() && std::prev(after)->second >= range.first;
    });
  }

  void place(const Stay& stay) {
    // A vector takes several homes in a row.
    const Ranges ranges = rangesOf(stay);
    const size_t count = passedSlots(stay.value->type);
    uint32_t place = 0;
    for (uint32_t home = 0; home < std::min(taken_.size(), place + count); home++) {
      if (overlap(taken_[home], ranges)) place = home + 1;
    }
    taken_.resize(std::max(taken_.size(), place + count));
    for (size_t i = 0; i < count; i++) taken_[place + i].insert(ranges.begin(), ranges.end());
    graph_.homeCount = static_cast<uint32_t>(taken_.size());

    stores_[stay.before].push_back(
        graph_.newNode({.op = Op::StoreHome, .inputs = {stay.value}, .place = place, .block = stay.before->block}));
    Node* home = graph_.newNode({.op = Op::Home, .type = stay.value->type, .place = place});
    for (const Site* site : stay.sites) {
      site->state->forEachValue([&](Node*& value) { value = value == stay.value ? home : value; });
    }
  }

  void insertStores(Block& block) {
    for (Node* node : std::exchange(block.nodes, {})) {
      if (const auto found = stores_.find(node); found != stores_.end())
        block.nodes.insert(block.nodes.end(), found->second.begin(), found->second.end());
      block.nodes.push_back(node);
    }
  }

  Graph& graph_;
  const std::vector<Site>& sites_;
  std::vector<uint32_t> number_;              // by node
  std::vector<std::vector<size_t>> staysOf_;  // by node
  std::vector<Stay> stays_;
  std::vector<Ranges> taken_;  // by home
  std::map<const Node*, std::vector<Node*>> stores_;
};

}  // namespace

bool storeHomes(Graph& graph) {
  const std::vector<Site> sites = findSites(graph);
  if (!sites.empty()) Homes(graph, sites).run();
  return !sites.empty();
}

}  // namespace thresher::shark
