#include "shark/driver/LookupQueue.h"

#include <algorithm>
#include <chrono>
#include <span>
#include <utility>

#include "shark/driver/CacheLookup.h"
#include "shark/driver/Installation.h"
#include "vm/code/Bodies.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Background.h"

namespace thresher::shark {
namespace {

void lookUp(std::span<const Task> tasks) {
  const ReadingBodies reading;
  InstallationBatch batch;
  for (const Task& task : tasks) {
    if (!task.isVoid()) findCachedCode(task, false, batch);
  }
  batch.install();
  for (const Task& task : tasks) task.entryPoint->state.store(EntryPoint::State::Idle, std::memory_order_release);
}

}  // namespace

void LookupQueue::add(const Task& task) {
  const std::scoped_lock guard(lock_);
  hasThread_ = hasThread_ || startInBackground("Shark", [this] { runAsMutator([this] { work(); }); });
  if (!hasThread_) return task.entryPoint->state.store(EntryPoint::State::Idle, std::memory_order_release);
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
  constexpr size_t batchSize = 16;
  for (size_t first = 0; first < tasks.size(); first += batchSize)
    lookUp(std::span(tasks).subspan(first, std::min(batchSize, tasks.size() - first)));
  nanosSpent_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();

  guard.lock();
  std::ranges::fill(std::shift_left(methods_.begin(), methods_.end(), std::ssize(tasks)), methods_.end(), nullptr);
  methods_.resize(waiting_.size());
  doneCount_ += tasks.size();
  finished_.notify_all();
}

}  // namespace thresher::shark
