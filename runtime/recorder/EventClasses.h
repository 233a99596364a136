// The subclasses of Event. Each gets fields and empty methods as it is defined, since a redefinition can add neither.
// Once a recording wants the event, the JDK fills the methods in.
#pragma once

#include "vm/objects/Observer.h"
#include "vm/support/Result.h"

namespace thresher::recorder {

void installEventClassHooks();

// Whether it is a subclass that has instances.
bool isEventClass(const Class& type);
// The static field in which the JDK keeps what it knows of an event class.
constexpr std::string_view configurationFieldIn(uint16_t release) {
  return release < 21 ? "eventHandler" : "eventConfiguration";
}

// Lets the JDK change a class that is being redefined.
void instrument(Thread& thread, ClassSource& source);

}  // namespace thresher::recorder
