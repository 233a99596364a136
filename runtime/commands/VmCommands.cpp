// The commands on the VM as a whole, and on its threads.
#include <fmt/format.h>

#include "runtime/bridge/Deferred.h"
#include "runtime/commands/Commands.h"
#include "runtime/management/BootTime.h"
#include "runtime/management/ThreadDump.h"
#include "runtime/options/Options.h"
#include "runtime/options/Table.h"
#include "vm/allocation/Strings.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Clock.h"
#include "vm/support/Log.h"
#include "vm/support/Machine.h"
#include "vm/support/Settings.h"

namespace thresher::commands {
namespace {

std::string textOf(Array& bytes) { return {bytes.data<char>(), static_cast<size_t>(bytes.length())}; }

Text printThreads(Thread& thread, const Given& given) { return threadDump(thread, given.isOn("-l")); }

Text dumpThreadsToFile(Thread& thread, const Given& given) {
  DeferredMethod& dump = given["-format"] == "json" ? deferred::ThreadDumper_json : deferred::ThreadDumper_plain;
  return textOf(*TRY(
      dump.call<Array*>(thread, TRY(newString(thread, withProcessId(given["filepath"]))), given.isOn("-overwrite"))));
}

Text printVersion(Thread& thread, const Given& /*given*/) {
  Object* name = TRY(newString(thread, "java.version"));
  Object* library = TRY(deferred::VM_savedProperty.call<Object*>(thread, name));
  return fmt::format("{} version {}\nJDK {}\n", options.property("java.vm.name"), options.property("java.vm.version"),
                     library == nullptr ? options.property("java.vm.specification.version") : toUtf8(*library));
}

Text printFlags(Thread& /*thread*/, const Given& given) {
  if (given.isOn("-all")) return flagTable();
  std::string text;
  for (const Option* flag : allFlags()) {
    const std::string_view origin = flagOrigin(*flag);
    if (origin != "DEFAULT" && (origin != "ERGONOMIC" || flag->names == "MaxHeapSize"))
      text += spellFlag(flag->names) + ' ';
  }
  return text + '\n';
}

Text setFlagByCommand(Thread& thread, const Given& given) {
  if (const Refusal refusal = changeFlag(given["name"], given["value"], "MANAGEMENT"))
    return thread.raiseMessage(Error::IllegalArgument, *refusal);
  return std::string();
}

Text printCommandLine(Thread& /*thread*/, const Given& /*given*/) {
  return fmt::format(
      "VM Arguments:\njvm_args: {}\njava_command: {}\njava_class_path (initial): {}\nLauncher Type: {}\n",
      fmt::join(options.arguments, " "), options.property("sun.java.command"), options.property("java.class.path"),
      options.property("sun.java.launcher"));
}

Text printProperties(Thread& thread, const Given& /*given*/) {
  Array* bytes = deferred::VMSupport_properties.call<Array*>(thread).value();
  // A security manager may refuse the library something, though it has let the command through.
  return bytes != nullptr ? textOf(*bytes) : thread.takeException()->type().externalName() + '\n';
}

Text printUptime(Thread& /*thread*/, const Given& /*given*/) {
  return fmt::format("{:.3f} s\n", static_cast<double>(monotonicMillis() - bootTime.monotonicMillis) / 1000);
}

Text printLibraries(Thread& /*thread*/, const Given& /*given*/) { return readFile("/proc/self/maps").value_or(""); }

Text changeLog(Thread& thread, const Given& given) {
  if (given.isOn("disable")) disableLogs();
  if (given.isOn("rotate")) rotateLogs();
  if (given.values.empty() || given.isOn("list")) return describeLogs();
  if (given.isOn("disable") || given.isOn("rotate")) return std::string();
  const LogOutcome outcome =
      configureLog({given["what"], given["output"], given["decorators"], given["output_options"]});
  if (outcome.error) return thread.raiseMessage(Error::IllegalArgument, *outcome.error);
  return std::string(outcome.selectsNothing ? "Thresher logs nothing under those tags: try VM.log list\n" : "");
}

}  // namespace

std::string spellFlag(std::string_view name) {
  const Option* flag = findFlag(name);
  if (flag == nullptr) return "";
  if (flagType(*flag) == "bool") return fmt::format("-XX:{}{}", flagValue(*flag) == "true" ? '+' : '-', name);
  return fmt::format("-XX:{}={}", name, flagValue(*flag));
}

void addVmCommands(std::vector<Command>& table) {
  using enum Command::Access;
  table.insert(table.end(),
               {
                   {"Thread.print", printThreads, "-l -e",
                    "Print each thread's stack. -l adds the locks of java.util.concurrent, and -e nothing."},
                   {"VM.command_line", printCommandLine, "", "Print the VM's options and the program's arguments."},
                   {"VM.dynlibs", printLibraries, "", "Print the process's mappings."},
                   {"VM.flags", printFlags, "-all", "Print the -XX: flags that were given, or all of them."},
                   {"VM.log", changeLog, "what= output= decorators= output_options= disable list rotate",
                    "Change or list what -Xlog logs.", Control},
                   {"VM.set_flag", setFlagByCommand, "<name> [value]", "Change a flag that is manageable.", Control},
                   {"VM.system_properties", printProperties, "", "Print the system properties.", ReadProperties},
                   {"VM.uptime", printUptime, "", "Print the seconds since the VM started."},
                   {"VM.version", printVersion, "", "Print the versions of the VM and the JDK."},
               });
  if (settings.release >= 21)
    table.push_back({"Thread.dump_to_file", dumpThreadsToFile,
                     "<filepath> -overwrite -format=", "Write all threads to a file, as plain text or json.", Control});
}

}  // namespace thresher::commands
