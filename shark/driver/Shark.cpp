#include "shark/Shark.h"

namespace thresher::shark {

// There is no compiler yet: every mode interprets.
void install() {}
uint64_t compilationMillis() { return 0; }
std::string describeCompilations() { return {}; }

}  // namespace thresher::shark
