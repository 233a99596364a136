#include "shark/support/Rebuilding.h"

#include <algorithm>

#include <cstring>
#include "shark/support/Description.h"
#include "vm/code/FrameValues.h"
#include "vm/threads/Monitors.h"

namespace thresher::shark {

Slot readPassed(const Slot& slot, PassedForm form) {
  if (form == PassedForm::Whole) return slot;
  uint32_t bits = 0;
  std::memcpy(&bits, &slot, sizeof bits);
  return form == PassedForm::Half ? bits : toSlot(decodeReference(bits));
}

Rebuilding::Rebuilding(CompiledCode& code, const Exits::Exit& exit, const Slot* passed, const Slot* homes)
    : refs_(code.description->refs.data()),
      exits_(Description::of(code).exits),
      frames_(exit.frames.of(exits_.frames)),
      values_(exit.values.of(exits_.values)),
      removed_(exit.objects.of(exits_.objects)),
      passed_(passed),
      homes_(homes) {}

void Rebuilding::noteAtInnermost(Profile::Event event) const {
  Profile::of(*slot<Method>(frames_.back().method)).note(frames_.back().bci, event);
}

Object* Rebuilding::existing(const Exits::RemovedObject& removed) const {
  if (valueOf(removed.original) != valueOf(removed.placeholder)) return fromSlot<Object*>(valueOf(removed.original));
  if (removed.cache == Ref::None) return nullptr;
  const Exits::Field& field = exits_.fields[removed.fields.first];
  const Slot bits = valueOf(field.source);
  const bool isLong = static_cast<BasicType>(field.type) == BasicType::Long;
  const int64_t value = isLong ? fromSlot<int64_t>(bits) : fromSlot<int32_t>(bits);
  const Array::References cache = slot<Array>(removed.cache)->references();
  const uint64_t index = static_cast<uint64_t>(value) - static_cast<uint64_t>(removed.leastCached);
  return index < cache.size() ? cache[index] : nullptr;
}

bool Rebuilding::rebuildObjects(FunctionRef<Object*(Class&, int32_t)> allocate) {
  objects.reserve(removed_.size());
  for (const Exits::RemovedObject& removed : removed_) {
    const bool isThere = valueOf(removed.original) != valueOf(removed.placeholder) || existing(removed) != nullptr;
    objects.push_back(isThere ? existing(removed) : allocate(*slot<Class>(removed.type), removed.length));
    if (isThere || objects.back() != nullptr) continue;
    objects.clear();
    return false;
  }
  for (size_t i = 0; i < objects.size(); i++) {
    if (objects[i] == existing(removed_[i])) continue;
    for (const Exits::Field& field : removed_[i].fields.of(exits_.fields)) fill(*objects[i], field);
  }
  std::atomic_thread_fence(std::memory_order_release);
  return true;
}

void Rebuilding::fill(Object& object, const Exits::Field& field) const {
  void* place = object.address<void>(field.offset);
  if (field.vectorBytes == 0) return storeValue(place, static_cast<BasicType>(field.type), valueOf(field.source));
  std::memcpy(place, (field.source.kind == Exits::Source::Home ? homes_ : passed_) + field.source.index,
              field.vectorBytes);
}

bool Rebuilding::hasFieldsInHomes() const {
  return std::ranges::all_of(removed_, [&](const Exits::RemovedObject& removed) {
    return std::ranges::none_of(removed.fields.of(exits_.fields),
                                [](const Exits::Field& field) { return field.source.kind == Exits::Source::Passed; });
  });
}

void Rebuilding::takeLocks(Thread& thread) const {
  for (size_t i = 0; i < objects.size(); i++) {
    for (auto count = fromSlot<int32_t>(valueOf(removed_[i].timesLocked)); count > 0; count--) {
      lock(thread, *objects[i]);
      thread.heldMonitors.push({objects[i], nullptr});
    }
  }
  std::span<const Exits::Source> rest = values_;
  for (const Exits::Frame& frame : frames_) {
    auto* method = slot<Method>(frame.method);
    const FrameValues values(rest, method->info->maxLocals, frame.stackDepth);
    if (frame.skippedLock != 0) enterMonitor(thread, *fromSlot<Object*>(valueOf(values.lock)), method);
  }
}

size_t Rebuilding::indexOfLocal(size_t depth, size_t slot) const {
  std::span<const Exits::Source> rest = values_;
  std::span<const Exits::Source> locals;
  for (const Exits::Frame& frame : frames_.first(frames_.size() - depth))
    locals = FrameValues(rest, this->slot<Method>(frame.method)->info->maxLocals, frame.stackDepth).locals;
  return &locals[slot] - values_.data();
}

Slot Rebuilding::valueOf(Exits::Source source) const {
  switch (source.kind) {
    case Exits::Source::Constant: return exits_.constants[source.index];
    case Exits::Source::Known: return toSlot(refs_[source.index]);
    case Exits::Source::Home: return homes_[source.index];
    case Exits::Source::Passed: return readPassed(passed_[source.index], static_cast<PassedForm>(source.form));
    default: return toSlot(objects[source.index]);
  }
}

std::unique_ptr<Resumption> Rebuilding::resumption() const {
  auto result = std::make_unique<Resumption>();
  result->frames.reserve(frames_.size());
  for (const Exits::Frame& frame : frames_)
    result->frames.push_back({slot<Method>(frame.method), frame.bci, frame.stackDepth});
  result->values.reserve(values_.size());
  for (const Exits::Source source : values_) result->values.push_back(valueOf(source));
  return result;
}

}  // namespace thresher::shark
