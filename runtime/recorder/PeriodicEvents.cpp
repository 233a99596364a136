// The events that Java asks for, at intervals or as a chunk begins and ends.
#include <fmt/ranges.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <sstream>

#include "runtime/management/BootTime.h"
#include "runtime/options/Options.h"
#include "runtime/recorder/Store.h"
#include "runtime/recorder/VmEvents.h"
#include "vm/heap/Heap.h"
#include "vm/objects/Class.h"
#include "vm/support/Machine.h"
#include "vm/threads/Carrier.h"
#include "vm/threads/Threads.h"

namespace thresher::recorder {
namespace {

using Records = std::vector<Record>;

Records describeVm() {
  return {{{"jvmName", options.property("java.vm.name")},
           {"jvmVersion", options.property("java.vm.version")},
           {"jvmArguments", fmt::to_string(fmt::join(options.arguments, " "))},
           {"javaArguments", options.property("sun.java.command")},
           {"jvmStartTime", bootTime.wallMillis},
           {"pid", getpid()}}};
}

Records describeSystem() {
  utsname system{};
  uname(&system);
  return {{{"osVersion",
            fmt::format("uname: {} {} {} {}", system.sysname, system.release, system.version, system.machine)}}};
}

Records listProperties() {
  Records records;
  for (const auto& [key, value] : options.properties) records.push_back({{"key", key}, {"value", value}});
  return records;
}

// In clock ticks, over all processors.
struct ProcessorTimes {
  uint64_t user, system, busy, all;
};

ProcessorTimes processorTimes() {
  std::istringstream totals(readFile("/proc/stat").value_or(""));
  std::string label;
  uint64_t user = 0, nice = 0, system = 0, idle = 0, waiting = 0, interrupts = 0, softInterrupts = 0, stolen = 0;
  totals >> label >> user >> nice >> system >> idle >> waiting >> interrupts >> softInterrupts >> stolen;
  const uint64_t busy = user + nice + system + interrupts + softInterrupts;
  tms own{};
  times(&own);
  return {static_cast<uint64_t>(own.tms_utime), static_cast<uint64_t>(own.tms_stime), busy,
          busy + idle + waiting + stolen};
}

// Since the last call.
Records measureLoad() {
  static ProcessorTimes last = processorTimes();
  const ProcessorTimes now = processorTimes();
  if (now.all <= last.all) return {};
  const ProcessorTimes before = std::exchange(last, now);
  const auto share = [&](uint64_t ProcessorTimes::* part) {
    return std::min(1.0F, static_cast<float>(now.*part - before.*part) / static_cast<float>(now.all - before.all));
  };
  return {{{"jvmUser", share(&ProcessorTimes::user)},
           {"jvmSystem", share(&ProcessorTimes::system)},
           {"machineTotal", share(&ProcessorTimes::busy)}}};
}

Records countThreads() {
  const ThreadCounts counts = threadCounts();
  return {{{"activeCount", counts.live},
           {"daemonCount", counts.daemons},
           {"accumulatedCount", counts.started},
           {"peakCount", counts.peak}}};
}

Records countClasses() {
  return {{{"loadedClassCount", classCounts().loaded}, {"unloadedClassCount", classCounts().unloaded}}};
}

Records countAllocation() {
  RootVector<std::pair<Object*, uint64_t>> totals;
  withThreads([&](std::span<Thread* const> threads) {
    for (const Thread* thread : threads) {
      if (thread->object != nullptr && isListed(thread->carrier->kind))
        totals.emplace_back(thread->object, heap::allocatedBytes(thread->freeLists));
    }
  });
  Records records;
  for (const auto& [object, bytes] : totals)
    records.push_back({{"allocated", bytes}, {"thread", Locked()->constants.addThread(object)}});
  return records;
}

constexpr std::array<std::pair<std::string_view, Records (*)()>, 7> periodicEvents{{
    {"jdk.JVMInformation", describeVm},
    {"jdk.OSInformation", describeSystem},
    {"jdk.InitialSystemProperty", listProperties},
    {"jdk.CPULoad", measureLoad},
    {"jdk.JavaThreadStatistics", countThreads},
    {"jdk.ClassLoadingStatistics", countClasses},
    {"jdk.ThreadAllocationStatistics", countAllocation},
}};

}  // namespace

bool writePeriodicEvent(uint64_t id, int64_t ticks) {
  const Schema::Type* type = Locked()->schema.find(id);
  for (const auto& [name, measure] : periodicEvents) {
    if (type == nullptr || name != type->name) continue;
    for (Record& record : measure()) {
      record.emplace_back("startTime", ticks);
      Locked()->addEvent(*type, record);
    }
    return true;
  }
  return false;
}

}  // namespace thresher::recorder
