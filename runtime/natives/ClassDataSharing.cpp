// There is no class-data archive, and the library does without one when told so.
#include "runtime/bridge/Bridge.h"

namespace thresher {

JVM_EXPORT jboolean JVM_IsSharingEnabled() { return JNI_FALSE; }
JVM_EXPORT jboolean JVM_IsCDSDumpingEnabled() { return JNI_FALSE; }
JVM_EXPORT jboolean JVM_IsDumpingClassList() { return JNI_FALSE; }
JVM_EXPORT jint JVM_GetCDSConfigStatus() { return 0; }
JVM_EXPORT jboolean JVM_NeedsClassInitBarrierForCDS() { return JNI_FALSE; }
JVM_EXPORT jboolean JVM_AOTEndRecording() { return JNI_FALSE; }  // there was none to end
JVM_EXPORT jlong JVM_GetRandomSeedForDumping() { return 0; }
JVM_EXPORT jclass JVM_LookupLambdaProxyClassFromArchive() { return nullptr; }
JVM_EXPORT void JVM_RegisterLambdaProxyClassForArchiving() {}
JVM_EXPORT void JVM_InitializeFromArchive() {}
JVM_EXPORT void JVM_DefineArchivedModules() {}
JVM_EXPORT void JVM_LogLambdaFormInvoker() {}

JVM_EXPORT void JVM_DumpDynamicArchive(JNIEnv* env) {
  const VmEntry inVm(env);
  leavePending(threadOf(env).raise(Error::UnsupportedOperation, "Thresher has no class-data sharing"));
}
JVM_EXPORT void JVM_DumpClassListToFile(JNIEnv* env) {
  const VmEntry inVm(env);
  JVM_DumpDynamicArchive(env);
}

}  // namespace thresher
