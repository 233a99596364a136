// The table itself, and the functions on exceptions, monitors and direct buffers.
#include "runtime/jni/Functions.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>

#include "runtime/bridge/Deferred.h"
#include "runtime/jni/JavaVm.h"
#include "runtime/stacks/Abort.h"
#include "vm/allocation/Strings.h"
#include "vm/linking/Dispatch.h"
#include "vm/linking/Initialization.h"
#include "vm/objects/Library.h"
#include "vm/objects/Release.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Print.h"
#include "vm/threads/Monitors.h"
#include "vm/threads/Threads.h"
#include "vm/threads/VirtualThreads.h"

namespace thresher {
namespace jni {
namespace {

Result<void> throwNew(Thread& thread, Class& type, const char* message) {
  TRY(initializeClass(thread, type));
  const char* descriptor = message == nullptr ? "()V" : "(Ljava/lang/String;)V";
  Method* constructor = type.findMethod("<init>", descriptor);
  if (constructor == nullptr) return thread.raise(Error::NoSuchMethod, "{}.<init>{}", type.externalName(), descriptor);
  Object* throwable = TRY(allocateInstance(thread, type));
  TRY(message == nullptr ? call(thread, *constructor, throwable)
                         : call(thread, *constructor, throwable, TRY(newString(thread, message))));
  thread.exception = throwable;
  return {};
}

Result<void> printStackTrace(Thread& thread, Object& throwable) {
  if (Object* name = thread.object == nullptr ? nullptr : library::Thread_name.get(*thread.object)) {
    printTo(stderr, "Exception in thread \"{}\" ", toUtf8(*name));
  }
  return call(thread, *TRY(selectMethod(thread, throwable.type(), *library::Throwable_printStackTrace)), &throwable);
}

void describeException(JNIEnv* env) {
  Thread& thread = threadOf(env);
  if (Object* throwable = thread.takeException()) leavePending(printStackTrace(thread, *throwable));
  thread.takeException();
}

void addExceptionFunctions(JNINativeInterface_& table) {
  table.Throw = inVm<[](JNIEnv* env, jthrowable throwable) {
    threadOf(env).exception = objectOf(env, throwable);
    return JNI_OK;
  }>;
  table.ThrowNew = inVm<[](JNIEnv* env, jclass type, const char* message) {
    return enterForStatus(env, throwNew, classOf(env, type), message);
  }>;
  table.ExceptionOccurred = inVm<[](JNIEnv* env) { return local<jthrowable>(env, threadOf(env).exception); }>;
  table.ExceptionCheck = [](JNIEnv* env) -> jboolean { return threadOf(env).exception != nullptr; };
  table.ExceptionClear = inVm<[](JNIEnv* env) { threadOf(env).takeException(); }>;
  table.ExceptionDescribe = inVm<describeException>;
  table.FatalError = [](JNIEnv* env, const char* message) { abortInNativeMethod(threadOf(env), message); };
}

Result<void> enterByJni(Thread& thread, Object* object) {
  if (object == nullptr) return thread.raise(Error::NullPointer);
  lock(thread, *object);
  thread.lockedByJni.push_back(object);
  return {};
}

Result<void> exitByJni(Thread& thread, Object* object) {
  if (object == nullptr) return thread.raise(Error::NullPointer);
  TRY(unlock(thread, *object));
  auto& locked = thread.lockedByJni;
  if (const auto entry = std::find(locked.rbegin(), locked.rend(), object); entry != locked.rend()) {
    locked.erase(std::next(entry).base());
  }
  return {};
}

// Null unless it is a buffer whose contents are outside the heap.
Object* directBuffer(JNIEnv* env, jobject handle) {
  Object* buffer = objectOf(env, handle);
  if (buffer == nullptr || !buffer->type().isSubtypeOf(*library::Buffer_class)) return nullptr;
  for (const Class* interface : buffer->type().allInterfaces) {
    if (interface->name->text() == "sun/nio/ch/DirectBuffer") return buffer;
  }
  return nullptr;
}

void addBufferFunctions(JNINativeInterface_& table) {
  table.NewDirectByteBuffer = inVm<[](JNIEnv* env, void* address, jlong capacity) {
    return local(env, enter(env, newDirectBuffer, address, capacity));
  }>;
  table.GetDirectBufferAddress = inVm<[](JNIEnv* env, jobject handle) {
    Object* buffer = directBuffer(env, handle);
    return buffer == nullptr ? nullptr : fromSlot<void*>(library::Buffer_address.get(*buffer));
  }>;
  table.GetDirectBufferCapacity = inVm<[](JNIEnv* env, jobject handle) -> jlong {
    Object* buffer = directBuffer(env, handle);
    return buffer == nullptr ? -1 : library::Buffer_capacity.get(*buffer);
  }>;
}

JNINativeInterface_ makeTable() {
  JNINativeInterface_ table{};
  table.GetVersion = [](JNIEnv*) { return currentRelease().jniVersion; };
  table.GetJavaVM = [](JNIEnv*, JavaVM** vm) {
    *vm = &javaVm;
    return JNI_OK;
  };
  table.MonitorEnter =
      inVm<[](JNIEnv* env, jobject object) { return enterForStatus(env, enterByJni, objectOf(env, object)); }>;
  table.MonitorExit =
      inVm<[](JNIEnv* env, jobject object) { return enterForStatus(env, exitByJni, objectOf(env, object)); }>;
  addExceptionFunctions(table);
  addBufferFunctions(table);
  addClassFunctions(table);
  addReferenceFunctions(table);
  addCallFunctions(table);
  addFieldFunctions(table);
  addArrayFunctions(table);
  addStringFunctions(table);
  return table;
}

jboolean isVirtualThreadHandle(JNIEnv* env, jobject handle) {
  const Object* object = objectOf(env, handle);
  return object != nullptr && isVirtualThread(*object);
}

jlong utfLengthOf(JNIEnv* env, jstring string) { return static_cast<jlong>(toUtf8(*objectOf(env, string)).size()); }

// What later releases added comes after GetModule, the last entry that every jni.h has.
struct WholeTable {
  WholeTable() {
    const JNINativeInterface_ table = makeTable();
    std::memcpy(common.data(), &table, common.size());
  }

