#include "runtime/jvmti/Debugging.h"

#include "runtime/jvmti/Events.h"
#include "vm/code/Bodies.h"
#include "vm/code/CompiledCode.h"
#include "vm/code/Debugger.h"
#include "vm/code/Engines.h"
#include "vm/code/FlowMap.h"
#include "vm/library/Backtrace.h"
#include "vm/linking/Resolution.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher::jvmti {
namespace {

constexpr EventSet eventsOfWatchedThreads =
    setOf(JVMTI_EVENT_SINGLE_STEP) | setOf(JVMTI_EVENT_METHOD_ENTRY) | setOf(JVMTI_EVENT_METHOD_EXIT);

// Sets Thread::isWatched. Under the lock, so that of two threads that do it the later decides.
bool decideWatch(Thread& thread) {
  const std::scoped_lock guard(stateLock);
  ThreadState& state = ThreadState::of(thread);
  EventSet events = 0;
  forEachEnvironment([&](const Environment& env) { events |= env.events | state.byEnvironment[&env].events; });
  return thread.isWatched = phase == JVMTI_PHASE_LIVE &&
                            ((events & eventsOfWatchedThreads) != 0 || state.order.kind != FrameOrder::Kind::None);
}

TraceEntry topOf(const Thread& thread) {
  TraceEntry top{};
  walkFrames(thread.topFrame, [&](Method& method, int32_t bci) {
    top = {&method, bci};
    return false;
  });
  return top;
}

bool hasOrder(Thread& thread) {
  if (!thread.isWatched) return false;
  const std::scoped_lock guard(stateLock);
  return ThreadState::of(thread).order.kind != FrameOrder::Kind::None;
}

// Those that have asked to hear when the top frame is left.
std::vector<Environment*> findFramePops(Thread& thread, bool takes) {
  std::vector<Environment*> found;
  int32_t height = 0;
  const std::scoped_lock guard(stateLock);
  for (auto& [env, asked] : ThreadState::of(thread).byEnvironment) {
    if (asked.framePops.empty()) continue;
    if (height == 0) height = frameCountOf(thread);
    if (asked.framePops.contains(height) && !env->isDisposed) found.push_back(const_cast<Environment*>(env));
    if (takes) asked.framePops.erase(asked.framePops.lower_bound(height), asked.framePops.end());
  }
  return found;
}

void sendExit(Thread& thread, bool isByException, Slot result) {
  Method* method = topOf(thread).method;
  if (thread.isWatched) {
    send(thread, JVMTI_EVENT_METHOD_EXIT, method, isByException,
         TypedValue{isByException ? BasicType::Void : method->signature->result, result});
  }
  for (Environment* env : findFramePops(thread, true))
    sendTo(*env, thread, JVMTI_EVENT_FRAME_POP, thread.object, method, isByException);
}

// Null if no frame will catch it.
TraceEntry findCatcher(Thread& thread, const Class& thrown) {
  for (const JavaFrame& frame : framesOf(thread)) {
    ConstantPool& pool = *frame.method->pool;
    for (const ExceptionHandler& handler : frame.method->info->handlers) {
      if (frame.bci < handler.start || frame.bci >= handler.end) continue;
      const CallbackScope scope(thread);
      const Class* caught =
          handler.catchType == 0 ? &thrown : leavePending(resolveClass(thread, pool, handler.catchType));
      if (caught != nullptr && thrown.isSubtypeOf(*caught)) return {frame.method, handler.handler};
    }
  }
  return {nullptr, 0};
}

class AgentDebugger final : public Debugger {
 public:
  void entered(Thread& thread) override {
    if (!hasOrder(thread)) send(thread, JVMTI_EVENT_METHOD_ENTRY, topOf(thread).method);
  }

  Order beforeInstruction(Thread& thread, std::span<Slot> operands) override {
    thread.poll();
    // An agent may redefine the method in any event.
    const auto method = [&] { return topOf(thread).method; };
    const auto bci = static_cast<uint32_t>(topOf(thread).bci);
    if (!hasOrder(thread) && thread.isWatched && thread.resolutions == 0)
      send(thread, JVMTI_EVENT_SINGLE_STEP, method(), jlocation{bci});
    if (!hasOrder(thread) && method()->isWatched) sendBreakpoint(thread, *method(), bci);
    if (!hasOrder(thread) && method()->isWatched) sendFieldEvents(thread, *method(), bci, operands);
    return takeOrder(thread, operands);
  }

  Order returning(Thread& thread, Slot result) override {
    if (!hasOrder(thread)) sendExit(thread, false, result);
    return takeOrder(thread, {});
  }

