// Starting, ending, blocking and inspecting Java threads.
#pragma once

#include <span>

#include "vm/support/FunctionRef.h"
#include "vm/threads/Thread.h"

namespace thresher {

// Every thread's JNIEnv points to this table.
void setJniFunctions(const void* functions);

// Gives the calling OS thread a context, and leaves it safe. It has no object yet.
Thread& attachThread(bool daemon);
// Makes `object`, a java.lang.Thread, the thread's own: alive and runnable.
void adoptThreadObject(Thread& thread, Object& object);
// Ends the calling thread's life in Java: a pending exception goes to its handler, Thread.exit runs, joiners wake.
// Destroys the context.
void detachThread(Thread& thread);
// Returns when every other thread that is not a daemon has ended.
void awaitOtherThreads(Thread& thread);

// Thread.start. With a `body`, the thread runs that in place of Thread.run.
Result<void> startThread(Thread& starter, Object& object, void (*body)(Thread&) = nullptr, bool isHidden = false);

// As whileBlocked, and then answers handshakes.
void blockThread(Thread& thread, FunctionRef<void()> wait);

// These two list the platform threads' contexts.
// Runs `action` with the world stopped; no thread starts or ends meanwhile. `action` neither allocates in the heap nor
// runs Java.
void withThreadsPaused(FunctionRef<void(std::span<Thread* const>)> action);

// Runs `action` with the other threads running; none starts or ends meanwhile. `action` runs no Java.
void withThreads(FunctionRef<void(std::span<Thread* const>)> action);

// Counts, with the world stopped, the closings of memory segments' scopes.
inline std::atomic<uint32_t> closedScopes{0};

// The context of a java.lang.Thread, or null unless it is a platform thread and alive. These contexts are reused but
// never freed: outside withThreads and withThreadsPaused, the result may already be another thread's.
Thread* platformContextOf(Object& object);

// Thread.stop, suspend and resume, of a java.lang.Thread.
Result<void> stopThread(Thread& thread, Object& target, Object& throwable);
void setSuspended(Thread& thread, Object& target, bool suspended);
bool isSuspended(Object& target);
// Whether a virtual thread is suspended as it first runs.
inline std::atomic<bool> suspendsNewVirtualThreads{false};
// For a thread in the safe state.
void awaitResumption(const Thread& thread);
// Returns once each of them has stopped, or is in native code. The caller stops last, if it is among them.
void suspendThreads(Thread& thread, std::span<Object* const> targets);

// What tools such as `top` show for the calling thread.
void setNativeThreadName(Object& name);

// Linux says in a CPU clock's two low bits what it counts.
enum class CpuTime : uint8_t { User = 1, All = 2 };
// -1 if it is unknown. The thread cannot end meanwhile.
int64_t cpuNanosOf(const Carrier& carrier, CpuTime counted = CpuTime::All);

struct ThreadCounts {
  uint64_t live;
  uint64_t daemons;
  uint64_t peak;
  uint64_t started;
};
ThreadCounts threadCounts();
void resetPeakThreadCount();

}  // namespace thresher
