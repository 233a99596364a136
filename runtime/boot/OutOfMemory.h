#pragma once

namespace thresher {

// Carries out -XX:OnOutOfMemoryError and -XX:+CrashOnOutOfMemoryError, the first time that it is called.
void reportOutOfMemory(const char* message);

}  // namespace thresher
