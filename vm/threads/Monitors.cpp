// The lock word, and the table of monitors that inflated words index.
#include "vm/threads/Monitors.h"

#include <array>
#include <random>

#include "vm/heap/Heap.h"
#include "vm/objects/LockWord.h"
#include "vm/objects/Observer.h"
#include "vm/support/Fatal.h"
#include "vm/threads/Monitor.h"
#include "vm/threads/Waiting.h"

namespace thresher {
namespace {

using namespace lockword;

struct TableEntry {
  Monitor monitor;
  Object* object = nullptr;           // null while the entry is free
  std::atomic<uint32_t> idleWord{0};  // the lock word without the monitor: shared or hashed
  uint32_t nextFree = 0;
};

constexpr uint32_t chunkSize = 512;
std::array<TableEntry*, size_t{1} << 18> chunks;

TableEntry& entryAt(uint32_t index) { return chunks[index / chunkSize][index % chunkSize]; }
Monitor& monitorOf(uint32_t word) { return entryAt(word >> 1).monitor; }

// Hands out the entries, and takes them back when they are idle or their objects die.
class MonitorTable final : public heap::WeakTable {
 public:
  static MonitorTable& instance() {
    static MonitorTable& table = *new MonitorTable;
    return table;
  }

  uint32_t take(Object& object) {
    uint32_t index = 0;
    heap::withoutCollection([&] {
      index = firstFree_ == none ? append() : std::exchange(firstFree_, entryAt(firstFree_).nextFree);
      entryAt(index).object = &object;
    });
    return index;
  }

  void giveBack(uint32_t index) {
    heap::withoutCollection([&] { free(index); });
  }

  void sweep() override {
    for (uint32_t index = 0; index < size_; index++) {
      const TableEntry& entry = entryAt(index);
      if (entry.object == nullptr) continue;
      if (heap::isLive(entry.object)) {
        if (!entry.monitor.isIdle()) continue;
        entry.object->lockWord().reset(entry.idleWord);
      }
      free(index);
    }
  }

 private:
  static constexpr uint32_t none = UINT32_MAX;

  MonitorTable() { heap::addWeakTable(*this); }

  uint32_t append() {
    if (size_ == chunks.size() * chunkSize) fatal("more than {} objects have monitors", size_);
    if (size_ % chunkSize == 0) chunks[size_ / chunkSize] = new TableEntry[chunkSize];
    return size_++;
  }

  void free(uint32_t index) {
    entryAt(index).object = nullptr;
    entryAt(index).nextFree = std::exchange(firstFree_, index);
  }

