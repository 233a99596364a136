// The table, and parsing a command's line.
#include "runtime/commands/Commands.h"

#include <algorithm>

#include "vm/support/Split.h"

namespace thresher::commands {
namespace {

Text printHelp(Thread& thread, const Given& given) {
  if (const std::string name = given["command"]; !name.empty()) {
    const Command* command = find(name);
    if (command == nullptr)
      return thread.raise(Error::IllegalArgument, "Help unavailable : '{}' : No such command", name);
    return fmt::format("{0}\n{1}\n\nSyntax: {0} {2}\n", command->name, command->help, command->parameters);
  }
  std::string text = "The following commands are available:\n";
  for (const Command& command : all())
    text += given.isOn("-all") ? fmt::format("{}\n\t{}\n\n", command.name, command.help)
                               : fmt::format("{}\n", command.name);
  return text + "\nFor more information about a specific command use 'help <command>'.\n";
}

// Quotes keep a word together.
std::vector<std::string> wordsOf(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (const char letter : line) {
    if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      quote == 0 && letter == ' ' ? void(words.emplace_back()) : words.back().push_back(letter);
    }
  }
  std::erase(words, "");
  return words;
}

Result<Given> parse(Thread& thread, const Command& command, std::string_view line) {
  Given given{.line = std::string(line)};
  if (command.parameters == "...") return given;
  const std::vector<Parameter> parameters = parametersOf(command);
  for (const std::string& word : wordsOf(line)) {
    const auto [key, value] = splitOnce(word, '=');
    auto found = std::ranges::find(parameters, key, &Parameter::name);
    if (found != parameters.end() && (found->isOption || key != word)) {
      if (found->isSwitch && !value.empty() && value != "true" && value != "false")
        return thread.raise(Error::IllegalArgument, "{} takes true or false, not '{}'", key, value);
      given.values[std::string(key)] = key == word ? "true" : value;
      continue;
    }
    found = std::ranges::find_if(parameters,
                                 [&](const Parameter& x) { return !x.isOption && !given.values.contains(x.name); });
    if (found == parameters.end() || word.starts_with('-'))
      return thread.raise(Error::IllegalArgument, "{} has no argument '{}'", command.name, word);
    given.values[std::string(found->name)] = word;
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.isMandatory && given[parameter.name].empty())
      return thread.raise(Error::IllegalArgument, "The argument '{}' is mandatory.", parameter.name);
  }
  return given;
}

}  // namespace

std::span<const Command> all() {
  static const std::vector<Command>& table = *[] {
    auto* made = new std::vector<Command>{
        {"help", printHelp, "[command] -all", "List the commands, or describe the one that is named."}};
    for (const auto add : {addVmCommands, addMemoryCommands, addToolCommands}) add(*made);
    std::ranges::sort(*made, {}, &Command::name);
    return made;
  }();
  return table;
}

const Command* find(std::string_view name) {
  const auto found = std::ranges::find(all(), name, &Command::name);
  return found == all().end() ? nullptr : &*found;
}

std::vector<Parameter> parametersOf(const Command& command) {
  std::vector<Parameter> parameters;
  for (std::string_view word : split(command.parameters == "..." ? "[parameters]" : command.parameters, ' ')) {
    if (word.starts_with('<') || word.starts_with('[')) {
      parameters.push_back({word.substr(1, word.size() - 2), false, false, word.starts_with('<')});
    } else {
      parameters.push_back({splitOnce(word, '=').first, true, !word.ends_with('='), false});
    }
  }
  return parameters;
}

Text run(Thread& thread, std::string_view line, bool isFromBean) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(' ')));
  const auto [name, rest] = splitOnce(line, ' ');
  const Command* command = find(name.empty() ? "help" : name);
  if (command == nullptr || (isFromBean && command->access == Command::Access::ToolsOnly))
    return thread.raise(Error::IllegalArgument, "Thresher has no diagnostic command '{}': try help", name);
  return command->run(thread, TRY(parse(thread, *command, rest)));
}

}  // namespace thresher::commands
