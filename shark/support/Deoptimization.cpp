#include "shark/support/Deoptimization.h"

#include "shark/support/CompiledLocals.h"
#include "shark/support/Description.h"
#include "shark/support/Rebuilding.h"
#include "vm/allocation/Allocation.h"
#include "vm/code/Observers.h"
#include "vm/heap/DeadStack.h"
#include "vm/heap/Heap.h"

namespace thresher::shark {
namespace {

// Leaving costs microseconds and recompiling milliseconds, so code outlives its first few exits. Meanwhile the profile
// learns of the other paths that the next compilation will need.
constexpr uint32_t toleratedDeoptimizations = 8;

constexpr size_t resumingFrameBytes = 1024;

// Its frame has copies of the values, so it must be gone before the interpreter runs.
[[gnu::noinline]] std::unique_ptr<Resumption> leave(Thread& thread, CompiledCode& code, const Exits::Exit& exit,
                                                    const Slot* passed, Frame& record) {
  Description& description = Description::of(code);
  for (CodeObserver* observer : codeObservers) observer->deoptimized(*code.method);
  // Any other is from an allocation or a selection, which the interpreter tries again.
  if (exit.isAfterCall == 0) thread.exception = nullptr;

  Rebuilding rebuilding(code, exit, passed, homesOf(record));
  const bool hasFailed = !code.isStale && exit.isAfterCall == 0 && exit.reason != Profile::Threw;
  if (hasFailed && exit.reason != 0) rebuilding.noteAtInnermost(static_cast<Profile::Event>(exit.reason));
  if (hasFailed && description.deoptimizations.fetch_add(1, std::memory_order_relaxed) == toleratedDeoptimizations) {
    revoke(code, &description.entryPoint.failedSpeculations[static_cast<size_t>(description.identity.tier)]);
  }
  OpenedFrame opened = exit.isAfterCall != 0 ? takeOpened(record) : OpenedFrame{};
  rebuilding.objects = std::move(opened.objects);
  // This must not fail, since only the frames' own handlers can release their monitors and run their finally blocks.
  if (rebuilding.objects.empty()) {
    rebuilding.rebuildObjects([&](Class& type, int32_t length) {
      return length < 0 ? &materializeInstance(thread, type) : &materializeArray(thread, type, length);
    });
  }
  rebuilding.takeLocks(thread);
  std::unique_ptr<Resumption> resumption = rebuilding.resumption();
  for (const auto& [index, value] : opened.changes) resumption->values[index] = value;
  resumption->isAfterCall = exit.isAfterCall != 0;
  return resumption;
}

}  // namespace

Slot deoptimize(Thread* thread, CompiledCode* code, Slot record, Slot values) {
  const auto* passed = fromSlot<const Slot*>(values);
  const bool enteredAtLoop = Description::of(*code).identity.loop.has_value();
  std::unique_ptr<Resumption> resumption =
      leave(*thread, *code, Description::of(*code).exits.list[readPassed(*passed, PassedForm::Half)], passed,
            *fromSlot<Frame*>(record));
  Slot result = 0;
  if (enteredAtLoop) {
    thread->resumption = resumption.release();
  } else {
    code->description->frameMap.clearDeadWords(fromSlot<void*>(record), exitSite);
    heap::wipeStackBelow<resumingFrameBytes>();
    result = engines.resume(*thread, std::move(resumption));
  }
  heap::keepAlive(code);  // the caller's machine code may be still to return
  return result;
}

}  // namespace thresher::shark
