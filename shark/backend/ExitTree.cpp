#include "shark/backend/ExitTree.h"

#include <algorithm>

namespace thresher::shark {
namespace {

constexpr size_t storesWorthABlock = 3;

}  // namespace

ExitTree::ExitTree(const std::vector<FrameState*>& exits) : parts(exits.size() + 1), root_(exits.size()) {
  std::vector<FrameState*> sorted = exits;
  std::ranges::sort(sorted, [](const FrameState* a, const FrameState* b) {
    return std::ranges::lexicographical_compare(a->passed, b->passed, {}, &Node::id, &Node::id);
  });
  if (!sorted.empty()) attach(sorted.begin(), sorted.end(), root_);
}

// The exits are in order, and all start with the parent's values.
void ExitTree::attach(Exits first, Exits last, size_t parent) {
  const std::vector<Node*>& values = (*first)->passed;
  const size_t common = std::ranges::mismatch(values, last[-1]->passed).in1 - values.begin();
  if ((common - parts[parent].end) * (last - first - 1) >= storesWorthABlock) {
    parts.push_back({*first, common, parent});
    parent = parts.size() - 1;
  }
  for (; first != last && (*first)->passed.size() == common; ++first) parts[(*first)->exit] = {*first, common, parent};
  while (first != last) {
    const Node* next = (*first)->passed[common];
    const auto end = std::find_if(first, last, [&](const FrameState* each) { return each->passed[common] != next; });
    attach(first, end, parent);
    first = end;
  }
}

}  // namespace thresher::shark
