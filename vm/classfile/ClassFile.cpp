#include "vm/classfile/ClassFile.h"

#include "vm/support/Bits.h"

namespace thresher {

std::vector<uint8_t> ClassFile::bytes() const {
  std::vector<uint8_t> out;
  out.reserve(size);
  putBigEndian(out, magic, 4);
  for (const size_t number : {size_t{minor}, size_t{major}, constants.size()}) putBigEndian(out, number, 2);
  constants.encode(out);
  out.insert(out.end(), rest.begin(), rest.end());
  return out;
}

}  // namespace thresher
