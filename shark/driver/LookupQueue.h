// The thread that installs cached code for methods that are not yet hot. It is apart from the compiler threads, so that
// tens of microseconds of work never wait behind LLVM.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <vector>

#include "shark/driver/Task.h"
#include "vm/heap/Roots.h"

namespace thresher::shark {

class LookupQueue {
 public:
  // The task's entry point is Queued.
  void add(const Task& task);
  // Waits until all that has been added is done. The caller is in the safe state.
  void await();

  [[nodiscard]] uint64_t nanosSpent() const { return nanosSpent_.load(std::memory_order_relaxed); }

 private:
  void work();
  void awaitTasks();
  void lookUpAll();

  std::mutex lock_;
  std::condition_variable added_;
  std::condition_variable finished_;
  std::vector<Task> waiting_;
  RootVector<Method*> methods_;  // those of `waiting_`
  uint64_t addedCount_ = 0;
  uint64_t doneCount_ = 0;
  bool hasThread_ = false;
  bool isAsleep_ = false;
  std::atomic<uint64_t> nanosSpent_{0};
};

}  // namespace thresher::shark
