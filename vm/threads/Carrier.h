// What belongs to the OS thread under a Java thread. Carriers, like platform threads' contexts, are reused and never
// freed, so waking a thread needs no lock: at worst another one wakes spuriously.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "vm/safepoints/Event.h"
#include "vm/threads/Contention.h"

namespace thresher {

class Thread;
struct ContinuationStack;

// The values of Thread.threadStatus: sums of JVMTI's state bits.
enum class ThreadStatus : int32_t {
  New = 0,
  Terminated = 0x2,
  Runnable = 0x5,
  Sleeping = 0xE1,
  Waiting = 0x191,
  WaitingTimed = 0x1A1,
  Parked = 0x291,
  ParkedTimed = 0x2A1,
  Blocked = 0x401,
};

// A hidden thread is one of the VM's. It is a daemon, and is left out of lists and counts.
enum class ThreadKind : uint8_t { User, Daemon, Hidden };

constexpr bool isListed(ThreadKind kind) { return kind == ThreadKind::User || kind == ThreadKind::Daemon; }

struct Carrier {
  Event wakeup;          // for monitors and sleep, which test their own conditions
  Event permit;          // LockSupport's
  std::mutex biasMutex;  // held to give or suspend the thread's Bias
  int64_t biasedSince = 0;

  pthread_t handle{};
  std::atomic<pid_t> osId{0};  // set after `handle`, once the thread runs
  ThreadKind kind = ThreadKind::User;
  void (*body)(Thread&) = nullptr;  // in place of Thread.run
  size_t valueStackBytes = 0;
  std::atomic<bool> suspended{false};
  std::atomic<bool> isBlocked{false};  // and will poll before it goes on

  std::atomic<uint64_t> blockedCount{0};
  std::atomic<uint64_t> waitedCount{0};
  Contention contention;

  // Free slots for continuations, which it takes and returns with no lock.
  std::vector<ContinuationStack*> freeStacks;
  uint32_t keptPromises = 0;  // by those, and not yet reported

  // For observers: when a continuation last failed to yield, and why.
  int64_t pinnedSince = 0;
  const char* pinnedFor = nullptr;
};

}  // namespace thresher
