// GHASH, as libcrypto's GCM hashes associated data. That asks its block cipher for the subkey, and is given Java's.
//
// No function sets or gets the running hash. It is the context's fifth block, Xi: crypto/modes says that the order of
// those blocks must not change, since its assembly relies on it. Each new context is checked all the same.
#include <endian.h>

#include <array>
#include <cstring>

#include "vm/leaves/Elements.h"
#include "vm/leaves/IpsecMb.h"
#include "vm/leaves/LastKey.h"
#include "vm/leaves/Libcrypto.h"
#include "vm/leaves/Rows.h"

namespace thresher::leaves {
namespace {

class Ghash {
 public:
  using Block = std::array<uint64_t, 2>;  // as its bytes

  Ghash() : library_(borrow<Libcrypto>()) {
    if (library_ == nullptr) return;
    // With the field's one for the subkey, hashing only adds.
    Block one{htobe64(uint64_t{1} << 63), 0};
    context_ = library_->CRYPTO_gcm128_new(one.data(), giveSubkey);
    const std::array<uint8_t, sizeof(Block)> block{0xff};
    isUsable = context_ != nullptr && hash(one, {0, 1}, block) == Block{htobe64(uint64_t{0xff} << 56), 1};
  }
  Ghash(const Ghash&) = delete;
  Ghash& operator=(const Ghash&) = delete;
  ~Ghash() {
    if (context_ != nullptr) library_->CRYPTO_gcm128_release(context_);
  }

  Block hash(Block& subkey, Block state, std::span<const uint8_t> blocks) {
    const std::span subkeyBytes(reinterpret_cast<const uint8_t*>(subkey.data()), sizeof subkey);
    if (ipsec::isLong(blocks) && ipsec::continueGhash(subkeyBytes, reinterpret_cast<uint8_t*>(state.data()), blocks))
      return state;
    if (subkey_.changeTo(subkeyBytes)) library_->CRYPTO_gcm128_init(context_, subkey.data(), giveSubkey);
    Block* running = reinterpret_cast<Block*>(context_) + 4;
    *running = state;
    workThrough(blocks.size(),
                [&] { VM_CHECK(library_->CRYPTO_gcm128_aad(context_, blocks.data(), blocks.size()) == 0); });
    return *running;
  }

  bool isUsable = false;

 private:
  // Only a context's initialisation calls it.
  static void giveSubkey(const uint8_t* /*zeros*/, uint8_t* out, const void* subkey) {
    std::memcpy(out, subkey, sizeof(Block));
  }

  const Libcrypto* library_;
  GCM128_CONTEXT* context_ = nullptr;
  LastKey subkey_;
};

int64_t hashBlocks(Array* array, int32_t start, int32_t count, Array* stateArray, Array* subkeyArray) {
  const ByteRange blocks(array, start, int64_t{count} * int64_t{sizeof(Ghash::Block)});
  const Elements<uint64_t> state(stateArray, 0, 2);
  const Elements<uint64_t> subkey(subkeyArray, 0, 2);
  auto& ghash = perThread<Ghash>();
  if (!blocks || !state || !subkey || !ghash.isUsable) return Leaf::refused;
  Ghash::Block subkeyBytes{htobe64(subkey[0]), htobe64(subkey[1])};
  const Ghash::Block next = ghash.hash(subkeyBytes, {htobe64(state[0]), htobe64(state[1])}, blocks);
  state[0] = be64toh(next[0]);
  state[1] = be64toh(next[1]);
  return 0;
}

}  // namespace

std::span<const Leaf> ghashRows() {
  static const std::array rows{framed<hashBlocks>("com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V")};
  return rows;
}

}  // namespace thresher::leaves
