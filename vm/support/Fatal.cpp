#include "vm/support/Fatal.h"

#include <cstdio>
#include <cstdlib>

namespace thresher {

void fatalMessage(std::string_view message) {
  fmt::print(stderr, "Thresher: internal error: {}\n", message);
  std::abort();
}

}  // namespace thresher
