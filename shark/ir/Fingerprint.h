// Tells apart the builds that would not understand each other's graphs, or would make other code of them.
#pragma once

namespace thresher::shark {

// SHA-256, in hexadecimal, of the sources that shark/CMakeLists.txt lists. Every target built from one tree has the
// same.
const char* backendFingerprint();

}  // namespace thresher::shark
