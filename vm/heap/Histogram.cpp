// Not every marked cell is an object: there are code buffers and metadata too. An object is
// known by its first word, which is a class, and the classes are found through their mirrors.
#include "vm/heap/Histogram.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "vm/heap/Collector.h"
#include "vm/objects/Class.h"
#include "vm/objects/Module.h"

namespace thresher::heap {
namespace {

using VisitCell = FunctionRef<void(Object& cell, const Class* firstWord, size_t bytes)>;

void visitMarkedCells(VisitCell visit) {
  collector().forEachSurvivor([&](void* cell, size_t bytes) {
    auto& object = *static_cast<Object*>(cell);
    visit(object, object.typeIfObject(), bytes);
  });
}

// Visits the objects that the last collection left.
void visitObjects(FunctionRef<void(Object&, size_t bytes)> visit) {
  std::unordered_set<const Class*> classes;
  withoutCollection([&] {
    visitMarkedCells([&](Object& cell, const Class* firstWord, size_t /*bytes*/) {
      if (firstWord != library::Class_class) return;
      const auto* type = static_cast<const Class*>(library::Class_type.get(cell));
      if (type != nullptr && type->mirror == &cell) classes.insert(type);
    });
    visitMarkedCells([&](Object& cell, const Class* firstWord, size_t bytes) {
      // An unloadable Class starts with its first supertype.
      if (*cell.address<Class*>(0) == library::Object_class && bytes >= sizeof(Class)) return;
      if (classes.contains(firstWord)) visit(cell, bytes);
    });
  });
}

}  // namespace

RootVector<Object*> findInstances(const Class& base) {
  RootVector<Object*> instances;
  collectForInspection();
  visitObjects([&](Object& object, size_t /*bytes*/) {
    if (object.type().isSubtypeOf(base)) instances.push_back(&object);
  });
  return instances;
}

std::vector<ClassUsage> takeHistogram() {
  std::unordered_map<const Class*, ClassUsage> byClass;
  collect();
  visitObjects([&](Object& object, size_t bytes) {
    const auto [entry, isNew] = byClass.try_emplace(&object.type());
    const Module& module = *object.type().innermostElement().module;
    if (isNew) entry->second = {object.type().externalName(), module.name, module.version};
    entry->second.objects++;
    entry->second.bytes += bytes;
  });
  std::vector<ClassUsage> histogram;
  histogram.reserve(byClass.size());
  for (auto& [type, usage] : byClass) {  // NOLINT(bugprone-nondeterministic-pointer-iteration-order): sorted below
    histogram.push_back(std::move(usage));
  }
  std::ranges::sort(histogram, [](const ClassUsage& a, const ClassUsage& b) {
    return std::tie(b.bytes, a.className) < std::tie(a.bytes, b.className);
  });
  return histogram;
}

}  // namespace thresher::heap
