#include "shark/intrinsics/Intrinsics.h"

namespace thresher::shark {
namespace {

constexpr Intrinsic intrinsicTable[] = {
#define INTRINSIC(className, name, function, ...) {className, name, intrinsics::function, __VA_ARGS__},
#include "shark/intrinsics/Intrinsics.def"
#undef INTRINSIC
};

std::string_view stemOf(const Intrinsic& row) { return row.name.substr(0, row.name.find('*')); }

}  // namespace

const Intrinsic* findIntrinsic(std::string_view className, std::string_view name) {
  const Intrinsic* best = nullptr;
  for (const Intrinsic& row : intrinsicTable) {
    if (row.className != className || (row.name.ends_with('*') ? !name.starts_with(stemOf(row)) : name != row.name))
      continue;
    if (best == nullptr || stemOf(row).size() > stemOf(*best).size()) best = &row;
  }
  return best;
}

Replacement applyIntrinsic(GuardedBuilder& b, const MethodFacts& callee, const Arguments& arguments) {
  const Intrinsic* row = findIntrinsic(callee.className, callee.name());
  if (row == nullptr) return std::nullopt;
  b.requireFreshBody(callee);
  if (!b.isLive()) return std::nullopt;
  return row->build(b, {callee, arguments, row->op, callee.name().substr(stemOf(*row).size())});
}

}  // namespace thresher::shark
