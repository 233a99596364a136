// Keeps compilers apart from whoever changes what they may assume of methods: by redefining a class, or by watching a
// method for a debugger.
#pragma once

#include <cstdint>

#include "vm/support/FunctionRef.h"

namespace thresher {

// A compiler holds this while it reads methods and installs code. The thread is safe while it waits.
class ReadingBodies {
 public:
  ReadingBodies();
  ReadingBodies(const ReadingBodies&) = delete;
  ReadingBodies& operator=(const ReadingBodies&) = delete;
  ~ReadingBodies();

  // Lets changes through while `action` runs. False if there was one, so that what has been read may be out of date.
  [[nodiscard]] static bool pausedFor(FunctionRef<void()> action);
};

// Runs `change` with no compiler reading, and no other change under way. It runs no Java.
void changeBodies(FunctionRef<void()> change);

}  // namespace thresher
