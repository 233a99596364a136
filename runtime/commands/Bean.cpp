// The natives of the DiagnosticCommand bean.
#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/commands/Commands.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Settings.h"

namespace thresher::commands {
namespace {

Result<Array*> listCommands(Thread& thread, Object* /*bean*/) {
  std::vector<std::string_view> names;
  for (const Command& command : all()) {
    if (command.access != Command::Access::ToolsOnly) names.push_back(command.name);
  }
  return stringArray(thread, names);
}

Result<Object*> describeCommand(Thread& thread, Object* name) {
  const Command* command = name == nullptr ? nullptr : find(toUtf8(*name));
  if (command == nullptr) return thread.raise(Error::IllegalArgument, "Unknown diagnostic command");
  Object* const none = nullptr;
  int32_t position = 0;
  Array* parameters = TRY(
      mapToArray(thread, *library::Object_class, parametersOf(*command), [&](const Parameter& each) -> Result<Object*> {
        Object* text = TRY(newString(thread, each.name));
        return deferred::CommandArgument_create.construct(
            thread, text, text, TRY(newString(thread, each.isSwitch ? "BOOLEAN" : "STRING")), none, each.isMandatory,
            each.isOption, false, each.isOption ? -1 : position++);
      }));
  Object* help = TRY(newString(thread, command->help));
  Object* impact = TRY(newString(thread, "Unspecified"));
  Object* list = TRY(deferred::Arrays_asList.call<Object*>(thread, parameters));
  if (settings.release >= 25) return deferred::CommandInfo_create.construct(thread, name, help, impact, true, list);
  const bool readsProperties = command->access == Command::Access::ReadProperties;
  const char* permission =
      readsProperties ? "java.util.PropertyPermission" : "java.lang.management.ManagementPermission";
  const char* target = command->access == Command::Access::Monitor ? "monitor" : "control";
  Object* action = readsProperties ? TRY(newString(thread, "read,write")) : none;
  return deferred::CommandInfo_create.construct(thread, name, help, impact, TRY(newString(thread, permission)),
                                                TRY(newString(thread, readsProperties ? "*" : target)), action, true,
                                                list);
}

Result<Array*> describeCommands(Thread& thread, Object* /*bean*/, Array& names) {
  return mapToArray(thread, *TRY(deferred::CommandInfo_create.find(thread))->holder, names.references(),
                    [&](Object* name) { return describeCommand(thread, name); });
}

Result<Object*> execute(Thread& thread, Object* /*bean*/, Object& line) {
  return newString(thread, TRY(run(thread, toUtf8(line), true)));
}

}  // namespace

void addBeanBuiltins() {
  constexpr std::string_view bean = "com/sun/management/internal/DiagnosticCommandImpl";
  builtin<listCommands>(bean, "getDiagnosticCommands");
  builtin<describeCommands>(bean, "getDiagnosticCommandInfo");
  builtin<execute>(bean, "executeDiagnosticCommand");
  builtin<doNothing>(bean, "setNotificationEnabled");  // the commands never change
}

}  // namespace thresher::commands
