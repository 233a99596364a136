#include "shark/leaves/Checksums.h"

#include <dlfcn.h>

#include "shark/leaves/Elements.h"
#include "shark/leaves/Leaves.h"
#include "vm/loading/BootPath.h"

namespace thresher::shark {
namespace {

int64_t updateCrc(int32_t crc, const uint8_t* bytes, int32_t count) {
  using Update = int32_t(int32_t crc, const uint8_t* bytes, int32_t count);
  static auto* const update = reinterpret_cast<Update*>(dlsym(zipLibrary(), "ZIP_CRC32"));
  return update != nullptr ? update(crc, bytes, count) : Leaf::refused;
}

}  // namespace

int64_t crcOfByte(int32_t crc, int32_t value) {
  const auto byte = static_cast<uint8_t>(value);
  return updateCrc(crc, &byte, 1);
}

int64_t crcOfArray(int32_t crc, Array* bytes, int32_t start, int32_t count) {
  const Elements<uint8_t> range(bytes, start, count);
  return range ? updateCrc(crc, range.data(), count) : Leaf::refused;
}

}  // namespace thresher::shark
