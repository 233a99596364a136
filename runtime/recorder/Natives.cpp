#include "runtime/recorder/Natives.h"

#include <sys/sysinfo.h>
#include <unistd.h>

#include "runtime/bridge/Deferred.h"
#include "runtime/jvmti/Jvmti.h"
#include "runtime/management/BootTime.h"
#include "runtime/recorder/EventClasses.h"
#include "runtime/recorder/Recorder.h"
#include "runtime/recorder/Store.h"
#include "runtime/recorder/VmEvents.h"
#include "vm/allocation/Strings.h"
#include "vm/linking/Redefinition.h"
#include "vm/loading/ClassList.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Machine.h"
#include "vm/support/Print.h"
#include "vm/support/Split.h"

namespace thresher::recorder {
namespace {

std::atomic<int64_t> chunkLimit{int64_t{12} << 20};

// The types that the JDK asks the VM to number. The ids follow those of the JDK's own table.
int64_t idOfKnownType(Thread& /*thread*/, Object& name) {
  constexpr int64_t firstId = 380;
  constexpr std::array<std::string_view, 12> names{"boolean",
                                                   "char",
                                                   "float",
                                                   "double",
                                                   "byte",
                                                   "short",
                                                   "int",
                                                   "long",
                                                   "java.lang.Class",
                                                   "java.lang.String",
                                                   "java.lang.Thread",
                                                   "jdk.types.StackTrace"};
  const auto* found = std::ranges::find(names, toUtf8(name));
  return found == names.end() ? -1 : firstId + (found - names.begin());
}

int64_t idOfType(Thread& /*thread*/, Class& type) { return static_cast<int64_t>(classId(type)); }

Result<Object*> listEventClasses(Thread& thread) {
  Object* list = TRY(deferred::ArrayList_create.construct(thread));
  for (const Class* type : allClasses()) {
    if (isEventClass(*type) && type->state >= ClassState::BeingInitialized)
      TRY(deferred::ArrayList_add.call<bool>(thread, list, type->mirror));
  }
  return list;
}

Field* configurationOf(Class& type) { return type.findField(configurationFieldIn(settings.release)); }

Object* getConfiguration(Thread& /*thread*/, Class& type) {
  const Field* field = configurationOf(type);
  return field == nullptr ? nullptr : type.mirror->get<Object*>(field->offset);
}

bool setConfiguration(Thread& /*thread*/, Class& type, Object* configuration) {
  const Field* field = configurationOf(type);
  std::atomic_thread_fence(std::memory_order_release);
  if (field != nullptr) storeValue(type.mirror->address<char>(field->offset), field->type, toSlot(configuration));
  return field != nullptr;
}

Result<void> retransform(Thread& thread, Array& mirrors) {
  std::vector<ClassSource> sources;
  for (int32_t i = 0; i < mirrors.length(); i++) {
    Class& type = Class::ofMirror(*mirrors.references()[i]);
    if (isModifiable(type)) sources.push_back({*type.loader, type.name->text(), nullptr, {}, &type, true});
  }
  observe();
  if (jvmti::transformAndRedefine(thread, sources) == RedefinitionFault::None) return {};
  return thread.raise(Error::Internal, "Flight Recorder could not instrument its event classes");
}

Result<bool> create(Thread& thread, bool simulatesFailure) {
  if (simulatesFailure) return thread.raise(Error::IllegalState, "Unable to start Jfr");
  return true;
}

Result<void> beginRecording(Thread& thread) {
  TRY(prepareWriters(thread));
  observe();
  return beginEvents(thread);
}

void endRecording(Thread& thread) {
  writeWaitingEvents();
  isRecording = false;
  Locked()->discard(thread, outdateWriters);
}

void setOutput(Thread& thread, Object* file) {
  const std::string path = file == nullptr ? "" : toUtf8(*file);
  writeWaitingEvents();
  Locked()->switchTo(thread, file == nullptr ? nullptr : &path, outdateWriters);
}

void flush(Thread& thread) {
  writeWaitingEvents();
  Locked()->flush(thread, Chunk::Ending::No, monotonicNanos());
}

// The JDK's LogLevel counts from 1.
constexpr std::array<std::string_view, 5> levelNames{"trace", "debug", "info", "warning", "error"};
constexpr int32_t infoLevel = 3;
constexpr int32_t warningLevel = 4;

Result<void> setLogLevel(Thread& thread, Object& tag) {
  const bool isStartup = toUtf8(*TRY(deferred::Enum_name.get<Object*>(thread, tag))) == "JFR_START";
  return deferred::LogTag_level.set(thread, &tag, isStartup ? infoLevel : warningLevel);
}

void logMessage(Thread& /*thread*/, int32_t /*tag*/, int32_t level, Object& text) {
  printLine(levelNames.at(level - 1), level == infoLevel ? "jfr,startup" : "jfr", toUtf8(text));
}

void setSamplingPeriod(Thread& /*thread*/, int64_t id, int64_t millis) {
  settingsOf(id).period = std::min(millis, INT64_MAX / nanosPerMilli) * nanosPerMilli;
  settingsOf(id).isEnabled = millis > 0;
}

bool setThrottle(Thread& /*thread*/, int64_t id, int64_t events, int64_t millis) {
  settingsOf(id).period =
      events > 0 && millis > 0 ? millis * nanosPerMilli / events : (events == 0 && millis > 0 ? INT64_MAX : 0);
  return true;
}

int64_t hostMemory(bool isSwap) {
  struct sysinfo machine{};
  sysinfo(&machine);
  return static_cast<int64_t>(isSwap ? machine.totalswap : machine.totalram) * machine.mem_unit;
}

template <auto value>
auto always(Thread& /*thread*/) {
  return value;
}

void addSettingBuiltins() {
  jvmMethod<[](Thread&, int64_t id, bool isOn) { settingsOf(id).isEnabled = isOn; }>("setEnabled");
  jvmMethod<[](Thread&, int64_t id, bool isOn) { settingsOf(id).hasStack = isOn; }>("setStackTraceEnabled");
  jvmMethod<[](Thread&, int64_t id, int64_t ticks) { return (settingsOf(id).threshold = ticks) >= 0; }>("setThreshold");
  jvmMethod<setSamplingPeriod>("setMethodSamplingPeriod");
  jvmMethod<setThrottle>("setThrottle");
  jvmMethod<[](Thread&, int64_t bytes) { chunkLimit = bytes; }>("setFileNotification");
  jvmMethod<[](Thread&, int64_t bytes) { Locked()->memoryLimit = bytes; }>("setMemorySize");
  jvmMethod<[](Thread&, int32_t depth) { Locked()->stackDepth = std::max(depth, 1); }>("setStackDepth");
  // These tune HotSpot's buffers, or belong to events that this VM does not write.
  for (const char* name : {"registerNatives",
                           "setGlobalBufferCount",
                           "setGlobalBufferSize",
                           "setThreadBufferSize",
                           "setForceInstrumentation",
                           "setSampleThreads",
                           "setCompressedIntegers",
                           "setRepositoryLocation",
                           "setDumpPath",
                           "getDumpPath",
                           "setCutoff",
                           "setMiscellaneous",
                           "setCPURate",
                           "setCPUPeriod",
                           "emitOldObjectSamples",
                           "emitDataLoss",
                           "uncaughtException",
                           "logEvent",
                           "unregisterStackFilter",
                           "setMethodTraceFilters",
                           "drainStaleMethodTracerIds"}) {
    builtin<doNothing>(jvmClass, name);
  }
  builtin<always<int64_t{-1}>>(jvmClass, "registerStackFilter");
}

void addEventClassBuiltins() {
  jvmMethod<idOfKnownType>("getTypeId", "(Ljava/lang/String;)J");
  jvmMethod<idOfType>("getTypeId", "(Ljava/lang/Class;)J");
  jvmMethod<listEventClasses>("getAllEventClasses");
  jvmMethod<[](Thread&) { return static_cast<int64_t>(classCounts().unloaded); }>("getUnloadedEventClassCount");
  for (const char* name : {"getHandler", "getConfiguration"}) jvmMethod<getConfiguration>(name);
  for (const char* name : {"setHandler", "setConfiguration"}) jvmMethod<setConfiguration>(name);
  jvmMethod<retransform>("retransformClasses");
  jvmMethod<always<true>>("getAllowedToDoEventRetransforms");
  jvmMethod<always<false>>("isInstrumented");
  jvmMethod<[](Thread&, Class& type) { return isEventClass(type) && configurationOf(type) == nullptr; }>(
      "isExcluded", "(Ljava/lang/Class;)Z");
}

void addRecordingBuiltins() {
  jvmMethod<create>("createJFR");
  for (const char* name : {"destroyJFR", "isAvailable", "isProduct"}) jvmMethod<always<true>>(name);
  jvmMethod<beginRecording>("beginRecording");
  jvmMethod<endRecording>("endRecording");
  jvmMethod<[](Thread&) { return isRecording.load(); }>("isRecording");
  jvmMethod<setOutput>("setOutput");
  jvmMethod<flush>("flush", "()V");
  jvmMethod<[](Thread&) { Locked()->isFinal = true; }>("markChunkFinal");
  jvmMethod<[](Thread&) { return std::cmp_greater(Locked()->chunkBytes(), chunkLimit.load()); }>("shouldRotateDisk");
  jvmMethod<[](Thread&) { return Locked()->epochNanos(store().chunkStartTicks); }>("getChunkStartNanos");
  jvmMethod<[](Thread&, Array& bytes) { Locked()->setTypes(bytes.elements<uint8_t>()); }>("storeMetadataDescriptor");
  jvmMethod<[](Thread&, int64_t id, int64_t ticks) {
    return isRecording && settingsOf(id).isEnabled && writePeriodicEvent(id, ticks);
  }>("emitEvent");
  jvmMethod<[](Thread&, Object& message) { printLine("error", "jfr", toUtf8(message)); }>("abort");
}

void addHostBuiltins() {
  builtin<[](Thread&) { return monotonicNanos(); }>(jvmClass, "counterTime");
  builtin<[](Thread&) { return store().epochNanos(monotonicNanos()); }>(jvmClass, "nanosNow");
  jvmMethod<always<nanosPerSecond>>("getTicksFrequency");
  jvmMethod<[](Thread&) { return 1.0; }>("getTimeConversionFactor");
  jvmMethod<[](Thread& thread) { return newString(thread, std::to_string(getpid())); }>("getPid");
  jvmMethod<[](Thread&) {
    return controlGroupLimits().memory != UINT64_MAX || controlGroupLimits().processors != UINT64_MAX;
  }>("isContainerized");
  jvmMethod<[](Thread&) { return hostMemory(false); }>("hostTotalMemory");
  jvmMethod<[](Thread&) { return hostMemory(true); }>("hostTotalSwapMemory");
  builtin<setLogLevel>(jvmClass, "subscribeLogLevel");
  builtin<logMessage>(jvmClass, "log");
}

}  // namespace

void printLine(std::string_view level, std::string_view tags, std::string_view text) {
  printTo(stdout, "[{:.3f}s][{}][{}] {}\n", static_cast<double>(monotonicMillis() - bootTime.monotonicMillis) / 1000,
          level, tags, withoutControls(text));
  std::fflush(stdout);
}

void install() {
  installEventClassHooks();
  addSettingBuiltins();
  addEventClassBuiltins();
  addRecordingBuiltins();
  addHostBuiltins();
  addWriterBuiltins();
}

}  // namespace thresher::recorder
