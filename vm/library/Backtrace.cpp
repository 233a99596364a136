// Throwable.backtrace is a long[] that the collector scans, so it keeps its methods' classes: one element that says
// whether hidden frames stood on top, then for each frame a method, and its revision beside the bci.
#include "vm/library/Backtrace.h"

#include <algorithm>
#include <array>

#include "vm/allocation/Allocation.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/support/Settings.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

constexpr size_t headerLength = 1;
constexpr size_t entryLength = 2;
constexpr uint64_t deepestTrace = uint64_t{1} << 28;
// A trace up to this deep takes one walk; a deeper one is counted first.
constexpr size_t bufferedDepth = 128;

struct Walk {
  size_t depth = 0;
  bool topWasHidden = false;
};

// Walks the frames that belong in the trace, and writes as many as fit.
Walk record(Thread& thread, const Class& thrown, std::span<Slot> entries) {
  const uint64_t wanted = settings.maxStackTraceDepth;
  const uint64_t maxDepth = wanted == 0 ? deepestTrace : std::min(wanted, deepestTrace);
  enum class Stage : uint8_t { Filling, Constructing, Recording } stage = Stage::Filling;
  Walk walk;
  walkFrames(thread.topFrame, [&](Method& method, int32_t bci) {
    if (stage != Stage::Recording && thrown.isSubtypeOf(*method.holder)) {
      if (stage == Stage::Filling && method.name->text() == "fillInStackTrace") return true;
      stage = Stage::Constructing;
      if (method.isConstructor()) return true;
    }
    stage = Stage::Recording;
    if (method.isHidden()) {
      walk.topWasHidden |= walk.depth == 0;
      return true;
    }
    if (const size_t at = walk.depth * entryLength; at < entries.size()) {
      entries[at] = toSlot(&method);
      entries[at + 1] = Slot{method.revision} << 32 | toSlot(bci);
    }
    return ++walk.depth < maxDepth;
  });
  return walk;
}

Array* backtraceOf(Object& throwable) { return static_cast<Array*>(library::Throwable_backtrace.get(throwable)); }

}  // namespace

void fillInStackTrace(Thread& thread, Object& throwable) {
  std::array<Slot, bufferedDepth * entryLength> buffer;
  const Walk walk = record(thread, throwable.type(), buffer);

  Object* pending = thread.takeException();
  Array* backtrace = leavePending(allocateScannedLongs(thread, headerLength + (walk.depth * entryLength)));
  thread.exception = pending;
  if (backtrace != nullptr) {
    backtrace->data<Slot>()[0] = toSlot(walk.topWasHidden);
    const std::span<Slot> entries = backtrace->elements<Slot>().subspan(headerLength);
    if (walk.depth <= bufferedDepth) {
      std::copy_n(buffer.begin(), entries.size(), entries.begin());
    } else {
      record(thread, throwable.type(), entries);
    }
    std::atomic_thread_fence(std::memory_order_release);
  }
  library::Throwable_backtrace.set(throwable, backtrace);
  library::Throwable_depth.set(throwable, backtrace == nullptr ? 0 : walk.depth);
}

TraceEntry stackTraceEntry(Object& throwable, int32_t index) { return backtraceEntry(*backtraceOf(throwable), index); }

TraceEntry backtraceEntry(Object& backtrace, int32_t index) {
  const Slot* entry = static_cast<Array&>(backtrace).data<Slot>() + headerLength + (index * entryLength);
  return {&fromSlot<Method*>(entry[0])->atRevision(entry[1] >> 32), fromSlot<int32_t>(entry[1])};
}

bool topFrameWasHidden(Object& throwable) {
  Array* backtrace = backtraceOf(throwable);
  return backtrace != nullptr && backtrace->data<Slot>()[0] != 0;
}

}  // namespace thresher
