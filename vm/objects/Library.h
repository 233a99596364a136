// Typed access to what Library.def lists: library::Thread_class, library::Thread_daemon, library::Thread_run.
// All are set by bootstrapClasses.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

#include "vm/objects/Object.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Fatal.h"
#include "vm/support/Settings.h"

namespace thresher {

class Method;

namespace library {

// What a safe thread loaded could move before it was used.
inline void verifyReferenceLoad() {
  if (settings.verifyHeap && !mayLoadReferences()) [[unlikely]]
    fatal("heap verification: a thread that is blocked or in native code loads a reference");
}

template <class T>
struct KnownField {
  uint32_t offset = 0;

  // Whether this release has it.
  [[nodiscard]] bool exists() const { return offset != 0; }
  T get(Object& object) const {
    if constexpr (isReference<T>) verifyReferenceLoad();
    return object.get<T>(offset);
  }
  void set(Object& object, T value) const { object.set(offset, value); }
  // For volatile fields.
  ReferenceSlot slot(Object& object) const {
    verifyReferenceLoad();
    return object.referenceAt(offset);
  }
  std::atomic_ref<T> atomic(Object& object) const { return std::atomic_ref<T>(*object.address<T>(offset)); }
};

// Takes the java.lang.Thread, wherever the field is.
template <class T>
struct HeldField : KnownField<T> {
  static Object& holderOf(Object& thread);

  T get(Object& thread) const { return KnownField<T>::get(holderOf(thread)); }
  void set(Object& thread, T value) const { KnownField<T>::set(holderOf(thread), value); }
  std::atomic_ref<T> atomic(Object& thread) const { return KnownField<T>::atomic(holderOf(thread)); }
};

#define UNTIL(release, ...) __VA_ARGS__
#define SINCE(release, ...) __VA_ARGS__
#define INSTEAD(release, ...)
#define HELD(name, type) inline HeldField<type> Thread_##name;
#define CLASS(name, internalName) inline ::thresher::Class* name##_class = nullptr;
#define FIELD(holder, name, type) inline KnownField<type> holder##_##name;
#define STATIC(holder, name, type) inline KnownField<type> holder##_##name;
#define INJECTED(holder, name, type) inline KnownField<type> holder##_##name;
#define METHOD(holder, name, javaName, descriptor) inline Method* holder##_##name = nullptr;
#include "vm/objects/Library.def"
#undef CLASS
#undef FIELD
#undef STATIC
#undef INJECTED
#undef METHOD
#undef HELD
#undef UNTIL
#undef SINCE
#undef INSTEAD

template <class T>
Object& HeldField<T>::holderOf(Object& thread) {
  // The holder is pinned, so a safe thread may load it too.
  return FieldHolder_class == nullptr ? thread
                                      : *thread.referenceAt(Thread_holder.offset).load(std::memory_order_acquire);
}

// For bootstrapClasses and the layout of classes.
struct KnownClass {
  ::thresher::Class** place;
  std::string_view name;
};
std::span<const KnownClass> knownClasses();

struct InjectedField {
  ::thresher::Class** holder;
  uint32_t* offset;
  bool isReference;  // or else an address
};
std::span<const InjectedField> injectedFields();

// Once the classes are loaded and laid out. A missing member is fatal.
void findMembers();

}  // namespace library
}  // namespace thresher
