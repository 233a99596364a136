#include "vm/heap/Inspection.h"

#include "vm/heap/Collector.h"
#include "vm/objects/Class.h"

namespace thresher::heap {

LiveObjects::LiveObjects() {
  collector().forEachSurvivor([&](void* cell, size_t /*bytes*/) {
    auto& mirror = *static_cast<Object*>(cell);
    if (mirror.typeIfObject() != library::Class_class) return;
    auto* type = static_cast<Class*>(library::Class_type.get(mirror));
    if (type != nullptr && type->mirror == &mirror) classes_.insert(type);
  });
}

// An unloadable Class starts with its first supertype, which is Object.
bool LiveObjects::isObject(void* cell) const {
  if (!classes_.contains(static_cast<Object*>(cell)->typeIfObject())) return false;
  return *static_cast<Class**>(cell) != library::Object_class || !classes_.contains(static_cast<Class*>(cell));
}

void LiveObjects::forEach(FunctionRef<void(Object&, size_t)> visit) const {
  collector().forEachSurvivor([&](void* cell, size_t bytes) {
    if (isObject(cell)) visit(*static_cast<Object*>(cell), bytes);
  });
}

Object* LiveObjects::containing(uintptr_t word) const {
  void* cell = collector().survivorAt(word);
  return cell != nullptr && isObject(cell) ? static_cast<Object*>(cell) : nullptr;
}

void inspect(const char* cause, FunctionRef<void(const LiveObjects&)> action) {
  collectForInspection(Effort::Whole, cause, [&] { action(LiveObjects()); });
}

RootVector<Object*> findInstances(const Class& base) {
  RootVector<Object*> instances;
  collectForInspection(Effort::Inspecting, "Heap Inspection Initiated GC", [&] {
    LiveObjects().forEach([&](Object& object, size_t /*bytes*/) {
      if (object.type().isSubtypeOf(base)) instances.push_back(&object);
    });
  });
  return instances;
}

}  // namespace thresher::heap
