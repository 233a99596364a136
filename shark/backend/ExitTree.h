// Exits have most of their values in common: those of the frames further out, for one. So an exit stores only its own,
// and goes on to code that stores the rest for several.
#pragma once

#include <cstddef>
#include <vector>

#include "shark/ir/Graph.h"

namespace thresher::shark {

class ExitTree {
 public:
  // It stores the values of `state` from its parent's `end` up to its own, and goes on to the parent.
  struct Part {
    const FrameState* state;
    size_t end;
    size_t parent;
  };

  explicit ExitTree(const std::vector<FrameState*>& exits);

  // The root stores nothing, and calls the VM.
  [[nodiscard]] size_t root() const { return root_; }

  // Each exit's own, by its number; then the root, and the shared ones.
  std::vector<Part> parts;

 private:
  using Exits = std::vector<FrameState*>::const_iterator;

  void attach(Exits first, Exits last, size_t parent);

  size_t root_;
};

}  // namespace thresher::shark
