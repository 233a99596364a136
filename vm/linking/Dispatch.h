// Choosing the method that a receiver runs (JVMS 5.4.6). Interface methods are selected on first use and remembered
// in the receiver's class, so loading a class computes nothing for its interfaces, and vtables hold only methods
// that classes declare. Calling an abstract method that was selected is the interpreter's error to raise.
#pragma once

#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

// Null if this class has not yet selected for `key`, or the bucket was full.
inline Method* rememberedSelection(const Class& receiver, const Method& key) {
  const Selection* selection = receiver.selections[key.selectorBucket].load(std::memory_order_acquire);
  while (selection->key != &key && selection->key != nullptr) selection = selection->next;
  return selection->target;
}

// Raises IncompatibleClassChangeError if the receiver does not implement the method's interface or inherits
// conflicting defaults, AbstractMethodError, or IllegalAccessError. Only success is remembered.
Result<Method*> selectInterfaceMethod(Thread& thread, Class& receiver, Method& key);

// For any instance method, as invokevirtual or invokeinterface would.
Result<Method*> selectMethod(Thread& thread, Class& receiver, Method& resolved);

// For invokespecial: what the direct superclass or the named interface, `start`, has for `resolved`.
Result<Method*> selectSpecialMethod(Thread& thread, Class& start, Method& resolved);

// selectMethod for compiler threads: null where selectMethod would raise, or the receiver lacks the method.
Method* peekSelection(Class& receiver, Method& resolved);

}  // namespace thresher
