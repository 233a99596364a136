// Unlike the tests, this is compiled with optimisation: without it every value would be on the stack.
#include "test/unit/Registers.h"

#include <cstring>
#include <utility>

namespace thresher::test {
namespace {

using Pair = double __attribute__((vector_size(2 * sizeof(double))));
using Indices = std::make_index_sequence<heldRegisters>;

template <class Value>
Value valueAt(const Numbers& numbers, size_t index) {
  Value value;
  std::memcpy(&value, &numbers[index * sizeof(Value) / sizeof(double)], sizeof(Value));
  return value;
}

template <class Value>
void setValueAt(Numbers& numbers, size_t index, Value value) {
  std::memcpy(&numbers[index * sizeof(Value) / sizeof(double)], &value, sizeof(Value));
}

// A call with a side effect, so that the product cannot be put off until it is needed.
template <class Value>
[[gnu::noinline]] Value scaled(const Numbers& numbers, size_t index, const volatile double& scale) {
  return valueAt<Value>(numbers, index) * scale;
}

template <class Value, size_t... index>
void across(Numbers& numbers, double scale, FunctionRef<void()> call, std::index_sequence<index...> /*unused*/) {
  const volatile double hidden = scale;
  [&](auto... held) {
    call();
    const double divisor = hidden;
    (setValueAt(numbers, index, held / divisor), ...);
  }(scaled<Value>(numbers, index, hidden)...);
}

}  // namespace

Numbers holdAcross(Width width, Numbers numbers, double scale, FunctionRef<void()> call) {
  width == Width::Vector ? across<Pair>(numbers, scale, call, Indices())
                         : across<double>(numbers, scale, call, Indices());
  return numbers;
}

}  // namespace thresher::test
