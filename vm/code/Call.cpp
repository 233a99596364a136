#include "vm/code/Call.h"

#include <alloca.h>

#include "vm/code/Invoke.h"
#include "vm/heap/Heap.h"
#include "vm/support/Fatal.h"

namespace thresher {

Result<Slot> callMethod(Thread& thread, Method& method, std::span<const Slot> arguments) {
  const Signature& signature = *method.signature;
  VM_CHECK(arguments.size() == signature.parameters.size());
  auto* locals = static_cast<Slot*>(alloca((signature.slotCount + 1) * sizeof(Slot)));
  locals[0] = 0;
  for (size_t i = 0, slot = 0; i < arguments.size(); slot += slotsOf(signature.parameters[i++])) {
    locals[slot] = arguments[i];
  }

  const bool wasFrozen = thread.frozen.load(std::memory_order_relaxed) != 0;
  if (wasFrozen) thread.thaw();
  const Slot result = invoke(thread, *method.code.load(std::memory_order_acquire), locals);
  if (wasFrozen) thread.freeze();
  heap::keepAlive(&method);
  if (thread.exception != nullptr) return Thrown{};
  return result;
}

}  // namespace thresher
