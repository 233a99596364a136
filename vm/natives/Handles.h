// JNI's references. An argument of a native method is the object's own address, since the caller's frame keeps the
// object alive and in place. The others carry a tag in their low bits.
#pragma once

#include <cstdint>

#include "vm/threads/Thread.h"

namespace thresher {

// A jobject.
using Handle = void*;

enum class HandleKind : uint8_t {
  Argument,  // or null
  Local,     // an index into Thread::locals, shifted past the tag
  Global,    // the address of a cell
  Weak,      // the address of a cell that the collector clears
};
constexpr uintptr_t handleTagMask = 3;
constexpr unsigned handleTagBits = 2;

inline HandleKind kindOf(Handle handle) {
  return static_cast<HandleKind>(reinterpret_cast<uintptr_t>(handle) & handleTagMask);
}

inline Object* decodeHandle(Thread& thread, Handle handle) {
  const auto bits = reinterpret_cast<uintptr_t>(handle);
  switch (kindOf(handle)) {
    case HandleKind::Argument: return static_cast<Object*>(handle);
    case HandleKind::Local: return thread.locals[bits >> handleTagBits];
    default: return *reinterpret_cast<Object**>(bits & ~handleTagMask);
  }
}

// Each gives null for null.
Handle newLocalHandle(Thread& thread, Object* object);
Handle newGlobalHandle(Object* object);
Handle newWeakHandle(Object* object);
// The collector's lock is held.
void forEachGlobalReference(FunctionRef<void(Object&)> visit);
// Whether a global or a weak handle is one that has been given, and not deleted.
bool isInUse(Handle handle);
void deleteHandle(Thread& thread, Handle handle);

void pushLocalFrame(Thread& thread);
void popLocalFrame(Thread& thread);

}  // namespace thresher
