// What compiled code needs while it runs: the helpers that it calls, deoptimisation, and here what is kept of its
// compilation.
//
// Compiled code leaves for the interpreter only by calling the Deoptimize helper with the index of an exit, so no frame
// is ever patched from outside.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

#include "shark/oracle/History.h"
#include "shark/support/Exits.h"
#include "vm/code/CompiledCode.h"
#include "vm/code/Engines.h"

namespace thresher::shark {

// Which compilation of what, for -XX:+PrintCompilation.
struct Identity {
  uint64_t number;
  Method* method;
  std::optional<uint32_t> loop;
  Tier tier;
  bool isDraft = false;

  void log(std::string_view remark = {}) const;
};

struct Description final : CodeDescription {
  Description(const Identity& identity, EntryPoint& entryPoint) : identity(identity), entryPoint(entryPoint) {}

  static Description& of(CompiledCode& code) { return *static_cast<Description*>(code.description); }

  void noteFalseAssumption(CompiledCode& code, bool mayRecur) override;

  Identity identity;
  EntryPoint& entryPoint;

  Exits exits;
  std::atomic<uint32_t> deoptimizations{0};
  std::atomic<uint64_t> lateResolutions{0};
};

// Takes the code out of use, unless another thread has. It counts that in `reason`, if there is one.
void revoke(CompiledCode& code, std::atomic<uint32_t>* reason);

}  // namespace thresher::shark
