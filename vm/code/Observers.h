// How profilers and debuggers hear of compiled code. runtime/ adds the observers at boot; normally there are none.
// While there is one, no address of machine code is used twice.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace thresher {

class Method;

struct PlacedCode {
  Method& method;
  std::string_view name;  // the method's, and for code that is entered at a loop, "%" and its bci
  bool isOptimized;
  std::span<const uint8_t> memory;
  const void* entry;
  std::span<const uint8_t> unwindTable;  // an .eh_frame section inside `memory`, or empty
};

// Any thread may call it.
class CodeObserver {
 public:
  virtual ~CodeObserver() = default;
  // Before the code first runs.
  virtual void placed(const PlacedCode& code) = 0;
  // A frame of the method's code is going back to the interpreter.
  virtual void deoptimized(Method& /*method*/) {}
};

inline auto& codeObservers = *new std::vector<CodeObserver*>;

}  // namespace thresher
