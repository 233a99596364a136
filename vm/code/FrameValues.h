// How the values of a frame state are laid out, in the compiler's graph, in the table of exits and in a Resumption.
// Each frame in turn, the outermost first, has the object that its synchronized method has locked, then its locals,
// then its operand stack.
#pragma once

#include <cstddef>
#include <span>

namespace thresher {

template <class Value>
struct FrameValues {
  static constexpr size_t sizeOf(size_t localCount, size_t stackDepth) { return 1 + localCount + stackDepth; }

  // Takes one frame from the front of `values`.
  FrameValues(std::span<Value>& values, size_t localCount, size_t stackDepth)
      : lock(values.front()), locals(values.subspan(1, localCount)), stack(values.subspan(1 + localCount, stackDepth)) {
    values = values.subspan(sizeOf(localCount, stackDepth));
  }

  Value& lock;
  std::span<Value> locals;
  std::span<Value> stack;
};

}  // namespace thresher
