// As it loads, it changes how the thread rounds, and on x86-64 flushes denormals to zero as -ffast-math does.
#include <fenv.h>

__attribute__((constructor)) static void changeArithmetic(void) {
  fesetround(FE_DOWNWARD);
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}
