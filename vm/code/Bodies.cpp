#include "vm/code/Bodies.h"

#include <shared_mutex>

#include "vm/safepoints/Safepoints.h"

namespace thresher {
namespace {

auto& bodiesLock = *new std::shared_mutex;
uint64_t bodyChanges = 0;

void lockForReading() {
  if (!bodiesLock.try_lock_shared()) whileBlocked([] { bodiesLock.lock_shared(); });
}

}  // namespace

ReadingBodies::ReadingBodies() { lockForReading(); }
ReadingBodies::~ReadingBodies() { bodiesLock.unlock_shared(); }

bool ReadingBodies::pausedFor(FunctionRef<void()> action) {
  struct Pause {
    Pause() { bodiesLock.unlock_shared(); }
    ~Pause() { lockForReading(); }
  };
  const uint64_t before = bodyChanges;
  {
    const Pause pause;
    action();
  }
  return bodyChanges == before;
}

void changeBodies(FunctionRef<void()> change) {
  whileBlocked([] { bodiesLock.lock(); });
  bodyChanges++;
  change();
  bodiesLock.unlock();
}

}  // namespace thresher
