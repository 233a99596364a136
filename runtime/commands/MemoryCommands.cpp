// The commands on the heap and on the VM's other memory.
#include <malloc.h>

#include "runtime/bridge/Deferred.h"
#include "runtime/commands/Commands.h"
#include "runtime/heaps/HeapDump.h"
#include "runtime/options/Options.h"
#include "vm/code/CompiledCode.h"
#include "vm/heap/Heap.h"
#include "vm/heap/Histogram.h"
#include "vm/heap/Statistics.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher::commands {
namespace {

Text collectNow(Thread& /*thread*/, const Given& /*given*/) {
  heap::collect("Diagnostic Command");
  return std::string();
}

Text runFinalizers(Thread& thread, const Given& /*given*/) {
  TRY(deferred::System_runFinalization.call(thread));
  return std::string();
}

Text printHistogram(Thread& /*thread*/, const Given& /*given*/) {
  std::string text = fmt::format(" num     #instances         #bytes  class name (module)\n{:-<55}\n", "");
  heap::ClassUsage total;
  size_t rank = 0;
  for (const heap::ClassUsage& row : heap::takeHistogram()) {
    const std::string version = row.moduleVersion.empty() ? "" : "@" + row.moduleVersion;
    text += fmt::format("{:4}: {:13} {:14}  {}{}\n", ++rank, row.objects, row.bytes, row.className,
                        row.moduleName.empty() ? "" : fmt::format(" ({}{})", row.moduleName, version));
    total.objects += row.objects;
    total.bytes += row.bytes;
  }
  return text + fmt::format("Total {:13} {:14}\n", total.objects, total.bytes);
}

Text writeHeapDump(Thread& thread, const Given& given) {
  if (!given["-gz"].empty()) return thread.raise(Error::IllegalArgument, "Thresher does not compress heap dumps");
  const std::string path = settings.release >= 25 ? withProcessId(given["filename"]) : given["filename"];
  return fmt::format("Dumping heap to {} ...\n{}\n", path, dumpHeap(path, given.isOn("-overwrite")).text);
}

Text printHeap(Thread& /*thread*/, const Given& /*given*/) {
  const heap::Usage now = heap::statistics().now;
  return fmt::format(" {} heap   total {}K, used {}K, limit {}K\n  young {}K, old {}K, in blocks of {}K\n",
                     settings.useBoehm ? "Boehm" : "Thresher", now.committed >> 10, now.used() >> 10,
                     settings.maxHeapSize >> 10, now.young >> 10, now.old >> 10, now.occupied >> 10);
}

Text printCode(Thread& /*thread*/, const Given& /*given*/) {
  const CodeUsage code = codeUsage();
  return fmt::format("CodeCache: used={}Kb nmethods={}\n", code.bytes >> 10, code.count);
}

// Nothing is tracked: these are figures that the VM and the C library keep anyway. Stacks count as they are reserved.
Text printNativeMemory(Thread& thread, const Given& given) {
  const std::string scale = given["scale"].empty() ? "KB" : given["scale"];
  const size_t unit = scale == "1" ? 0 : std::string_view("bBkKmMgG").find(scale.front());
  if (unit == std::string_view::npos) return thread.raise(Error::IllegalArgument, "Incorrect scale value: {}", scale);
  const auto amounts = [&](uint64_t reserved, uint64_t committed) {
    return fmt::format("reserved={}{}, committed={}{}", reserved >> (unit / 2 * 10), scale == "1" ? "" : scale,
                       committed >> (unit / 2 * 10), scale == "1" ? "" : scale);
  };
  const struct mallinfo2 figures = mallinfo2();
  const uint64_t threads = threadCounts().live;
  const uint64_t code = codeUsage().bytes;
  const std::tuple<std::string_view, uint64_t, uint64_t, std::string> parts[] = {
      {"Java Heap", settings.maxHeapSize, heap::statistics().now.committed, ""},
      {"Thread", threads * settings.threadStackSize, threads * settings.threadStackSize,
       fmt::format("(thread #{})", threads)},
      {"Code", code, code, ""},
      {"Other", figures.arena + figures.hblkhd, figures.uordblks + figures.hblkhd,
       fmt::format("(malloc, with the {} classes)", classCounts().loaded - classCounts().unloaded)},
  };
  std::string text;
  std::pair<uint64_t, uint64_t> total;
  for (const auto& [name, reserved, committed, remark] : parts) {
    text += fmt::format("-{:>26} ({})\n{}", name, amounts(reserved, committed),
                        remark.empty() ? "\n" : fmt::format("{:28}{}\n\n", "", remark));
    total = {total.first + reserved, total.second + committed};
  }
  return fmt::format("\nNative Memory Tracking:\n\nTotal: {}\n\n{}", amounts(total.first, total.second), text);
}

}  // namespace

void addMemoryCommands(std::vector<Command>& table) {
  table.insert(
      table.end(),
      {
          {"Compiler.codecache", printCode, "", "Print how much compiled code there is."},
          {"GC.class_histogram", printHistogram,
           "-all -parallel=", "Collect, and count the objects of each class. The flags change nothing."},
          {"GC.heap_dump", writeHeapDump, "<filename> -all -overwrite -gz= -parallel=",
           "Collect, and write the objects to an HPROF file.", Command::Access::ToolsOnly},
          {"GC.heap_info", printHeap, "", "Print the heap's size and use."},
          {"GC.run", collectNow, "", "Collect."},
          {"GC.run_finalization", runFinalizers, "", "Call System.runFinalization."},
          {"VM.native_memory", printNativeMemory, "summary scale=", "Print what the process's memory is used for."},
      });
}

}  // namespace thresher::commands
