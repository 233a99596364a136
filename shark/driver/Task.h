// A request for code. Only whoever has made the entry point Queued may install it.
#pragma once

#include <cstdint>
#include <optional>

#include "shark/oracle/History.h"

namespace thresher::shark {

struct Task {
  Method* method;
  EntryPoint* entryPoint;
  Tier tier;
  std::optional<uint32_t> loop;
  bool replacesDraft = false;
  uint32_t revision = method->revision;

  [[nodiscard]] Task optimizing() const { return {method, entryPoint, Tier::Optimized, loop, replacesDraft, revision}; }

  // An agent has redefined the method since, or a debugger watches it.
  [[nodiscard]] bool isVoid() const { return method->revision != revision || method->isWatched; }

  [[nodiscard]] std::atomic<Code*>& entrySlot() const { return loop ? entryPoint->code : method->code; }
  [[nodiscard]] bool isInterpreted() const {
    return loop || method->code.load(std::memory_order_relaxed) == &method->interpreted;
  }
};

}  // namespace thresher::shark
