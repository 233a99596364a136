// Metadata that is unloaded together: the classes of one loader, or one weakly held hidden class.
//
// The built-in loaders share the permanent lifetime, whose metadata is ordinary C++ memory that costs the collector
// nothing. An unloadable lifetime, and all that it makes, are scanned cells of the heap. The lifetime holds them all,
// and each points back to it (a Method through its holder). So any Class* or Method* that the collector can see, in an
// object's header, a frame or a code buffer, keeps the whole lifetime alive. Metadata has no write barrier,
// so whatever it points to, other than its own lifetime and the cells of that, must be retained.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <new>
#include <type_traits>
#include <utility>

#include "vm/support/FunctionRef.h"

namespace thresher {

class Lifetime {
 public:
  static Lifetime& permanent();
  // Null if the heap is full.
  static Lifetime* createUnloadable();

  [[nodiscard]] bool isUnloadable() const { return unloadable_; }

  // A T followed by `extraBytes` of zeros, or null if the heap is full. Its destructor runs on the service thread
  // after the lifetime has died and every WeakTable has been swept; it must not follow pointers into the heap.
  template <class T, class... Arguments>
  T* make(size_t extraBytes, Arguments&&... arguments) {
    void* memory = allocate(sizeof(T) + extraBytes, [](void* dead) { static_cast<T*>(dead)->~T(); });
    return memory == nullptr ? nullptr : new (memory) T(std::forward<Arguments>(arguments)...);
  }

  // C++ memory for small records that last as long as this. Its user holds classLock().
  std::pmr::memory_resource& arena();
  template <class T>
    requires std::is_trivially_destructible_v<T>
  T* keep(const T& record) {
    return new (arena().allocate(sizeof(T), alignof(T))) T(record);
  }

  // Keeps a cell (an object, or another lifetime's metadata) for as long as this lives, so that C++ memory may
  // point to it. Ignores null and addresses outside the heap. Thread-safe, and never fails.
  void retain(const void* cell);

  // Each cell that it retains. The collector's lock is held.
  void forEachRetained(FunctionRef<void(const void* cell)> visit) const;

  // Whether the collection that is being swept found any lifetime dead. For a WeakTable.
  static bool anyDied();

 private:
  friend class Lifetimes;
  struct Contents;

  void* allocate(size_t bytes, void (*destroy)(void*));

  Contents* contents_ = nullptr;
  bool unloadable_ = false;
};

}  // namespace thresher
