// What the flight recorder does to the classes of its events, whether or not anything is being recorded.
#pragma once

#include <optional>
#include <vector>

#include "vm/classfile/ClassFile.h"
#include "vm/support/Result.h"

namespace thresher {

class Class;
class Loader;
class Thread;

struct ClassHooks {
  // May give another file for the same class, as it is defined or redefined.
  std::optional<std::vector<uint8_t>> (*extend)(const ClassFile& file, const Class& super, const Loader& loader);
  // Before the class's own initialiser.
  Result<void> (*initializing)(Thread& thread, Class& type);
};

// Set before the first class is loaded.
inline ClassHooks classHooks{};

}  // namespace thresher