  std::array<char, offsetof(JNINativeInterface_, GetModule) + sizeof(void*)> common{};
  jboolean (*isVirtual)(JNIEnv*, jobject) = inVm<isVirtualThreadHandle>;
  jlong (*utfLengthAsLong)(JNIEnv*, jstring) = inVm<utfLengthOf>;
};

}  // namespace
}  // namespace jni

JNINativeInterface_& jniFunctions() {
  static jni::WholeTable table;
  return *reinterpret_cast<JNINativeInterface_*>(&table);
}

size_t jniTableBytes() {
  // IsVirtualThread came before JDK 21, and GetStringUTFLengthAsLong before 25.
  return sizeof(jni::WholeTable) -
         (sizeof(void*) * ((settings.release < 21 ? 1 : 0) + (settings.release < 25 ? 1 : 0)));
}

bool isKnownJniVersion(jint version) {
  constexpr std::array versions{JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  19 << 16,
                                20 << 16,        21 << 16,        24 << 16};
  return std::ranges::find(versions, version) != versions.end();
}

bool isSupportedJniVersion(jint version) {
  return isKnownJniVersion(version) && version <= currentRelease().jniVersion;
}

Result<Object*> newDirectBuffer(Thread& thread, void* address, int64_t capacity) {
  if (capacity < 0 || capacity > INT32_MAX) {
    return thread.raise(Error::IllegalArgument, "Invalid capacity of a direct buffer: {}", capacity);
  }
  return deferred::DirectByteBuffer_create.construct(thread, toSlot(address), static_cast<int32_t>(capacity));
}

}  // namespace thresher
