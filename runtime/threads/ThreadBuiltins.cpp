#include "runtime/threads/ThreadBuiltins.h"

#include <sched.h>

#include <algorithm>
#include <vector>

#include "runtime/bridge/Builtin.h"
#include "vm/heap/DeadStack.h"
#include "vm/loading/Loader.h"
#include "vm/objects/Library.h"
#include "vm/threads/Monitors.h"
#include "vm/threads/Threads.h"
#include "vm/threads/Waiting.h"

namespace thresher {
namespace {

Object* currentThread(Thread& thread) { return thread.currentObject; }

void yield(Thread& thread) {
  blockThread(thread, [] { sched_yield(); });
}

void interrupt(Thread& /*thread*/, Object& self) { wakeInterrupted(self); }

Result<void> notifyOne(Thread& thread, Object& self) { return notify(thread, self, false); }
Result<void> notifyAll(Thread& thread, Object& self) { return notify(thread, self, true); }

// Its frames may stand through many collections, so they must not cover what earlier calls left on the stack.
template <auto function>
void waitingBuiltin(std::string_view className, std::string_view name, std::string_view descriptor = {}) {
  addBuiltin(className, name, descriptor, [](Thread& thread, const Slot* locals) {
    constexpr size_t waitingFrameBytes = 1024;
    heap::wipeStackBelow<waitingFrameBytes>();
    return callApart([&] { return builtins::invoke<function>(thread, locals, function); });
  });
}

void unsafePark(Thread& thread, Object* /*unsafe*/, bool isAbsolute, int64_t time) { park(thread, isAbsolute, time); }

void unsafeUnpark(Thread& /*thread*/, Object* /*unsafe*/, Object* target) {
  if (target != nullptr && target->type().isSubtypeOf(*library::Thread_class)) unpark(*target);
}

bool refersTo(Thread& /*thread*/, Object& self, Object* object) {
  return library::Reference_referent.get(self) == object;
}

void clearReference(Thread& /*thread*/, Object& self) { library::Reference_referent.set(self, nullptr); }

Object* scopedValueCache(Thread& thread) { return thread.scopedValueCache; }
void setScopedValueCache(Thread& thread, Object* cache) { thread.scopedValueCache = cache; }

// Each Carrier.runWith(bindings, task) is interpreted, so that its argument can be read here.
Object* findScopedValueBindings(Thread& thread) {
  for (const Thread* context = &thread;; context = context->parent) {
    for (const Frame* frame = context->topFrame; frame != nullptr; frame = frame->previous) {
      const Method& method = *frame->code->method;
      if (method.name->text() == "runWith" && method.holder->loader == &bootLoader() &&
          method.holder->name->text() == "java/lang/ScopedValue$Carrier") {
        return fromSlot<Object*>(static_cast<const InterpretedFrame*>(frame)->registers[1]);
      }
    }
    if (context->parent == nullptr || context->parent->object != context->object) return context->firstBindings;
  }
}

bool isInScopedAccess(const Thread& thread) {
  bool found = false;
  walkFrames(thread.topFrame, [&](Method& method, int32_t /*bci*/) {
    found = method.hasHint(hint::Scoped);
    return !found;
  });
  return found;
}

// The scope already refuses new accesses. One that is under way has ended once its thread is seen outside them all.
bool closeScope(Thread& thread) {
  std::vector<Thread*> suspects;
  for (bool isFirst = true; isFirst || !suspects.empty(); isFirst = false) {
    if (!isFirst) yield(thread);
    withThreadsPaused([&](std::span<Thread* const> threads) {
      closedScopes++;
      if (isFirst) suspects.assign(threads.begin(), threads.end());
      std::erase_if(suspects,
                    [&](Thread* other) { return other == thread.platform || !isInScopedAccess(*other->mounted); });
    });
  }
  return true;
}

}  // namespace

void addThreadBuiltins() {
  addContinuationBuiltins();
  builtin<currentThread>("java/lang/Thread", "currentThread");
  builtin<yield>("java/lang/Thread", "yield");
  waitingBuiltin<sleepFor>("java/lang/Thread", "sleep", "(J)V");
  builtin<yield>("java/lang/Thread", "yield0");
  waitingBuiltin<sleepForNanos>("java/lang/Thread", "sleep0");
  waitingBuiltin<sleepForNanos>("java/lang/Thread", "sleepNanos0");
  builtin<scopedValueCache>("java/lang/Thread", "scopedValueCache");
  builtin<setScopedValueCache>("java/lang/Thread", "setScopedValueCache");
  builtin<findScopedValueBindings>("java/lang/Thread", "findScopedValueBindings");
  builtin<doNothing>("java/lang/Thread", "ensureMaterializedForStackWalk");
  builtin<holdsLock>("java/lang/Thread", "holdsLock");
  builtin<interrupt>("java/lang/Thread", "interrupt0");
  builtin<doNothing>("java/lang/Thread", "clearInterruptEvent");  // Windows alone has the event

  waitingBuiltin<waitOn>("java/lang/Object", "wait", "(J)V");
  waitingBuiltin<waitOn>("java/lang/Object", "wait0");
  builtin<notifyOne>("java/lang/Object", "notify");
  builtin<notifyAll>("java/lang/Object", "notifyAll");

  waitingBuiltin<unsafePark>("jdk/internal/misc/Unsafe", "park");
  builtin<unsafeUnpark>("jdk/internal/misc/Unsafe", "unpark");

  builtin<refersTo>("java/lang/ref/Reference", "refersTo0");
  builtin<refersTo>("java/lang/ref/PhantomReference", "refersTo0");
  builtin<clearReference>("java/lang/ref/Reference", "clear0");
  builtin<clearReference>("java/lang/ref/PhantomReference", "clear0");

  builtin<doNothing>("jdk/internal/misc/ScopedMemoryAccess", "registerNatives");
  builtin<closeScope>("jdk/internal/misc/ScopedMemoryAccess", "closeScope0");
}

}  // namespace thresher
