// What the library asks about the process: properties, arguments, assertions, native libraries and formatted output.
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "runtime/jni/Functions.h"
#include "runtime/natives/Arrays.h"
#include "runtime/natives/Deferred.h"
#include "runtime/options/Options.h"
#include "vm/classes/BootPath.h"
#include "vm/support/Machine.h"

namespace thresher {
namespace {

bool isInPackage(std::string_view className, std::string_view package) {
  if (package.empty()) return className.find('.') == std::string_view::npos;
  return className.starts_with(package) && className.substr(package.size()).starts_with('.');
}

// The most specific rule decides, and of equals the last.
bool assertionsEnabled(const Class& type) {
  const bool byDefault = type.loader == &bootLoader() ? options.systemAssertions : options.userAssertions;
  if (options.classAssertions.empty() && options.packageAssertions.empty()) return byDefault;
  const std::string name = type.externalName();
  const AssertionRule* best = nullptr;
  for (const AssertionRule& rule : options.packageAssertions) {
    if (isInPackage(name, rule.name) && (best == nullptr || rule.name.size() >= best->name.size())) best = &rule;
  }
  for (const AssertionRule& rule : options.classAssertions) {
    if (rule.name == name) best = &rule;
  }
  return best == nullptr ? byDefault : best->enabled;
}

Result<void> setRules(Thread& thread, Object* directives, const std::vector<AssertionRule>& rules, DeferredField& names,
                      DeferredField& enabled) {
  const auto nameOf = [&](const AssertionRule& rule) { return newString(thread, rule.name); };
  TRY(names.set(thread, directives, TRY(mapToArray(thread, *library::String_class, rules, nameOf))));
  Array* flags = TRY(newArrayOf(thread, primitiveClass(BasicType::Boolean), rules.size()));
  std::ranges::transform(rules, flags->data<bool>(), &AssertionRule::enabled);
  return enabled.set(thread, directives, flags);
}

Result<Object*> assertionDirectives(Thread& thread) {
  using namespace deferred;
  Object* directives = TRY(Assertions_byDefault.allocateHolder(thread));
  TRY(setRules(thread, directives, options.classAssertions, Assertions_classes, Assertions_classEnabled));
  TRY(setRules(thread, directives, options.packageAssertions, Assertions_packages, Assertions_packageEnabled));
  TRY(Assertions_byDefault.set(thread, directives, options.userAssertions));
  return directives;
}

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
  const auto command = options.properties.find("sun.java.command");
  const std::pair<std::string_view, std::string> entries[] = {
      {"sun.java.command", command == options.properties.end() ? "" : command->second},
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
  std::vector<std::string> namesAndValues;
  for (const auto& [name, value] : options.properties) namesAndValues.insert(namesAndValues.end(), {name, value});
  return platformStrings(env, namesAndValues);
}

JVM_EXPORT jobject JVM_GetVmArguments(JNIEnv* env) { return platformStrings(env, options.arguments); }

JVM_EXPORT jobject JVM_InitAgentProperties(JNIEnv* env, jobject properties) {
  leavePending(addAgentProperties(threadOf(env), objectOf(env, properties)));
  return properties;
}

JVM_EXPORT jobject JVM_GetTemporaryDirectory(JNIEnv* env) { return local(env, newString(threadOf(env), "/tmp")); }
JVM_EXPORT jint JVM_ActiveProcessorCount() { return static_cast<jint>(settings.processorCount); }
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

JVM_EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv* env, jclass /*unused*/, jclass type) {
  return assertionsEnabled(classOf(env, type));
}

JVM_EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv* env, jclass /*unused*/) {
  return local(env, assertionDirectives(threadOf(env)));
}

JVM_EXPORT void* JVM_LoadLibrary(const char* path, jboolean raiseOnFailure) {
  void* library = dlopen(path, RTLD_LAZY);
  if (library == nullptr && raiseOnFailure != 0) {
    leavePending(Thread::current()->raise(Error::UnsatisfiedLink, "{}: {}", path, dlerror()));
  }
  return library;
}

JVM_EXPORT void JVM_UnloadLibrary(void* library) { dlclose(library); }
JVM_EXPORT void* JVM_FindLibraryEntry(void* library, const char* name) { return dlsym(library, name); }
JVM_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return isSupportedJniVersion(version); }

// There is no class-data archive, and the library does without one when told so.
JVM_EXPORT jboolean JVM_IsSharingEnabled() { return JNI_FALSE; }
JVM_EXPORT jboolean JVM_IsCDSDumpingEnabled() { return JNI_FALSE; }
JVM_EXPORT jboolean JVM_IsDumpingClassList() { return JNI_FALSE; }
JVM_EXPORT jint JVM_GetCDSConfigStatus() { return 0; }
JVM_EXPORT jboolean JVM_NeedsClassInitBarrierForCDS() { return JNI_FALSE; }
JVM_EXPORT jlong JVM_GetRandomSeedForDumping() { return 0; }
JVM_EXPORT jclass JVM_LookupLambdaProxyClassFromArchive() { return nullptr; }
JVM_EXPORT void JVM_RegisterLambdaProxyClassForArchiving() {}
JVM_EXPORT void JVM_InitializeFromArchive() {}
JVM_EXPORT void JVM_DefineArchivedModules() {}
JVM_EXPORT void JVM_LogLambdaFormInvoker() {}

JVM_EXPORT void JVM_DumpDynamicArchive(JNIEnv* env) {
  leavePending(threadOf(env).raise(Error::UnsupportedOperation, "Thresher has no class-data sharing"));
}
JVM_EXPORT void JVM_DumpClassListToFile(JNIEnv* env) { JVM_DumpDynamicArchive(env); }

// Unlike vsnprintf, gives -1 if the text does not fit.
JVM_EXPORT int jio_vsnprintf(char* buffer, size_t size, const char* format, va_list arguments) {
  const int length = std::vsnprintf(buffer, size, format, arguments);
  return length >= 0 && static_cast<size_t>(length) < size ? length : -1;
}

JVM_EXPORT int jio_snprintf(char* buffer, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  return length;
}

JVM_EXPORT int jio_vfprintf(FILE* file, const char* format, va_list arguments) {
  return options.vfprintfHook != nullptr ? options.vfprintfHook(file, format, arguments)
                                         : std::vfprintf(file, format, arguments);
}

JVM_EXPORT int jio_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = jio_vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}

}  // namespace thresher
