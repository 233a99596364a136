#include "vm/linking/Foreign.h"

#include <fmt/format.h>

#include "vm/linking/ForeignAbi.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

// No class file can declare a name with a slash.
constexpr std::string_view downcallPrefix = "downcall/";

}  // namespace

std::optional<ForeignShape> ForeignShape::named(std::string_view name) {
  if (!name.starts_with(downcallPrefix)) return std::nullopt;
  const auto [parameters, results] = splitOnce(name.substr(downcallPrefix.size()), '/');
  return ForeignShape{std::string(parameters), std::string(results)};
}

std::string ForeignShape::name() const { return fmt::format("{}{}/{}", downcallPrefix, parameters, results); }

std::vector<ForeignShape::Argument> ForeignShape::arguments() const {
  std::vector<Argument> all;
  const auto take = [&](Role role, BasicType type) {
    for (size_t i = 0; i < parameters.size(); i++) {
      if (parameters[i] == role) all.push_back({type, i});
    }
  };
  take(Integer, BasicType::Long);
  if (find(Stack)) all.resize(ForeignAbi::own()->integerRegisters, {BasicType::Long, std::nullopt});
  take(Stack, BasicType::Long);
  take(Vector, BasicType::Double);
  return all;
}

std::optional<size_t> ForeignShape::find(Role role) const {
  const size_t index = parameters.find(role);
  return index == std::string::npos ? std::nullopt : std::optional(index);
}

size_t ForeignShape::offsetOfResult(size_t index) const {
  size_t offset = 0;
  for (const char role : results.substr(0, index)) offset += role == Vector ? ForeignAbi::own()->vectorBytes : 8;
  return offset;
}

BasicType ForeignShape::resultType(size_t index) const {
  if (index >= results.size()) return BasicType::Void;
  return results[index] == Vector ? BasicType::Double : BasicType::Long;
}

}  // namespace thresher
