// What is kept of a compilation while its code lives.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "shark/oracle/History.h"
#include "shark/oracle/Oracle.h"
#include "vm/code/CompiledCode.h"
#include "vm/code/Engines.h"

namespace thresher::shark {

// A FrameState, with its nodes replaced by where their values will be.
struct Exit {
  struct Source {
    enum Kind : uint8_t { Constant, Passed, Rebuilt };
    Kind kind;
    Slot value;  // the bits, or an index into the passed values or into `objects`
  };
  struct Field {
    uint32_t offset;
    BasicType type;
    Source source;
  };
  struct RemovedObject {
    Class* type;
    Source timesLocked;
    std::vector<Field> fields;
    int32_t length;
    Array* cache;
    int32_t leastCached;
  };

  std::vector<Resumption::Activation> frames;
  std::vector<Source> values;
  std::vector<RemovedObject> objects;
  std::vector<uint32_t> skippedLocks;  // indices into `values`
  uint8_t blame;
};

// Which compilation of what, for -XX:+PrintCompilation.
struct Identity {
  uint64_t number;
  Method* method;
  std::optional<uint32_t> loop;
  Tier tier;

  void log(std::string_view remark = {}) const;
};

struct Description final : CodeDescription {
  Description(const Graph& graph, const Oracle& oracle, const Identity& identity, EntryPoint& entryPoint);

  static Description& of(CompiledCode& code) { return *static_cast<Description*>(code.description); }

  Identity identity;
  EntryPoint& entryPoint;

  std::vector<Exit> exits;
  std::atomic<uint32_t> deoptimizations{0};
  std::atomic<uint64_t> lateResolutions{0};
};

// Takes the code out of use, and counts that in `reason`, unless another thread has.
void revoke(CompiledCode& code, std::atomic<uint32_t>& reason);

}  // namespace thresher::shark