  uint32_t size_ = 0;
  uint32_t firstFree_ = none;
};

uint32_t loadWord(Object& object) { return object.lockWord().load(); }

// As Access::exchange, for a word that another thread may own.
bool exchangeWord(Object& object, uint32_t& word, uint32_t value) {
  const Thread* thread = Thread::current();
  const uint32_t owner = isThin(word) ? word & ownerMask : 0;
  const bool isOwn = thread != nullptr && thread->thinLock == owner;
  const std::unique_lock suspension = isOwn ? std::unique_lock<std::mutex>() : suspendBias(owner);
  return object.lockWord().exchange(word, value);
}

// Any thread may do this: the monitor takes over a thin word's owner and count, or the hash.
Monitor& inflate(Object& object) {
  uint32_t word = loadWord(object);
  if (isInflated(word)) return monitorOf(word);
  const uint32_t index = MonitorTable::instance().take(object);
  Monitor& monitor = entryAt(index).monitor;
  while (!isInflated(word)) {
    const uint32_t entries = isThin(word) ? (word & entriesMask) / oneEntry : 0;
    entries == 0 ? monitor.reset(0, 0) : monitor.reset(word & ownerMask, entries - 1);
    entryAt(index).idleWord.store(isThin(word) ? sharedBit : word, std::memory_order_relaxed);
    if (exchangeWord(object, word, index << 1 | inflatedBit)) return monitor;
  }
  MonitorTable::instance().giveBack(index);
  return monitorOf(word);
}

// Each thread draws from a sequence of its own, which is the same in each run.
uint32_t newHashedWord() {
  static std::atomic<uint32_t> sequences{0};
  thread_local std::minstd_rand random(++sequences * hashMultiplier);
  return (static_cast<uint32_t>(random()) << tagBits | hashedTag) & ~oldBit;
}

Result<void> checkOwner(Thread& thread, Object& object) {
  if (holdsLock(thread, object)) return {};
  return thread.raise(Error::IllegalMonitorState, "current thread is not owner");
}

}  // namespace

void lockSlowly(Thread& thread, Object& object, bool mayUnmount) {
  bool isLocked = false;
  // True once there is no more to wait for.
  const auto takeThin = [&] {
    uint32_t word = loadWord(object);
    const uint32_t owner = word & ownerMask;
    if (!isThin(word) || (owner == thread.thinLock && (word & entriesMask) == entriesMask)) return true;
    if (owner == 0 || owner == thread.thinLock) {
      isLocked = object.lockWord().exchange(word, (word | thread.thinLock) + oneEntry);
    } else if (isThinAndUnlocked(word)) {
      isLocked = exchangeWord(object, word, thread.thinLock | sharedBit | oneEntry);
    }
    return isLocked;
  };
  spinUntil(takeThin);
  if (!isLocked) inflate(object).enter(thread, object, mayUnmount);
}

bool unlockSlowly(Thread& thread, Object& object) {
  uint32_t word = loadWord(object);
  while (!isInflated(word)) {
    if (isHashed(word) || (word & ownerMask) != thread.thinLock || isThinAndUnlocked(word)) return false;
    const uint32_t left = word - oneEntry;
    if (object.lockWord().exchange(word, isThinAndUnlocked(left) ? left & sharedBit : left,
                                   std::memory_order_release)) {
      noteUnbiasedExit(thread);
      return true;
    }
  }
  Monitor& monitor = monitorOf(word);
  if (monitor.owner() != thread.thinLock) return false;
  monitor.exit();
  return true;
}

uint32_t lockOwner(Object& object) {
  const uint32_t word = loadWord(object);
  if (isInflated(word)) return monitorOf(word).owner();
  return isHashed(word) || isThinAndUnlocked(word) ? 0 : word & ownerMask;
}

uint64_t timesEntered(Object& object) {
  const uint32_t word = loadWord(object);
  if (lockOwner(object) == 0) return 0;
  return isInflated(word) ? 1 + monitorOf(word).reentries() : (word & entriesMask) / oneEntry;
}

int32_t identityHash(Object& object) {
  uint32_t word = loadWord(object);
  if (isThinAndUnlocked(word)) {
    if (const uint32_t hashed = newHashedWord(); exchangeWord(object, word, hashed)) word = hashed;
  }
  if (isHashed(word)) return hashOf(word);
  inflate(object);
  std::atomic<uint32_t>& kept = entryAt(loadWord(object) >> 1).idleWord;
  if (uint32_t none = sharedBit; kept == none) kept.compare_exchange_strong(none, newHashedWord());
  return hashOf(kept);
}

bool holdsLock(Thread& thread, Object& object) { return lockOwner(object) == thread.thinLock; }

Result<void> waitOn(Thread& thread, Object& object, int64_t millis) {
  if (millis < 0) return thread.raise(Error::IllegalArgument, "timeout value is negative");
  TRY(checkOwner(thread, object));
  // JLS 17.2.4: a notification must not be lost to an interrupt, which then stays pending.
  const int64_t start = startOfObservedWait();
  notifyObservers(&Observer::waitStarting, thread, object, millis);
  const bool isNotified = !isInterrupted(thread) && inflate(object).wait(thread, object, millis);
  notifyObservers(&Observer::waitEnded, thread, object, start, millis, !isNotified && !isInterrupted(thread));
  if (isNotified) return {};
  if (takeInterrupt(thread)) return thread.raise(Error::Interrupted);
  return {};
}

Result<void> notify(Thread& thread, Object& object, bool all) {
  TRY(checkOwner(thread, object));
  // Nobody waits on a thin lock.
  if (const uint32_t word = loadWord(object); isInflated(word)) monitorOf(word).notify(all);
  return {};
}

}  // namespace thresher
