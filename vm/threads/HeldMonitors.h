// The monitors that a thread's Java frames have entered, the oldest first. Compiled code pushes and pops them inline,
// and leaves out those that it has removed.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace thresher {

class Method;
class Object;

struct HeldMonitor {
  Object* object;  // null where the monitors of a method with unstructured locking begin
  Method* locker;  // null if it is not known
};

class HeldMonitors {
 public:
  HeldMonitors() { clear(); }
  HeldMonitors(const HeldMonitors&) = delete;
  HeldMonitors& operator=(const HeldMonitors&) = delete;

  [[nodiscard]] std::span<const HeldMonitor> all() const { return {storage_.data() + 1, top}; }

  [[nodiscard]] std::span<HeldMonitor> all() { return {storage_.data() + 1, top}; }

  void push(HeldMonitor entry) {
    *top = entry;
    if (++top == limit) resize(storage_.size(), 2 * storage_.size());
  }

  // Its newest entry, if it has one.
  void remove(const Object* object) {
    HeldMonitor* entry = top - 1;
    while (entry != storage_.data() && entry->object != object) entry--;
    if (entry != storage_.data()) top = std::shift_left(entry, top, 1);
  }

  void clear() { resize(1, firstCapacity); }

  // There is always room at `top`, and an entry below it.
  HeldMonitor* top = nullptr;
  HeldMonitor* limit = nullptr;

 private:
  static constexpr size_t firstCapacity = 4;

  void resize(size_t used, size_t capacity) {
    storage_.resize(capacity);
    top = storage_.data() + used;
    limit = storage_.data() + capacity;
  }

  std::vector<HeldMonitor> storage_;
};

}  // namespace thresher
