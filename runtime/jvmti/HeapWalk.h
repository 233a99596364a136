// The references between objects as JVMTI numbers them, for both generations of its heap functions.
#pragma once

#include <unordered_map>

#include "runtime/heaps/HeapRoots.h"
#include "runtime/jvmti/Functions.h"

namespace thresher::jvmti {

struct Edge {
  jvmtiHeapReferenceKind kind;
  Object* from;  // null for a root
  Object& to;
  jint index = -1;
  const HeapRoot* root = nullptr;
};

enum class Step : uint8_t { Pass, Follow, Stop };

// The world is stopped.
class HeapWalk {
 public:
  HeapWalk(const StoppedHeap& heap, TagTable& tags) : heap(heap), tags(tags) {}

  // From `start`, or with null from the roots. Each object that an edge is followed to is `arrived` at once, before its
  // own edges; that gives false to stop.
  void follow(Object* start, FunctionRef<Step(const Edge&)> visit, FunctionRef<bool(Object&)> arrived);

  // The instance fields, or for a java.lang.Class the static ones, with their indices.
  void forEachField(Object& object, FunctionRef<void(const Field&, jint index)> visit);

  // Calls `use` with the object's tag, and keeps what that makes of it.
  template <class Use>
  auto withTag(Object& object, Use use) {
    const jlong before = tags.get(&object);
    jlong tag = before;
    const auto result = use(&tag);
    if (tag != before) tags.set(object, tag);
    return result;
  }
  [[nodiscard]] jlong classTagOf(const Object& object) const { return tags.get(object.type().mirror); }

  const StoppedHeap& heap;
  TagTable& tags;

 private:
  using VisitEdge = FunctionRef<void(jvmtiHeapReferenceKind, Object*, jint index)>;

  void forEachEdge(Object& object, VisitEdge visit);
  void forEachClassEdge(Class& type, VisitEdge visit);

  std::unordered_map<const Class*, std::vector<const Field*>> fieldsByIndex_;
};

// Runs `action` on a walk of the heap as it is after a collection.
jvmtiError walkHeap(Call& call, FunctionRef<void(HeapWalk&)> action);

}  // namespace thresher::jvmti
