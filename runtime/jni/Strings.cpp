// Strings. What native code gets is always a copy, which ends in a zero. A handle does not pin its string's array, so
// all that read one enter the VM.
#include <cstdlib>

#include "runtime/jni/Functions.h"
#include "vm/allocation/Strings.h"
#include "vm/objects/StringContents.h"

namespace thresher::jni {
namespace {

template <class T>
T* allocateCopy(JNIEnv* env, size_t length, jboolean* isCopy) {
  auto* copy = static_cast<T*>(std::malloc((length + 1) * sizeof(T)));
  copy == nullptr ? leavePending(raiseOutOfNativeMemory(threadOf(env))) : void(copy[length] = 0);
  if (isCopy != nullptr) *isCopy = JNI_TRUE;
  return copy;
}

template <class T>
void releaseCopy(JNIEnv* /*env*/, jstring /*string*/, const T* copy) {
  std::free(const_cast<T*>(copy));
}

const jchar* getChars(JNIEnv* env, jstring handle, jboolean* isCopy) {
  Object& string = *objectOf(env, handle);
  const int32_t length = stringLength(string);
  auto* copy = allocateCopy<jchar>(env, length, isCopy);
  if (copy != nullptr) copyStringChars(string, 0, length, reinterpret_cast<char16_t*>(copy));
  return copy;
}

const char* getUtf(JNIEnv* env, jstring handle, jboolean* isCopy) {
  const std::string text = toUtf8(*objectOf(env, handle));
  char* copy = allocateCopy<char>(env, text.size(), isCopy);
  if (copy != nullptr) text.copy(copy, text.size());
  return copy;
}

bool getRegion(JNIEnv* env, jstring handle, jsize start, jsize count, FunctionRef<char16_t*()> destination) {
  Object& string = *objectOf(env, handle);
  if (start < 0 || count < 0 || start > stringLength(string) - count) {
    leavePending(threadOf(env).raise(Error::StringIndexOutOfBounds));
    return false;
  }
  copyStringChars(string, start, count, destination());
  return true;
}

void getUtfRegion(JNIEnv* env, jstring handle, jsize start, jsize count, char* out) {
  std::u16string chars;
  const auto room = [&] {
    chars.resize(count);
    return chars.data();
  };
  if (getRegion(env, handle, start, count, room) && out != nullptr) {
    const std::string text = toUtf8(chars);
    out[text.copy(out, text.size())] = '\0';
  }
}

}  // namespace

void addStringFunctions(JNINativeInterface_& table) {
  table.NewString = inVm<[](JNIEnv* env, const jchar* chars, jsize length) {
    const std::u16string_view text(reinterpret_cast<const char16_t*>(chars), length);
    return local<jstring>(env, newString(threadOf(env), text));
  }>;
  table.NewStringUTF = inVm<[](JNIEnv* env, const char* text) {
    return text == nullptr ? nullptr : local<jstring>(env, newString(threadOf(env), text));
  }>;
  table.GetStringLength = inVm<[](JNIEnv* env, jstring string) { return stringLength(*objectOf(env, string)); }>;
  table.GetStringUTFLength = inVm<[](JNIEnv* env, jstring string) {
    return static_cast<jsize>(std::min<size_t>(toUtf8(*objectOf(env, string)).size(), INT32_MAX));
  }>;
  table.GetStringChars = inVm<getChars>;
  table.GetStringCritical = inVm<getChars>;
  table.GetStringUTFChars = inVm<getUtf>;
  table.ReleaseStringChars = releaseCopy<jchar>;
  table.ReleaseStringCritical = releaseCopy<jchar>;
  table.ReleaseStringUTFChars = releaseCopy<char>;
  table.GetStringRegion = inVm<[](JNIEnv* env, jstring string, jsize start, jsize count, jchar* out) {
    getRegion(env, string, start, count, [&] { return reinterpret_cast<char16_t*>(out); });
  }>;
  table.GetStringUTFRegion = inVm<getUtfRegion>;
}

}  // namespace thresher::jni
