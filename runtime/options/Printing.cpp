// The table of options as text.
#include <fmt/format.h>

#include "runtime/options/Table.h"
#include "vm/support/Print.h"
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
  Described operator()(Count target) const {
    return {"intx",
            fmt::to_string(target.takesMinusOne && *target.place == 0 ? -1 : static_cast<int64_t>(*target.place))};
  }
  Described operator()(Percentage target) const { return {"double", fmt::format("{:f}", *target.place)}; }
  Described operator()(const std::string* place) const { return {"ccstr", *place}; }
  Described operator()(Fraction target) const {
    return {"uintx", fmt::format("{:.0f}", *target.percentage == 0 ? 0 : 100 / *target.percentage)};
  }
  Described operator()(Lines target) const { return {"ccstrlist", *target.place}; }
  Described operator()(Fact fact) const { return {fact.type, fact.value()}; }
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

std::string_view originOf(const Option& flag) {
  const std::string_view origin = flagOrigin(flag);
  if (origin == "VM_CREATION") return "command line";
  if (origin == "ERGONOMIC") return "ergonomic";
  return origin == "DEFAULT" ? "default" : "management";
}

constexpr std::string_view preface = R"(# Options

This page is the output of `java -XX:+PrintOptionsManual`; the table behind it is `runtime/options/Table.cpp`.

Options are read from `JAVA_TOOL_OPTIONS`, the command line and `_JAVA_OPTIONS`, in that order, and a later one wins.
A size may end in `k`, `m`, `g` or `t`. An unknown `-XX:` option gets one warning on standard error, and the program
runs. Any other unknown option, and a malformed value, is refused with status 1.
)";

}  // namespace

std::string_view flagType(const Option& flag) {
  const std::scoped_lock guard(flagLock);
  return std::visit(Describer{}, flag.target).type;
}
std::string flagValue(const Option& flag) {
  const std::scoped_lock guard(flagLock);
  return std::visit(Describer{}, flag.target).value;
}

std::string flagTable() {
  std::string text = "[Global flags]\n";
  for (const Option* flag : allFlags()) {
    text += fmt::format("{:>9} {:<40} = {:<30} {:>20} {{{}}}\n", flagType(*flag), flag->names, flagValue(*flag),
                        flag->isWritable ? "{manageable}" : "{product}", originOf(*flag));
  }
  return text;
}

void printHelp() {
  for (const OptionGroup& group : optionGroups()) {
    printTo(stdout, "{}:\n", group.title);
    for (const Option& option : group.options) {
      printTo(stdout, "  {}\n        {}\n", fmt::join(spellings(option), "\n  "), option.help);
    }
  }
}

void printManual() {
  printTo(stdout, "{}", preface);
  for (const OptionGroup& group : optionGroups()) {
    printTo(stdout, "\n## {}\n\n| Option | Meaning |\n|---|---|\n", group.title);
    for (const Option& option : group.options) {
      const std::string cell = fmt::format("`{}`", fmt::join(spellings(option), "`, `"));
      printTo(stdout, "| {} | {} |\n", fmt::join(split(cell, '|'), "\\|"), option.help);
    }
  }
  printTo(stdout, "\nThese `-XX:` options of HotSpot are accepted silently, and have no effect:\n`{}`.\n",
          fmt::join(split(ignoredFlags, ' '), "`, `"));
  printTo(stdout, "\nThese have no effect either, and get a warning:\n`{}`.\n",
          fmt::join(split(unfulfilledFlags, ' '), "`, `"));
}

}  // namespace thresher
