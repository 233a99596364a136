// ChaCha20, and the Poly1305 tag of its AEAD mode. The leaves stand for the callers of the intrinsic candidates, which
// JDK 17 has too. No library can go on from the accumulator that Java holds, so one computes only the tag of a message
// that comes in one piece, with associated data so short that Java still has it.
#include <endian.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "vm/leaves/Elements.h"
#include "vm/leaves/Gcrypt.h"
#include "vm/leaves/IpsecMb.h"
#include "vm/leaves/KeyStream.h"
#include "vm/leaves/Member.h"
#include "vm/leaves/Rows.h"

namespace thresher::leaves {
namespace chacha {
namespace {

constexpr size_t blockSize = 64;

constexpr std::string_view cipherClass = "com/sun/crypto/provider/ChaCha20Cipher";
constinit Member startState(cipherClass, "startState", "[I");
constinit Member nextCounter(cipherClass, "counter", "J");
constinit Member lastCounter(cipherClass, "finalCounterValue", "J");
constinit Member keyStream(cipherClass, "keyStream", "[B");
constinit Member keyStreamStart(cipherClass, "keyStrOffset", "I");
constinit Member keyStreamEnd(cipherClass, "keyStrLimit", "I");  // where the array has room for several blocks

constinit Member isInitialized(cipherClass, "initialized", "Z");
constinit Member isAssociatedDataDone(cipherClass, "aadDone", "Z");
constinit Member associatedLength(cipherClass, "aadLen", "J");
constinit Member dataLength(cipherClass, "dataLen", "J");
constinit Member authenticator(cipherClass, "authenticator", "Lcom/sun/crypto/provider/Poly1305;");

constexpr std::string_view sealingClass = "com/sun/crypto/provider/ChaCha20Cipher$EngineAEADEnc";
constinit Member outerCipher(sealingClass, "this$0", "Lcom/sun/crypto/provider/ChaCha20Cipher;");

constexpr std::string_view macClass = "com/sun/crypto/provider/Poly1305";
constinit Member macKey(macClass, "keyBytes", "[B");
constinit Member macBlock(macClass, "block", "[B");
constinit Member macBlockLength(macClass, "blockOffset", "I");
constinit Member accumulator(macClass, "a", "Lsun/security/util/math/MutableIntegerModuloP;");
constinit Member limbsOf("sun/security/util/math/intpoly/IntegerPolynomial$Element", "limbs", "[J");

struct StreamHandle : CipherHandle {};

// In the standard's byte order.
struct Key {
  explicit Key(std::span<const uint32_t> state) {
    std::ranges::transform(state, words.begin(), [](uint32_t word) { return htole32(word); });
  }
  Key(const Key&) = delete;
  Key& operator=(const Key&) = delete;
  ~Key() { explicit_bzero(words.data(), sizeof words); }

  std::array<uint32_t, 8> words{};
};

int64_t transform(Object* cipher, Array* source, int32_t sourceStart, int32_t count, Array* target,
                  int32_t targetStart) {
  const ByteRange from(source, sourceStart, count);
  const ByteRange to(target, targetStart, count);
  // The cipher's `keyBytes` is the caller's own array, which may have been wiped since.
  const Elements<uint32_t> keyWords(startState.of(cipher), 4, 8);
  const Elements<uint32_t> nonce(startState.of(cipher), 13, 3);
  const ByteRange stream(keyStream.of(cipher));
  auto* counter = nextCounter.in<int64_t>(cipher);
  const auto* last = lastCounter.in<int64_t>(cipher);
  auto* start = keyStreamStart.in<int32_t>(cipher);
  int32_t wholeBlock = blockSize;
  auto* end = stream.size() == blockSize ? &wholeBlock : keyStreamEnd.in<int32_t>(cipher);
  if (!from || !to || !keyWords || !nonce || stream.size() < blockSize || runsInto(to, from)) return Leaf::refused;
  if (counter == nullptr || last == nullptr || start == nullptr || end == nullptr) return Leaf::refused;
  const ByteRange unused(keyStream.of(cipher), *start, int64_t{*end} - *start);
  const int64_t blocks = (from.size() - std::min(from.size(), unused.size()) + blockSize - 1) / blockSize;
  // The method lets the counter's 32 bits wrap round, where Libgcrypt carries. Near its last value, it throws.
  const auto first = static_cast<uint32_t>(*counter);
  if (!unused || *counter + blocks >= *last || first + blocks > UINT32_MAX) return Leaf::refused;
  const Key copy(keyWords);
  const std::span key(reinterpret_cast<const uint8_t*>(copy.words.data()), sizeof copy.words);
  CipherHandle& handle = perThread<StreamHandle>();
  if (!handle.prepare(GCRY_CIPHER_CHACHA20, GCRY_CIPHER_MODE_STREAM, key)) return Leaf::refused;

  // An IV of 16 bytes sets the counter too.
  std::array<uint32_t, 4> ivWords{0, htole32(nonce[0]), htole32(nonce[1]), htole32(nonce[2])};
  const std::span iv(reinterpret_cast<const uint8_t*>(ivWords.data()), sizeof ivWords);
  const auto whole = wholeBlocksOf(from, blockSize);
  const bool isAtBlockOne = uint64_t{first} * blockSize == blockSize + unused.size();
  size_t done = whole.size();
  if (isAtBlockOne && done >= unused.size() && ipsec::transformChaCha20(key, iv.last(12), to.data(), whole)) {
    *start = *end;
  } else {
    done = applyKeyStream(to.data(), from, unused);
    *start += static_cast<int32_t>(done);
  }
  *counter += blocks;
  if (done == from.size()) return 0;
  ivWords[0] = htole32(first + static_cast<uint32_t>((done - unused.size()) / blockSize));
  handle.setIv(iv);
  *start = static_cast<int32_t>(continueKeyStream(handle, &to[done], from.subspan(done), stream.first(blockSize)));
  *end = blockSize;
  return 0;
}

// The state of a cipher that has authenticated less than a block of associated data, and nothing else.
class Authentication {
 public:
  static constexpr size_t size = Poly1305Handle::tagSize;  // of a block too

