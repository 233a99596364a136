// One method's way from bytecode to installed code, on a compiler thread.
#pragma once

#include <cstdint>
#include <optional>

#include "shark/backend/Backend.h"
#include "shark/oracle/History.h"
#include "vm/support/FunctionRef.h"

namespace thresher::shark {

struct Task {
  Method* method;
  EntryPoint* entryPoint;
  Tier tier;
  std::optional<uint32_t> loop;
};

using Emit = FunctionRef<Emitted(const Graph&, const BackendOptions&)>;

// Leaves the entry point Idle, or Refused if it is not worth trying again.
void compile(const Task& task, uint64_t number, Emit emit);

}  // namespace thresher::shark
