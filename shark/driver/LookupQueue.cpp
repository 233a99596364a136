#include "shark/driver/LookupQueue.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "shark/driver/CacheLookup.h"
#include "vm/code/Bodies.h"
#include "vm/safepoints/Safepoints.h"

namespace thresher::shark {

void LookupQueue::add(const Task& task) {
  const std::scoped_lock guard(lock_);
  if (!hasThread_) {
    try {
      std::thread([this] { runAsMutator([this] { work(); }); }).detach();
      hasThread_ = true;
    } catch (const std::system_error&) {
      return task.entryPoint->state.store(EntryPoint::State::Idle, std::memory_order_release);
    }
  }
  waiting_.push_back(task);
  methods_.push_back(task.method);
  addedCount_++;
  if (std::exchange(isAsleep_, false)) added_.notify_one();
}

void LookupQueue::await() {
  std::unique_lock guard(lock_);
  added_.notify_one();
  finished_.wait(guard, [this, wanted = addedCount_] { return doneCount_ >= wanted; });
}

// While tasks keep coming it polls for them, which saves each Java thread the system call to wake it.
void LookupQueue::awaitTasks() {
  constexpr std::chrono::microseconds nap{300};
  constexpr int mostNaps = 10;
  const auto hasTasks = [&] { return !waiting_.empty(); };
  std::unique_lock guard(lock_);
  for (int naps = 0; naps < mostNaps; naps++) {
    if (added_.wait_for(guard, nap, hasTasks)) return;
  }
  isAsleep_ = true;
  added_.wait(guard, hasTasks);
}

void LookupQueue::work() {
  pthread_setname_np(pthread_self(), "Shark");
  while (true) {
    whileBlocked([&] { awaitTasks(); });
    lookUpAll();
  }
}

void LookupQueue::lookUpAll() {
  std::unique_lock guard(lock_);
  const std::vector<Task> tasks = std::exchange(waiting_, {});
  guard.unlock();

  const auto start = std::chrono::steady_clock::now();
  for (const Task& task : tasks) {
    const ReadingBodies reading;
    if (!task.isVoid()) installCachedCode(task, false);
    task.entryPoint->state.store(EntryPoint::State::Idle, std::memory_order_release);
  }
  nanosSpent_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();

  guard.lock();
  std::ranges::fill(std::shift_left(methods_.begin(), methods_.end(), std::ssize(tasks)), methods_.end(), nullptr);
  methods_.resize(waiting_.size());
  doneCount_ += tasks.size();
  finished_.notify_all();
}

}  // namespace thresher::shark
