// The JFR commands and options, which the JDK's Java code carries out.
#include "runtime/bridge/Deferred.h"
#include "runtime/options/Options.h"
#include "runtime/recorder/Natives.h"
#include "runtime/recorder/Recorder.h"
#include "vm/allocation/Strings.h"
#include "vm/linking/Boxes.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/Lookup.h"
#include "vm/loading/Loading.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Sizes.h"
#include "vm/support/Split.h"

namespace thresher::recorder {
namespace {

using Lines = Result<std::vector<std::string>>;

// The parameters of DCmdConfigure.execute after its first, by their names in the command and in the option.
struct Parameter {
  std::array<std::string_view, 2> names;
  BasicType type;
};
constexpr std::array configuration{
    Parameter{{"repositorypath", "repository"}, BasicType::Reference},
    Parameter{{"dumppath"}, BasicType::Reference},
    Parameter{{"stackdepth"}, BasicType::Int},
    Parameter{{"globalbuffercount", "numglobalbuffers"}, BasicType::Long},
    Parameter{{"globalbuffersize"}, BasicType::Long},
    Parameter{{"thread_buffer_size", "threadbuffersize"}, BasicType::Long},
    Parameter{{"memorysize"}, BasicType::Long},
    Parameter{{"maxchunksize"}, BasicType::Long},
    Parameter{{"samplethreads", "preserve-repository"}, BasicType::Boolean},
};

Result<Object*> newCommand(Thread& thread, std::string_view name) {
  TRY(deferred::Modules_load.call<Object*>(thread, TRY(newString(thread, "jdk.jfr"))));
  Class& type = *TRY(loadBootClass(thread, fmt::format("jdk/jfr/internal/dcmd/DCmd{}", name)));
  TRY(initializeClass(thread, type));
  Object* command = TRY(allocateInstance(thread, type));
  TRY(call(thread, *type.findMethod("<init>", "()V"), command));
  return command;
}

std::vector<std::string> linesOf(Slot result) {
  std::vector<std::string> lines;
  auto* array = fromSlot<Array*>(result);
  for (int32_t i = 0; array != nullptr && i < array->length(); i++) lines.push_back(toUtf8(*array->references()[i]));
  return lines;
}

Result<Object*> boxedValue(Thread& thread, BasicType type, std::string_view name, std::string_view text) {
  if (type == BasicType::Reference) return newString(thread, text);
  if (type == BasicType::Boolean && (text == "true" || text == "false"))
    return box(thread, type, toSlot(text == "true"));
  const auto size = parseSize(text);
  if (type == BasicType::Boolean || !size || std::cmp_greater(*size, type == BasicType::Int ? INT32_MAX : INT64_MAX))
    return thread.raise(Error::IllegalArgument, "Invalid value '{}' for {}", text, name);
  return box(thread, type, *size);
}

Lines configure(Thread& thread, std::string_view line, char separator, bool isVerbose) {
  Object* command = TRY(newCommand(thread, "Configure"));
  std::array<Slot, 2 + configuration.size()> arguments{toSlot(command), toSlot(isVerbose)};
  for (const std::string_view given : split(line, separator)) {
    const auto [name, text] = splitOnce(given, '=');
    // The last parameter changed its meaning, and the others are of no use here.
    if (name == (settings.release < 21 ? "preserve-repository" : "samplethreads") || name == "retransform" ||
        name == "old-object-queue-size")
      continue;
    const auto* parameter = std::ranges::find_if(configuration, [wanted = name](const Parameter& known) {
      return std::ranges::count(known.names, wanted) != 0;
    });
    if (name.empty() || parameter == configuration.end())
      return thread.raise(Error::IllegalArgument, "Unknown argument '{}' in diagnostic command.", name);
    arguments.at(2 + (parameter - configuration.begin())) =
        toSlot(TRY(boxedValue(thread, parameter->type, name, text)));
  }
  Method* execute = *std::ranges::find(command->type().methods, arguments.size(),
                                       [](const Method* method) { return method->signature->parameters.size(); });
  return linesOf(TRY(callMethod(thread, *execute, arguments)));
}

Lines execute(Thread& thread, std::string_view name, std::string_view source, std::string_view line,
              uint16_t separator) {
  Object* command = TRY(newCommand(thread, name));
  Method* method = lookupMethod(command->type(), Symbol::intern("execute"),
                                Symbol::intern("(Ljava/lang/String;Ljava/lang/String;C)[Ljava/lang/String;"));
  return linesOf(toSlot(TRY(call<Object*>(thread, *method, command, TRY(newString(thread, source)),
                                          TRY(newString(thread, line)), separator))));
}

}  // namespace

Result<void> startAsOptionsSay(Thread& thread) {
  if (!options.recorderOptions.empty()) TRY(configure(thread, options.recorderOptions, ',', false));
  for (const std::string& recording : options.recordings) {
    const std::vector<std::string> lines = TRY(execute(thread, "Start", "internal", recording, ','));
    for (const std::string& line : lines) printLine("info", "jfr,startup", line);
  }
  return {};
}

std::string runCommand(Thread& thread, std::string_view name, std::string_view line) {
  const std::vector<std::string> lines =
      (name == "Configure" ? configure(thread, line, ' ', true) : execute(thread, name, "attach", line, ' ')).value();
  if (Object* failure = thread.takeException()) {
    Object* message = library::Throwable_detailMessage.get(*failure);
    return (message == nullptr ? failure->type().externalName() : toUtf8(*message)) + '\n';
  }
  std::string text;
  for (const std::string& printed : lines) text += printed + '\n';
  return text;
}

}  // namespace thresher::recorder
