#include "vm/linking/InstructionErrors.h"

#include "vm/loading/Descriptions.h"
#include "vm/objects/Names.h"
#include "vm/threads/Thread.h"

namespace thresher {

Thrown raiseIndexOutOfBounds(Thread& thread, int32_t index, int32_t length) {
  return thread.raise(Error::ArrayIndexOutOfBounds, "Index {} out of bounds for length {}", index, length);
}

Thrown raiseClassCast(Thread& thread, Class& actual, Class& wanted) {
  return thread.raise(Error::ClassCast, "class {} cannot be cast to class {} ({})", actual.externalName(),
                      wanted.externalName(), describePlaces(actual, wanted));
}

Thrown raiseAbstractMethod(Thread& thread, Class& receiver, Method& resolved, Method* selected) {
  const bool differs = selected != nullptr && selected != &resolved;
  return thread.raise(
      Error::AbstractMethod,
      "Receiver class {} does not define or inherit an implementation of the resolved method '{}{}' of {} {}.{}",
      receiver.externalName(), resolved.is(acc::Abstract) ? "abstract " : "",
      externalMethodName(nullptr, resolved.name, resolved.descriptor), describeKind(*resolved.holder),
      resolved.holder->externalName(),
      differs ? fmt::format(" Selected method is 'abstract {}'.", selected->externalName()) : "");
}

Thrown raiseNotImplemented(Thread& thread, Class& receiver, Class& interface) {
  return thread.raise(Error::IncompatibleClassChange, "Class {} does not implement the requested interface {}",
                      receiver.externalName(), interface.externalName());
}

}  // namespace thresher
