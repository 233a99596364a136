#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>
#include <string_view>

#include "tools/command/Commands.h"

namespace thresher::tools {
namespace {

constexpr int misuse = 2;

struct Command {
  std::string_view name;
  int (*run)(CLI::App&, Arguments);
  const char* summary;
};

constexpr std::array commands{
    Command{"cache", cacheCommand, "Count, check or empty the cache of compiled code"},
    Command{"java", javaCommand, "Run java on Thresher"},
    Command{"compare", compareCommand, "Time a program, or the benchmarks, on Thresher and on the JDK's own VMs"},
    Command{"link", linkCommand, "Make this installation run on a JDK that is updated, or elsewhere"},
    Command{"worker", workerCommand, "Compile for the VMs that use a server"},
};

void printCommands(FILE* out) {
  fmt::print(out, "Thresher, a Java virtual machine\nUsage: thresher COMMAND [ARGUMENTS...]\n\nCommands:\n");
  for (const Command& command : commands) fmt::print(out, "  {:10}{}\n", command.name, command.summary);
  fmt::print(out, "\n`thresher COMMAND --help` describes one; `thresher --version` prints the version.\n");
}

int run(const Command& command, Arguments arguments) {
  CLI::App parser(command.summary, fmt::format("thresher {}", command.name));
  try {
    return command.run(parser, arguments);
  } catch (const CLI::ParseError& error) {
    return parser.exit(error) == 0 ? 0 : misuse;
  } catch (const std::exception& error) {
    fmt::print(stderr, "thresher {}: {}\n", command.name, error.what());
    return 1;
  }
}

int dispatch(Arguments arguments) {
  const std::string_view name = arguments.empty() ? "" : arguments.front();
  if (const auto* command = std::ranges::find(commands, name, &Command::name); command != commands.end()) {
    return run(*command, arguments);
  }
  if (name == "--version") {
    fmt::print("Thresher {}\n", THRESHER_VERSION);
    return 0;
  }
  if (name == "--help" || name == "-h") {
    printCommands(stdout);
    return 0;
  }
  if (!name.empty()) fmt::print(stderr, "thresher: no command is called '{}'\n\n", name);
  printCommands(stderr);
  return misuse;
}

}  // namespace

void parse(CLI::App& parser, Arguments arguments) {
  parser.parse(static_cast<int>(arguments.size()), arguments.data());
}

}  // namespace thresher::tools

int main(int count, char** arguments) { return thresher::tools::dispatch({arguments + 1, arguments + count}); }
