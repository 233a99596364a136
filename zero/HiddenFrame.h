// The interpreter's C++ frame and registers hold copies of whatever it has lately handled, and would keep that alive
// through a long call. It needs none of them, so it hides them from the collector while it calls out.
#pragma once

#include <array>
#include <utility>

#include "vm/stacks/Switch.h"
#include "vm/threads/Thread.h"

namespace thresher::zero {

// Zeros that are live across the call take the callee-saved registers. The thread takes one too.
inline std::array<volatile uintptr_t, THRESHER_SAVED_REGISTERS - 1> registerFillers{};

// `scannedEnd` is below the frame that called the interpreter, and that saved its own caller's registers with
// __builtin_unwind_init. `function` keeps no reference in its own variables.
template <auto function, class Callee, class Arguments>
[[gnu::noinline]] Slot callHidingInterpreter(Thread& thread, uintptr_t scannedEnd, Callee& callee,
                                             Arguments* arguments) {
  const StackSegment segment{thread.mutator.segment, scannedEnd};
  thread.mutator.segment = &segment;
  const auto use = [&](uintptr_t zero) { thread.sink = reinterpret_cast<Object*>(zero); };
  const Slot result = [&]<size_t... index>(std::index_sequence<index...>) {
    const std::array zeros{registerFillers[index]...};
    const Slot returned = function(thread, callee, arguments);
    (use(zeros[index]), ...);
    return returned;
  }(std::make_index_sequence<registerFillers.size()>());
  thread.mutator.segment = segment.previous;
  return result;
}

}  // namespace thresher::zero
