// What entries are called. A key covers all that a compilation depends on before its first question to the oracle.
#pragma once

#include <cstdint>
#include <optional>

#include "shark/oracle/History.h"
#include "vm/support/Digest.h"

namespace thresher::shark {

// From the bytes of the method's class, this build of the VM, the processor, and the options that change code.
Digest keyOf(const Method& method, std::optional<uint32_t> loop, Tier tier);

// Quick enough for a Java thread.
uint32_t hintOf(const Method& method, std::optional<uint32_t> loop);

// Which program this is, so that it can prefer the code that its own earlier runs made. Nothing relies on it.
uint64_t programHint();

}  // namespace thresher::shark
