// Moving an OS thread from one stack to another, by the C library's own means. A stack is first entered by
// `setcontext`, and from then on by `_longjmp`, which makes no system call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace thresher {

// It lies on the stack that was left.
struct ResumePoint;

// Both leave a way back in `from`, and return once some thread has taken it. All that is needed to resume lies on the
// stack above `top`, with the callee-saved registers in the clear.
void switchStacks(ResumePoint*& from, uintptr_t& top, ResumePoint& to);
// `body` never returns.
void startOnStack(ResumePoint*& from, uintptr_t& top, std::span<std::byte> stack, void (*body)());

// An address below the caller's frame.
[[gnu::noinline]] inline uintptr_t addressBelowFrame() {
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
}

}  // namespace thresher
