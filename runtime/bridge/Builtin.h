// Lets a native method read like its Java declaration:
//
//   Result<Object*> componentType(Thread& thread, Class& self);
//   builtin<componentType>("java/lang/Class", "getComponentType");
//
// After the thread come the receiver, unless the method is static, and the arguments. A primitive is bool, int8_t,
// uint16_t, int16_t, int32_t, int64_t, float or double. A reference is Object, Array, or Class for a
// java.lang.Class: a pointer if it may be null, a C++ reference if null raises NullPointerException.
#pragma once

#include <array>
#include <string_view>
#include <type_traits>
#include <utility>

#include "vm/natives/Binding.h"
#include "vm/objects/Class.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace builtins {

template <class T>
T decode(Slot slot) {
  if constexpr (std::is_same_v<T, Class*>) {
    return slot == 0 ? nullptr : &Class::ofMirror(*fromSlot<Object*>(slot));
  } else if constexpr (std::is_reference_v<T>) {
    return *decode<std::remove_reference_t<T>*>(slot);
  } else {
    return fromSlot<T>(slot);
  }
}

template <class T>
Slot encode(T value) {
  if constexpr (std::is_same_v<T, Class*>) {
    return value == nullptr ? 0 : toSlot(value->mirror);
  } else {
    return toSlot(value);
  }
}

template <class T>
Slot encode(Result<T> result) {
  if constexpr (std::is_void_v<T>) {
    return 0;
  } else {
    return encode(std::move(result).value());
  }
}

template <class T>
constexpr unsigned slotsFor = std::is_same_v<T, int64_t> || std::is_same_v<T, double> ? 2 : 1;

template <auto function, class R, class... Parameters>
Slot invoke(Thread& thread, [[maybe_unused]] const Slot* locals, R (* /*deduced*/)(Thread&, Parameters...)) {
  [[maybe_unused]] static constexpr auto positions = [] {
    std::array<unsigned, sizeof...(Parameters) + 1> starts{0, slotsFor<Parameters>...};
    for (size_t i = 1; i < starts.size(); i++) starts[i] += starts[i - 1];
    return starts;
  }();
  return [&]<size_t... i>(std::index_sequence<i...>) -> Slot {
    if (((std::is_reference_v<Parameters> && locals[positions[i]] == 0) || ...)) {
      return encode(Result<void>(thread.raise(Error::NullPointer)));
    }
    if constexpr (std::is_void_v<R>) {
      function(thread, decode<Parameters>(locals[positions[i]])...);
      return 0;
    } else {
      return encode(function(thread, decode<Parameters>(locals[positions[i]])...));
    }
  }(std::index_sequence_for<Parameters...>{});
}

}  // namespace builtins

// For a registerNatives whose methods are all builtins, and the like.
inline void doNothing(Thread& /*thread*/) {}

template <auto function>
void builtin(std::string_view className, std::string_view name, std::string_view descriptor = {}) {
  addBuiltin(className, name, descriptor,
             [](Thread& thread, const Slot* locals) { return builtins::invoke<function>(thread, locals, +function); });
}

}  // namespace thresher
