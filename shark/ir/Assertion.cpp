#include "shark/ir/Assertion.h"

#include <fmt/core.h>

namespace thresher::shark {

void failAssertion(const char* file, int line, const char* condition) {
  throw CompilerFault(fmt::format("{}:{}: {} does not hold", file, line, condition));
}

}  // namespace thresher::shark
