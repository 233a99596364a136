// Putting code to use, whether it has just been compiled or comes from the cache.
#pragma once

#include <string>

#include "shark/cache/CompiledMethod.h"
#include "shark/driver/Task.h"
#include "shark/oracle/Oracle.h"

namespace thresher::shark {

// For -XX:+PrintCompilation.
uint64_t nextCompilationNumber();

// "java.lang.String::indexOf", with "%bci" for a loop.
std::string nameOf(const Task& task);

// The oracle has the slots. Gives why the machine code could not be placed, or "". A full heap installs nothing.
std::string installCompiled(const Task& task, uint64_t number, CompiledMethod compiled, const Oracle& oracle);

}  // namespace thresher::shark
