#include "vm/linking/Foreign.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "vm/linking/ForeignAbi.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

// No class file can declare a name with a slash.
constexpr std::string_view downcallPrefix = "downcall/";

}  // namespace

std::optional<ForeignShape> ForeignShape::named(std::string_view name) {
  if (!name.starts_with(downcallPrefix)) return std::nullopt;
  const auto [parameters, rest] = splitOnce(name.substr(downcallPrefix.size()), '/');
  const auto [results, words] = splitOnce(rest, '/');
  ForeignShape shape{std::string(parameters), std::string(results)};
  for (const std::string_view word : split(words, ','))
    std::from_chars(word.data(), word.data() + word.size(), shape.words.emplace_back());
  return shape;
}

std::string ForeignShape::name() const {
  return fmt::format("{}{}/{}{}{}", downcallPrefix, parameters, results, words.empty() ? "" : "/",
                     fmt::join(words, ","));
}

std::vector<ForeignShape::Argument> ForeignShape::arguments() const {
  const ForeignAbi& abi = *ForeignAbi::own();
  std::vector<Argument> all;
  const auto fillUpTo = [&](size_t count) { all.resize(std::max(all.size(), count), {BasicType::Long, std::nullopt}); };
  const auto take = [&](Role role, BasicType type) {
    for (size_t i = 0; i < parameters.size(); i++) {
      if (parameters[i] == role) all.push_back({type, i});
    }
  };
  if (abi.firstRegisterOfArea) {
    for (size_t i = 0, next = 0; i < parameters.size(); i++) {
      if (parameters[i] != Integer && parameters[i] != Stack) continue;
      fillUpTo(words[next++]);
      all.push_back({BasicType::Long, i});
    }
    // A variadic callee spills its registers to the area, which libffi reserves only if a word lies beyond them.
    if (find(Function)) fillUpTo(abi.integerRegisters + 1);
  } else {
    take(Integer, BasicType::Long);
    if (find(Stack)) fillUpTo(abi.integerRegisters);
    take(Stack, BasicType::Long);
  }
  take(Vector, BasicType::Double);
  return all;
}

std::optional<size_t> ForeignShape::find(Role role) const {
  const size_t index = parameters.find(role);
  return index == std::string::npos ? std::nullopt : std::optional(index);
}

size_t ForeignShape::offsetOfResult(size_t index) const {
  size_t offset = 0;
  for (const char role : results.substr(0, index)) offset += role == Integer ? 8 : ForeignAbi::own()->vectorBytes;
  return offset;
}

BasicType ForeignShape::resultType(size_t index) const {
  if (index >= results.size()) return BasicType::Void;
  return results[index] == Integer ? BasicType::Long : BasicType::Double;
}

}  // namespace thresher
