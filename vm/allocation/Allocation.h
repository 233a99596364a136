// Making Java objects, arrays and strings from the heap's cells, and copying them.
//
// Each function raises OutOfMemoryError when the heap is full, and ends with the release fence that lets another thread
// see the header of an object that it reaches through a race.
#pragma once

#include <cstdint>
#include <span>

#include "vm/objects/Object.h"
#include "vm/support/Result.h"

namespace thresher {

class Thread;

// `type` is concrete, and initialised or being so.
Result<Object*> allocateInstance(Thread& thread, Class& type);
// Does nothing unless the object's class has one. Both engines call this in Object's constructor: see JLS 12.6.1.
Result<void> registerFinalizer(Thread& thread, Object& object);
// `type` is the array's class. Raises NegativeArraySizeException.
Result<Array*> allocateArray(Thread& thread, Class& type, int32_t length);
Result<Array*> allocateMultiArray(Thread& thread, Class& type, std::span<const int32_t> lengths);
// An instance of `type` in a cell of `bytes`, never finalized: a mirror with its static fields.
Result<Object*> allocateOversized(Thread& thread, Class& type, size_t bytes);
// A long[] that the collector scans, so that it can hold Method pointers.
Result<Array*> allocateScannedLongs(Thread& thread, int32_t length);

// For an object that the program has made already, and compiled code left out. These two raise nothing: they may take
// the heap past its limit. `type` has no finalizer, and `length` is small.
Object& materializeInstance(Thread& thread, Class& type);
Array& materializeArray(Thread& thread, Class& type, int32_t length);
// The same for a thread that may have stopped the world. An instance has the length -1. Null if there is no room.
Object* allocateWithoutCollecting(Class& type, int32_t length);

// Object.clone, with its check for Cloneable.
Result<Object*> cloneObject(Thread& thread, Object& original);
// The same for an instance, if it can neither fail nor collect. Otherwise it gives null.
Object* tryCloneInstance(Thread& thread, Object& original);
// System.arraycopy, with all its checks. No element is torn.
Result<void> copyArray(Thread& thread, Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex,
                       int32_t length);
// The same if it cannot fail and no element needs a check. Otherwise it does nothing, and gives false.
bool tryCopyArray(Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex, int32_t length);
// The same for compiled code, where the arrays are likely to hold references. It gives 0 for false.
using ArrayCopier = int64_t (*)(Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex,
                                int32_t length);
ArrayCopier referenceCopier();

}  // namespace thresher
