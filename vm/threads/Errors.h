// The exceptions that the VM raises. Thread::raise covers those that are only a class and a message.
//
// Raising is the one way in which a lower layer of vm/ calls a higher one: the functions are defined in
// vm/library/Exceptions.cpp.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "vm/support/Result.h"

namespace thresher {

class Thread;

enum class Error : uint8_t {
#define ERROR(name, internalName) name,
#include "vm/threads/Errors.def"
#undef ERROR
};

inline constexpr std::array errorClassNames{
#define ERROR(name, internalName) internalName,
#include "vm/threads/Errors.def"
#undef ERROR
};

constexpr std::string_view internalNameOf(Error error) { return errorClassNames[static_cast<size_t>(error)]; }

// Replaces the pending exception with a `wrapper`, whose constructor takes it.
Thrown wrapPending(Thread& thread, Error wrapper);

// These two run no Java, and work with the heap or the stack full.
Thrown raiseOutOfMemory(Thread& thread, const char* message = "Java heap space");
Thrown raiseStackOverflow(Thread& thread);

}  // namespace thresher
