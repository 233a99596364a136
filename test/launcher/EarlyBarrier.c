// An agent that says whether the process may already run membarrier, as it starts.
#include <jni.h>
#include <linux/membarrier.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  (void)vm, (void)options, (void)reserved;
  const int isOffered = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0) > 0;
  puts(isOffered && syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0 ? "late" : "early");
  return JNI_OK;
}
