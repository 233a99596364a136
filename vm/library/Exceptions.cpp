#include "vm/library/Exceptions.h"

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#include "vm/allocation/Allocation.h"
#include "vm/allocation/Strings.h"
#include "vm/heap/Heap.h"
#include "vm/heap/Lifetime.h"
#include "vm/library/Backtrace.h"
#include "vm/linking/Initialization.h"
#include "vm/loading/Loading.h"
#include "vm/objects/Library.h"
#include "vm/objects/Names.h"
#include "vm/objects/Observer.h"
#include "vm/support/Settings.h"
#include "vm/threads/Call.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

constexpr int outOfMemoryStatus = 3;

// A constructor is null if the class has none such. Threads that race to fill this in store the same values.
struct KnownError {
  std::atomic<Class*> type;  // stored last
  std::atomic<Method*> withNothing;
  std::atomic<Method*> withMessage;
  std::atomic<Method*> withCause;
};
std::array<KnownError, errorClassNames.size()> knownErrors;

// Thrown when there is no room even for a new OutOfMemoryError.
Object* spareOutOfMemory = nullptr;

[[noreturn]] void exitWith(int status, const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
  std::_Exit(status);
}

[[noreturn]] void failBoot(Error error, std::string_view message) {
  exitWith(EXIT_FAILURE, fmt::format("Error occurred during initialization of VM\n{}: {}\n",
                                     withDots(internalNameOf(error)), message));
}

Result<KnownError*> prepareClassOf(Thread& thread, Error error) {
  KnownError& known = knownErrors[static_cast<size_t>(error)];
  if (known.type.load(std::memory_order_acquire) == nullptr) {
    Class* type = TRY(loadBootClass(thread, internalNameOf(error)));
    known.withNothing = type->findMethod("<init>", "()V");
    known.withMessage = type->findMethod("<init>", "(Ljava/lang/String;)V");
    known.withCause = type->findMethod("<init>", "(Ljava/lang/Throwable;)V");
    known.type = type;
  }
  Class& type = *known.type;
  if (!type.isInitialized()) TRY(initializeClass(thread, type));
  return &known;
}

Result<Object*> construct(Thread& thread, Error error, std::optional<std::string_view> text, Object* cause) {
  const KnownError& known = *TRY(prepareClassOf(thread, error));
  Object* message = text ? TRY(newString(thread, *text)) : nullptr;
  Object* throwable = TRY(allocateInstance(thread, *known.type));
  if (message != nullptr && known.withMessage != nullptr) {
    TRY(call(thread, *known.withMessage, throwable, message));
  } else if (cause != nullptr && known.withCause != nullptr) {
    TRY(call(thread, *known.withCause, throwable, cause));
  } else {
    TRY(call(thread, *known.withNothing, throwable));
  }
  if (message != nullptr) library::Throwable_detailMessage.set(*throwable, message);
  if (cause != nullptr) library::Throwable_cause.set(*throwable, cause);
  return throwable;
}

Thrown raiseConstructed(Thread& thread, Error error, std::optional<std::string_view> message, Object* cause) {
  // Until then the library cannot be trusted to run a constructor.
  if (library::Thread_class == nullptr || !library::Thread_class->isInitialized()) {
    failBoot(error, message.value_or(""));
  }
  thread.exception = nullptr;
  Object* throwable = leavePending(construct(thread, error, message, cause));
  return throwable == nullptr ? Thrown{} : thread.raise(*throwable);
}

// Throwable copes with an instance whose constructor never ran: it takes no cause and no suppressed exceptions.
Result<Object*> allocateUnconstructed(Thread& thread, Class& type, const char* message) {
  Object* throwable = TRY(allocateInstance(thread, type));
  if (message != nullptr) library::Throwable_detailMessage.set(*throwable, TRY(newString(thread, message)));
  return throwable;
}

Thrown raiseUnconstructed(Thread& thread, Class& type, const char* message) {
  Object* throwable = leavePending(allocateUnconstructed(thread, type, message));
  if (throwable == nullptr) return {};
  fillInStackTrace(thread, *throwable);
  return thread.raise(*throwable);
}

// With the stack or the heap full, the library may fail to undo a binding. It now looks for them on the stack.
void forgetScopedValues(Thread& thread) {
  if (thread.object == nullptr || !library::Thread_scopedValueBindings.exists()) return;
  library::Thread_scopedValueBindings.set(*thread.object, nullptr);
  thread.scopedValueCache = nullptr;
}

}  // namespace

Thrown wrapPending(Thread& thread, Error wrapper) {
  Object* pending = thread.takeException();
  Class& type = *TRY(prepareClassOf(thread, wrapper))->type;
  Object* exception = TRY(allocateInstance(thread, type));
  TRY(call(thread, *type.findMethod("<init>", "(Ljava/lang/Throwable;)V"), exception, pending));
  return thread.raise(*exception);
}

Thrown Thread::raise(Error error) { return raiseConstructed(*this, error, std::nullopt, nullptr); }

Thrown Thread::raiseMessage(Error error, std::string_view message, Object* cause) {
  if (message.empty() && cause != nullptr) return raiseConstructed(*this, error, std::nullopt, cause);
  return raiseConstructed(*this, error, message, cause);
}

Result<void> prepareErrors(Thread& thread) {
  TRY(initializeClass(thread, *library::StackOverflowError_class));
  TRY(initializeClass(thread, *library::OutOfMemoryError_class));
  Object* spare = TRY(allocateUnconstructed(thread, *library::OutOfMemoryError_class, "Java heap space"));
  Lifetime::permanent().retain(spare);
  spareOutOfMemory = spare;
  return {};
}

Thrown raiseOutOfMemory(Thread& thread, const char* message) {
  if (spareOutOfMemory == nullptr) failBoot(Error::OutOfMemory, message);
  forgetScopedValues(thread);
  if (heap::EmergencyAllocation::isActive()) return thread.raise(*spareOutOfMemory);
  if (outOfMemoryHook != nullptr) outOfMemoryHook(message);
  notifyObservers(&Observer::exhausted, thread, true, message);
  if (settings.exitOnOutOfMemory) {
    exitWith(outOfMemoryStatus, fmt::format("Terminating due to java.lang.OutOfMemoryError: {}\n", message));
  }
  const heap::EmergencyAllocation emergency;
  return raiseUnconstructed(thread, *library::OutOfMemoryError_class, message);
}

Thrown raiseStackOverflow(Thread& thread) {
  if (spareOutOfMemory == nullptr) failBoot(Error::StackOverflow, "the stack is too small");
  forgetScopedValues(thread);
  return raiseUnconstructed(thread, *library::StackOverflowError_class, nullptr);
}

}  // namespace thresher
