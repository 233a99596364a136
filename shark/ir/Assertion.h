// A bug in Shark. The compilation is abandoned, so it costs speed and never a result; with -XX:+SharkVerify it ends the
// VM.
#pragma once

#include <stdexcept>
#include <string>

namespace thresher::shark {

struct CompilerFault : std::logic_error {
  using std::logic_error::logic_error;
};

[[noreturn]] void failAssertion(const char* file, int line, const char* condition);

}  // namespace thresher::shark

#define SHARK_ASSERT(condition) \
  ((condition) ? void() : ::thresher::shark::failAssertion(__FILE__, __LINE__, #condition))
