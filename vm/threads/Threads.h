// Starting, ending, blocking and inspecting Java threads.
#pragma once

#include <span>
#include <string_view>

#include "vm/support/FunctionRef.h"
#include "vm/threads/Thread.h"

namespace thresher {

// Every thread's JNIEnv points to this table.
void setJniFunctions(const void* functions);

// Gives the calling OS thread a context, frozen, and registers it with the collector. It has no object yet.
Thread& attachThread(bool daemon);
// Makes `object`, a java.lang.Thread, the thread's own: alive and runnable.
void adoptThreadObject(Thread& thread, Object& object);
// Ends the calling thread's life in Java: a pending exception goes to its handler, Thread.exit runs, joiners wake.
// Destroys the context.
void detachThread(Thread& thread);
// Returns when every other thread that is not a daemon has ended.
void awaitOtherThreads(Thread& thread);

// Of any object.
bool isVirtualThread(const Object& object);
// Does for a thread that the VM has made what Thread.start does, in the releases whose groups list their threads.
Result<void> addToGroup(Thread& thread, Object& object);

// Thread.start.
Result<void> startThread(Thread& starter, Object& object);
// Starts a daemon Java thread in the system group, which runs `body` in place of Thread.run.
Result<void> startDaemonThread(Thread& starter, std::string_view name, void (*body)(Thread&));

// Runs `wait`, which blocks in C++, frozen and excused from collections. It must not touch the heap.
void blockThread(Thread& thread, FunctionRef<void()> wait);

// Runs `action` with every other Java thread frozen or waiting at a poll; none starts or ends meanwhile.
// `requester` is null on an OS thread that is not attached. `action` runs no Java.
void withThreadsPaused(Thread* requester, FunctionRef<void(std::span<Thread* const>)> action);

// Runs `action` with the other threads running; none starts or ends meanwhile. `action` runs no Java.
void withThreads(Thread* requester, FunctionRef<void(std::span<Thread* const>)> action);

// The context of a java.lang.Thread, or null unless it is alive. Contexts are reused but never freed: outside
// withThreads and withThreadsPaused, the result may already be another thread's.
Thread* contextOf(Object& object);

// Thread.stop, suspend and resume, of a java.lang.Thread.
Result<void> stopThread(Thread& thread, Object& target, Object& throwable);
void setSuspended(Thread& thread, Object& target, bool suspended);

// What tools such as `top` show for the calling thread.
void setNativeThreadName(Object& name);

struct ThreadCounts {
  uint64_t live;
  uint64_t daemons;
  uint64_t peak;
  uint64_t started;
};
ThreadCounts threadCounts(Thread* requester);
void resetPeakThreadCount(Thread* requester);

}  // namespace thresher
