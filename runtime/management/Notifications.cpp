// Tells the collector bean's listeners of collections, on a thread that starts with the first listener. Collections
// that end while the listeners are busy are reported as one.
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/management/Management.h"
#include "vm/allocation/Strings.h"
#include "vm/heap/Heap.h"
#include "vm/library/DaemonThreads.h"
#include "vm/natives/Handles.h"
#include "vm/safepoints/Event.h"
#include "vm/threads/Threads.h"

namespace thresher::management {
namespace {

struct Watcher final : heap::WeakTable {
  void sweep() override {}
  void release() override { collected.give(); }

  Event collected;
  Handle bean = nullptr;
};

Watcher* watcher = nullptr;  // the bean's lock guards its making

Result<void> notifyListeners(Thread& thread, Object* bean) {
  Object* info = TRY(deferred::Collector_lastInfo.call<Object*>(thread, bean));
  Object* name = TRY(deferred::MemoryManager_name.call<Object*>(thread, bean));
  const int64_t now = TRY(deferred::System_currentTimeMillis.call<int64_t>(thread));
  return deferred::Collector_notify.call(thread, bean, now, name, TRY(newString(thread, "end of major GC")),
                                         TRY(newString(thread, "unknown GCCause")), info);
}

void serve(Thread& thread) {
  while (true) {
    blockThread(thread, [] { watcher->collected.take(); });
    if (!notifyListeners(thread, decodeHandle(thread, watcher->bean)).ok()) thread.takeException();
  }
}

// Without listeners the bean drops what it is told, so there is nothing to switch off.
Result<void> enable(Thread& thread, Object& bean) {
  if (watcher != nullptr) return {};
  watcher = new Watcher;
  watcher->bean = newGlobalHandle(&bean);
  heap::addWeakTable(*watcher);
  return startDaemonThread(thread, "Notification Thread", serve);
}

}  // namespace

void addNotificationBuiltins() {
  builtin<enable>("com/sun/management/internal/GarbageCollectorExtImpl", "setNotificationEnabled");
}

}  // namespace thresher::management
