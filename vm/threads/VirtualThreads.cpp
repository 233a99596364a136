#include "vm/threads/VirtualThreads.h"

#include <algorithm>
#include <mutex>

#include "vm/objects/Class.h"
#include "vm/objects/Observer.h"
#include "vm/support/Fatal.h"
#include "vm/threads/ContinuationStacks.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

// The library's constants, whose values differ between updates. One that it lacks is -1.
int32_t stateNamed(std::string_view name) {
  const Field* field = library::VirtualThread_class->findField(name);
  return field == nullptr ? -1 : field->holder->mirror->get<int32_t>(field->offset);
}

struct States {
  int32_t fresh = stateNamed("NEW");
  int32_t running = stateNamed("RUNNING");
  int32_t blocking = stateNamed("BLOCKING");
  int32_t blocked = stateNamed("BLOCKED");
  int32_t waiting = stateNamed("WAITING");
  int32_t wait = stateNamed("WAIT");
  int32_t timedWaiting = stateNamed("TIMED_WAITING");
  int32_t timedWait = stateNamed("TIMED_WAIT");
  int32_t suspendedBit = stateNamed("SUSPENDED");

  // In any other state, the thread is runnable.
  std::array<std::pair<int32_t, ThreadStatus>, 10> statuses{{{fresh, ThreadStatus::New},
                                                             {stateNamed("TERMINATED"), ThreadStatus::Terminated},
                                                             {stateNamed("PARKED"), ThreadStatus::Parked},
                                                             {stateNamed("PINNED"), ThreadStatus::Parked},
                                                             {stateNamed("TIMED_PARKED"), ThreadStatus::ParkedTimed},
                                                             {stateNamed("TIMED_PINNED"), ThreadStatus::ParkedTimed},
                                                             {blocking, ThreadStatus::Blocked},
                                                             {blocked, ThreadStatus::Blocked},
                                                             {wait, ThreadStatus::Waiting},
                                                             {timedWait, ThreadStatus::WaitingTimed}}};
};

// Once there is a virtual thread, and so its class has its constants.
const States& states() {
  static const States known;
  return known;
}

// Guards the two lists below, and is not held across a poll.
std::mutex waitersLock;
auto& toUnblock = *new std::list<UnmountedWaiter*>;
Event unblockWanted;

// A root. The list goes on through the continuations' own fields, so a young collection need not follow it.
Object*& newestBlocked() {
  static Object*& newest = *static_cast<Object**>(heap::allocateRoots(sizeof(Object*)));
  return newest;
}

}  // namespace

bool isVirtualThread(const Object& object) { return &object.type() == library::VirtualThread_class; }

Continuation& continuationOfThread(Object& virtualThread) {
  return Continuation::of(*library::VirtualThread_cont.get(virtualThread));
}

ThreadStatus statusOf(Object& thread) {
  if (!isVirtualThread(thread)) return static_cast<ThreadStatus>(library::Thread_threadStatus.atomic(thread).load());
  const int32_t state = library::VirtualThread_state.atomic(thread).load() & ~states().suspendedBit;
  Object* carrier = library::VirtualThread_carrierThread.get(thread);
  if (state == states().running && carrier != nullptr) return statusOf(*carrier);
  const auto found = std::ranges::find(states().statuses, state, &std::pair<int32_t, ThreadStatus>::first);
  return found == states().statuses.end() ? ThreadStatus::Runnable : found->second;
}

bool isAlive(Object& thread) {
  if (!isVirtualThread(thread)) return platformContextOf(thread) != nullptr;
  const ThreadStatus status = statusOf(thread);
  return status != ThreadStatus::New && status != ThreadStatus::Terminated;
}

Thread* contextOf(Object& thread) {
  return isVirtualThread(thread) ? contextOf(continuationOfThread(thread)) : platformContextOf(thread);
}

Thread* runningContextOf(Object& thread) {
  Object* carrier = isVirtualThread(thread) ? library::VirtualThread_carrierThread.get(thread) : &thread;
  const Thread* platform = carrier != nullptr ? platformContextOf(*carrier) : nullptr;
  Thread* running = platform != nullptr ? platform->mounted.load() : nullptr;
  return running != nullptr && running->object == &thread ? running : nullptr;
}

