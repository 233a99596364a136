#include "vm/linking/ForeignAbi.h"

#include <algorithm>
#include <array>

namespace thresher {

const ForeignAbi* ForeignAbi::own() {
  static constexpr std::array<ForeignAbi, 3> all{{
      {"x86_64-linux-gnu", 6, 16, false, 3, 0, {}},
      {"aarch64-linux-gnu", 8, 16, false, 2, {}, 8},
      {"riscv64-linux-gnu", 8, 8, true, 2, {}, {}},
  }};
  const auto* found = std::ranges::find(all, std::string_view(THRESHER_MULTIARCH), &ForeignAbi::multiarch);
  return found != all.end() ? found : nullptr;
}

}  // namespace thresher