  // If `isPadded`, Java has padded that data, and added the block to its accumulator.
  Authentication(Object* cipher, bool isPadded)
      : mac_(authenticator.of<Object>(cipher)),
        key_(macKey.of(mac_), 0, 32),
        length_(associatedLength.in<int64_t>(cipher)),
        associated_(length_ == nullptr ? size : *length_),
        buffered_(macBlockLength.in<int32_t>(mac_)),
        block_(macBlock.of(mac_), 0, size),
        limbs_(limbsOf.of(accumulator.of<Object>(mac_))) {
    const auto* isDone = isAssociatedDataDone.in<bool>(cipher);
    const auto* data = dataLength.in<int64_t>(cipher);
    if (isDone == nullptr || data == nullptr || buffered_ == nullptr || !block_ || !limbs_ || !key_) return;
    if (*isDone != isPadded || *data != 0 || associated_ >= size) return;
    const bool isUntouched = std::ranges::count(limbs_, 0) == std::ssize(limbs_);
    const bool hasBlock = isPadded && associated_ != 0;
    isReady = *buffered_ == (isPadded ? 0 : static_cast<int32_t>(associated_)) && isUntouched != hasBlock &&
              handle_.prepare();
  }

  // RFC 8439, section 2.8. It leaves Java's state as the method would.
  void finish(std::span<const uint8_t> data, uint8_t* tag) {
    static constexpr std::array<uint8_t, size> zeros{};
    const auto paddingFor = [](size_t length) { return std::span(zeros).first(-length % size); };
    const auto associated = static_cast<size_t>(associated_);
    const std::array<uint64_t, 2> lengths{htole64(associated), htole64(data.size())};
    const std::initializer_list<std::span<const uint8_t>> pieces{
        block_.first(associated),
        paddingFor(associated),
        data,
        paddingFor(data.size()),
        {reinterpret_cast<const uint8_t*>(lengths.data()), sizeof lengths}};
    if (!ipsec::computePoly1305(key_, pieces, tag)) handle_.compute(key_, pieces, tag);
    *length_ = 0;
    std::ranges::fill(block_, 0);
    std::ranges::fill(limbs_, 0);
    *buffered_ = 0;
  }

  bool isReady = false;

 private:
  Poly1305Handle& handle_ = perThread<Poly1305Handle>();
  Object* mac_;
  ByteRange key_;
  int64_t* length_;
  uint64_t associated_;  // read once, since another thread may misuse the cipher meanwhile
  int32_t* buffered_;
  ByteRange block_;
  Elements<int64_t> limbs_;
};

int64_t seal(Object* engine, Array* source, int32_t sourceStart, int32_t count, Array* target, int32_t targetStart) {
  auto* cipher = outerCipher.of<Object>(engine);
  const ByteRange sealed(target, targetStart, int64_t{count} + int64_t{Authentication::size});
  const auto* mayRun = isInitialized.in<bool>(cipher);
  Authentication authentication(cipher, false);
  if (!sealed || mayRun == nullptr || !*mayRun || !authentication.isReady ||
      transform(cipher, source, sourceStart, count, target, targetStart) == Leaf::refused)
    return Leaf::refused;
  authentication.finish(sealed.first(count), &sealed[count]);
  return std::ssize(sealed);
}

// For decryption. Java compares the tag.
int64_t authenticate(Object* cipher, Array* source, int32_t sourceStart, int32_t count, Array* target,
                     int32_t targetStart) {
  const ByteRange data(source, sourceStart, count);
  const ByteRange tag(target, targetStart, Authentication::size);
  if (!data || !tag) return Leaf::refused;
  Authentication authentication(cipher, true);
  if (!authentication.isReady) return Leaf::refused;
  authentication.finish(data, tag.data());
  return 0;
}

}  // namespace
}  // namespace chacha

std::span<const Leaf> chaChaRows() {
  using namespace chacha;
  static const std::array rows{
      framed<transform>(cipherClass, "chaCha20Transform", "([BII[BI)V"),
      framed<seal>(sealingClass, "doFinal", "([BII[BI)I"),
      framed<authenticate>(cipherClass, "authFinalizeData", "([BII[BI)V"),
  };
  return rows;
}

}  // namespace thresher::leaves