  bool thrown(Thread& thread) override {
    Object* exception = thread.exception;
    if (std::exchange(thread.reportedException, exception) != exception && phase == JVMTI_PHASE_LIVE &&
        isWanted(thread, JVMTI_EVENT_EXCEPTION)) {
      const TraceEntry catcher = findCatcher(thread, exception->type());
      const TraceEntry top = topOf(thread);
      send(thread, JVMTI_EVENT_EXCEPTION, top.method, jlocation{top.bci}, exception, catcher.method,
           jlocation{catcher.bci});
      thread.reportedException = exception;
    }
    if (!hasOrder(thread) || topOf(thread).bci < 0) return false;
    std::unique_lock guard(stateLock);
    const FrameOrder& order = ThreadState::of(thread).order;
    if (order.height != frameCountOf(thread) || order.kind == FrameOrder::Kind::RepeatCall) return false;
    thread.exception = thread.reportedException = nullptr;
    return true;
  }

  void caught(Thread& thread, uint32_t handler) override {
    if (phase == JVMTI_PHASE_LIVE)
      send(thread, JVMTI_EVENT_EXCEPTION_CATCH, topOf(thread).method, jlocation{handler}, thread.exception);
    thread.reportedException = nullptr;
  }

  void unwinding(Thread& thread) override {
    sendExit(thread, true, 0);
    thread.reportedException = thread.exception;
  }

  bool holdsTopFrame(Thread& thread) override {
    return thread.isWatched || topOf(thread).method->isWatched || !findFramePops(thread, false).empty();
  }

 private:
  static Order takeOrder(Thread& thread, std::span<Slot> operands) {
    if (!hasOrder(thread)) return {};
    const RootVector<JavaFrame> frames = framesOf(thread, 2);
    const int32_t height = frameCountOf(thread);
    std::unique_lock guard(stateLock);
    FrameOrder& pending = ThreadState::of(thread).order;
    // The thread was suspended on its way into a call, which is then not made.
    if (height > pending.height) {
      const bool isCallee = height == pending.height + 1 && isCalledDirectly(frames[0], frames[1]);
      return {isCallee ? Order::Kind::Return : Order::Kind::None};
    }
    FrameOrder order = std::exchange(pending, {});
    guard.unlock();
    const Order given = height == order.height ? carryOut(thread, order, frames, operands) : Order{};
    decideWatch(thread);
    return given;
  }

  static Order carryOut(Thread& thread, FrameOrder& order, std::span<const JavaFrame> frames,
                        std::span<Slot> operands) {
    const Method& method = *frames[0].method;
    if (order.kind == FrameOrder::Kind::Return) {
      sendExit(thread, false, order.values[0]);
      return {Order::Kind::Return, order.values[0]};
    }
    if (order.kind == FrameOrder::Kind::RepeatCall) {
      const int resultSlots = stackEffectOf(method.file(), {method.info->code, order.bci}).pushes;
      std::ranges::copy(order.values, operands.data() + operands.size() - resultSlots);
      return {.kind = Order::Kind::Jump, .bci = order.bci};
    }
    findFramePops(thread, true);
    RootVector<Slot> arguments(frames[0].locals, frames[0].locals + method.signature->slotCount);
    const std::scoped_lock guard(stateLock);
    ThreadState::of(thread).order = {FrameOrder::Kind::RepeatCall, order.height - 1,
                                     static_cast<uint32_t>(frames[1].bci), std::move(arguments)};
    return {Order::Kind::Return};
  }
};

}  // namespace

void installDebugger() {
  settings.isDebuggable = true;
  engines.debugger = new AgentDebugger;
  watchJniFields();
}

bool isCalledDirectly(const JavaFrame& callee, const JavaFrame& caller) {
  if (caller.bci < 0) return false;
  const Instruction invoke(caller.method->info->code, caller.bci);
  const ClassFile& file = caller.method->file();
  return invoke.isInvoke() && file.member(invoke.index()).name == callee.method->name &&
         file.member(invoke.index()).descriptor == callee.method->descriptor;
}

void watchFrame(Frame& record) {
  Method& method = *record.code->method;
  if (method.is(acc::Native)) return;
  record.code == &method.interpreted ? engines.trap(method) : static_cast<CompiledCode*>(record.code)->invalidate();
}

void updateOwnWatch(Thread& thread) {
  if (settings.isDebuggable) decideWatch(thread);
}

void updateWatch(Thread& thread) {
  if (!decideWatch(thread)) return;
  for (Frame* record = thread.topFrame; record != nullptr; record = record->previous) watchFrame(*record);
}

void eventChanged(int event, bool isOn, Object* target) {
  // A debugger that steps wants the catches of that thread's watched frames only, and those are interpreted.
  const bool wantsExceptions =
      event == JVMTI_EVENT_EXCEPTION || (event == JVMTI_EVENT_EXCEPTION_CATCH && target == nullptr);
  if (isOn && wantsExceptions && !engines.reportsExceptions) {
    changeBodies([] {
      engines.reportsExceptions = true;
      stopTheWorld([] { invalidateAllCode(); }, "Agent");
    });
  }
  if ((setOf(event) & eventsOfWatchedThreads) == 0 || !settings.isDebuggable) return;
  withThreadsPaused([&](std::span<Thread* const> threads) {
    if (target == nullptr) return forEachContext(threads, [](Thread& each) { updateWatch(each); });
    if (Thread* context = contextOf(*target)) updateWatch(*context);
  });
}

}  // namespace thresher::jvmti
