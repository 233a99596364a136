// The natives of Object, System and their kin. The busy ones are builtins; libjava imports a JVM_* for them anyway.
#include <chrono>
#include <cstdlib>
#include <cstring>

#include "runtime/bridge/Builtin.h"
#include "runtime/jni/Functions.h"
#include "runtime/natives/Natives.h"
#include "shark/host/Processor.h"
#include "vm/allocation/Allocation.h"
#include "vm/allocation/Strings.h"
#include "vm/support/Clock.h"
#include "vm/threads/Monitors.h"

namespace thresher {
namespace {

template <class Clock, class Unit>
int64_t now(Thread& /*thread*/) {
  return std::chrono::duration_cast<Unit>(Clock::now().time_since_epoch()).count();
}
constexpr auto currentTimeMillis = now<std::chrono::system_clock, std::chrono::milliseconds>;
constexpr auto nanoTime = now<std::chrono::steady_clock, std::chrono::nanoseconds>;

// The nanoseconds since `offsetSeconds`, or -1 if that is more than 2^32 seconds away.
int64_t nanoTimeAdjustment(Thread& thread, int64_t offsetSeconds) {
  const int64_t nanos = now<std::chrono::system_clock, std::chrono::nanoseconds>(thread);
  const int64_t seconds = nanos / nanosPerSecond;
  constexpr int64_t reach = int64_t{1} << 32;
  if (offsetSeconds <= seconds - reach || offsetSeconds >= seconds + reach) return -1;
  return ((seconds - offsetSeconds) * nanosPerSecond) + (nanos % nanosPerSecond);
}

Class* classOfObject(Thread& /*thread*/, Object& self) { return &self.type(); }
int32_t hashCode(Thread& /*thread*/, Object* object) { return object == nullptr ? 0 : identityHash(*object); }
Object* intern(Thread& /*thread*/, Object& self) { return internString(self); }
bool isBigEndian(Thread& /*thread*/) { return std::endian::native == std::endian::big; }

template <class To, class From>
To sameBits(Thread& /*thread*/, From value) {
  return std::bit_cast<To>(value);
}

int32_t maxLaneCount(Thread& /*thread*/, Class* element) {
  if (element == nullptr || !element->isPrimitive() || element->basicType == BasicType::Void) return -1;
  return static_cast<int32_t>(shark::preferredVectorBytes() / sizeOf(element->basicType));
}

// The library asks only about these, and asserts that they agree with the size of its vectors.
Result<Object*> vectorFeatures(Thread& thread) {
  const uint64_t bytes = shark::preferredVectorBytes();
  return newString(thread, bytes == 64 ? "avx, avx2, avx512f, avx512dq" : (bytes == 32 ? "avx, avx2" : ""));
}

// The library's performance counters work, but are in the process's own memory, where no tool can read them.
Result<Object*> createCounter(Thread& thread, const void* contents, size_t size, size_t capacity) {
  void* memory = std::calloc(capacity, 1);
  if (memory == nullptr) return raiseOutOfMemory(thread, "C heap space");
  std::memcpy(memory, contents, std::min(size, capacity));
  return newDirectBuffer(thread, memory, static_cast<int64_t>(capacity));
}

Result<Object*> createLongCounter(Thread& thread, Object& /*perf*/, Object& /*name*/, int32_t /*variability*/,
                                  int32_t /*units*/, int64_t value) {
  return createCounter(thread, &value, sizeof value, sizeof value);
}

Result<Object*> createBytesCounter(Thread& thread, Object& /*perf*/, Object& /*name*/, int32_t /*variability*/,
                                   int32_t /*units*/, Array& value, int32_t capacity) {
  return createCounter(thread, value.data<char>(), value.length(), size_t{1} + std::max(capacity, 0));
}

int64_t counterFrequency(Thread& /*thread*/) { return nanosPerSecond; }

}  // namespace

void addSystemBuiltins() {
  builtin<classOfObject>("java/lang/Object", "getClass");
  builtin<hashCode>("java/lang/Object", "hashCode");
  builtin<cloneObject>("java/lang/Object", "clone");
  builtin<hashCode>("java/lang/System", "identityHashCode");
  builtin<copyArray>("java/lang/System", "arraycopy");
  builtin<currentTimeMillis>("java/lang/System", "currentTimeMillis");
  builtin<nanoTime>("java/lang/System", "nanoTime");
  builtin<doNothing>("java/lang/System", "registerNatives");
  builtin<nanoTimeAdjustment>("jdk/internal/misc/VM", "getNanoTimeAdjustment");
  builtin<intern>("java/lang/String", "intern");
  builtin<isBigEndian>("java/lang/StringUTF16", "isBigEndian");
  builtin<sameBits<int32_t, float>>("java/lang/Float", "floatToRawIntBits");
  builtin<sameBits<float, int32_t>>("java/lang/Float", "intBitsToFloat");
  builtin<sameBits<int64_t, double>>("java/lang/Double", "doubleToRawLongBits");
  builtin<sameBits<double, int64_t>>("java/lang/Double", "longBitsToDouble");

  constexpr std::string_view vectors = "jdk/internal/vm/vector/VectorSupport";
  builtin<doNothing>(vectors, "registerNatives");
  builtin<maxLaneCount>(vectors, "getMaxLaneCount");
  builtin<vectorFeatures>(vectors, "getCPUFeatures");

  constexpr std::string_view perf = "jdk/internal/perf/Perf";
  builtin<doNothing>(perf, "registerNatives");
  builtin<createLongCounter>(perf, "createLong");
  builtin<createBytesCounter>(perf, "createByteArray");
  builtin<nanoTime>(perf, "highResCounter");
  builtin<counterFrequency>(perf, "highResFrequency");
}

JVM_EXPORT jint JVM_IHashCode(JNIEnv* env, jobject object) {
  const VmEntry inVm(env);
  return hashCode(threadOf(env), objectOf(env, object));
}
JVM_EXPORT jlong JVM_CurrentTimeMillis(JNIEnv* env, jclass /*unused*/) {
  const VmEntry inVm(env);
  return currentTimeMillis(threadOf(env));
}
JVM_EXPORT jlong JVM_NanoTime(JNIEnv* env, jclass /*unused*/) {
  const VmEntry inVm(env);
  return nanoTime(threadOf(env));
}

JVM_EXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv* env, jclass /*unused*/, jlong offsetSeconds) {
  const VmEntry inVm(env);
  return nanoTimeAdjustment(threadOf(env), offsetSeconds);
}

JVM_EXPORT jobject JVM_Clone(JNIEnv* env, jobject object) {
  const VmEntry inVm(env);
  return local(env, cloneObject(threadOf(env), *objectOf(env, object)));
}

JVM_EXPORT jobject JVM_InternString(JNIEnv* env, jstring string) {
  const VmEntry inVm(env);
  return local(env, internString(*objectOf(env, string)));
}

JVM_EXPORT void JVM_ArrayCopy(JNIEnv* env, jclass /*unused*/, jobject from, jint fromIndex, jobject to, jint toIndex,
                              jint length) {
  const VmEntry inVm(env);
  leavePending(copyArray(threadOf(env), objectOf(env, from), fromIndex, objectOf(env, to), toIndex, length));
}

JVM_EXPORT jboolean JVM_SupportsCX8() { return std::atomic<int64_t>::is_always_lock_free; }

}  // namespace thresher
