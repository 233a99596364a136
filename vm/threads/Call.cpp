#include "vm/threads/Call.h"

#include <alloca.h>

#include "vm/heap/Heap.h"
#include "vm/support/Fatal.h"
#include "vm/support/Settings.h"
#include "vm/threads/Invoke.h"

namespace thresher {

Result<Slot> callMethod(Thread& thread, Method& method, std::span<const Slot> arguments) {
  const Signature& signature = *method.signature;
  VM_CHECK(arguments.size() == signature.parameters.size() && !thread.mutator.isSafe());
  auto* locals = static_cast<Slot*>(alloca((signature.slotCount + 1) * sizeof(Slot)));
  locals[0] = 0;
  for (size_t i = 0, slot = 0; i < arguments.size(); slot += slotsOf(signature.parameters[i++])) {
    locals[slot] = arguments[i];
  }

  const uint32_t localFloor = std::exchange(thread.localFloor, thread.localCount);
  if (settings.isDebuggable) thread.poll();  // compiled code would put a suspension off
  Code* code = thread.isWatched.load(std::memory_order_relaxed) ? &method.interpreted
                                                                : method.code.load(std::memory_order_acquire);
  thread.upcalls++;
  const Slot result = invoke(thread, *code, locals);
  thread.upcalls--;
  thread.localFloor = localFloor;
  heap::keepAlive(&method);
  if (thread.exception != nullptr) return Thrown{};
  return result;
}

}  // namespace thresher
