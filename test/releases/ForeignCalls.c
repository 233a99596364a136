#include <errno.h>
#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

typedef struct {
  double real;
  int32_t whole;
} Mixed;
typedef struct {
  int64_t first, second;
} Longs;
typedef struct {
  float x, y, z;
} Floats;
typedef struct {
  int64_t first, second, third;
} Large;
typedef struct {
  float real;
  int32_t whole;
} Halves;
typedef struct {
  float x, y;
} Pair;
typedef struct {
  float only;
} Single;
typedef struct {
  double a, b, c, d;
} Doubles;
typedef struct {
  float values[7];
} Seven;
typedef struct {
  double values[8];
} Eight;

// Their callers say that they give a byte, a short, a char and a boolean.
EXPORT int32_t untidy(int32_t value) { return value * 0x01010100 + (value & 1); }
EXPORT int32_t widen(int8_t a, int16_t b, uint16_t c, _Bool d) { return a + (3 * b) + (5 * c) + (7 * d); }
EXPORT float half(float value) { return value / 2; }

EXPORT double many(int32_t a, double b, int64_t c, float d, int8_t e, int64_t f, int64_t g, int64_t h, int16_t i,
                   double j, double k, double l, double m, double n, double o, float p, int32_t q, double r) {
  const double all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r};
  double sum = 0;
  for (unsigned at = 0; at < sizeof all / sizeof *all; at++) sum = (sum * 3) + all[at];
  return sum;
}

EXPORT Mixed mixed(Mixed value) { return (Mixed){value.whole, (int32_t)value.real}; }
EXPORT Longs longs(Longs value) { return (Longs){value.second, -value.first}; }
EXPORT Floats floats(Floats value) { return (Floats){value.z, value.x, value.y}; }
EXPORT Large large(Large value, int32_t more) { return (Large){value.third, value.first + more, value.second}; }
EXPORT Halves halves(Halves value) { return (Halves){-value.real, ~value.whole}; }
EXPORT Pair pair(Pair value) { return (Pair){value.y, value.x}; }
EXPORT Single single(Single value, float more) { return (Single){value.only - (3 * more)}; }
EXPORT Doubles doubles(Doubles value, int64_t more) {
  return (Doubles){value.d, value.a, (double)more, value.b - value.c};
}

// They use up the floating-point registers of every port.
EXPORT Seven sevens(Seven first, Seven second, float real, int32_t whole) {
  for (int i = 0; i < 7; i++) first.values[i] += (3 * second.values[6 - i]) + real + (float)whole;
  return first;
}

EXPORT Eight eight(Eight value) {
  for (int i = 1; i < 8; i++) value.values[i] -= value.values[i - 1] / 2;
  return value;
}

// On POWER each double uses up an integer register too, and the caller reserves no stack for these.
EXPORT double afterDoubles(double a, double b, double c, double d, double e, int64_t f, float g, int32_t h) {
  return a + (2 * b) + (3 * c) + (4 * d) + (5 * e) + (double)(f % 1000) + (6 * g) + (7 * h);
}

EXPORT double variadic(int32_t pairs, ...) {
  va_list rest;
  va_start(rest, pairs);
  double sum = 0;
  while (pairs-- > 0) {
    sum = (sum * 2) + (double)va_arg(rest, int64_t);
    sum += va_arg(rest, double);
  }
  va_end(rest);
  return sum;
}

EXPORT int32_t failWith(int32_t error) {
  errno = error;
  return -1;
}

EXPORT void fill(int32_t* values, int32_t count) {
  for (int32_t i = 0; i < count; i++) values[i] += i;
}

static void* runTask(void* task) {
  ((void (*)(void))task)();
  return 0;
}

EXPORT void onNewThread(void* task) {
  pthread_t thread;
  pthread_create(&thread, 0, runTask, task);
  pthread_join(thread, 0);
}

JNIEXPORT void Java_ForeignCalls_throwAndCall(JNIEnv* env, jclass type, jlong task) {
  (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalStateException"), "pending");
  runTask((void*)(intptr_t)task);
  (*env)->ExceptionClear(env);
}
