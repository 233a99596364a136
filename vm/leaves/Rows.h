// How a file lists its leaves. A function takes its method's arguments, with the receiver first, and a boolean as an
// int32_t. A framed one may take the thread before them.
#pragma once

#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "vm/leaves/Leaves.h"

namespace thresher::leaves {

template <auto function>
struct FromLocals;

template <class Outcome, class... Parameters, Outcome (*function)(Parameters...)>
struct FromLocals<function> {
  template <class T>
  static constexpr size_t slotsFor = std::is_same_v<T, Thread&> ? 0 : (std::is_same_v<T, int64_t> ? 2 : 1);
  static constexpr size_t slots = (slotsFor<Parameters> + ...);
  static constexpr Slot refusal = std::is_pointer_v<Outcome> ? 0 : toSlot(Leaf::refused);

  template <class T>
  static T take(Thread& thread, const Slot*& locals) {
    if constexpr (std::is_same_v<T, Thread&>) {
      return thread;
    } else {
      return fromSlot<T>(*std::exchange(locals, locals + slotsFor<T>));
    }
  }

  static Slot call(Thread& thread, const Slot* locals) {
    const Outcome outcome = std::apply(function, std::tuple<Parameters...>{take<Parameters>(thread, locals)...});
    if constexpr (std::is_pointer_v<Outcome>) {
      return toSlot(outcome);
    } else {
      return outcome == Leaf::refused ? refusal : toSlot(static_cast<int32_t>(outcome));
    }
  }
};

template <auto function>
Leaf plain(std::string_view className, const char* name, std::string_view descriptor,
           BasicType writes = BasicType::Void, std::string_view besides = {}) {
  using Adapter = FromLocals<function>;
  return {className, name,   descriptor, Adapter::call, Adapter::refusal, reinterpret_cast<void*>(function),
          writes,    besides};
}

template <auto function>
Leaf framed(std::string_view className, const char* name, std::string_view descriptor) {
  using Adapter = FromLocals<function>;
  static_assert(Adapter::slots <= Leaf::mostSlots);
  return {className, name, descriptor, Adapter::call, Adapter::refusal};
}

std::span<const Leaf> aesRows();
std::span<const Leaf> base64Rows();
std::span<const Leaf> bigIntegerRows();
std::span<const Leaf> chaChaRows();
std::span<const Leaf> charsetRows();
std::span<const Leaf> checksumRows();
std::span<const Leaf> comparisonRows();
std::span<const Leaf> digestRows();
std::span<const Leaf> ghashRows();
std::span<const Leaf> hashRows();
std::span<const Leaf> searchRows();
std::span<const Leaf> sortingRows();
std::span<const Leaf> utf8Rows();
std::span<const Leaf> x25519Rows();

}  // namespace thresher::leaves
