// The exceptions that instructions raise, with HotSpot's messages.
#pragma once

#include <cstdint>

#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

Thrown raiseIndexOutOfBounds(Thread& thread, int32_t index, int32_t length);
Thrown raiseClassCast(Thread& thread, Class& actual, Class& wanted);
Thrown raiseAbstractMethod(Thread& thread, Class& receiver, Method& resolved, Method* selected = nullptr);
Thrown raiseNotImplemented(Thread& thread, Class& receiver, Class& interface);

}  // namespace thresher
