// JNI's invocation interface. A process has one VM, once.
#pragma once

#include <jni.h>

namespace thresher {

JavaVM& javaVm();

}  // namespace thresher
