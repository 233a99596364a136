#include "vm/support/Fatal.h"

#include <cstdio>
#include <cstdlib>

#include "vm/support/Print.h"

namespace thresher {

void fatalMessage(std::string_view message) {
  printTo(stderr, "Thresher: internal error: {}\n", message);
  std::abort();
}

}  // namespace thresher
