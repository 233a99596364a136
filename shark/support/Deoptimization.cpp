#include "shark/support/Deoptimization.h"

#include "shark/support/Description.h"
#include "vm/allocation/Allocation.h"
#include "vm/code/FrameValues.h"
#include "vm/code/Observers.h"
#include "vm/heap/DeadStack.h"
#include "vm/heap/Heap.h"
#include "vm/threads/Monitors.h"

namespace thresher::shark {
namespace {

// Leaving costs microseconds and recompiling milliseconds, so code outlives its first few exits. Meanwhile the profile
// learns of the other paths that the next compilation will need.
constexpr uint32_t toleratedDeoptimizations = 8;

class Rebuilding {
 public:
  Rebuilding(CompiledCode& code, const Exits::Exit& exit, const Slot* passed, const Slot* homes)
      : refs_(code.description->refs.data()),
        exits_(Description::of(code).exits),
        frames_(exit.frames.of(exits_.frames)),
        values_(exit.values.of(exits_.values)),
        removed_(exit.objects.of(exits_.objects)),
        passed_(passed),
        homes_(homes) {}

  void noteAtInnermost(Profile::Event event) const {
    Profile::of(*slot<Method>(frames_.back().method)).note(frames_.back().bci, event);
  }

  // This must not fail, since only the frames' own handlers can release their monitors and run their finally blocks.
  void rebuildObjects(Thread& thread) {
    objects_.reserve(removed_.size());
    for (const Exits::RemovedObject& removed : removed_) objects_.push_back(allocate(thread, removed));
    for (size_t i = 0; i < objects_.size(); i++) {
      if (exists(removed_[i]) || cachedBox(removed_[i]) != nullptr) continue;
      for (const Exits::Field& field : removed_[i].fields.of(exits_.fields)) {
        storeValue(objects_[i]->address<void>(field.offset), static_cast<BasicType>(field.type), valueOf(field.source));
      }
      for (auto count = fromSlot<int32_t>(valueOf(removed_[i].timesLocked)); count > 0; count--)
        enterMonitor(thread, *objects_[i], nullptr);
    }
    std::atomic_thread_fence(std::memory_order_release);
  }

  void takeSkippedLocks(Thread& thread) const {
    std::span<const Exits::Source> rest = values_;
    for (const Exits::Frame& frame : frames_) {
      auto* method = slot<Method>(frame.method);
      const FrameValues values(rest, method->info->maxLocals, frame.stackDepth);
      if (frame.skippedLock != 0) enterMonitor(thread, *fromSlot<Object*>(valueOf(values.lock)), method);
    }
  }

  [[nodiscard]] std::unique_ptr<Resumption> resumption() const {
    auto result = std::make_unique<Resumption>();
    result->frames.reserve(frames_.size());
    for (const Exits::Frame& frame : frames_)
      result->frames.push_back({slot<Method>(frame.method), frame.bci, frame.stackDepth});
    result->values.reserve(values_.size());
    for (const Exits::Source source : values_) result->values.push_back(valueOf(source));
    return result;
  }

 private:
  template <class T>
  [[nodiscard]] T* slot(Ref ref) const {
    return static_cast<T*>(refs_[static_cast<size_t>(ref)]);
  }

  [[nodiscard]] bool exists(const Exits::RemovedObject& removed) const {
    return valueOf(removed.original) != valueOf(removed.placeholder);
  }

  [[nodiscard]] Object* cachedBox(const Exits::RemovedObject& removed) const {
    if (removed.cache == Ref::None) return nullptr;
    const Exits::Field& field = exits_.fields[removed.fields.first];
    const Slot bits = valueOf(field.source);
    const bool isLong = static_cast<BasicType>(field.type) == BasicType::Long;
    const int64_t value = isLong ? fromSlot<int64_t>(bits) : fromSlot<int32_t>(bits);
    const Array::References cache = slot<Array>(removed.cache)->references();
    const uint64_t index = static_cast<uint64_t>(value) - static_cast<uint64_t>(removed.leastCached);
    return index < cache.size() ? cache[index] : nullptr;
  }

  Object* allocate(Thread& thread, const Exits::RemovedObject& removed) const {
    if (exists(removed)) return fromSlot<Object*>(valueOf(removed.original));
    if (Object* box = cachedBox(removed)) return box;
    if (removed.length < 0) return &materializeInstance(thread, *slot<Class>(removed.type));
    return &materializeArray(thread, *slot<Class>(removed.type), removed.length);
  }

  [[nodiscard]] Slot valueOf(Exits::Source source) const {
    switch (source.kind) {
      case Exits::Source::Constant: return exits_.constants[source.index];
      case Exits::Source::Known: return toSlot(refs_[source.index]);
      case Exits::Source::Home: return homes_[source.index];
      case Exits::Source::Passed: return passed_[source.index];
      default: return toSlot(objects_[source.index]);
    }
  }

  void* const* refs_;
  const Exits& exits_;
  std::span<const Exits::Frame> frames_;
  std::span<const Exits::Source> values_;
  std::span<const Exits::RemovedObject> removed_;
  const Slot* passed_;
  const Slot* homes_;
  RootVector<Object*> objects_;
};

constexpr size_t resumingFrameBytes = 1024;

// Its frame has copies of the values, so it must be gone before the interpreter runs.
[[gnu::noinline]] std::unique_ptr<Resumption> leave(Thread& thread, CompiledCode& code, const Exits::Exit& exit,
                                                    const Slot* passed, const Slot* homes) {
  Description& description = Description::of(code);
  for (CodeObserver* observer : codeObservers) observer->deoptimized(*code.method);
  // Any other is from an allocation or a selection, which the interpreter tries again.
  if (exit.isAfterCall == 0) thread.exception = nullptr;

  Rebuilding rebuilding(code, exit, passed, homes);
  const bool hasFailed = !code.isStale && exit.isAfterCall == 0 && exit.reason != Profile::Threw;
  if (hasFailed && exit.reason != 0) rebuilding.noteAtInnermost(static_cast<Profile::Event>(exit.reason));
  if (hasFailed && description.deoptimizations.fetch_add(1, std::memory_order_relaxed) == toleratedDeoptimizations) {
    revoke(code, description.entryPoint.failedSpeculations[static_cast<size_t>(description.identity.tier)]);
  }
  rebuilding.rebuildObjects(thread);
  rebuilding.takeSkippedLocks(thread);
  std::unique_ptr<Resumption> resumption = rebuilding.resumption();
  resumption->isAfterCall = exit.isAfterCall != 0;
  return resumption;
}

}  // namespace

Slot deoptimize(Thread* thread, CompiledCode* code, Slot exitIndex, Slot values, Slot record) {
  const bool enteredAtLoop = Description::of(*code).identity.loop.has_value();
  std::unique_ptr<Resumption> resumption = leave(*thread, *code, Description::of(*code).exits.list[exitIndex],
                                                 fromSlot<const Slot*>(values), homesOf(*fromSlot<Frame*>(record)));
  Slot result = 0;
  if (enteredAtLoop) {
    thread->resumption = resumption.release();
  } else {
    code->description->frameMap.clearDeadWords(fromSlot<void*>(record), exitSite);
    heap::wipeStackBelow<resumingFrameBytes>();
    result = engines.resume(*thread, std::move(resumption));
  }
  heap::keepAlive(code);  // the caller's machine code may be still to return
  return result;
}

}  // namespace thresher::shark
