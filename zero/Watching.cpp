#include "zero/Watching.h"

#include "vm/code/Engines.h"
#include "vm/code/MonitorCounts.h"
#include "vm/threads/Monitors.h"
#include "zero/SlowPaths.h"
#include "zero/UnstructuredLocking.h"

namespace thresher::zero {
namespace {

void releaseMonitors(Thread& thread, ZeroFrame& frame) {
  const Method& method = *frame.code->method;
  if (frame.translation->checksMonitors) {
    leavePending(abandonMonitors(thread, frame));
  } else if (!method.is(acc::Native)) {
    const FlowMap flow(method.file(), *method.info);
    const std::vector<int> counts = countMonitors(*method.info, BlockMap(*method.info, flow, 0));
    for (int held = counts.empty() ? 0 : counts[frame.operation()->bci]; held > 0; held--)
      leavePending(exitMonitor(thread, *thread.heldMonitors.all().back().object));
  }
  leavePending(unlockMethod(thread, frame));
  thread.takeException();
}

}  // namespace

Operation* switchToWatched(Thread& thread, ZeroFrame& frame, uint32_t bci) {
  frame.translation = &resumableTranslationOf(thread, *frame.code->method);
  Operation* next = frame.translation->operationAt(bci);
  frame.position = reinterpret_cast<uintptr_t>(next);
  return next;
}

Operation* leaveTrap(Thread& thread, ZeroFrame& frame) {
  const Translation& usual = *frame.translation;
  const auto index = static_cast<uint32_t>(frame.operation() - usual.operations.data());
  return switchToWatched(thread, frame,
                         std::ranges::lower_bound(usual.labels, index, {}, &Translation::Label::operation)->bci);
}

Result<Operation*> consultDebugger(Thread& thread, ZeroFrame& frame, bool isReturning, Slot& result) {
  Operation& operation = *frame.operation();
  const Debugger::Order order = isReturning
                                    ? engines.debugger->returning(thread, frame.registers[operation.b])
                                    : engines.debugger->beforeInstruction(thread, {frame.operandStack(), operation.c});
  if (order.kind == Debugger::Order::Kind::Jump) return frame.translation->operationAt(order.bci);
  if (order.kind == Debugger::Order::Kind::Return) {
    releaseMonitors(thread, frame);
    result = order.result;
    return nullptr;
  }
  if (!isReturning && thread.hasExceptionWaiting()) TRY(thread.checkRequests());
  return &operation + 1;
}

}  // namespace thresher::zero
