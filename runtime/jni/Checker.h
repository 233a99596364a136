// What -Xcheck:jni knows about right use. A mistake that would corrupt the VM aborts it, with HotSpot's words and the
// Java stack. A lesser one is a warning on standard output.
#pragma once

#include <jni.h>

#include <string_view>

#include "vm/objects/Class.h"
#include "vm/threads/Thread.h"

namespace thresher::jni {

enum class Dispatch : uint8_t { Instance, Static, Constructor };

// One call's checks. The thread is running.
class Checker {
 public:
  explicit Checker(Thread& thread) : thread_(thread) {}

  // Whether the function may be called with an exception pending, and in a critical region.
  void enter(std::string_view function);

  Object* reference(jobject handle);
  Object& object(jobject handle);
  Class& type(jclass handle);
  void instanceOf(jobject handle, const Class& wanted, const char* mistake);
  // Void stands for any kind of element.
  void array(jarray handle, BasicType element);
  void kind(jobject handle, jobjectRefType wanted, const char* mistake);
  void field(jobject subject, jfieldID id, BasicType type, bool isStatic);
  void storedValue(jfieldID id, jobject value);
  Method& method(jobject subject, jmethodID id, BasicType result, Dispatch dispatch);

  [[noreturn]] void fail(std::string_view mistake);

 private:
  void warn(std::string_view mistake);

  Thread& thread_;
};

// How many critical regions the calling thread is in.
inline thread_local unsigned criticalDepth = 0;

}  // namespace thresher::jni
