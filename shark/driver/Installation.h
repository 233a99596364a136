// Putting code to use, whether it has just been compiled or comes from the cache.
#pragma once

#include <string>

#include "shark/cache/CompiledMethod.h"
#include "shark/driver/Task.h"
#include "shark/oracle/Oracle.h"
#include "vm/code/CompiledCode.h"
#include "vm/heap/Roots.h"

namespace thresher::shark {

// For -XX:+PrintCompilation.
uint64_t nextCompilationNumber();

// "java.lang.String::indexOf", with "%bci" for a loop.
std::string nameOf(const Task& task);

// Publishing machine code interrupts every running thread, so it is done once for several methods. One ReadingBodies
// lasts from the first `add` to `install`.
class InstallationBatch {
 public:
  // The oracle has the slots. Gives why the machine code could not be placed, or "". A full heap adds nothing.
  std::string add(const Task& task, uint64_t number, CompiledMethod compiled, const Oracle& oracle);
  void install();

 private:
  struct Ready {
    Task task;
    CompiledCode* code;
  };

  RootVector<Ready> ready_;
};

}  // namespace thresher::shark
