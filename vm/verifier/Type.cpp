#include "vm/verifier/Type.h"

#include <fmt/core.h>

#include <array>

namespace thresher::verifier {

std::string Type::describe() const {
  static constexpr std::array simpleNames{
      "top", "integer", "float", "long", "long_2nd", "double", "double_2nd", "null", "uninitializedThis"};
  if (isNamed()) return fmt::format("'{}'", name()->text());
  return isNew() ? fmt::format("uninitialized {}", newBci()) : simpleNames[bits_ >> tagBits];
}

}  // namespace thresher::verifier
