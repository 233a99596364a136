// The function table, and the functions on memory, properties, time and the VM as a whole.
#include "runtime/jvmti/Functions.h"

#include <map>

#include "runtime/options/Options.h"
#include "vm/support/Clock.h"
#include "vm/support/Log.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher::jvmti {
namespace {

jvmtiError allocate(Environment& /*env*/, jlong size, unsigned char*& out) {
  if (size < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  out = size == 0 || std::cmp_greater(size, SIZE_MAX) ? nullptr : static_cast<unsigned char*>(std::malloc(size));
  return out == nullptr && size != 0 ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_NONE;
}

jvmtiError deallocate(Environment& /*env*/, unsigned char* memory) {
  std::free(memory);
  return JVMTI_ERROR_NONE;
}

jvmtiError getPropertyNames(Environment& /*env*/, jint& count, char**& out) {
  return giveArray(count, out, options.properties, [](const auto& each) { return newText(each.first); });
}

jvmtiError getProperty(Environment& /*env*/, std::string_view name, char*& out) {
  return options.properties.contains(name) ? give(out, newText(options.property(name))) : JVMTI_ERROR_NOT_AVAILABLE;
}

jvmtiError setProperty(Environment& /*env*/, std::string_view name, const char* value) {
  if (phase != JVMTI_PHASE_ONLOAD) return JVMTI_ERROR_WRONG_PHASE;
  const auto found = options.properties.find(name);
  if (found == options.properties.end() || name.starts_with("java.vm.")) return JVMTI_ERROR_NOT_AVAILABLE;
  return value == nullptr ? JVMTI_ERROR_NONE : give(found->second, value);
}

jvmtiError getPhase(Environment& /*env*/, jvmtiPhase& out) { return give(out, phase.load()); }

jvmtiError getVersion(Environment& /*env*/, jint& out) {
  return give(out, JVMTI_VERSION_INTERFACE_JVMTI | settings.release << JVMTI_VERSION_SHIFT_MAJOR);
}

jvmtiError getErrorName(Environment& /*env*/, jvmtiError error, char*& out) {
  constexpr int unsupportedOperation = 73;  // since JDK 21
#define ERROR(name) {JVMTI_ERROR_##name, #name},
  // clang-format off
  static const auto& names = *new std::map<int, std::string_view>{
      {unsupportedOperation, "UNSUPPORTED_OPERATION"},
      ERROR(NONE) ERROR(INVALID_THREAD) ERROR(INVALID_THREAD_GROUP) ERROR(INVALID_PRIORITY)
      ERROR(THREAD_NOT_SUSPENDED) ERROR(THREAD_SUSPENDED) ERROR(THREAD_NOT_ALIVE) ERROR(INVALID_OBJECT)
      ERROR(INVALID_CLASS) ERROR(CLASS_NOT_PREPARED) ERROR(INVALID_METHODID) ERROR(INVALID_LOCATION)
      ERROR(INVALID_FIELDID) ERROR(INVALID_MODULE) ERROR(NO_MORE_FRAMES) ERROR(OPAQUE_FRAME) ERROR(TYPE_MISMATCH)
      ERROR(INVALID_SLOT) ERROR(DUPLICATE) ERROR(NOT_FOUND) ERROR(INVALID_MONITOR) ERROR(NOT_MONITOR_OWNER)
      ERROR(INTERRUPT) ERROR(INVALID_CLASS_FORMAT) ERROR(CIRCULAR_CLASS_DEFINITION) ERROR(FAILS_VERIFICATION)
      ERROR(UNSUPPORTED_REDEFINITION_METHOD_ADDED) ERROR(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED)
      ERROR(INVALID_TYPESTATE) ERROR(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED)
      ERROR(UNSUPPORTED_REDEFINITION_METHOD_DELETED) ERROR(UNSUPPORTED_VERSION) ERROR(NAMES_DONT_MATCH)
      ERROR(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED) ERROR(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED)
      ERROR(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) ERROR(UNMODIFIABLE_CLASS) ERROR(UNMODIFIABLE_MODULE)
      ERROR(NOT_AVAILABLE) ERROR(MUST_POSSESS_CAPABILITY) ERROR(NULL_POINTER) ERROR(ABSENT_INFORMATION)
      ERROR(INVALID_EVENT_TYPE) ERROR(ILLEGAL_ARGUMENT) ERROR(NATIVE_METHOD) ERROR(CLASS_LOADER_UNSUPPORTED)
      ERROR(OUT_OF_MEMORY) ERROR(ACCESS_DENIED) ERROR(WRONG_PHASE) ERROR(INTERNAL) ERROR(UNATTACHED_THREAD)
      ERROR(INVALID_ENVIRONMENT)};
  // clang-format on
#undef ERROR
  const auto found = names.find(error);
  return found == names.end() ? JVMTI_ERROR_ILLEGAL_ARGUMENT
                              : give(out, newText(fmt::format("JVMTI_ERROR_{}", found->second)));
}

jvmtiError setVerbose(Environment& /*env*/, jvmtiVerboseFlag flag, jboolean isOn) {
  switch (flag) {
    case JVMTI_VERBOSE_GC: setVerboseGc(isOn != 0); break;
    case JVMTI_VERBOSE_CLASS: setVerboseClass(isOn != 0); break;
    case JVMTI_VERBOSE_JNI: settings.verboseJni = isOn != 0; break;
    case JVMTI_VERBOSE_OTHER: break;
    default: return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  }
  return JVMTI_ERROR_NONE;
}

jvmtiError getLocationFormat(Environment& /*env*/, jvmtiJlocationFormat& out) {
  return give(out, JVMTI_JLOCATION_JVMBCI);
}

template <jvmtiTimerKind kind>
jvmtiError describeTimer(Environment& /*env*/, jvmtiTimerInfo& out) {
  return give(out, jvmtiTimerInfo{.max_value = -1, .kind = kind});
}

jvmtiError getTime(Environment& /*env*/, jlong& out) { return give(out, monotonicNanos()); }
jvmtiError getProcessors(Environment& /*env*/, jint& out) {
  return give(out, static_cast<jint>(activeProcessorCount()));
}

template <class Info>
jvmtiError listExtensions(Environment& /*env*/, jint& count, Info*& out) {
  count = 0;
  return give(out, nullptr);
}

jvmtiError setExtensionCallback(Environment& /*env*/, jint /*index*/, jvmtiExtensionEvent /*callback*/) {
  return JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

jvmtiError getJniTable(Call& /*call*/, jniNativeInterface*& out) {
  out = reinterpret_cast<jniNativeInterface*>(newResult<char>(jniTableBytes()));
  std::memcpy(out, &jniFunctions(), jniTableBytes());
  return JVMTI_ERROR_NONE;
}

// Threads in native code go on reading it, so each entry is written whole.
jvmtiError setJniTable(Call& /*call*/, const jniNativeInterface& table) {
  for (size_t i = 0; i < jniTableBytes() / sizeof(void*); i++)
    std::atomic_ref(reinterpret_cast<void**>(&jniFunctions())[i]).store(reinterpret_cast<void* const*>(&table)[i]);
  return JVMTI_ERROR_NONE;
}

jvmtiInterface_1 makeTable() {
  jvmtiInterface_1 table{};
  bind<allocate>(table.Allocate);
  bind<deallocate>(table.Deallocate);
  bind<getPropertyNames>(table.GetSystemProperties);
  bind<getProperty>(table.GetSystemProperty);
  bind<setProperty>(table.SetSystemProperty);
  bind<getPhase>(table.GetPhase);
  bind<getVersion>(table.GetVersionNumber);
  bind<getErrorName>(table.GetErrorName);
  bind<setVerbose>(table.SetVerboseFlag);
  bind<getLocationFormat>(table.GetJLocationFormat);
  bind<describeTimer<JVMTI_TIMER_ELAPSED>>(table.GetTimerInfo);
  bind<describeTimer<JVMTI_TIMER_TOTAL_CPU>>(table.GetThreadCpuTimerInfo);
  bind<describeTimer<JVMTI_TIMER_TOTAL_CPU>>(table.GetCurrentThreadCpuTimerInfo);
  bind<getTime>(table.GetTime);
  bind<getProcessors>(table.GetAvailableProcessors);
  bind<listExtensions<jvmtiExtensionFunctionInfo>>(table.GetExtensionFunctions);
  bind<listExtensions<jvmtiExtensionEventInfo>>(table.GetExtensionEvents);
  bind<setExtensionCallback>(table.SetExtensionEventCallback);
  bind<getJniTable>(table.GetJNIFunctionTable);
  bind<setJniTable>(table.SetJNIFunctionTable);
  for (const auto add :
       {addEnvironmentFunctions, addEventFunctions, addRawMonitorFunctions, addThreadFunctions, addSuspensionFunctions,
        addMonitorFunctions, addFrameFunctions, addLocalFunctions, addWatchFunctions, addClassFunctions,
        addMemberFunctions, addInstrumentationFunctions, addModuleFunctions, addHeapFunctions, addOldHeapFunctions})
    add(table);
  return table;
}

}  // namespace

const jvmtiInterface_1& functionTable() {
  static const jvmtiInterface_1 table = makeTable();
  return table;
}

}  // namespace thresher::jvmti
