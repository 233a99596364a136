#include "runtime/attach/Figures.h"

#include "runtime/management/BootTime.h"
#include "shark/driver/Shark.h"
#include "vm/heap/Statistics.h"
#include "vm/objects/Class.h"
#include "vm/support/Clock.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher::attach {

// The generations share their free memory, so each is shown with its use and half of that. The heap has no survivor
// spaces, and the size of the class files stands for the metaspace.
std::vector<std::pair<std::string_view, int64_t>> currentFigures() {
  const heap::Statistics heap = heap::statistics();
  const heap::Statistics::Series& young = heap.of(heap::Scope::Young);
  const heap::Statistics::Series& whole = heap.of(heap::Scope::Whole);
  const uint64_t youngRoom = heap.now.young + ((heap.now.committed - heap.now.used()) / 2);
  const uint64_t oldRoom = heap.now.committed - youngRoom;
  const ClassCounts classes = classCounts();
  const uint64_t classBytes = classes.loadedBytes - classes.unloadedBytes;
  const ThreadCounts threads = threadCounts();
  return {
      {"sun.os.hrt.frequency", nanosPerSecond},
      {"sun.os.hrt.ticks", monotonicNanos() - (bootTime.monotonicMillis * nanosPerMilli)},
      {"sun.rt.createVmBeginTime", bootTime.wallMillis},
      {"sun.gc.collector.0.invocations", young.last.number},
      {"sun.gc.collector.0.time", young.pauseNanos},
      {"sun.gc.collector.1.invocations", whole.last.number},
      {"sun.gc.collector.1.time", whole.pauseNanos},
      {"sun.gc.generation.0.capacity", youngRoom},
      {"sun.gc.generation.0.minCapacity", 0},
      {"sun.gc.generation.0.maxCapacity", settings.maxHeapSize},
      {"sun.gc.generation.0.space.0.capacity", youngRoom},
      {"sun.gc.generation.0.space.0.maxCapacity", settings.maxHeapSize},
      {"sun.gc.generation.0.space.0.used", heap.now.young},
      {"sun.gc.generation.0.space.1.capacity", 0},
      {"sun.gc.generation.0.space.1.maxCapacity", 0},
      {"sun.gc.generation.0.space.1.used", 0},
      {"sun.gc.generation.0.space.2.capacity", 0},
      {"sun.gc.generation.0.space.2.maxCapacity", 0},
      {"sun.gc.generation.0.space.2.used", 0},
      {"sun.gc.generation.1.capacity", oldRoom},
      {"sun.gc.generation.1.minCapacity", 0},
      {"sun.gc.generation.1.maxCapacity", settings.maxHeapSize},
      {"sun.gc.generation.1.space.0.capacity", oldRoom},
      {"sun.gc.generation.1.space.0.used", heap.now.old},
      {"sun.gc.metaspace.capacity", classBytes},
      {"sun.gc.metaspace.used", classBytes},
      {"java.cls.loadedClasses", classes.loaded},
      {"java.cls.unloadedClasses", classes.unloaded},
      {"java.cls.sharedLoadedClasses", 0},
      {"java.cls.sharedUnloadedClasses", 0},
      {"sun.cls.loadedBytes", classes.loadedBytes},
      {"sun.cls.unloadedBytes", classes.unloadedBytes},
      {"sun.cls.sharedLoadedBytes", 0},
      {"sun.cls.sharedUnloadedBytes", 0},
      {"sun.ci.totalCompiles", shark::installedCodeCount()},
      {"java.ci.totalTime", shark::compilationMillis() * nanosPerMilli},
      {"java.threads.live", threads.live},
      {"java.threads.daemon", threads.daemons},
      {"java.threads.livePeak", threads.peak},
      {"java.threads.started", threads.started},
  };
}

}  // namespace thresher::attach
