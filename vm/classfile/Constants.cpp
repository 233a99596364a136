#include "vm/classfile/Constants.h"

#include "vm/support/Bits.h"

namespace thresher {

void Constants::encode(std::vector<uint8_t>& out) const {
  for (size_t index = 0; index < size(); index++) {
    const Constant constant = (*this)[index];
    if (constant.tag == ConstantTag::Invalid) continue;
    out.push_back(static_cast<uint8_t>(constant.tag));
    if (constant.tag == ConstantTag::Utf8) {
      const std::string_view text = constant.symbol->text();
      const auto* start = reinterpret_cast<const uint8_t*>(text.data());
      putBigEndian(out, text.size(), 2);
      out.insert(out.end(), start, start + text.size());
    } else if (isNumber(constant.tag)) {
      putBigEndian(out, constant.bits, constant.tag >= ConstantTag::Long ? 8 : 4);
    } else {
      putBigEndian(out, constant.first, constant.tag == ConstantTag::MethodHandle ? 1 : 2);
      if (!namesText(constant.tag)) putBigEndian(out, constant.second, 2);
    }
  }
}

}  // namespace thresher
