#include "runtime/recorder/VmEvents.h"

#include <array>

#include "runtime/recorder/EventClasses.h"
#include "runtime/recorder/Store.h"
#include "vm/heap/Heap.h"
#include "vm/heap/Statistics.h"
#include "vm/library/DaemonThreads.h"
#include "vm/objects/Library.h"
#include "vm/objects/Observer.h"
#include "vm/safepoints/Event.h"
#include "vm/support/Settings.h"
#include "vm/threads/Carrier.h"
#include "vm/threads/Threads.h"

namespace thresher::recorder {
namespace {

enum class Kind : uint8_t {
  ThreadStart,
  ThreadEnd,
  Sleep,
  Park,
  MonitorEnter,
  MonitorWait,
  Pinned,
  AllocationSample,
  ExecutionSample,
  Collection,
  Pause,
  HeapSummary
};
constexpr std::array kindNames{
    "jdk.ThreadStart",      "jdk.ThreadEnd",         "jdk.ThreadSleep",         "jdk.ThreadPark",
    "jdk.JavaMonitorEnter", "jdk.JavaMonitorWait",   "jdk.VirtualThreadPinned", "jdk.ObjectAllocationSample",
    "jdk.ExecutionSample",  "jdk.GarbageCollection", "jdk.GCPhasePause",        "jdk.GCHeapSummary"};
// Set before the first recording begins. Null where the release writes the event in Java.
std::array<const Schema::Type*, kindNames.size()> kindTypes{};

// Null unless it is being recorded.
const EventSettings* wanted(Kind kind) {
  if (!isRecording.load(std::memory_order_acquire)) return nullptr;
  const Schema::Type* type = kindTypes[static_cast<size_t>(kind)];
  return type != nullptr && settingsOf(type->id).isEnabled ? &settingsOf(type->id) : nullptr;
}

// An event of the calling thread's, which ends now.
void writeOwn(Thread& thread, Kind kind, int64_t start, FunctionRef<Record(Constants&)> fields) {
  const EventSettings* given = wanted(kind);
  if (given == nullptr || start == 0 || thread.object == nullptr || thread.carrier->kind == ThreadKind::Hidden) return;
  const int64_t duration = monotonicNanos() - start;
  if (duration < given->threshold) return;
  const Locked store;
  if (store->excludedThreads.contains(library::Thread_tid.get(*thread.object))) return;
  Record record = fields(store->constants);
  record.insert(
      record.end(),
      {{"startTime", start}, {"duration", duration}, {"eventThread", store->constants.addThread(thread.object)}});
  if (given->hasStack || kind == Kind::ExecutionSample)
    record.emplace_back("stackTrace", store->constants.addStack(thread.topFrame, 0, store->stackDepth));
  store->addEvent(*kindTypes[static_cast<size_t>(kind)], record);
}

uintptr_t addressOf(const Object* object) { return reinterpret_cast<uintptr_t>(object); }

void writeCollection(const heap::Collection& collection) {
  const Locked store;
  const auto add = [&](Kind kind, Record record) {
    record.emplace_back("gcId", collection.serial - 1);
    if (wanted(kind) != nullptr) store->addEvent(*kindTypes[static_cast<size_t>(kind)], record);
  };
  const auto summarize = [&](const char* when, int64_t ticks, const heap::Usage& usage) {
    const Record space{{"committedSize", usage.committed}, {"reservedSize", settings.maxHeapSize}};
    add(Kind::HeapSummary,
        {{"startTime", ticks}, {"when", when}, {"heapUsed", usage.used()}, {"heapSpace", std::vector<Record>{space}}});
  };
  const int64_t start = collection.startNanos;
  const int64_t pause = collection.pauseNanos;
  summarize("Before GC", start, collection.before);
  add(Kind::Pause, {{"startTime", start}, {"duration", pause}, {"name", "GC Pause"}});
  add(Kind::Collection, {{"startTime", start},
                         {"duration", pause},
                         {"name", collection.kind},
                         {"cause", collection.cause},
                         {"sumOfPauses", pause},
                         {"longestPause", pause}});
  summarize("After GC", start + pause, collection.after);
}

class Listener final : public Observer {
 public:
  void classRead(Thread& thread, ClassSource& source) override {
    if (source.redefined != nullptr) instrument(thread, source);
  }

  void threadStarted(Thread& thread) override { writeLife(thread, Kind::ThreadStart); }

  void threadEnding(Thread& thread) override {
    writeLife(thread, Kind::ThreadEnd);
    if (ThreadBuffer* buffer = stateOf(thread).buffer) Locked()->drain(*buffer);
  }

  void monitorEntered(Thread& thread, Object& object, int64_t start) override {
    writeOwn(thread, Kind::MonitorEnter, start, [&](Constants& constants) -> Record {
      return {{"monitorClass", constants.addClass(&object.type())}, {"address", addressOf(&object)}};
    });
  }

  void waitEnded(Thread& thread, Object& object, int64_t start, int64_t millis, bool timedOut) override {
    writeOwn(thread, Kind::MonitorWait, start, [&](Constants& constants) -> Record {
      return {{"monitorClass", constants.addClass(&object.type())},
              {"timeout", millis},
              {"timedOut", timedOut},
              {"address", addressOf(&object)}};
    });
  }

