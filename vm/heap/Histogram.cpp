// Not every marked cell is an object: there are code buffers and metadata too. An object is
// known by its first word, which is a class, and the classes are found through their mirrors.
#include "vm/heap/Histogram.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "vm/heap/Inspection.h"
#include "vm/objects/Class.h"
#include "vm/objects/Module.h"

namespace thresher::heap {

std::vector<ClassUsage> takeHistogram() {
  std::unordered_map<const Class*, ClassUsage> byClass;
  inspect("Heap Inspection Initiated GC", [&](const LiveObjects& live) {
    live.forEach([&](Object& object, size_t bytes) {
      const auto [entry, isNew] = byClass.try_emplace(&object.type());
      const Module& module = *object.type().innermostElement().module;
      if (isNew) entry->second = {object.type().externalName(), module.name, module.version};
      entry->second.objects++;
      entry->second.bytes += bytes;
    });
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
