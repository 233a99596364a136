// The system's libraries whose kernels the leaves borrow. Each is opened when it is first needed, in a link-map
// namespace that is the VM's alone. So a program that loads any version of one shares no name and no state with it.
//
// That namespace has a C library of its own, which is not told when a thread ends, and whose thread-specific keys would
// collide with the program's. So a borrowed function must use no such key, and should allocate with the VM's malloc.
#pragma once

#include <pthread.h>

#include <atomic>

#include "vm/safepoints/Safepoints.h"
#include "vm/support/Fatal.h"

namespace thresher::leaves {

// The base of a struct that has a BORROW line for each function.
class Borrowed {
 public:
  // The library, or one of its functions.
  enum class IfMissing : uint8_t { Warn, SayNothing };

  explicit Borrowed(const char* soname, IfMissing ifMissing = IfMissing::Warn);

  bool isUsable = true;

 protected:
  void* find(const char* name);

 private:
  void giveUp();

  void* handle_;
  IfMissing ifMissing_;
};

#define BORROW(name) BORROW_EXPANDED(name)
#define BORROW_EXPANDED(name) decltype(&::name) const name = reinterpret_cast<decltype(&::name)>(find(#name))

// For a framed leaf. Null if the library cannot be used.
template <class Library>
const Library* borrow() {
  static std::atomic<const Library*> opened{nullptr};
  if (opened.load(std::memory_order_acquire) == nullptr) [[unlikely]] {
    whileBlocked([] {
      static const Library library;
      opened.store(&library, std::memory_order_release);
    });
  }
  const Library* library = opened.load(std::memory_order_acquire);
  return library->isUsable ? library : nullptr;
}

// This thread's T, for a library's contexts. Java may run in the destructor of a thread-specific key, by when a
// thread_local would be gone.
template <class T>
T& perThread() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    VM_CHECK(pthread_key_create(&made, [](void* value) { delete static_cast<T*>(value); }) == 0);
    return made;
  }();
  void* value = pthread_getspecific(key);
  if (value == nullptr) [[unlikely]]
    pthread_setspecific(key, value = new T);
  return *static_cast<T*>(value);
}

}  // namespace thresher::leaves
