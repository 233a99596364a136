// Access to what Deferred.def lists. Each member's class is loaded and initialised when the member is first used.
#pragma once

#include <atomic>

#include "vm/allocation/Allocation.h"
#include "vm/objects/Class.h"
#include "vm/threads/Call.h"

namespace thresher {

class DeferredMethod {
 public:
  constexpr DeferredMethod(const char* holder, const char* name, const char* descriptor,
                           uint16_t changedIn = UINT16_MAX, const char* newer = nullptr)
      : holder_(holder), name_(name), descriptor_(descriptor), changedIn_(changedIn), newer_(newer) {}

  Result<Method*> find(Thread& thread);

  template <class R = void, class... Arguments>
  Result<R> call(Thread& thread, Arguments... arguments) {
    return thresher::call<R>(thread, *TRY(find(thread)), arguments...);
  }
  // For a constructor.
  template <class... Arguments>
  Result<Object*> construct(Thread& thread, Arguments... arguments) {
    Object* object = TRY(allocateInstance(thread, *TRY(find(thread))->holder));
    TRY(call(thread, object, arguments...));
    return object;
  }

 private:
  const char* holder_;
  const char* name_;
  const char* descriptor_;
  uint16_t changedIn_;
  const char* newer_;
  std::atomic<Method*> found_{nullptr};
};

class DeferredField {
 public:
  constexpr DeferredField(const char* holder, const char* name) : holder_(holder), name_(name) {}

  Result<Field*> find(Thread& thread);
  // An instance of the field's class, on which no constructor has run.
  Result<Object*> allocateHolder(Thread& thread) { return allocateInstance(thread, *TRY(find(thread))->holder); }

  template <class T>
  Result<T> get(Thread& thread, Object& object) {
    return object.get<T>(TRY(find(thread))->offset);
  }

  // `object` is null for a static field.
  template <class T>
  Result<void> set(Thread& thread, Object* object, T value) {
    const Field& field = *TRY(find(thread));
    storeValue((object == nullptr ? field.holder->mirror : object)->address<char>(field.offset), field.type,
               toSlot(value));
    return {};
  }

 private:
  const char* holder_;
  const char* name_;
  std::atomic<Field*> found_{nullptr};
};

namespace deferred {
#define METHOD(name, ...) inline constinit DeferredMethod name{__VA_ARGS__};
#define FIELD(name, ...) inline constinit DeferredField name{__VA_ARGS__};
#include "runtime/bridge/Deferred.def"
#undef METHOD
#undef FIELD
}  // namespace deferred

}  // namespace thresher
