// The subcommands of `thresher`. Main.cpp has the table of them.
//
// A subcommand adds its options to `parser`, which already has its name, its summary and --help, and calls `parse`.
// It returns the exit status. What it throws is printed as "thresher NAME: what()", with the status 1.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <span>

namespace thresher::tools {

// The subcommand's own name comes first, and a null follows the last.
using Arguments = std::span<char*>;

// Ends the program after --help, or with the status 2 after a mistake.
void parse(CLI::App& parser, Arguments arguments);

int cacheCommand(CLI::App& parser, Arguments arguments);
int javaCommand(CLI::App& parser, Arguments arguments);
int linkCommand(CLI::App& parser, Arguments arguments);
int compareCommand(CLI::App& parser, Arguments arguments);
int workerCommand(CLI::App& parser, Arguments arguments);

}  // namespace thresher::tools
