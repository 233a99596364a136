// The native methods of Continuation and VirtualThread.
#include "runtime/threads/ThreadBuiltins.h"

#include "runtime/bridge/Bridge.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "vm/objects/StringContents.h"
#include "vm/threads/VirtualThreads.h"

namespace thresher {
namespace {

// The library only asks a continuation's `tail` whether there is one, and whether it is empty. So all share these.
struct Chunks {
  Object* empty;
  Object* full;
};
Chunks* chunks = nullptr;

Result<void> prepareContinuations(Thread& thread) {
  // The library does not mark these as hidden, since in HotSpot they have no frames.
  for (const Method* method : library::Continuation_class->methods) {
    if (method->is(acc::Native)) const_cast<MethodInfo*>(method->info)->hints |= hint::Hidden;
  }
  Object* empty = TRY(deferred::StackChunk_bottom.allocateHolder(thread));
  Object* full = TRY(deferred::StackChunk_bottom.allocateHolder(thread));
  TRY(deferred::StackChunk_bottom.set(thread, full, int32_t{1}));
  chunks = new (heap::allocateRoots(sizeof(Chunks))) Chunks{empty, full};
  return {};
}

void enter(Thread& thread, Object& self, bool /*hasStarted*/, bool isVirtualThread) {
  Continuation& continuation = Continuation::of(self);
  library::Continuation_tail.set(self, chunks->empty);
  runContinuation(thread, continuation, isVirtualThread);
  if (continuation.state != Continuation::State::Done) library::Continuation_tail.set(self, chunks->full);
}

Pinned yieldContinuation(Thread& thread) {
  const Pinned pinned = tryYield(thread);
  if (pinned != Pinned::No) notePinned(thread, pinned);
  return pinned;
}

// As far out as the continuation of that scope.
Pinned whyPinnedIn(Thread& thread, Object* scope) {
  for (const Thread* each = &thread; each->continuation != nullptr; each = each->parent) {
    const Pinned pinned = whyPinned(*each);
    if (pinned != Pinned::No || library::Continuation_scope.get(*each->continuation->object) == scope) return pinned;
  }
  return Pinned::No;
}

void pin(Thread& thread) { thread.pins += thread.continuation != nullptr ? 1 : 0; }

Result<void> unpin(Thread& thread) {
  if (thread.continuation == nullptr) return {};
  if (thread.pins == 0) return thread.raise(Error::IllegalState, "Not pinned");
  thread.pins--;
  return {};
}

Object* currentCarrier(Thread& thread) { return thread.platform->object; }
void setCurrentThread(Thread& thread, Object* /*carrier*/, Object* current) { thread.currentObject = current; }
void postPinnedEvent(Thread& thread, Object& operation) { reportPinnedWait(thread, toUtf8(operation)); }

}  // namespace

void addContinuationBuiltins() {
  constexpr std::string_view continuation = "jdk/internal/vm/Continuation";
  builtin<prepareContinuations>(continuation, "registerNatives");
  builtin<enter>(continuation, "enterSpecial");
  builtin<yieldContinuation>(continuation, "doYield");
  builtin<whyPinnedIn>(continuation, "isPinned0");
  builtin<pin>(continuation, "pin");
  builtin<unpin>(continuation, "unpin");

  builtin<currentCarrier>("java/lang/Thread", "currentCarrierThread");
  builtin<setCurrentThread>("java/lang/Thread", "setCurrentThread");

  constexpr std::string_view virtualThread = "java/lang/VirtualThread";
  builtin<UnmountedWaiter::takeUnblocked>(virtualThread, "takeVirtualThreadListToUnblock");
  builtin<postPinnedEvent>(virtualThread, "postPinnedEvent");
  // Observers hear of a virtual thread from its continuation.
  for (const char* name : {"registerNatives", "notifyJvmtiStart", "notifyJvmtiEnd", "notifyJvmtiMount",
                           "notifyJvmtiUnmount", "notifyJvmtiHideFrames", "notifyJvmtiDisableSuspend"})
    builtin<doNothing>(virtualThread, name);
}

JVM_EXPORT jboolean JVM_IsContinuationsSupported() { return JNI_TRUE; }

}  // namespace thresher
