#include "runtime/jvmti/Tags.h"

#include "runtime/jvmti/Events.h"

namespace thresher::jvmti {

jlong TagTable::get(Object* object) const {
  jlong tag = 0;
  heap::withoutCollection([&] {
    if (const auto found = tags_.find(object); found != tags_.end()) tag = found->second;
  });
  return tag;
}

void TagTable::set(Object& object, jlong tag) {
  heap::withoutCollection([&] {
    if (!std::exchange(isKnownToCollector_, true)) heap::addWeakTable(*this);
    if (tag == 0) {
      tags_.erase(&object);
    } else if (tags_.insert_or_assign(&object, tag).second) {
      recent_.push_back(&object);
    }
  });
}

void TagTable::clear() {
  heap::withoutCollection([&] { tags_ = {}; });
}

void TagTable::forEach(FunctionRef<void(Object&, jlong)> visit) const {
  heap::withoutCollection([&] {
    for (const auto& [object, tag] : tags_)
      visit(*object, tag);  // NOLINT(bugprone-nondeterministic-pointer-iteration-order): any order will do
  });
}

std::vector<jlong> TagTable::takeFreed() {
  std::vector<jlong> taken;
  heap::withoutCollection([&] { taken.swap(freed_); });
  return taken;
}

void TagTable::bury(jlong tag) {
  if ((owner_.events & setOf(JVMTI_EVENT_OBJECT_FREE)) == 0) return;
  freed_.push_back(tag);
  wakeServiceThread();
}

void TagTable::pinYoung() {
  for (const Object* object : recent_) heap::pin(*object);
}

void TagTable::sweep() {
  recent_ = {};
  std::erase_if(tags_, [&](const auto& entry) {
    if (heap::isLive(entry.first)) return false;
    bury(entry.second);
    return true;
  });
}

void TagTable::sweepYoung() {
  for (Object* object : std::exchange(recent_, {})) {
    if (!heap::isLive(object) && tags_.contains(object)) bury(tags_.extract(object).mapped());
  }
}

}  // namespace thresher::jvmti
