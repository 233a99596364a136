// Stack traces, and making a frame leave.
#include "runtime/jvmti/Debugging.h"
#include "runtime/jvmti/Functions.h"
#include "vm/classfile/Descriptor.h"
#include "vm/code/LocalTypes.h"
#include "vm/support/Bits.h"
#include "vm/threads/Threads.h"

namespace thresher::jvmti {
namespace {

jvmtiFrameInfo infoOf(const JavaFrame& frame) { return {idOf(frame.method), frame.bci}; }

jvmtiError getFrameCount(Call& call, JavaThread target, jint& out) {
  return withPaused(call, target, [&](const Thread& thread) { return give(out, frameCountOf(thread)); });
}

jvmtiError getStackTrace(Call& call, JavaThread target, jint start, jint most, jvmtiFrameInfo& firstOut, jint& count) {
  if (most < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return withPaused(call, target, [&](const Thread& thread) {
    const RootVector<JavaFrame> frames = framesOf(thread, start < 0 ? SIZE_MAX : size_t{1} + start + most);
    const int64_t first = start < 0 ? std::ssize(frames) + start : start;
    if (first < 0 || (start > 0 && first >= std::ssize(frames))) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    count = static_cast<jint>(std::min<int64_t>(most, std::ssize(frames) - first));
    std::ranges::transform(std::span(frames).subspan(first, count), &firstOut, infoOf);
    return JVMTI_ERROR_NONE;
  });
}

jvmtiError getLocation(Call& call, JavaThread target, jint depth, jmethodID& method, jlocation& location) {
  if (depth < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return withPaused(call, target, [&](const Thread& thread) {
    const RootVector<JavaFrame> frames = framesOf(thread, size_t{1} + depth);
    if (std::ssize(frames) <= depth) return JVMTI_ERROR_NO_MORE_FRAMES;
    method = idOf(frames.back().method);
    return give(location, frames.back().bci);
  });
}

// The frames follow the records, in one allocation.
jvmtiError giveTraces(Call& call, std::span<Object* const> objects, jint most, jvmtiStackInfo*& out) {
  if (most < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<std::pair<jint, RootVector<JavaFrame>>> traces;
  size_t frameCount = 0;
  withThreadsPaused([&](auto /*threads*/) {
    for (Object* object : objects) {
      const Thread* thread = contextOf(*object);
      frameCount +=
          traces.emplace_back(stateOf(*object), thread == nullptr ? RootVector<JavaFrame>() : framesOf(*thread, most))
              .second.size();
    }
  });
  const size_t recordBytes = alignUp(objects.size() * sizeof(jvmtiStackInfo), alignof(jvmtiFrameInfo));
  char* memory = newResult<char>(recordBytes + (frameCount * sizeof(jvmtiFrameInfo)));
  out = reinterpret_cast<jvmtiStackInfo*>(memory);
  auto* next = reinterpret_cast<jvmtiFrameInfo*>(memory + recordBytes);
  for (size_t i = 0; i < objects.size(); i++) {
    const auto& [state, frames] = traces[i];
    out[i] = {call.local(objects[i]), state, next, static_cast<jint>(frames.size())};
    next = std::ranges::transform(frames, next, infoOf).out;
  }
  return JVMTI_ERROR_NONE;
}

jvmtiError getAllTraces(Call& call, jint most, jvmtiStackInfo*& out, jint& count) {
  const RootVector<Object*> threads = listedThreads();
  count = static_cast<jint>(threads.size());
  return giveTraces(call, threads, most, out);
}

jvmtiError getListedTraces(Call& call, jint count, const jthread& first, jint most, jvmtiStackInfo*& out) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  RootVector<Object*> threads;
  for (jthread handle : std::span(&first, count)) {
    if (threads.emplace_back(instanceAt(call.thread, handle, *library::Thread_class)) == nullptr)
      return JVMTI_ERROR_INVALID_THREAD;
  }
  return giveTraces(call, threads, most, out);
}

// The thread is the caller or suspended. The world is stopped for `action` either way.
jvmtiError withSuspended(Call& call, JavaThread target, FunctionRef<jvmtiError(Thread&)> action) {
  jvmtiError error = JVMTI_ERROR_THREAD_NOT_ALIVE;
  withThreadsPaused([&](auto /*threads*/) {
    if (Thread* thread = contextOf(target.object))
      error = thread == &call.thread || thread->isSuspended() ? action(*thread) : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
  });
  return error;
}

jvmtiError notifyFramePop(Call& call, JavaThread target, jint depth) {
  NEEDS(can_generate_frame_pop_events);
  if (depth < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return withSuspended(call, target, [&](Thread& thread) {
    const RootVector<JavaFrame> frames = framesOf(thread);
    if (std::ssize(frames) <= depth) return JVMTI_ERROR_NO_MORE_FRAMES;
    if (!frames[depth].canLeave) return JVMTI_ERROR_OPAQUE_FRAME;
    watchFrame(*frames[depth].record);
    const std::scoped_lock guard(stateLock);
    ThreadState::of(thread).byEnvironment[&call.env].framePops.insert(static_cast<int32_t>(frames.size()) - depth);
    return JVMTI_ERROR_NONE;
  });
}

jvmtiError clearFramePops(Call& call, JavaThread target) {
  NEEDS(can_generate_frame_pop_events);
  return withSuspended(call, target, [&](Thread& thread) {
    const std::scoped_lock guard(stateLock);
    return give(ThreadState::of(thread).byEnvironment[&call.env].framePops, std::set<int32_t>());
  });
}

jvmtiError giveOrder(Thread& thread, FrameOrder order) {
  order.height = frameCountOf(thread);
  std::unique_lock guard(stateLock);
  FrameOrder& pending = ThreadState::of(thread).order;
  if (pending.kind != FrameOrder::Kind::None) return JVMTI_ERROR_OPAQUE_FRAME;
  std::swap(pending, order);
  guard.unlock();
  updateWatch(thread);
  return JVMTI_ERROR_NONE;
}

jvmtiError popFrame(Call& call, JavaThread target) {
  NEEDS(can_pop_frame);
  return withSuspended(call, target, [&](Thread& thread) {
    const RootVector<JavaFrame> frames = framesOf(thread, 2);
    if (frames.size() < 2) return JVMTI_ERROR_NO_MORE_FRAMES;
    if (!frames[0].canLeave || !frames[1].canLeave || !isCalledDirectly(frames[0], frames[1]) ||
        !showsLocals(*frames[0].method->info))
      return JVMTI_ERROR_OPAQUE_FRAME;
    return giveOrder(thread, {FrameOrder::Kind::Pop});
  });
}

jvmtiError returnEarly(Call& call, JavaThread target, BasicType type, Slot value) {
  NEEDS(can_force_early_return);
  return withSuspended(call, target, [&](Thread& thread) {
    const RootVector<JavaFrame> frames = framesOf(thread, 1);
    if (frames.empty()) return JVMTI_ERROR_NO_MORE_FRAMES;
    if (!frames[0].canLeave) return JVMTI_ERROR_OPAQUE_FRAME;
    const Method& method = *frames[0].method;
    const BasicType result = method.signature->result;
    const bool isNarrow = result != BasicType::Void && sizeOf(result) < sizeof(jint);
    if (type != (isNarrow ? BasicType::Int : result)) return JVMTI_ERROR_TYPE_MISMATCH;
    if (type == BasicType::Reference && !fitsDescriptor(fromSlot<Object*>(value), resultOf(method.descriptor->text())))
      return JVMTI_ERROR_TYPE_MISMATCH;
    if (Slot place = 0; isNarrow) {
      storeValue(&place, result, value);
      value = loadValue(&place, result);
    }
    return giveOrder(thread, {.kind = FrameOrder::Kind::Return, .values = {value}});
  });
}

template <BasicType type, class T>
jvmtiError returnValue(Call& call, JavaThread target, T value) {
  return returnEarly(call, target, type, toSlot(value));
}

jvmtiError returnNothing(Call& call, JavaThread target) { return returnEarly(call, target, BasicType::Void, 0); }

}  // namespace

void addFrameFunctions(jvmtiInterface_1& table) {
  constexpr size_t clearAllFramePops = 67;
  bind<getFrameCount>(table.GetFrameCount);
  bind<getStackTrace>(table.GetStackTrace);
  bind<getLocation>(table.GetFrameLocation);
  bind<getAllTraces>(table.GetAllStackTraces);
  bind<getListedTraces>(table.GetThreadListStackTraces);
  bind<notifyFramePop>(table.NotifyFramePop);
  bindAt<clearFramePops, jthread>(table, clearAllFramePops);
  bind<popFrame>(table.PopFrame);
  bind<returnValue<BasicType::Reference, Object*>>(table.ForceEarlyReturnObject);
  bind<returnValue<BasicType::Int, jint>>(table.ForceEarlyReturnInt);
  bind<returnValue<BasicType::Long, jlong>>(table.ForceEarlyReturnLong);
  bind<returnValue<BasicType::Float, jfloat>>(table.ForceEarlyReturnFloat);
  bind<returnValue<BasicType::Double, jdouble>>(table.ForceEarlyReturnDouble);
  bind<returnNothing>(table.ForceEarlyReturnVoid);
}

}  // namespace thresher::jvmti
