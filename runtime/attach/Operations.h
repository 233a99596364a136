// What a tool can ask for.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "vm/threads/Thread.h"

namespace thresher::attach {

struct Answer {
  int32_t status;  // 0 for success
  std::string text;
};

inline Answer refusal(const std::string& reason) { return {-1, reason}; }

// Leaves no exception pending.
Answer perform(Thread& thread, std::string_view operation, std::span<const std::string_view, 3> arguments);

}  // namespace thresher::attach
