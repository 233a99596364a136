// The table of options as text.
#include <fmt/format.h>

#include "runtime/options/Table.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

struct Described {
  std::string_view type;
  std::string value;
};

struct Describer {
  Described operator()(const bool* place) const { return {"bool", fmt::to_string(*place)}; }
  Described operator()(Bytes64 target) const { return {"size_t", fmt::to_string(*target.place)}; }
  Described operator()(Count target) const { return {"intx", fmt::to_string(static_cast<int64_t>(*target.place))}; }
  Described operator()(Percentage target) const { return {"double", fmt::format("{:f}", *target.place)}; }
  Described operator()(const std::string* place) const { return {"ccstr", *place}; }
  Described operator()(Fact fact) const { return {fact.type, std::string(fact.value)}; }
  Described operator()(Action /*action*/) const { return {}; }
};

std::vector<std::string> spellings(const Option& option) {
  if (option.isFlag()) {
    return {option.operand.empty() ? fmt::format("-XX:[+-]{}", option.names)
                                   : fmt::format("-XX:{}={}", option.names, option.operand)};
  }
  std::vector<std::string> all;
  for (const std::string_view name : split(option.names, '|')) all.push_back(fmt::format("{}{}", name, option.operand));
  return all;
}

constexpr std::string_view preface = R"(# Options

This page is the output of `java -XX:+PrintOptionsManual`; the table behind it is `runtime/options/Table.cpp`.

Options are read from `JAVA_TOOL_OPTIONS`, the command line and `_JAVA_OPTIONS`, in that order, and a later one wins.
A size may end in `k`, `m`, `g` or `t`. An unknown `-XX:` option gets one warning on standard error, and the program
runs. Any other unknown option, and a malformed value, is refused with status 1.
)";

}  // namespace

std::string_view flagType(const Option& flag) { return std::visit(Describer{}, flag.target).type; }
std::string flagValue(const Option& flag) { return std::visit(Describer{}, flag.target).value; }

std::string flagTable() {
  std::string text = "[Global flags]\n";
  for (const Option* flag : allFlags()) {
    text += fmt::format("{:>9} {:<40} = {:<30} {:>20} {{{}}}\n", flagType(*flag), flag->names, flagValue(*flag),
                        "{product}", options.flagsGiven.contains(flag->names) ? "command line" : "default");
  }
  return text;
}

void printHelp() {
  for (const OptionGroup& group : optionGroups()) {
    fmt::print("{}:\n", group.title);
    for (const Option& option : group.options) {
      fmt::print("  {}\n        {}\n", fmt::join(spellings(option), "\n  "), option.help);
    }
  }
}

void printManual() {
  fmt::print("{}", preface);
  for (const OptionGroup& group : optionGroups()) {
    fmt::print("\n## {}\n\n| Option | Meaning |\n|---|---|\n", group.title);
    for (const Option& option : group.options) {
      const std::string cell = fmt::format("`{}`", fmt::join(spellings(option), "`, `"));
      fmt::print("| {} | {} |\n", fmt::join(split(cell, '|'), "\\|"), option.help);
    }
  }
  fmt::print("\nThese `-XX:` options of HotSpot are accepted silently, and have no effect:\n`{}`.\n",
             fmt::join(split(ignoredFlags, ' '), "`, `"));
}

}  // namespace thresher
