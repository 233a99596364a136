#include "runtime/natives/Traces.h"

#include <unordered_map>

#include "runtime/jni/Bridge.h"
#include "runtime/natives/Arrays.h"
#include "runtime/options/Options.h"
#include "vm/classfile/CodeAttributes.h"
#include "vm/linking/MethodHandles.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

constexpr int32_t nativeMethodLine = -2;

int32_t lineOf(TraceEntry frame) {
  const Method& method = *frame.method;
  return method.is(acc::Native) ? nativeMethodLine : lineNumberAt(*method.holder->file, *method.info, frame.bci);
}

// Empty text leaves the field null.
Result<void> setText(Thread& thread, Object& element, library::KnownField<Object*> field, std::string_view text) {
  if (!text.empty()) field.set(element, TRY(internString(thread, text)));
  return {};
}

Result<void> fillElement(Thread& thread, Object& element, TraceEntry frame) {
  using namespace library;
  const Class& holder = *frame.method->holder;
  if (Class_name.get(*holder.mirror) == nullptr)
    TRY(setText(thread, *holder.mirror, Class_name, holder.externalName()));
  StackTraceElement_declaringClassObject.set(element, holder.mirror);
  StackTraceElement_declaringClass.set(element, Class_name.get(*holder.mirror));
  StackTraceElement_lineNumber.set(element, lineOf(frame));
  if (Object* loader = loaderObject(*holder.loader)) {
    StackTraceElement_classLoaderName.set(element, ClassLoader_name.get(*loader));
  }
  if (const Symbol* file = holder.file->sourceFile)
    TRY(setText(thread, element, StackTraceElement_fileName, file->text()));
  TRY(setText(thread, element, StackTraceElement_moduleName, holder.module->name));
  TRY(setText(thread, element, StackTraceElement_moduleVersion, holder.module->version));
  return setText(thread, element, StackTraceElement_methodName, frame.method->name->text());
}

Result<void> fillElements(Thread& thread, Array* elements, Object* throwable) {
  if (elements == nullptr || throwable == nullptr) return thread.raise(Error::NullPointer);
  if (elements->length() != library::Throwable_depth.get(*throwable)) return thread.raise(Error::IndexOutOfBounds);
  int32_t index = 0;
  for (Object* element : elements->elements<Object*>()) {
    if (element == nullptr) return thread.raise(Error::NullPointer);
    TRY(fillElement(thread, *element, stackTraceEntry(*throwable, index++)));
  }
  return {};
}

// A thread that is not alive has null for its trace.
Result<Array*> dumpThreads(Thread& thread, Array& objects) {
  std::unordered_map<Object*, std::optional<Trace>> traces;
  for (Object* object : objects.elements<Object*>()) traces[object];
  withThreadsPaused(&thread, [&](std::span<Thread* const> threads) {
    for (Thread* other : threads) {
      if (traces.contains(other->object)) traces[other->object] = captureTrace(*other, traceLimit());
    }
  });
  Class& traceClass = *TRY(arrayClassOf(thread, *library::StackTraceElement_class));
  return mapToArray(thread, traceClass, objects.elements<Object*>(), [&](Object* object) -> Result<Array*> {
    const std::optional<Trace>& trace = traces[object];
    return trace ? traceElements(thread, *trace) : nullptr;
  });
}

}  // namespace

size_t traceLimit() { return settings.maxStackTraceDepth == 0 ? SIZE_MAX : settings.maxStackTraceDepth; }

Trace captureTrace(const Thread& thread, size_t limit) {
  Trace trace;
  walkFrames(thread.topFrame, [&](Method& method, int32_t bci) {
    if (trace.size() < limit && !method.isHidden()) trace.push_back({&method, bci});
    return trace.size() < limit;
  });
  return trace;
}

Result<Array*> traceElements(Thread& thread, std::span<const TraceEntry> trace) {
  Class& elementClass = *library::StackTraceElement_class;
  TRY(initializeClass(thread, elementClass));
  return mapToArray(thread, elementClass, trace, [&](TraceEntry frame) -> Result<Object*> {
    Object* element = TRY(allocateInstance(thread, elementClass));
    TRY(fillElement(thread, *element, frame));
    return element;
  });
}

std::string describeFrame(TraceEntry frame) {
  const Class& holder = *frame.method->holder;
  const Module& module = *holder.module;
  const int32_t line = lineOf(frame);
  std::string place = module.name;
  if (!module.version.empty()) place += "@" + module.version;
  if (module.isNamed()) place += '/';
  if (line == nativeMethodLine) {
    place += "Native Method";
  } else {
    place += holder.file->sourceFile == nullptr ? "Unknown Source" : holder.file->sourceFile->text();
    if (line >= 0) place += fmt::format(":{}", line);
  }
  return fmt::format("{}.{}({})", holder.externalName(), frame.method->name->text(), place);
}

JVM_EXPORT void JVM_FillInStackTrace(JNIEnv* env, jobject throwable) {
  fillInStackTrace(threadOf(env), *objectOf(env, throwable));
}

JVM_EXPORT void JVM_InitStackTraceElementArray(JNIEnv* env, jobjectArray elements, jobject throwable) {
  leavePending(fillElements(threadOf(env), arrayOf(env, elements), objectOf(env, throwable)));
}

JVM_EXPORT void JVM_InitStackTraceElement(JNIEnv* env, jobject element, jobject frameInfo) {
  Object& info = *objectOf(env, frameInfo);
  const TraceEntry frame{&memberMethod(*library::StackFrameInfo_memberName.get(info)),
                         library::StackFrameInfo_bci.get(info)};
  leavePending(fillElement(threadOf(env), *objectOf(env, element), frame));
}

JVM_EXPORT jobject JVM_DumpThreads(JNIEnv* env, jclass /*unused*/, jobjectArray threads) {
  return local(env, dumpThreads(threadOf(env), *arrayOf(env, threads)));
}

}  // namespace thresher
