#include "vm/leaves/Leaves.h"

#include <algorithm>
#include <array>

#include "vm/leaves/Rows.h"

namespace thresher {

const Leaf* findLeaf(const ClassFile& file, const MethodInfo& method) {
  using namespace leaves;
  static const std::array tables{aesRows(),      base64Rows(),     bigIntegerRows(), chaChaRows(), charsetRows(),
                                 checksumRows(), comparisonRows(), digestRows(),     ghashRows(),  hashRows(),
                                 searchRows(),   sortingRows(),    utf8Rows(),       x25519Rows()};
  const std::string_view className = file.name()->text();
  const auto declares = [&](std::string_view name) {
    return std::ranges::any_of(file.methods, [&](const MethodInfo& x) { return x.name->text() == name; });
  };
  for (const std::span<const Leaf> rows : tables) {
    for (const Leaf& row : rows) {
      if (row.className == className && row.name == method.name->text() &&
          row.descriptor == method.descriptor->text() && (row.besides.empty() || declares(row.besides)))
        return &row;
    }
  }
  return nullptr;
}

}  // namespace thresher
