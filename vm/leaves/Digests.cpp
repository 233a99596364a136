// The compression functions of MD5, SHA-1, SHA-2 and SHA-3, for one block and for many. Java pads.
#include <endian.h>
#include <nettle/sha3.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "vm/leaves/Elements.h"
#include "vm/leaves/Libcrypto.h"
#include "vm/leaves/Member.h"
#include "vm/leaves/Rows.h"

namespace thresher::leaves {
namespace digests {
namespace {

constexpr std::string_view digestBase = "sun/security/provider/DigestBase";
constexpr std::string_view md5 = "sun/security/provider/MD5";
constexpr std::string_view sha1 = "sun/security/provider/SHA";
constexpr std::string_view sha256 = "sun/security/provider/SHA2";
constexpr std::string_view sha512 = "sun/security/provider/SHA5";
constexpr std::string_view sha3 = "sun/security/provider/SHA3";

constinit Member blockSizeOf(digestBase, "blockSize", "I");
constinit Member md5State(md5, "state", "[I");
constinit Member sha1State(sha1, "state", "[I");
constinit Member sha256State(sha256, "state", "[I");
constinit Member sha512State(sha512, "state", "[J");
constinit Member sha3Lanes(sha3, "state", "[J");
constinit Member sha3Bytes(sha3, "state", "[B");  // in older updates

using Blocks = std::span<const uint8_t>;

// Each of libcrypto's contexts starts with the chaining words. Whole blocks leave nothing in the rest but a count.
template <Member& member, class Context, class Word, size_t words, auto update>
bool compress(Object* digest, Blocks blocks, size_t /*blockSize*/) {
  const Elements<Word> state(member.of(digest), 0, words);
  const Libcrypto* library = state ? borrow<Libcrypto>() : nullptr;
  if (library == nullptr) return false;
  Context context{};
  std::memcpy(&context, state.data(), words * sizeof(Word));
  workThrough(blocks.size(), [&] { (library->*update)(&context, blocks.data(), blocks.size()); });
  std::memcpy(state.data(), &context, words * sizeof(Word));
  return true;
}

// Libcrypto does not export its permutation. `Stored` is a lane, or a byte of little-endian lanes.
template <class Stored>
bool absorb(Array* array, Blocks blocks, size_t rate) {
  const Elements<uint64_t, Stored> lanes(array, 0, SHA3_STATE_LENGTH);
  if (!lanes || rate % sizeof(uint64_t) != 0 || rate > sizeof(sha3_state)) return false;
  const auto swapIfBytes = [](uint64_t lane) { return sizeof(Stored) == 1 ? le64toh(lane) : lane; };
  sha3_state state{};
  std::ranges::transform(lanes, std::begin(state.a), swapIfBytes);
  workThrough(blocks.size(), [&] {
    for (size_t start = 0; start < blocks.size(); start += rate) {
      for (size_t i = 0; i < rate / sizeof(uint64_t); i++) {
        uint64_t lane = 0;
        std::memcpy(&lane, &blocks[start + (i * sizeof lane)], sizeof lane);
        state.a[i] ^= le64toh(lane);
      }
      sha3_permute(&state);
    }
  });
  std::ranges::transform(state.a, lanes.begin(), swapIfBytes);
  return true;
}

// False, having done nothing, for a digest of another class.
using Compression = bool (*)(Object* digest, Blocks blocks, size_t blockSize);

constexpr Compression compressMd5 = compress<md5State, MD5_CTX, uint32_t, 4, &Libcrypto::MD5_Update>;
constexpr Compression compressSha1 = compress<sha1State, SHA_CTX, uint32_t, 5, &Libcrypto::SHA1_Update>;
constexpr Compression compressSha256 = compress<sha256State, SHA256_CTX, uint32_t, 8, &Libcrypto::SHA256_Update>;
constexpr Compression compressSha512 = compress<sha512State, SHA512_CTX, uint64_t, 8, &Libcrypto::SHA512_Update>;

bool compressSha3(Object* digest, Blocks blocks, size_t blockSize) {
  return absorb<uint64_t>(sha3Lanes.of(digest), blocks, blockSize) ||
         absorb<uint8_t>(sha3Bytes.of(digest), blocks, blockSize);
}

// The blocks that start from `start` to `lastStart`. Gives their end.
template <Compression... compression>
int64_t manyBlocks(Object* digest, Array* array, int32_t start, int32_t lastStart) {
  const auto* field = blockSizeOf.in<int32_t>(digest);
  const int32_t blockSize = field == nullptr ? 0 : *field;
  if (blockSize <= 0 || start < 0 || lastStart < start) return Leaf::refused;
  const int64_t count = (int64_t{(lastStart - start) / blockSize} + 1) * blockSize;
  const ByteRange blocks(array, start, count);
  return blocks && (compression(digest, blocks, blockSize) || ...) ? start + count : Leaf::refused;
}

template <Compression compression>
int64_t oneBlock(Object* digest, Array* array, int32_t start) {
  return manyBlocks<compression>(digest, array, start, start);
}

int64_t permute(Array* array) {
  const Elements<uint64_t> lanes(array, 0, SHA3_STATE_LENGTH);
  if (!lanes) return Leaf::refused;
  sha3_permute(reinterpret_cast<sha3_state*>(lanes.data()));
  return 0;
}

}  // namespace
}  // namespace digests

std::span<const Leaf> digestRows() {
  using namespace digests;
  static const std::array rows{
      framed<manyBlocks<compressSha256, compressSha1, compressSha512, compressMd5, compressSha3>>(
          digestBase, "implCompressMultiBlock0", "([BII)I"),
      framed<oneBlock<compressMd5>>(md5, "implCompress0", "([BI)V"),
      framed<oneBlock<compressSha1>>(sha1, "implCompress0", "([BI)V"),
      framed<oneBlock<compressSha256>>(sha256, "implCompress0", "([BI)V"),
      framed<oneBlock<compressSha512>>(sha512, "implCompress0", "([BI)V"),
      framed<oneBlock<compressSha3>>(sha3, "implCompress0", "([BI)V"),
      // The lanes had another order before the state was kept as lanes, and squeezed.
      plain<permute>(sha3, "keccak", "([J)V", BasicType::Long, "implSqueeze"),
  };
  return rows;
}

}  // namespace thresher::leaves
