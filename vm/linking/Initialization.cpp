#include "vm/linking/Initialization.h"

#include <condition_variable>
#include <mutex>

#include "vm/allocation/Allocation.h"
#include "vm/code/Assumptions.h"
#include "vm/heap/DeadStack.h"
#include "vm/heap/Lifetime.h"
#include "vm/linking/Resolution.h"
#include "vm/linking/Verification.h"
#include "vm/loading/ClassDigests.h"
#include "vm/loading/ClassHooks.h"
#include "vm/loading/Constraints.h"
#include "vm/objects/ClassDetails.h"
#include "vm/objects/Observer.h"
#include "vm/objects/StringContents.h"
#include "vm/threads/Call.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

// One for all classes: a thread seldom waits for another's initialisation.
struct Waiting {
  std::mutex lock;
  std::condition_variable finished;
};

Waiting& waiting() {
  static auto* instance = new Waiting;
  return *instance;
}

// Linking and initialisation recurse over supertypes with no Java frames between.
Result<void> guardRecursion(Thread& thread, const Class& type) {
  constexpr uint32_t harmlessHeight = 32;
  return type.details->height > harmlessHeight ? thread.checkStack() : Result<void>();
}

// An ExceptionInInitializerError that stands for the first failure, which is not kept: it would keep other loaders
// alive.
Thrown raiseErroneous(Thread& thread, const Class& type) {
  const Class::Details::Extras& extras = type.details->extras();
  leavePending(thread.raiseMessage(Error::ExceptionInInitializer, extras.initializationFailure));
  Object* cause = thread.takeException();
  if (Object* trace = extras.initializationTrace) library::Throwable_stackTrace.set(*cause, trace);
  return thread.raiseMessage(Error::NoClassDefFound, "Could not initialize class " + type.externalName(), cause);
}

// An initialiser that overflows the stack leaves its class unusable, so none starts near the limit. The room is also
// for the initialisers that it triggers.
constexpr size_t headroomBytes = size_t{16} << 10;
thread_local unsigned runningInitializers = 0;

Result<void> demandHeadroom(Thread& thread) {
  if (runningInitializers > 0) return {};
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (!thread.hasStackDownTo(here - headroomBytes) ||
      !thread.hasValuesUpTo(thread.valueTop + (headroomBytes / sizeof(Slot)))) {
    return raiseStackOverflow(thread);
  }
  return {};
}

std::string describeFailure(Thread& thread) {
  Object* message = library::Throwable_detailMessage.get(*thread.exception);
  Object* threadName = thread.object == nullptr ? nullptr : library::Thread_name.get(*thread.object);
  return fmt::format("Exception {}{} [in thread \"{}\"]", thread.exception->type().externalName(),
                     message == nullptr ? "" : ": " + toUtf8(*message),
                     threadName == nullptr ? "" : toUtf8(*threadName));
}

// The pending exception's stack trace, which holds only text. Null if there is no room to work it out.
Object* traceFailure(Thread& thread) {
  const Class& type = thread.exception->type();
  if (&type == library::StackOverflowError_class || &type == library::OutOfMemoryError_class) return nullptr;
  Object* failure = thread.takeException();
  Method& method = *library::Throwable_class->findMethod("getStackTrace", "()[Ljava/lang/StackTraceElement;");
  Object* trace = leavePending(call<Object*>(thread, method, failure));
  thread.exception = failure;
  return trace;
}

Result<void> assignConstants(Thread& thread, Class& type) {
  for (const Field& field : type.fields) {
    const uint16_t index = field.declaration().constantValue;
    if (index == 0) continue;
    const Slot value = TRY(resolveConstant(thread, *type.pool, index));
    storeValue(type.mirror->address<char>(field.offset), field.type, value);
  }
  return {};
}

// Steps 6 to 9.
Result<void> runInitializers(Thread& thread, Class& type) {
  TRY(guardRecursion(thread, type));
  TRY(assignConstants(thread, type));
  if (!type.isInterface()) {
    if (type.super != nullptr) TRY(initializeClass(thread, *type.super));
    // Not those of the superclass, whose initialisation may be under way.
    for (Class* direct : type.interfaces) {
      for (Class* inherited : direct->allInterfaces) {
        if (inherited->details->hasInstanceCode) TRY(initializeClass(thread, *inherited));
      }
      if (direct->details->hasInstanceCode) TRY(initializeClass(thread, *direct));
    }
  }
  TRY(classHooks.initializing(thread, type));
  static const Symbol* const name = Symbol::intern("<clinit>");
  static const Symbol* const descriptor = Symbol::intern("()V");
  Method* initializer = type.findMethod(name, descriptor);
  if (initializer == nullptr || !initializer->is(acc::Static)) return {};
  return call(thread, *initializer);
}

// Step 11.
Thrown wrapFailure(Thread& thread) {
  if (thread.exception->type().isSubtypeOf(*library::Error_class)) return {};
  return wrapPending(thread, Error::ExceptionInInitializer);
}

void finish(Class& type, ClassState state) {
  type.details->initializer.store(nullptr, std::memory_order_relaxed);
  {
    const std::scoped_lock guard(waiting().lock);
    type.state.store(state, std::memory_order_release);
  }
  waiting().finished.notify_all();
}

}  // namespace

// Threads that race each verify the class, and come to the same answer.
Result<void> linkClass(Thread& thread, Class& type) {
  if (type.state.load(std::memory_order_acquire) != ClassState::Loaded) return {};
  TRY(guardRecursion(thread, type));
  if (type.super != nullptr) TRY(linkClass(thread, *type.super));
  for (Class* interface : type.interfaces) TRY(linkClass(thread, *interface));
  if (type.file != nullptr) TRY(verifyClass(thread, type, *type.file));
  TRY(constrainOverrides(thread, type));
  noteOverrides(type);
  ClassState loaded = ClassState::Loaded;
  if (type.state.compare_exchange_strong(loaded, ClassState::Linked))
    notifyObservers(&Observer::classLinked, thread, type);
  return {};
}

Result<void> initializeClass(Thread& thread, Class& type) {
  if (type.isInitialized() || type.details->initializer.load(std::memory_order_relaxed) == &thread) return {};
  TRY(linkClass(thread, type));

  TRY(demandHeadroom(thread));
  ClassState linked = ClassState::Linked;
  if (!type.state.compare_exchange_strong(linked, ClassState::BeingInitialized)) {
    const auto isFinished = [&] { return type.state != ClassState::BeingInitialized; };
    if (!isFinished()) {
      blockThread(thread, [&] {
        std::unique_lock guard(waiting().lock);
        waiting().finished.wait(guard, isFinished);
      });
    }
    return type.isInitialized() ? Result<void>() : raiseErroneous(thread, type);
  }

  type.details->initializer.store(&thread, std::memory_order_relaxed);
  if (!type.is(acc::Abstract)) addToClassIndex(type);
  runningInitializers++;
  const bool succeeded = runInitializers(thread, type).ok();
  // Long-lived frames, such as that of `main`, are often built over an initialiser's, and would keep its stale
  // references.
  if (--runningInitializers == 0) heap::wipeStackBelow<headroomBytes / 2>();
  if (succeeded) {
    finish(type, ClassState::Initialized);
    return {};
  }
  Class::Details::Extras& extras = type.details->changeExtras();
  extras.initializationFailure = describeFailure(thread);
  extras.initializationTrace = traceFailure(thread);
  type.lifetime->retain(extras.initializationTrace);
  finish(type, ClassState::Erroneous);
  return wrapFailure(thread);
}

}  // namespace thresher
