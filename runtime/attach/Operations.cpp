// The operations of the attach protocol. Most are other names for diagnostic commands.
#include "runtime/attach/Operations.h"

#include <fstream>

#include "runtime/bridge/Deferred.h"
#include "runtime/commands/Commands.h"
#include "runtime/heaps/HeapDump.h"
#include "runtime/jvmti/Jvmti.h"
#include "runtime/options/Table.h"
#include "vm/objects/StringContents.h"

namespace thresher::attach {
namespace {

Answer conclude(Thread& thread, commands::Text text) {
  if (text.ok()) return {0, std::move(text).value()};
  Object& exception = *thread.takeException();
  Object* message = library::Throwable_detailMessage.get(exception);
  return refusal(exception.type().externalName() + (message == nullptr ? "" : ": " + toUtf8(*message)));
}

commands::Text agentProperties(Thread& thread) {
  Array& bytes = *TRY(deferred::VMSupport_agentProperties.call<Array*>(thread));
  return std::string(bytes.data<char>(), bytes.length());
}

Answer writeToFile(const Answer& answer, const std::string& path) {
  if (answer.status != 0 || path.empty()) return answer;
  if (!(std::ofstream(path) << answer.text << std::flush)) return refusal("Unable to write " + path);
  return {0, fmt::format("Heap inspection file created: {}\n", path)};
}

}  // namespace

Answer perform(Thread& thread, std::string_view operation, std::span<const std::string_view, 3> arguments) {
  const auto run = [&](std::string_view line) { return conclude(thread, commands::run(thread, line)); };
  const std::string first(arguments[0]);
  if (operation == "jcmd") return run(first);
  if (operation == "threaddump") return run(first.starts_with("-l") ? "Thread.print -l" : "Thread.print");
  if (operation == "properties") return run("VM.system_properties");
  if (operation == "datadump") return run("JVMTI.data_dump");
  if (operation == "agentProperties") return conclude(thread, agentProperties(thread));
  if (operation == "inspectheap") return writeToFile(run("GC.class_histogram"), std::string(arguments[1]));
  if (operation == "dumpheap") {
    if (!arguments[2].empty()) return refusal("Thresher does not compress heap dumps");
    return {0, fmt::format("Dumping heap to {} ...\n{}\n", first, dumpHeap(first).text)};
  }
  if (operation == "load") {
    const auto [isLoaded, text] = jvmti::attachAgent(thread, first, arguments[1] == "true", std::string(arguments[2]));
    return {isLoaded ? 0 : -1, text};
  }
  if (operation == "printflag") {
    const std::string spelling = commands::spellFlag(first);
    return {0, (spelling.empty() ? fmt::format("no such flag '{}'", first) : spelling) + '\n'};
  }
  if (operation == "setflag") {
    const Refusal refused = changeFlag(first, arguments[1], "ATTACH_ON_DEMAND");
    return refused ? refusal(*refused) : Answer{0, ""};
  }
  return refusal(fmt::format("Thresher does not support the operation '{}'", operation));
}

}  // namespace thresher::attach
