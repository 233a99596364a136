// Giving loaded classes new class files, for an agent. Only the bodies of methods and the attributes may change.
//
// A Method stays the same object, so vtables, method handles and resolved calls need no change. A body that does the
// same as before is kept, with its constant pool and its compiled code. Frames that run a replaced one finish it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "vm/objects/Observer.h"
#include "vm/support/FunctionRef.h"

namespace thresher {

enum class RedefinitionFault : uint8_t {
  None,
  Format,
  Version,
  Name,
  Hierarchy,
  ClassModifiers,
  ClassAttribute,
  Fields,
  MethodAdded,
  MethodDeleted,
  MethodModifiers,
  Verification,
  Circularity,
  Memory,
};

// Whether the class has a file that may be replaced.
bool isModifiable(const Class& type);
// Whether compiled code may have an intrinsic or a leaf in its place.
bool mayHaveIntrinsic(const Method& method);
// The bytes that a retransformation starts from.
std::vector<uint8_t> retransformationBaseOf(const Class& type);

// Each source names a modifiable class, and the observers have seen it. Either all are redefined or none is. It leaves
// no exception pending. `commit` runs with the world stopped, once the new bodies are in place.
RedefinitionFault redefineClasses(Thread& thread, std::span<ClassSource> sources, FunctionRef<void()> commit);

}  // namespace thresher
