#include "vm/loading/Circularity.h"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <vector>

#include "vm/loading/Loading.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

struct Wait {
  const Thread* thread;
  const Symbol* supertype;
};
using Waits = std::multimap<std::pair<const Loader*, const Symbol*>, Wait>;

// The definitions under way, by loader and name. Guarded by classLock().
Waits& waits() {
  static auto* instance = new Waits;
  return *instance;
}

bool waitsFor(const Loader& loader, const Symbol* waiter, const Symbol* goal) {
  std::unordered_set<const Symbol*> seen;
  for (std::vector<const Symbol*> pending{waiter}; !pending.empty();) {
    const Symbol* name = pending.back();
    pending.pop_back();
    if (name == goal) return true;
    for (auto [wait, end] = waits().equal_range({&loader, name}); wait != end; ++wait) {
      if (seen.insert(wait->second.supertype).second) pending.push_back(wait->second.supertype);
    }
  }
  return false;
}

// The name at which a cycle closes, or null. A cycle through other loaders is found when this thread comes to the same
// class again.
const Symbol* findCycle(const Thread& thread, const Loader& loader, const Symbol* name, const Symbol* supertype) {
  const auto [first, end] = waits().equal_range({&loader, name});
  if (std::any_of(first, end, [&](const auto& wait) { return wait.second.thread == &thread; })) return name;
  return waitsFor(loader, supertype, name) ? supertype : nullptr;
}

}  // namespace

Result<Class*> loadOutsideCycle(Thread& thread, Loader& loader, const Symbol* name, const Symbol* supertype) {
  if (Class* loaded = findLoadedClass(loader, supertype)) return loaded;
  std::unique_lock guard(classLock());
  if (const Symbol* repeated = findCycle(thread, loader, name, supertype)) {
    guard.unlock();
    return thread.raiseMessage(Error::ClassCircularity, repeated->text());
  }
  const auto wait = waits().insert({{&loader, name}, {&thread, supertype}});
  guard.unlock();
  const Result<Class*> result = loadClass(thread, loader, supertype);
  guard.lock();
  waits().erase(wait);
  return result;
}

}  // namespace thresher
