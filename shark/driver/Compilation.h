// One method's way from bytecode to installed code, on a compiler thread.
#pragma once

#include <optional>

#include "shark/backend/Backend.h"
#include "shark/driver/Task.h"
#include "vm/support/FunctionRef.h"

namespace thresher::shark {

// Nothing if there is no back end.
using Emit = FunctionRef<std::optional<Emitted>(const Graph&, const BackendOptions&)>;

// Takes the code from the cache if it can. Leaves the entry point Idle, or Refused if it is not worth trying again.
// `backlog` is the number of other methods that wait to be optimised.
void compile(const Task& task, uint64_t backlog, Emit emit);

}  // namespace thresher::shark
