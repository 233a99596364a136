// Looking at every live object. Only marked cells can be enumerated, so this happens at the end of a collection.
#pragma once

#include <cstdint>
#include <unordered_set>

#include "vm/heap/Roots.h"
#include "vm/objects/Object.h"
#include "vm/support/FunctionRef.h"

namespace thresher::heap {

// Not every marked cell is an object: there are code buffers and metadata too. An object is known by its first word,
// which is a class, and the classes are found through their mirrors.
class LiveObjects {
 public:
  LiveObjects();

  [[nodiscard]] const std::unordered_set<Class*>& classes() const { return classes_; }
  void forEach(FunctionRef<void(Object& object, size_t cellBytes)> visit) const;
  // The object that a word points into, or null.
  [[nodiscard]] Object* containing(uintptr_t word) const;

 private:
  [[nodiscard]] bool isObject(void* cell) const;

  std::unordered_set<Class*> classes_;
};

// Collects, and runs `action` before the world goes on. It neither allocates in the heap nor runs Java.
void inspect(const char* cause, FunctionRef<void(const LiveObjects&)> action);

// The live instances of the class and its subclasses. The collection that this takes leaves frames as they are.
RootVector<Object*> findInstances(const Class& base);

}  // namespace thresher::heap
