#include "shark/support/Deoptimization.h"

#include "shark/support/Description.h"
#include "vm/heap/Allocation.h"
#include "vm/heap/Heap.h"
#include "vm/threads/Monitors.h"

namespace thresher::shark {
namespace {

// Leaving costs microseconds and recompiling milliseconds, so code outlives its first few exits. Meanwhile the profile
// learns of the other paths that the next compilation will need.
constexpr uint32_t toleratedDeoptimizations = 8;

class Rebuilding {
 public:
  Rebuilding(const Exit& exit, const Slot* passed) : exit_(exit), passed_(passed) {}

  void takeSkippedLocks(Thread& thread, bool onRebuilt) const {
    for (const uint32_t index : exit_.skippedLocks) {
      const Exit::Source& source = exit_.values[index];
      if ((source.kind == Exit::Source::Rebuilt) == onRebuilt) lock(thread, *fromSlot<Object*>(valueOf(source)));
    }
  }

  Result<void> rebuildObjects(Thread& thread) {
    objects_.reserve(exit_.objects.size());
    for (const Exit::RemovedObject& removed : exit_.objects) objects_.push_back(TRY(allocate(thread, removed)));
    for (size_t i = 0; i < objects_.size(); i++) {
      if (cachedBox(exit_.objects[i]) != nullptr) continue;
      for (const Exit::Field& field : exit_.objects[i].fields) {
        storeValue(objects_[i]->address<void>(field.offset), field.type, valueOf(field.source));
      }
      for (auto count = fromSlot<int32_t>(valueOf(exit_.objects[i].timesLocked)); count > 0; count--)
        lock(thread, *objects_[i]);
    }
    takeSkippedLocks(thread, true);
    std::atomic_thread_fence(std::memory_order_release);
    return {};
  }

  // With no room for the objects, the frames are given up.
  void releaseMethodLocks(Thread& thread) const {
    const Exit::Source* values = exit_.values.data();
    for (const Resumption::Activation& frame : exit_.frames) {
      if (values->kind != Exit::Source::Rebuilt && valueOf(*values) != 0)
        leavePending(unlock(thread, *fromSlot<Object*>(valueOf(*values))));
      values += 1 + frame.method->info->maxLocals + frame.stackDepth;
    }
  }

  [[nodiscard]] std::unique_ptr<Resumption> resumption() const {
    auto result = std::make_unique<Resumption>();
    result->frames.assign(exit_.frames.begin(), exit_.frames.end());
    result->values.reserve(exit_.values.size());
    for (const Exit::Source& source : exit_.values) result->values.push_back(valueOf(source));
    return result;
  }

 private:
  [[nodiscard]] Object* cachedBox(const Exit::RemovedObject& removed) const {
    if (removed.cache == nullptr) return nullptr;
    const Exit::Field& field = removed.fields.front();
    const Slot bits = valueOf(field.source);
    const int64_t value = field.type == BasicType::Long ? fromSlot<int64_t>(bits) : fromSlot<int32_t>(bits);
    const std::span<Object*> cache = removed.cache->elements<Object*>();
    const uint64_t index = static_cast<uint64_t>(value) - static_cast<uint64_t>(removed.leastCached);
    return index < cache.size() ? cache[index] : nullptr;
  }

  Result<Object*> allocate(Thread& thread, const Exit::RemovedObject& removed) const {
    if (Object* box = cachedBox(removed)) return box;
    if (removed.length < 0) return allocateInstance(thread, *removed.type);
    return TRY(allocateArray(thread, *removed.type, removed.length));
  }

  [[nodiscard]] Slot valueOf(const Exit::Source& source) const {
    if (source.kind == Exit::Source::Constant) return source.value;
    return source.kind == Exit::Source::Passed ? passed_[source.value] : toSlot(objects_[source.value]);
  }

  const Exit& exit_;
  const Slot* passed_;
  RootVector<Object*> objects_;
};

std::unique_ptr<Resumption> leave(Thread& thread, CompiledCode& code, const Exit& exit, const Slot* passed) {
  Description& description = Description::of(code);
  if (code.linksFrame) thread.topFrame = thread.topFrame->previous;
  thread.exception = nullptr;  // from an allocation or a selection, which the interpreter tries again
  if (exit.blame != 0)
    Profile::of(*exit.frames.back().method).note(exit.frames.back().bci, static_cast<Profile::Event>(exit.blame));
  if (description.deoptimizations.fetch_add(1, std::memory_order_relaxed) == toleratedDeoptimizations) {
    revoke(code, description.entryPoint.wrongGuesses[static_cast<size_t>(description.identity.tier)]);
  }
  Rebuilding rebuilding(exit, passed);
  rebuilding.takeSkippedLocks(thread, false);
  if (rebuilding.rebuildObjects(thread).ok()) return rebuilding.resumption();
  rebuilding.releaseMethodLocks(thread);
  return nullptr;
}

}  // namespace

Slot deoptimize(Thread* thread, CompiledCode* code, Slot exitIndex, Slot values) {
  const bool enteredAtLoop = Description::of(*code).identity.loop.has_value();
  std::unique_ptr<Resumption> resumption =
      leave(*thread, *code, Description::of(*code).exits[exitIndex], fromSlot<const Slot*>(values));
  Slot result = 0;
  if (resumption != nullptr && enteredAtLoop) {
    thread->resumption = resumption.release();
  } else if (resumption != nullptr) {
    result = engines.resume(*thread, std::move(resumption));
  }
  heap::keepAlive(code);  // the caller's machine code is still to return
  return result;
}

}  // namespace thresher::shark
