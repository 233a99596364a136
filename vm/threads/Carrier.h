// What belongs to the OS thread under a Java thread. Carriers, like Threads, are reused and never freed, so waking a
// thread needs no lock: at worst another one wakes spuriously.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>

#include "vm/heap/Roots.h"
#include "vm/safepoints/Event.h"
#include "vm/threads/Contention.h"

namespace thresher {

class Object;
class Thread;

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

// A virtual thread has an OS thread to itself. It is a daemon, and is left out of lists and counts, as a hidden one of
// the VM's is.
enum class ThreadKind : uint8_t { User, Daemon, Virtual, Hidden };

constexpr bool isListed(ThreadKind kind) { return kind == ThreadKind::User || kind == ThreadKind::Daemon; }

struct Carrier {
  Event wakeup;  // for monitors and sleep, which test their own conditions
  Event permit;  // LockSupport's

  pthread_t handle{};
  std::atomic<pid_t> osId{0};  // set after `handle`, once the thread runs
  ThreadKind kind = ThreadKind::User;
  void (*body)(Thread&) = nullptr;  // in place of Thread.run
  uintptr_t stackLimit = 0;         // Thread::stackLimit while no poll is requested
  size_t valueStackBytes = 0;
  std::atomic<bool> suspended{false};
  std::atomic<bool> isBlocked{false};  // and will poll before it goes on

  // The object whose lock the thread is blocked on, or waits on; threadStatus says which. The thread keeps it alive.
  std::atomic<Object*> monitor{nullptr};
  std::atomic<uint64_t> blockedCount{0};
  std::atomic<uint64_t> waitedCount{0};
  Contention contention;

  // One entry for each JNI MonitorEnter that is not yet undone: detaching undoes them.
  RootVector<Object*> lockedByJni;
};

}  // namespace thresher
