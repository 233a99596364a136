// From the text of options to their values.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "runtime/options/Table.h"
#include "vm/support/FunctionRef.h"
#include "vm/support/Machine.h"
#include "vm/support/Print.h"
#include "vm/support/Sizes.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

template <class T>
bool assign(T* place, std::optional<T> value) {
  if (value) *place = *value;
  return value.has_value();
}

struct Setter {
  std::string_view text;

  bool operator()(bool* place) const {
    *place = text == "+";
    return true;
  }
  bool operator()(Bytes64 target) const { return assign(target.place, parseSize(text)); }
  bool operator()(Count target) const {
    return assign(target.place, parseSize(target.takesMinusOne && text == "-1" ? "0" : text));
  }
  bool operator()(Percentage target) const {
    return assign(target.place, parseNumber<double>(text)) && *target.place >= 0 && *target.place <= 100;
  }
  bool operator()(std::string* place) const {
    *place = text;
    return true;
  }
  bool operator()(Fraction target) const {
    const std::optional<uint64_t> divisor = parseSize(text);
    return divisor && *divisor != 0 && assign(target.percentage, std::optional(100 / static_cast<double>(*divisor)));
  }
  bool operator()(Lines target) const {
    target.place->append(target.place->empty() ? "" : "\n").append(text);
    return true;
  }
  bool operator()(Fact /*fact*/) const { return true; }
  bool operator()(Action action) const { return !action(text); }
};

auto& changedFlags = *new std::map<const Option*, std::string_view>;

bool isAmong(std::string_view patterns, std::string_view name) {
  return std::ranges::any_of(split(patterns, ' '), [&](std::string_view pattern) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
  });
}

// `text` is what follows "-XX:".
Refusal applyFlag(std::string_view text) {
  const bool isSwitch = text.starts_with('+') || text.starts_with('-');
  const auto [name, value] = splitOnce(text.substr(isSwitch ? 1 : 0), '=');
  const Option* flag = findFlag(name);
  if (flag == nullptr) {
    if (isAmong(unfulfilledFlags, name)) {
      if (!text.starts_with('-') && value != "off") warnUnfulfilled(fmt::format("-XX:{}", text));
    } else if (!options.ignoreUnrecognized && !isAmong(ignoredFlags, name)) {
      printTo(stderr, "Thresher warning: ignoring the unknown option -XX:{}\n", text);
    }
    return std::nullopt;
  }
  const bool hasValue = text.find('=') != std::string_view::npos;
  const bool wantsValue = !flag->operand.empty();
  if (!wantsValue && !isSwitch) return fmt::format("Missing +/- setting for VM option '{}'", text);
  if (wantsValue && isSwitch) return fmt::format("Unexpected +/- setting in VM option '{}'", text.substr(1));
  if (hasValue != wantsValue) return fmt::format("Improperly specified VM option '{}'", text);
  return setFlag(*flag, isSwitch ? text.substr(0, 1) : value);
}

// The launcher's own are not the user's input, and a file of options is listed by what it holds.
bool isUnlisted(std::string_view text) {
  return text.starts_with("-XX:VMOptionsFile=") || text.starts_with("-Djava.class.path") ||
         text.starts_with("-Dsun.java.command") || text.starts_with("-Dsun.java.launcher");
}

Refusal forEachWord(std::string_view text, FunctionRef<Refusal(std::string_view)> apply) {
  std::string word;
  for (size_t at = 0; at <= text.size(); at++) {
    if (at == text.size() || std::isspace(static_cast<unsigned char>(text[at])) != 0) {
      if (word.empty()) continue;
      if (Refusal refusal = apply(std::exchange(word, {}))) return refusal;
    } else if (text[at] == '"' || text[at] == '\'') {
      const size_t close = text.find(text[at], at + 1);
      if (close == std::string_view::npos) return fmt::format("Unmatched quote in {}", text);
      word += text.substr(at + 1, close - at - 1);
      at = close;
    } else {
      word += text[at];
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> readOptionsText(std::string_view path) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  std::optional<std::string> text = readFile(std::string(path));
  if (text && text->starts_with(byteOrderMark)) text->erase(0, byteOrderMark.size());
  return text;
}

void warnUnfulfilled(std::string_view option) {
  printTo(stderr, "Thresher warning: {} is not supported, and has no effect\n", option);
}

Refusal applyFlagsFile(std::string_view path) {
  const std::optional<std::string> text = readOptionsText(path);
  if (!text) return fmt::format("Could not open flags file '{}'", path);
  for (const std::string_view line : split(*text, '\n')) {
    const std::string_view flags =
        line.starts_with('#') ? "" : line.substr(0, std::min(line.find(" #"), line.find("\t#")));
    if (Refusal refusal = forEachWord(flags, [](std::string_view flag) { return applyFlag(flag); })) return refusal;
  }
  return std::nullopt;
}

Refusal setFlag(const Option& flag, std::string_view value) {
  if (!std::visit(Setter{value}, flag.target)) {
    return fmt::format("Improperly specified VM option '{}={}'", flag.names, value);
  }
  options.flagsGiven.insert(flag.names);
  return std::nullopt;
}

Refusal changeFlag(std::string_view name, std::string_view value, std::string_view origin) {
  const Option* flag = findFlag(name);
  if (flag == nullptr) return fmt::format("flag {} does not exist", name);
  if (!flag->isWritable) return fmt::format("flag '{}' cannot be changed", name);
  const bool isOn = value == "true" || value == "1";
  if (flag->operand.empty() && !isOn && value != "false" && value != "0")
    return "flag value must be a boolean (1/0 or true/false)";
  const std::scoped_lock guard(flagLock);
  if (!std::visit(Setter{flag->operand.empty() && isOn ? "+" : value}, flag->target))
    return fmt::format("'{}' is no value for {}", value, name);
  changedFlags[flag] = origin;
  return std::nullopt;
}

std::string_view flagOrigin(const Option& flag) {
  const std::scoped_lock guard(flagLock);
  if (const auto found = changedFlags.find(&flag); found != changedFlags.end()) return found->second;
  if (options.flagsGiven.contains(flag.names)) return "VM_CREATION";
  return options.flagsDerived.contains(flag.names) ? "ERGONOMIC" : "DEFAULT";
}

Refusal applyOption(std::string_view text) {
  if (!isUnlisted(text)) options.arguments.emplace_back(text);
  for (const OptionGroup& group : optionGroups()) {
    for (const Option& option : group.options) {
      if (option.isFlag()) continue;
      for (const std::string_view name : split(option.names, '|')) {
        if (option.operand.empty() ? text == name : text.starts_with(name)) {
          return std::get<Action>(option.target)(text.substr(name.size()));
        }
      }
    }
  }
  if (text.starts_with("-XX:")) return applyFlag(text.substr(4));
  if (options.ignoreUnrecognized && (text.starts_with("-X") || text.starts_with('_'))) return std::nullopt;
  return fmt::format("Unrecognized option: {}", text);
}

Refusal applyOptions(std::string_view text) {
  return forEachWord(text, [](std::string_view word) { return applyOption(word); });
}

}  // namespace thresher
