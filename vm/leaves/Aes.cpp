// AES, by the block and in the modes that gain from having many blocks at once. The other modes loop over the block's
// leaf. So do these, for the rare arguments that they refuse.
#include <endian.h>

#include <array>
#include <cstring>

#include "vm/leaves/Elements.h"
#include "vm/leaves/Gcrypt.h"
#include "vm/leaves/IpsecMb.h"
#include "vm/leaves/KeyStream.h"
#include "vm/leaves/Member.h"
#include "vm/leaves/Rows.h"

namespace thresher::leaves {
namespace aes {
namespace {

constexpr size_t blockSize = 16;
using Block = std::array<uint8_t, blockSize>;

constexpr std::string_view aesCrypt = "com/sun/crypto/provider/AESCrypt";
constexpr std::string_view codeBook = "com/sun/crypto/provider/ElectronicCodeBook";
constexpr std::string_view chaining = "com/sun/crypto/provider/CipherBlockChaining";
constexpr std::string_view counting = "com/sun/crypto/provider/CounterMode";

constinit Member lastKey(aesCrypt, "lastKey", "[B");
constinit Member schedules(aesCrypt, "sessionK", "[[I");
constinit Member chosenSchedule(aesCrypt, "K", "[I");
constinit Member embeddedCipher("com/sun/crypto/provider/FeedbackCipher", "embeddedCipher",
                                "Lcom/sun/crypto/provider/SymmetricCipher;");
constinit Member previousBlock(chaining, "r", "[B");
constinit Member nextCounter(counting, "counter", "[B");
constinit Member keyStream(counting, "encryptedCounter", "[B");
constinit Member usedKeyStream(counting, "used", "I");
constinit Member runningHash("com/sun/crypto/provider/GHASH", "state", "[J");

// The index of its schedule.
enum class Direction : uint8_t { Encrypt, Decrypt };

template <gcry_cipher_modes mode>
struct Handles {
  std::array<CipherHandle, 3> byKeySize;
};

// Null unless the cipher is AES, and was initialised for that direction.
Array* keyOf(Object* cipher, Direction direction) {
  Array* key = lastKey.of(cipher);
  if (key == nullptr || (key->length() != 16 && key->length() != 24 && key->length() != 32)) return nullptr;
  Array* both = schedules.of(cipher);
  const bool isChosen = both != nullptr && both->length() == 2 &&
                        both->references()[static_cast<size_t>(direction)] == chosenSchedule.of(cipher);
  return isChosen ? key : nullptr;
}

// Null if Libgcrypt is missing.
template <gcry_cipher_modes mode>
CipherHandle* handleFor(const ByteRange& key) {
  constexpr std::array algorithms{GCRY_CIPHER_AES128, GCRY_CIPHER_AES192, GCRY_CIPHER_AES256};
  const size_t which = (key.size() - 16) / 8;
  CipherHandle& handle = perThread<Handles<mode>>().byKeySize[which];
  return handle.prepare(algorithms[which], mode, key) ? &handle : nullptr;
}

template <Direction direction>
void transform(CipherHandle& handle, uint8_t* to, CipherHandle::Input from) {
  direction == Direction::Encrypt ? handle.encrypt(to, from) : handle.decrypt(to, from);
}

template <Direction direction>
int64_t oneBlock(Object* cipher, Array* source, int32_t sourceStart, Array* target, int32_t targetStart) {
  const ByteRange from(source, sourceStart, blockSize);
  const ByteRange to(target, targetStart, blockSize);
  const ByteRange key(keyOf(cipher, direction));
  CipherHandle* handle = from && to && key ? handleFor<GCRY_CIPHER_MODE_ECB>(key) : nullptr;
  if (handle == nullptr) return Leaf::refused;
  Block block;
  std::memcpy(block.data(), from.data(), blockSize);
  transform<direction>(*handle, to.data(), block);
  return 0;
}

template <Direction direction>
int64_t separateBlocks(Object* mode, Array* source, int32_t sourceStart, int32_t count, Array* target,
                       int32_t targetStart) {
  const ByteRange from(source, sourceStart, count);
  const ByteRange to(target, targetStart, count);
  const ByteRange key(keyOf(embeddedCipher.of<Object>(mode), direction));
  if (!from || !to || !key || count % blockSize != 0 || runsInto(to, from)) return Leaf::refused;
  if (ipsec::isLong(from) && ipsec::transformEcb(key, direction == Direction::Encrypt, to.data(), from)) return count;
  CipherHandle* handle = handleFor<GCRY_CIPHER_MODE_ECB>(key);
  if (handle == nullptr) return Leaf::refused;
  transform<direction>(*handle, to.data(), from);
  return count;
}

template <Direction direction>
int64_t chainedBlocks(Object* mode, Array* source, int32_t sourceStart, int32_t count, Array* target,
                      int32_t targetStart) {
  constexpr bool encrypts = direction == Direction::Encrypt;
  const ByteRange from(source, sourceStart, count);
  const ByteRange to(target, targetStart, count);
  const ByteRange previous(previousBlock.of(mode), 0, blockSize);
  const ByteRange key(keyOf(embeddedCipher.of<Object>(mode), direction));
  if (from.empty() || !to || !previous || !key || count % blockSize != 0) return Leaf::refused;
  // To decrypt, the method reads a block again after it has written the result.
  if (encrypts ? runsInto(to, from) : overlap(to, from)) return Leaf::refused;
  if (encrypts || !ipsec::isLong(from) || !ipsec::decryptCbc(key, previous, to.data(), from)) {
    CipherHandle* handle = handleFor<GCRY_CIPHER_MODE_CBC>(key);
    if (handle == nullptr) return Leaf::refused;
    handle->setIv(previous);
    transform<direction>(*handle, to.data(), from);
  }
  std::memcpy(previous.data(), (encrypts ? to : from).last(blockSize).data(), blockSize);
  return count;
}

// The counter is a big-endian number.
void advance(uint8_t* counter, uint64_t blocks) {
  std::array<uint64_t, 2> halves{};
  std::memcpy(halves.data(), counter, blockSize);
  const uint64_t low = be64toh(halves[1]) + blocks;
  halves = {htobe64(be64toh(halves[0]) + (low < blocks ? 1 : 0)), htobe64(low)};
  std::memcpy(counter, halves.data(), blockSize);
}

int64_t countedBlocks(Object* mode, Array* source, int32_t sourceStart, int32_t count, Array* target,
                      int32_t targetStart) {
  const ByteRange from(source, sourceStart, count);
  const ByteRange to(target, targetStart, count);
  const ByteRange counter(nextCounter.of(mode), 0, blockSize);
  auto* used = usedKeyStream.in<uint32_t>(mode);
  const ByteRange stream(keyStream.of(mode), 0, blockSize);
  const ByteRange key(keyOf(embeddedCipher.of<Object>(mode), Direction::Encrypt));
  if (!from || !to || !counter || !stream || !key || used == nullptr || runsInto(to, from)) return Leaf::refused;
  CipherHandle* handle = handleFor<GCRY_CIPHER_MODE_CTR>(key);
  if (handle == nullptr) return Leaf::refused;

  size_t done = applyKeyStream(to.data(), from, stream.subspan(std::min<size_t>(*used, blockSize)));
  *used += done;
  const auto whole = wholeBlocksOf(from.subspan(done), blockSize);
  if (ipsec::isLong(whole) && ipsec::transformCtr(key, counter, &to[done], whole)) {
    advance(counter.data(), whole.size() / blockSize);
    done += whole.size();
  }
  if (done == from.size()) return count;
  handle->setCounter(counter);
  *used = continueKeyStream(*handle, &to[done], from.subspan(done), stream);
  advance(counter.data(), (from.size() - done + blockSize - 1) / blockSize);
  return count;
}

// From JDK 21 on, GCM's bulk of whole blocks. `hashed` is the source to decrypt, or null if that is done in place, and
// the target to encrypt. The callers go on from whatever length this gives.
int64_t authenticatedBlocks(Array* source, int32_t sourceStart, int32_t count, Array* hashed, int32_t hashedStart,
                            Array* target, int32_t targetStart, Object* mode, Object* hasher) {
  const ByteRange from(source, sourceStart, count - (count % int32_t{blockSize}));
  const ByteRange to(target, targetStart, std::ssize(from));
  const ByteRange key(keyOf(embeddedCipher.of<Object>(mode), Direction::Encrypt));
  const ByteRange counter(nextCounter.of(mode), 0, blockSize);
  const Elements<uint64_t> state(runningHash.of(hasher), 0, 2);
  const bool encrypts = hashed == target && hashedStart == targetStart;
  const bool decrypts = hashed == nullptr || (hashed == source && hashedStart == sourceStart);
  if (!from || !to || !key || !counter || !state || (!encrypts && !decrypts)) return Leaf::refused;
  std::array<uint64_t, 2> hash{htobe64(state[0]), htobe64(state[1])};
  if (!ipsec::continueGcm(key, encrypts, counter.data(), reinterpret_cast<uint8_t*>(hash.data()), to.data(), from))
    return Leaf::refused;
  state[0] = be64toh(hash[0]);
  state[1] = be64toh(hash[1]);
  return std::ssize(from);
}

}  // namespace
}  // namespace aes

std::span<const Leaf> aesRows() {
  using namespace aes;
  using enum Direction;
  static const std::array rows{
      framed<oneBlock<Encrypt>>(aesCrypt, "implEncryptBlock", "([BI[BI)V"),
      framed<oneBlock<Decrypt>>(aesCrypt, "implDecryptBlock", "([BI[BI)V"),
      framed<separateBlocks<Encrypt>>(codeBook, "implECBEncrypt", "([BII[BI)I"),
      framed<separateBlocks<Decrypt>>(codeBook, "implECBDecrypt", "([BII[BI)I"),
      framed<chainedBlocks<Encrypt>>(chaining, "implEncrypt", "([BII[BI)I"),
      framed<chainedBlocks<Decrypt>>(chaining, "implDecrypt", "([BII[BI)I"),
      framed<countedBlocks>(counting, "implCrypt", "([BII[BI)I"),
      framed<authenticatedBlocks>("com/sun/crypto/provider/GaloisCounterMode", "implGCMCrypt",
                                  "([BII[BI[BILcom/sun/crypto/provider/GCTR;Lcom/sun/crypto/provider/GHASH;)I"),
  };
  return rows;
}

}  // namespace thresher::leaves
