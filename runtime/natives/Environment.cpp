// What the library asks about the process: properties, arguments, limits and native libraries.
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/jni/Functions.h"
#include "runtime/options/Options.h"
#include "vm/loading/BootPath.h"
#include "vm/support/ExitHook.h"
#include "vm/support/Machine.h"

namespace thresher {
namespace {

// Text from the command line is in the platform's encoding, which only libjava knows.
Result<Object*> platformString(Thread& thread, const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; })) return newString(thread, text);
  void* libjava = dlopen("libjava.so", RTLD_LAZY | RTLD_NOLOAD);
  const auto decode = reinterpret_cast<jstring (*)(JNIEnv*, const char*)>(dlsym(libjava, "JNU_NewStringPlatform"));
  Object* string = decodeHandle(thread, decode(envOf(thread), text.c_str()));
  if (string == nullptr) return Thrown{};
  return string;
}

jobject platformStrings(JNIEnv* env, const std::vector<std::string>& texts) {
  Thread& thread = threadOf(env);
  const auto decode = [&](const std::string& text) { return platformString(thread, text); };
  return local(env, mapToArray(thread, *library::String_class, texts, decode));
}

Result<void> addAgentProperties(Thread& thread, Object* properties) {
  const std::pair<std::string_view, std::string> entries[] = {
      {"sun.java.command", options.property("sun.java.command")},
      {"sun.jvm.flags", ""},
      {"sun.jvm.args", fmt::to_string(fmt::join(options.arguments, " "))},
  };
  for (const auto& [name, value] : entries) {
    TRY(deferred::Properties_setProperty.call(thread, properties, TRY(newString(thread, name)),
                                              TRY(platformString(thread, value))));
  }
  return {};
}

}  // namespace

JVM_EXPORT jobject JVM_GetProperties(JNIEnv* env) {
  const VmEntry inVm(env);
  std::vector<std::string> namesAndValues;
  for (const auto& [name, value] : options.properties) namesAndValues.insert(namesAndValues.end(), {name, value});
  return platformStrings(env, namesAndValues);
}

JVM_EXPORT jobject JVM_GetVmArguments(JNIEnv* env) {
  const VmEntry inVm(env);
  return platformStrings(env, options.arguments);
}

JVM_EXPORT jobject JVM_InitAgentProperties(JNIEnv* env, jobject properties) {
  const VmEntry inVm(env);
  leavePending(addAgentProperties(threadOf(env), objectOf(env, properties)));
  return properties;
}

JVM_EXPORT jobject JVM_GetTemporaryDirectory(JNIEnv* env) {
  const VmEntry inVm(env);
  return local(env, newString(threadOf(env), "/tmp"));
}
JVM_EXPORT jint JVM_ActiveProcessorCount() { return static_cast<jint>(activeProcessorCount()); }
JVM_EXPORT jboolean JVM_IsUseContainerSupport() { return options.useContainerSupport; }
JVM_EXPORT jboolean JVM_IsPreviewEnabled() { return settings.enablePreview; }
JVM_EXPORT jboolean JVM_IsStaticallyLinked() { return JNI_FALSE; }
JVM_EXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad() { return JNI_FALSE; }

JVM_EXPORT jboolean JVM_IsContainerized() {
  const GroupLimits limits = options.useContainerSupport ? controlGroupLimits() : GroupLimits{};
  return limits.memory < physicalMemory() || limits.processors != UINT64_MAX;
}

JVM_EXPORT void* JVM_LoadZipLibrary() { return zipLibrary(); }
JVM_EXPORT char* JVM_NativePath(char* path) { return path; }

JVM_EXPORT void* JVM_LoadLibrary(const char* path, jboolean raiseOnFailure) {
  void* library = dlopen(path, RTLD_LAZY);
  if (library == nullptr && raiseOnFailure != 0) {
    Thread& thread = *Thread::current();
    const VmEntry inVm(thread);
    leavePending(thread.raise(Error::UnsatisfiedLink, "{}: {}", path, dlerror()));
  }
  if (library != nullptr) renewExitHook();
  return library;
}

JVM_EXPORT void JVM_UnloadLibrary(void* library) { dlclose(library); }
JVM_EXPORT void* JVM_FindLibraryEntry(void* library, const char* name) { return dlsym(library, name); }
JVM_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return isSupportedJniVersion(version); }

}  // namespace thresher
