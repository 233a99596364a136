// ChaCha20. The leaf stands for the loop around the library's intrinsic candidate, which JDK 17 has too.
#include <endian.h>

#include <array>
#include <cstring>

#include "vm/leaves/Elements.h"
#include "vm/leaves/Gcrypt.h"
#include "vm/leaves/KeyStream.h"
#include "vm/leaves/Member.h"
#include "vm/leaves/Rows.h"

namespace thresher::leaves {
namespace chacha {
namespace {

constexpr size_t blockSize = 64;

constexpr std::string_view cipherClass = "com/sun/crypto/provider/ChaCha20Cipher";
constinit Member keyBytes(cipherClass, "keyBytes", "[B");
constinit Member startState(cipherClass, "startState", "[I");
constinit Member nextCounter(cipherClass, "counter", "J");
constinit Member lastCounter(cipherClass, "finalCounterValue", "J");
constinit Member keyStream(cipherClass, "keyStream", "[B");
constinit Member keyStreamStart(cipherClass, "keyStrOffset", "I");
constinit Member keyStreamEnd(cipherClass, "keyStrLimit", "I");  // where the array has room for several blocks

struct StreamHandle : CipherHandle {};

int64_t transform(Object* cipher, Array* source, int32_t sourceStart, int32_t count, Array* target,
                  int32_t targetStart) {
  const ByteRange from(source, sourceStart, count);
  const ByteRange to(target, targetStart, count);
  const ByteRange key(keyBytes.of(cipher), 0, 32);
  const Elements<uint32_t> nonce(startState.of(cipher), 13, 3);
  const ByteRange stream(keyStream.of(cipher));
  auto* counter = nextCounter.in<int64_t>(cipher);
  const auto* last = lastCounter.in<int64_t>(cipher);
  auto* start = keyStreamStart.in<int32_t>(cipher);
  int32_t wholeBlock = blockSize;
  auto* end = stream.size() == blockSize ? &wholeBlock : keyStreamEnd.in<int32_t>(cipher);
  if (!from || !to || !key || !nonce || stream.size() < blockSize || runsInto(to, from)) return Leaf::refused;
  if (counter == nullptr || last == nullptr || start == nullptr || end == nullptr) return Leaf::refused;
  const ByteRange unused(keyStream.of(cipher), *start, int64_t{*end} - *start);
  const int64_t blocks = (from.size() - std::min(from.size(), unused.size()) + blockSize - 1) / blockSize;
  // The method lets the counter's 32 bits wrap round, where Libgcrypt carries. Near its last value, it throws.
  const auto first = static_cast<uint32_t>(*counter);
  if (!unused || *counter + blocks >= *last || first + blocks > UINT32_MAX) return Leaf::refused;
  CipherHandle& handle = perThread<StreamHandle>();
  if (!handle.prepare(GCRY_CIPHER_CHACHA20, GCRY_CIPHER_MODE_STREAM, key)) return Leaf::refused;

  const size_t done = applyKeyStream(to.data(), from, unused);
  *start += static_cast<int32_t>(done);
  if (done == from.size()) return 0;
  // An IV of 16 bytes sets the counter too.
  const std::array<uint32_t, 4> iv{htole32(first), htole32(nonce[0]), htole32(nonce[1]), htole32(nonce[2])};
  handle.setIv({reinterpret_cast<const uint8_t*>(iv.data()), sizeof iv});
  *start = static_cast<int32_t>(continueKeyStream(handle, &to[done], from.subspan(done), stream.first(blockSize)));
  *end = blockSize;
  *counter += blocks;
  return 0;
}

}  // namespace
}  // namespace chacha

std::span<const Leaf> chaChaRows() {
  static const std::array rows{framed<chacha::transform>(chacha::cipherClass, "chaCha20Transform", "([BII[BI)V")};
  return rows;
}

}  // namespace thresher::leaves
