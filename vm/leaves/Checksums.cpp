// CRC-32, CRC-32C and Adler-32, of arrays and of direct buffers.
#include <dlfcn.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>

#include "vm/leaves/Borrowed.h"
#include "vm/leaves/CrcInstructions.h"
#include "vm/leaves/Elements.h"
#include "vm/leaves/Rows.h"
#include "vm/loading/BootPath.h"

namespace thresher::leaves {
namespace checksums {
namespace {

struct Libdeflate : Borrowed {
  Libdeflate() : Borrowed("libdeflate.so.0") {}
  BORROW(libdeflate_adler32);
  BORROW(libdeflate_crc32);
};

// Each gives the next sum, or refuses whatever the arguments.
using Step = int64_t (*)(uint32_t sum, uint8_t* bytes, int32_t count);

int64_t crc(uint32_t sum, uint8_t* bytes, int32_t count) {
  const Libdeflate* library = borrow<Libdeflate>();
  if (library == nullptr) return Leaf::refused;
  Folded folded;
  const size_t done = foldWidely(~sum, {bytes, static_cast<size_t>(count)}, folded);
  if (done != 0) sum = library->libdeflate_crc32(UINT32_MAX, folded.data(), folded.size());
  return library->libdeflate_crc32(sum, bytes + done, count - done);
}

int64_t castagnoli(uint32_t sum, uint8_t* bytes, int32_t count) {
  if (!hasCastagnoliInstruction()) return Leaf::refused;
  return castagnoliByInstruction(sum, {bytes, static_cast<size_t>(count)});
}

int64_t adler(uint32_t sum, uint8_t* bytes, int32_t count) {
  const Libdeflate* library = borrow<Libdeflate>();
  return library != nullptr ? library->libdeflate_adler32(sum, bytes, count) : Leaf::refused;
}

// The thread goes on running, since only then is a fault in a mapped file an InternalError.
int64_t inSlices(Step step, int32_t first, uint8_t* bytes, int32_t count) {
  constexpr int32_t slice = 64 << 10;
  int64_t sum = static_cast<uint32_t>(first);
  for (; count > slice && sum != Leaf::refused; bytes += slice, count -= slice) {
    sum = step(static_cast<uint32_t>(sum), bytes, slice);
    pollSafepoint();
  }
  return sum == Leaf::refused ? sum : step(static_cast<uint32_t>(sum), bytes, count);
}

template <Step step>
int64_t ofArray(int32_t sum, Array* array, int32_t start, int32_t count) {
  const ByteRange bytes(array, start, count);
  return bytes ? inSlices(step, sum, bytes.data(), count) : Leaf::refused;
}

template <Step step>
int64_t ofMemory(int32_t sum, int64_t address, int32_t start, int32_t count) {
  if (address == 0 || start < 0 || count < 0) return Leaf::refused;
  return inSlices(step, sum, fromSlot<uint8_t*>(address) + start, count);
}

// For a method that takes the end in place of the count.
template <class Place, int64_t (*ofRange)(int32_t, Place, int32_t, int32_t)>
int64_t toEnd(int32_t sum, Place place, int32_t start, int32_t end) {
  return start >= 0 && end >= start ? ofRange(sum, place, start, end - start) : Leaf::refused;
}

// The JDK's own zlib is open by now, so this needs no frame.
int64_t crcOfByte(int32_t sum, int32_t value) {
  using Update = uint32_t(uint32_t crc, const uint8_t* bytes, int32_t count);
  static auto* const update = reinterpret_cast<Update*>(dlsym(zipLibrary(), "ZIP_CRC32"));
  const auto byte = static_cast<uint8_t>(value);
  return update != nullptr ? update(sum, &byte, 1) : Leaf::refused;
}

}  // namespace
}  // namespace checksums

std::span<const Leaf> checksumRows() {
  using namespace checksums;
  constexpr std::string_view crc32 = "java/util/zip/CRC32";
  constexpr std::string_view crc32c = "java/util/zip/CRC32C";
  constexpr std::string_view adler32 = "java/util/zip/Adler32";
  static const std::array rows{
      plain<crcOfByte>(crc32, "update", "(II)I"),
      framed<ofArray<crc>>(crc32, "updateBytes0", "(I[BII)I"),
      framed<ofMemory<crc>>(crc32, "updateByteBuffer0", "(IJII)I"),
      framed<toEnd<Array*, ofArray<castagnoli>>>(crc32c, "updateBytes", "(I[BII)I"),
      framed<toEnd<int64_t, ofMemory<castagnoli>>>(crc32c, "updateDirectByteBuffer", "(IJII)I"),
      framed<ofArray<adler>>(adler32, "updateBytes", "(I[BII)I"),
      framed<ofMemory<adler>>(adler32, "updateByteBuffer", "(IJII)I"),
  };
  return rows;
}

}  // namespace thresher::leaves
