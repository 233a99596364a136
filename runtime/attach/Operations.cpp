// jcmd's commands are one table, and the other tools' operations are mostly names for them. The texts are laid out as
// HotSpot's are, for the scripts that read them.
#include "runtime/attach/Operations.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "runtime/bridge/Deferred.h"
#include "runtime/management/BootTime.h"
#include "runtime/management/ThreadDump.h"
#include "runtime/options/Table.h"
#include "vm/allocation/Strings.h"
#include "vm/heap/Heap.h"
#include "vm/heap/Histogram.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Clock.h"
#include "vm/support/Split.h"

namespace thresher::attach {
namespace {

using Words = std::span<const std::string_view>;
using Text = Result<std::string>;

Text printThreads(Thread& thread, Words given) {
  return threadDump(thread, std::ranges::count(given, "-l") + std::ranges::count(given, "-l=true") != 0);
}

Text printVersion(Thread& thread, Words /*given*/) {
  Object* name = TRY(newString(thread, "java.version"));
  Object* library = TRY(deferred::VM_savedProperty.call<Object*>(thread, name));
  return fmt::format("{} version {}\nJDK {}\n", options.property("java.vm.name"), options.property("java.vm.version"),
                     library == nullptr ? options.property("java.vm.specification.version") : toUtf8(*library));
}

std::string spell(const Option& flag) {
  if (flagType(flag) == "bool") return fmt::format("-XX:{}{}", flagValue(flag) == "true" ? '+' : '-', flag.names);
  return fmt::format("-XX:{}={}", flag.names, flagValue(flag));
}

Text printGivenFlags(Thread& /*thread*/, Words given) {
  if (!given.empty() && !given.back().ends_with("=false")) return flagTable();
  std::string text;
  for (const Option* flag : allFlags()) {
    if (options.flagsGiven.contains(flag->names) || flag->names == "MaxHeapSize") text += spell(*flag) + ' ';
  }
  return text + '\n';
}

Text printCommandLine(Thread& /*thread*/, Words /*given*/) {
  return fmt::format(
      "VM Arguments:\njvm_args: {}\njava_command: {}\njava_class_path (initial): {}\nLauncher Type: {}\n",
      fmt::join(options.arguments, " "), options.property("sun.java.command"), options.property("java.class.path"),
      options.property("sun.java.launcher"));
}

Text serialized(Thread& thread, DeferredMethod& properties) {
  Array& bytes = *TRY(properties.call<Array*>(thread));
  return std::string(bytes.data<char>(), bytes.length());
}

Text printProperties(Thread& thread, Words /*given*/) { return serialized(thread, deferred::VMSupport_properties); }

Text printUptime(Thread& /*thread*/, Words /*given*/) {
  return fmt::format("{:.3f} s\n", static_cast<double>(monotonicMillis() - bootTime.monotonicMillis) / 1000);
}

Text collectNow(Thread& /*thread*/, Words /*given*/) {
  heap::collect();
  return std::string();
}

Text printHistogram(Thread& /*thread*/, Words /*given*/) {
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

Text printCommandHelp(Thread& thread, Words given);

struct DiagnosticCommand {
  std::string_view name;
  Text (*run)(Thread&, Words given);
  std::string_view flags;  // that it accepts, separated by spaces
  std::string_view help;
};

constexpr std::array diagnosticCommands{
    DiagnosticCommand{"GC.class_histogram", printHistogram, "-all -parallel",
                      "Collect, and count the objects of each class. The flags change nothing."},
    DiagnosticCommand{"GC.run", collectNow, "", "Collect."},
    DiagnosticCommand{"Thread.print", printThreads, "-l -e",
                      "Print each thread's stack. -l adds the locks of java.util.concurrent, and -e nothing."},
    DiagnosticCommand{"VM.command_line", printCommandLine, "", "Print the VM's options and the program's arguments."},
    DiagnosticCommand{"VM.flags", printGivenFlags, "-all", "Print the -XX: flags that were given, or all of them."},
    DiagnosticCommand{"VM.system_properties", printProperties, "", "Print the system properties."},
    DiagnosticCommand{"VM.uptime", printUptime, "", "Print the seconds since the VM started."},
    DiagnosticCommand{"VM.version", printVersion, "", "Print the versions of the VM and the JDK."},
    DiagnosticCommand{"help", printCommandHelp, "", "List the commands, or describe the one that is named."},
};

const DiagnosticCommand* findCommand(std::string_view name) {
  const auto* found = std::ranges::find(diagnosticCommands, name, &DiagnosticCommand::name);
  return found == diagnosticCommands.end() ? nullptr : found;
}

Text printCommandHelp(Thread& /*thread*/, Words given) {
  if (const DiagnosticCommand* command = given.empty() ? nullptr : findCommand(given.front())) {
    return fmt::format("{0}\n{1}\n\nSyntax: {0} {2}\n", command->name, command->help, command->flags);
  }
  std::string text = "The following commands are available:\n";
  for (const DiagnosticCommand& command : diagnosticCommands) text += fmt::format("{}\n", command.name);
  return text;
}

Answer conclude(Thread& thread, Text text) {
  return text.ok() ? Answer{0, std::move(text).value()} : refusal(thread.takeException()->type().externalName());
}

Answer runCommand(Thread& thread, std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  const std::string_view name = words.empty() ? "help" : words.front();
  const DiagnosticCommand* command = findCommand(name);
  if (command == nullptr) return refusal(fmt::format("Thresher has no diagnostic command '{}': try help", name));
  const Words given = Words(words).subspan(words.empty() ? 0 : 1);
  const std::vector<std::string_view> known = split(command->flags, ' ');
  for (const std::string_view word : given) {
    if (name != "help" && std::ranges::count(known, splitOnce(word, '=').first) == 0) {
      return refusal(fmt::format("{} has no argument '{}'", name, word));
    }
  }
  return conclude(thread, command->run(thread, given));
}

}  // namespace

Answer perform(Thread& thread, std::string_view operation, std::span<const std::string_view, 3> arguments) {
  if (operation == "jcmd") return runCommand(thread, arguments[0]);
  if (operation == "threaddump")
    return runCommand(thread, arguments[0].starts_with("-l") ? "Thread.print -l" : "Thread.print");
  if (operation == "properties") return runCommand(thread, "VM.system_properties");
  if (operation == "agentProperties") return conclude(thread, serialized(thread, deferred::VMSupport_agentProperties));
  if (operation == "inspectheap") {
    return arguments[1].empty() ? runCommand(thread, "GC.class_histogram")
                                : refusal("Thresher writes no file for jmap");
  }
  if (operation == "printflag") {
    const Option* flag = findFlag(arguments[0]);
    return {0, (flag != nullptr ? spell(*flag) : fmt::format("no such flag '{}'", arguments[0])) + '\n'};
  }
  return refusal(fmt::format("Thresher does not support the operation '{}'", operation));
}

}  // namespace thresher::attach
