// The one table of options. The parser, -XX:+PrintFlagsFinal, the diagnostic bean, the help and docs/options.md all
// come from it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>

#include <mutex>
#include "runtime/options/Options.h"

namespace thresher {

// Where a -XX: flag's value goes.
struct Bytes64 {
  uint64_t* place;  // written with k, m, g or t
};
struct Count {
  uint64_t* place;
  bool takesMinusOne = false;  // as HotSpot spells its default, for 0
};
struct Percentage {
  double* place;
};
// HotSpot's older way to give a percentage: 4 is a quarter.
struct Fraction {
  double* percentage;
};
// Each use adds a line.
struct Lines {
  std::string* place;
};
// A fact about this VM that programs ask HotSpot for. Setting it changes nothing.
struct Fact {
  std::string_view type;
  const char* (*value)();
};
// For any other option: takes what follows the name.
using Action = Refusal (*)(std::string_view rest);

struct Option {
  // A flag's name, such as "MaxHeapSize"; or the start of another option, such as "-Xmx", with "|" between synonyms.
  std::string_view names;
  std::string_view operand;  // how the help shows what follows the name; if empty, nothing may
  std::variant<bool*, Bytes64, Count, Percentage, Fraction, std::string*, Lines, Fact, Action> target;
  std::string_view help;
  bool isWritable = false;  // while the VM runs

  [[nodiscard]] bool isFlag() const { return !std::holds_alternative<Action>(target); }
};

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

std::span<const OptionGroup> optionGroups();
// Sorted by name.
std::vector<const Option*> allFlags();
// Null if there is none.
const Option* findFlag(std::string_view name);

// HotSpot's flags that are accepted silently, separated by spaces. One that ends in * is a prefix.
extern const std::string_view ignoredFlags;
// Likewise those that promise a file, a limit or a report which does not come. They get a warning.
extern const std::string_view unfulfilledFlags;
void warnUnfulfilled(std::string_view option);

// A file of options, as an editor may save it.
std::optional<std::string> readOptionsText(std::string_view path);

// Parses and applies one option.
[[nodiscard]] Refusal applyOption(std::string_view text);
// The same for each word of `text`. Quotes keep a word together.
[[nodiscard]] Refusal applyOptions(std::string_view text);
// Flags without their "-XX:", and comments from # to the end of a line.
[[nodiscard]] Refusal applyFlagsFile(std::string_view path);
[[nodiscard]] Refusal setFlag(const Option& flag, std::string_view value);

// For a tool, while the VM runs. A switch takes true, false, 1 or 0. `origin` is a literal, and one of VMOption.Origin.
[[nodiscard]] Refusal changeFlag(std::string_view name, std::string_view value, std::string_view origin);
std::string_view flagOrigin(const Option& flag);
// Guards the values of writable flags that are texts.
inline std::mutex& flagLock = *new std::mutex;

// In HotSpot's terms.
std::string_view flagType(const Option& flag);
std::string flagValue(const Option& flag);

std::string flagTable();
void printHelp();
void printManual();

}  // namespace thresher
