// The compiler threads and their work. A Java thread only adds to the queue: it never calls LLVM.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "shark/driver/Compilation.h"
#include "shark/driver/Heat.h"
#include "vm/heap/Roots.h"

namespace thresher::shark {

class CompileQueue {
 public:
  // The task's entry point is Queued.
  void add(const Task& task);
  // Until its entry point no longer is. Called blocked.
  void await(const Task& task);
  void shutDown();

  [[nodiscard]] uint64_t nanosSpent() const { return nanosSpent_.load(std::memory_order_relaxed); }
  // The methods that waited to be optimised when the latest task was taken.
  [[nodiscard]] uint64_t backlog() const { return backlog_.load(std::memory_order_relaxed); }
  std::string describeWork();

 private:
  struct Waiting {
    Task task;
    Heat heat;
    double worth;
    std::chrono::steady_clock::time_point lastWarmed;

    [[nodiscard]] double priority() const { return heat.value() * worth; }
  };

  Task remove(size_t index);
  void review();
  void work();
  void awaitDemand();
  void awaitTasks();
  void compileHottest(Emit emit);
  void inLlvm(FunctionRef<void()> action);

  std::mutex lock_;
  std::condition_variable added_;
  std::condition_variable finished_;
  std::vector<Waiting> waiting_;
  // Those of `waiting_`. The Tasks themselves are not scanned, since their padding holds stale words.
  RootVector<Method*> methods_;
  std::chrono::steady_clock::time_point lastReview_;
  std::list<Method*> running_;
  uint64_t threads_ = 0;
  uint64_t idleThreads_ = 0;
  uint64_t threadsInLlvm_ = 0;
  bool closed_ = false;
  std::atomic<uint64_t> backlog_{0};
  std::atomic<uint64_t> usesOfLlvm_{0};
  std::atomic<uint64_t> nanosSpent_{0};
};

}  // namespace thresher::shark