Object* virtualThreadWithLock(uint32_t thinLock) {
  const Continuation* owner =
      thinLock < firstContinuationLock ? nullptr : continuations::continuationWithLock(thinLock);
  return owner == nullptr ? nullptr : owner->virtualThread;
}

void notePinned(Thread& context, Pinned reason) {
  context.carrier->pinnedSince = startOfObservedWait();
  context.carrier->pinnedFor =
      reason == Pinned::CriticalSection ? "In critical section" : "Native or VM frame on stack";
}

void reportPinnedWait(Thread& context, std::string_view operation) {
  if (const int64_t start = std::exchange(context.carrier->pinnedSince, 0))
    notifyObservers(&Observer::pinnedWaitEnded, context, start, operation, context.carrier->pinnedFor);
}

bool UnmountedWaiter::isPossible(Thread& thread) {
  if (thread.continuation == nullptr || thread.continuation->virtualThread == nullptr ||
      !library::VirtualThread_next.exists())
    return false;
  if (const Pinned reason = whyPinned(thread); reason != Pinned::No) {
    notePinned(thread, reason);
    return false;
  }
  return library::VirtualThread_state.atomic(*thread.object).load() == states().running;
}

UnmountedWaiter::UnmountedWaiter(Thread& thread) : context_(thread), virtualThread_(*thread.object) {
  Object& own = *thread.continuation->object;
  Object*& newest = newestBlocked();
  const std::scoped_lock guard(waitersLock);
  library::Continuation_olderBlocked.set(own, newest);
  if (newest != nullptr) library::Continuation_newerBlocked.set(*newest, &own);
  newest = &own;
}

UnmountedWaiter::~UnmountedWaiter() {
  using namespace library;
  Object& own = *context_.continuation->object;
  const std::scoped_lock guard(waitersLock);
  if (pending_) toUnblock.erase(*pending_);
  Object* older = Continuation_olderBlocked.get(own);
  Object* newer = Continuation_newerBlocked.get(own);
  if (older != nullptr) Continuation_newerBlocked.set(*older, newer);
  newer != nullptr ? Continuation_olderBlocked.set(*newer, older) : void(newestBlocked() = older);
  Continuation_olderBlocked.set(own, nullptr);
  Continuation_newerBlocked.set(own, nullptr);
}

void UnmountedWaiter::unmountAs(int32_t state) {
  library::VirtualThread_state.atomic(virtualThread_).store(state);
  VM_CHECK(tryYield(context_) == Pinned::No);
}

void UnmountedWaiter::block() { unmountAs(states().blocking); }

void UnmountedWaiter::prepareToWait(int64_t millis) {
  library::VirtualThread_notified.atomic(virtualThread_).store(false);
  library::VirtualThread_timeout.set(virtualThread_, millis);
}

void UnmountedWaiter::wait() {
  unmountAs(library::VirtualThread_timeout.get(virtualThread_) == 0 ? states().waiting : states().timedWaiting);
}

// If the thread has not finished unmounting, the library finds the flag when it has.
void UnmountedWaiter::noteNotified() {
  library::VirtualThread_notified.atomic(virtualThread_).store(true);
  const std::atomic_ref state = library::VirtualThread_state.atomic(virtualThread_);
  if (int32_t seen = state.load(); seen == states().wait || seen == states().timedWait)
    state.compare_exchange_strong(seen, states().blocked);
}

void UnmountedWaiter::unblock() {
  const std::scoped_lock guard(waitersLock);
  if (!pending_) pending_ = toUnblock.insert(toUnblock.begin(), this);
  unblockWanted.give();
}

Object* UnmountedWaiter::takeUnblocked(Thread& unblocker) {
  for (;; blockThread(unblocker, [] { unblockWanted.take(); })) {
    const std::scoped_lock guard(waitersLock);
    Object* first = nullptr;
    for (UnmountedWaiter* waiter : std::exchange(toUnblock, {})) {
      waiter->pending_.reset();
      library::VirtualThread_onWaitingList.atomic(waiter->virtualThread_).store(true);
      library::VirtualThread_next.set(waiter->virtualThread_, std::exchange(first, &waiter->virtualThread_));
    }
    if (first != nullptr) return first;
  }
}

}  // namespace thresher
