// One thread at a time transforms and redefines a class, or a slow one would undo a later one's work. Transformers run
// Java code and take its locks, so other classes are not held up.
#pragma once

#include <span>
#include <vector>

#include "vm/objects/Observer.h"

namespace thresher::jvmti {

class RedefinitionClaim {
 public:
  // Waits until no other thread has any of the classes.
  RedefinitionClaim(const Thread& thread, std::span<const ClassSource> sources);
  RedefinitionClaim(const RedefinitionClaim&) = delete;
  RedefinitionClaim& operator=(const RedefinitionClaim&) = delete;
  ~RedefinitionClaim();

 private:
  std::vector<const Class*> claimed_;  // without those that a caller of the transformer has already
};

}  // namespace thresher::jvmti
