// The layout is HotSpot's, which tools parse.
#include "runtime/management/ThreadDump.h"

#include <fmt/format.h>

#include "runtime/management/Snapshot.h"
#include "runtime/options/Options.h"
#include "vm/library/Backtrace.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Print.h"
#include "vm/support/TimeOfDay.h"

namespace thresher {
namespace {

struct StatusWords {
  const char* activity;
  const char* state;
  const char* aboutLock;
};

StatusWords wordsFor(ThreadStatus status) {
  switch (status) {
    case ThreadStatus::Sleeping: return {"waiting on condition", "TIMED_WAITING (sleeping)", ""};
    case ThreadStatus::Waiting: return {"in Object.wait()", "WAITING (on object monitor)", "waiting on"};
    case ThreadStatus::WaitingTimed: return {"in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"};
    case ThreadStatus::Parked: return {"waiting on condition", "WAITING (parking)", "parking to wait for "};
    case ThreadStatus::ParkedTimed: return {"waiting on condition", "TIMED_WAITING (parking)", "parking to wait for "};
    case ThreadStatus::Blocked: return {"waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"};
    default: return {"runnable", "RUNNABLE", ""};
  }
}

std::string nameOf(Object& thread) { return toUtf8(*library::Thread_name.get(thread)); }

std::string describeLock(Object& lock) {
  return fmt::format("<{:#018x}> (a {})", toSlot(&lock), lock.type().externalName());
}

std::string describeThread(const ThreadSnapshot& seen, bool withSynchronizers) {
  Object& object = *seen.object;
  const StatusWords words = wordsFor(seen.status);
  std::string text =
      fmt::format("\"{}\" #{} {}prio={} tid={:#018x} nid={:#x} {}\n   java.lang.Thread.State: {}\n", nameOf(object),
                  library::Thread_tid.get(object), library::Thread_daemon.get(object) ? "daemon " : "",
                  library::Thread_priority.get(object), toSlot(&object), seen.osId, words.activity, words.state);
  auto next = seen.monitors.begin();
  const auto listMonitors = [&](int32_t depth) {
    for (; next != seen.monitors.end() && next->depth == depth; ++next)
      text += fmt::format("\t- locked {}\n", describeLock(*next->object));
  };
  for (const TraceEntry& frame : seen.trace) {
    text += fmt::format("\tat {}\n", describeFrame(frame));
    if (&frame == seen.trace.data() && seen.awaited != nullptr) {
      text += fmt::format("\t- {} {}\n", words.aboutLock, describeLock(*seen.awaited));
    }
    listMonitors(static_cast<int32_t>(&frame - seen.trace.data()));
  }
  listMonitors(LockedMonitor::noFrame);
  if (withSynchronizers) {
    text += seen.synchronizers.empty() ? "\n   Locked ownable synchronizers:\n\t- None\n"
                                       : "\n   Locked ownable synchronizers:\n";
    for (Object* lock : seen.synchronizers) text += fmt::format("\t- {}\n", describeLock(*lock));
  }
  return text + '\n';
}

}  // namespace

Result<std::string> threadDump(Thread& thread, bool withSynchronizers) {
  const Snapshot snapshot = TRY(takeSnapshot(thread, traceLimit(), withSynchronizers));
  std::string text =
      fmt::format("{}\nFull thread dump {} ({} {}):\n\n", formatTime("%F %T"), options.property("java.vm.name"),
                  options.property("java.vm.version"), options.property("java.vm.info"));
  for (const ThreadSnapshot& seen : snapshot) text += describeThread(seen, withSynchronizers);
  const auto deadlocks = findDeadlocks(snapshot, false);
  for (const auto& cycle : deadlocks) {
    text += "Found one Java-level deadlock:\n=============================\n";
    for (const ThreadSnapshot* seen : cycle) {
      text += fmt::format("\"{}\":\n  waiting to lock {},\n  which is held by \"{}\"\n\n", nameOf(*seen->object),
                          describeLock(*seen->awaited), nameOf(*seen->owner));
    }
  }
  if (!deadlocks.empty())
    text += fmt::format("Found {} deadlock{}.\n\n", deadlocks.size(), deadlocks.size() == 1 ? "" : "s");
  return text;
}

void printThreadDump(Thread& thread) {
  const Result<std::string> text = threadDump(thread, false);
  printTo(stdout, "{}",
          text.ok() ? text.value() : "No thread dump: " + thread.takeException()->type().externalName() + '\n');
  std::fflush(stdout);
}

}  // namespace thresher
