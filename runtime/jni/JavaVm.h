// The one JavaVM of the process.
#pragma once

#include <jni.h>

namespace thresher {

// runtime/boot sets its functions as it creates the VM.
inline JavaVM javaVm{};

}  // namespace thresher
