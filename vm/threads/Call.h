// Calling Java from C++.
#pragma once

#include <array>
#include <span>

#include "vm/classfile/BasicType.h"
#include "vm/support/Result.h"

namespace thresher {

class Method;
class Thread;

// Calls exactly `method`: the caller has selected it and initialised its class. One Slot for each argument, the
// receiver first, a long or a double too. No exception is pending.
Result<Slot> callMethod(Thread& thread, Method& method, std::span<const Slot> arguments);

template <class R = void, class... Arguments>
Result<R> call(Thread& thread, Method& method, Arguments... arguments) {
  const std::array<Slot, sizeof...(Arguments)> slots{toSlot(arguments)...};
  [[maybe_unused]] const Slot result = TRY(callMethod(thread, method, slots));
  if constexpr (std::is_void_v<R>)
    return {};
  else
    return fromSlot<R>(result);
}

}  // namespace thresher
