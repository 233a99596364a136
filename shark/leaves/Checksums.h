// The natives of java.util.zip.CRC32, on the JDK's own zlib but with no JNI in between.
#pragma once

#include <cstdint>

#include "vm/objects/Object.h"

namespace thresher::shark {

int64_t crcOfByte(int32_t crc, int32_t value);
int64_t crcOfArray(int32_t crc, Array* bytes, int32_t start, int32_t count);

}  // namespace thresher::shark