  void parkEnded(Thread& thread, int64_t start, bool isAbsolute, int64_t time) override {
    constexpr int64_t none = INT64_MIN;
    writeOwn(thread, Kind::Park, start, [&](Constants& constants) -> Record {
      Object* blocker = library::Thread_parkBlocker.get(*thread.object);
      return {{"parkedClass", constants.addClass(blocker == nullptr ? nullptr : &blocker->type())},
              {"timeout", isAbsolute || time == 0 ? none : time},
              {"until", isAbsolute ? time : none},
              {"address", addressOf(blocker)}};
    });
  }

  void sleepEnded(Thread& thread, int64_t start, int64_t nanos) override {
    writeOwn(thread, Kind::Sleep, start, [&](Constants& /*constants*/) -> Record {
      return {{"time", settings.release < 21 ? nanos / nanosPerMilli : nanos}};
    });
  }

  void pinnedWaitEnded(Thread& thread, int64_t start, std::string_view operation, std::string_view reason) override {
    writeOwn(thread, Kind::Pinned, start, [&](Constants& constants) -> Record {
      return {{"blockingOperation", operation},
              {"pinnedReason", reason},
              {"carrierThread", constants.addThread(thread.platform->object)}};
    });
  }

  // A sample stands for all that its thread has allocated since its last.
  void allocated(Thread& thread, Object& object) override {
    const EventSettings* given = wanted(Kind::AllocationSample);
    if (given == nullptr) return;
    const int64_t now = monotonicNanos();
    int64_t last = lastAllocationSample_.load(std::memory_order_relaxed);
    if (now - last < given->period || !lastAllocationSample_.compare_exchange_strong(last, now)) return;
    const uint64_t total = heap::allocatedBytes(thread.platform->freeLists);
    const uint64_t before = std::exchange(stateOf(*thread.platform).allocatedAtSample, total);
    writeOwn(thread, Kind::AllocationSample, now, [&](Constants& constants) -> Record {
      return {{"objectClass", constants.addClass(&object.type())}, {"weight", total - std::min(before, total)}};
    });
  }

  void sampleDue(Thread& thread) override {
    if (thread.topFrame == nullptr) return;
    writeOwn(thread, Kind::ExecutionSample, monotonicNanos(), [&](Constants& constants) -> Record {
      return {{"sampledThread", constants.addThread(thread.object)}, {"state", "STATE_RUNNABLE"}};
    });
  }

  // The collector must not wait for the store.
  void collected(const heap::Collection& collection) override {
    if (!isRecording) return;
    const std::scoped_lock guard(lock_);
    collections_.push_back(collection);
  }

  std::vector<heap::Collection> takeCollections() {
    const std::scoped_lock guard(lock_);
    return std::exchange(collections_, {});
  }

  Event recordingBegan;

 private:
  static void writeLife(Thread& thread, Kind kind) {
    if (thread.continuation != nullptr) return;  // the library writes a virtual thread's
    writeOwn(thread, kind, monotonicNanos(),
             [&](Constants& constants) -> Record { return {{"thread", constants.addThread(thread.object)}}; });
  }

  std::atomic<int64_t> lastAllocationSample_{0};
  std::mutex lock_;
  std::vector<heap::Collection> collections_;
};

Listener& listener() {
  static Listener& only = *new Listener;
  return only;
}

// Each thread that is running Java takes its own sample, at its next poll.
void requestSamples(const Thread& requester) {
  withThreads([&](std::span<Thread* const> threads) {
    for (const Thread* platform : threads) {
      Thread* thread = platform->mounted;
      thread->isSampleDue = thread != &requester && !thread->mutator.isSafe();
      if (thread->isSampleDue) thread->stackLimit = pollRequested;
    }
  });
}

void serveRecordings(Thread& thread) {
  for (int64_t lastDrain = 0;;) {
    const EventSettings* sampling = wanted(Kind::ExecutionSample);
    const int64_t period = sampling == nullptr ? 0 : sampling->period.load();
    const Deadline deadline =
        isRecording ? Deadline::afterNanos(period > 0 ? period : nanosPerSecond / 10) : Deadline::never();
    blockThread(thread, [&] { listener().recordingBegan.take(deadline); });
    if (period > 0) requestSamples(thread);
    writeWaitingEvents();
    if (const int64_t now = monotonicNanos(); now - lastDrain > nanosPerSecond) {
      lastDrain = now;
      Locked()->drainAll(thread);
    }
  }
}

}  // namespace

EventSettings& settingsOf(uint64_t id) {
  static auto& all = *new std::array<EventSettings, firstClassId + 1>;
  return all[std::min(id, firstClassId)];
}

void observe() { setObserver(ObserverRole::Recorder, listener()); }

Result<void> beginEvents(Thread& thread) {
  static bool hasBegun = false;  // Java lets one thread at a time begin a recording
  if (!hasBegun) {
    std::ranges::transform(kindNames, kindTypes.begin(), [](const char* name) {
      const Schema::Type* type = Locked()->schema.find(name);
      return type != nullptr && type->id < firstClassId ? type : nullptr;
    });
    TRY(startDaemonThread(thread, "JFR Recorder Thread", serveRecordings, true));
    hasBegun = true;
  }
  isRecording = true;
  listener().recordingBegan.give();
  return {};
}

void writeWaitingEvents() {
  for (const heap::Collection& collection : listener().takeCollections()) writeCollection(collection);
}

}  // namespace thresher::recorder
