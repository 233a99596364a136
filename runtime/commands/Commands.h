// The diagnostic commands, which jcmd and the DiagnosticCommand bean run. Their texts are laid out as HotSpot's are,
// for the scripts that read them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/threads/Thread.h"

namespace thresher::commands {

using Text = Result<std::string>;

struct Given {
  // Empty if it was not given. An option with no value is "true".
  [[nodiscard]] std::string operator[](std::string_view name) const {
    const auto found = values.find(name);
    return found == values.end() ? "" : found->second;
  }
  [[nodiscard]] bool isOn(std::string_view name) const { return (*this)[name] == "true"; }

  std::map<std::string, std::string, std::less<>> values;
  std::string line;  // all that follows the command's name
};

struct Command {
  // What a security manager asks of a caller through the bean. The bean leaves the last kind out.
  enum class Access : uint8_t { Monitor, Control, ReadProperties, ToolsOnly };

  std::string_view name;
  Text (*run)(Thread&, const Given&);
  // Separated by spaces: "<name>" must be given, "[name]" may be, "name=" is an option with a value, and "name" a
  // switch. With "..." the command reads its own line.
  std::string_view parameters;
  std::string_view help;
  Access access = Access::Monitor;
};

struct Parameter {
  std::string_view name;
  bool isOption;
  bool isSwitch;
  bool isMandatory;
};

// Sorted by name.
std::span<const Command> all();
const Command* find(std::string_view name);
std::vector<Parameter> parametersOf(const Command& command);

// Raises IllegalArgumentException for a line that is wrong.
Text run(Thread& thread, std::string_view line, bool isFromBean = false);

// "-XX:+Name" or "-XX:Name=value"; empty if there is no such flag.
std::string spellFlag(std::string_view name);

void addBeanBuiltins();

// The parts of the table.
void addVmCommands(std::vector<Command>& table);
void addMemoryCommands(std::vector<Command>& table);
void addToolCommands(std::vector<Command>& table);

}  // namespace thresher::commands
