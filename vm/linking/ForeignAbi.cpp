#include "vm/linking/ForeignAbi.h"

#include <algorithm>
#include <array>

namespace thresher {

const ForeignAbi* ForeignAbi::own() {
  using enum Floats;
  static constexpr std::array<ForeignAbi, 5> all{{
      {"x86_64-linux-gnu", 6, 16, Low, 3, 0, {}, {}},
      {"aarch64-linux-gnu", 8, 16, Low, 2, {}, 8, {}},
      {"powerpc64le-linux-gnu", 8, 8, Widened, 2, {}, {}, 3},
      {"riscv64-linux-gnu", 8, 8, Boxed, 2, {}, {}, {}},
      {"s390x-linux-gnu", 5, 8, High, 2, {}, {}, {}},
  }};
  const auto* found = std::ranges::find(all, std::string_view(THRESHER_MULTIARCH), &ForeignAbi::multiarch);
  return found != all.end() ? found : nullptr;
}

}  // namespace thresher
