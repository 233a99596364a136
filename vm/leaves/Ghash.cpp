// GHASH, as libcrypto's GCM hashes associated data. That asks its block cipher for the subkey, and is given Java's.
//
// No function sets or gets the running hash. It is the context's fifth block, Xi: crypto/modes says that the order of
// those blocks must not change, since its assembly relies on it. Each new context is checked all the same.
#include <endian.h>

#include <array>
#include <cstring>

#include "vm/leaves/Elements.h"
#include "vm/leaves/Libcrypto.h"
#include "vm/leaves/Rows.h"

namespace thresher::leaves {
namespace {

class Ghash {
 public:
  using Block = std::array<uint64_t, 2>;  // as its bytes

  Ghash() : library_(borrow<Libcrypto>()) {
    if (library_ == nullptr) return;
    context_ = library_->CRYPTO_gcm128_new(subkey_.data(), giveSubkey);
    // The first subkey is the field's one, so hashing only adds.
    const std::array<uint8_t, sizeof(Block)> block{0xff};
    isUsable = context_ != nullptr && hash({0, 1}, block) == Block{htobe64(uint64_t{0xff} << 56), 1};
  }
  Ghash(const Ghash&) = delete;
  Ghash& operator=(const Ghash&) = delete;
  ~Ghash() {
    if (context_ != nullptr) library_->CRYPTO_gcm128_release(context_);
    explicit_bzero(subkey_.data(), sizeof subkey_);
  }

  void useSubkey(const Block& subkey) {
    if (((subkey[0] ^ subkey_[0]) | (subkey[1] ^ subkey_[1])) == 0) return;
    subkey_ = subkey;
    library_->CRYPTO_gcm128_init(context_, subkey_.data(), giveSubkey);
  }

  Block hash(Block state, std::span<const uint8_t> blocks) {
    Block* running = reinterpret_cast<Block*>(context_) + 4;
    *running = state;
    workThrough(blocks.size(),
                [&] { VM_CHECK(library_->CRYPTO_gcm128_aad(context_, blocks.data(), blocks.size()) == 0); });
    return *running;
  }

  bool isUsable = false;

 private:
  static void giveSubkey(const uint8_t* /*zeros*/, uint8_t* out, const void* subkey) {
    std::memcpy(out, subkey, sizeof(Block));
  }

  const Libcrypto* library_;
  GCM128_CONTEXT* context_ = nullptr;
  Block subkey_{htobe64(uint64_t{1} << 63), 0};
};

int64_t hashBlocks(Array* array, int32_t start, int32_t count, Array* stateArray, Array* subkeyArray) {
  const ByteRange blocks(array, start, int64_t{count} * int64_t{sizeof(Ghash::Block)});
  const Elements<uint64_t> state(stateArray, 0, 2);
  const Elements<uint64_t> subkey(subkeyArray, 0, 2);
  auto& ghash = perThread<Ghash>();
  if (!blocks || !state || !subkey || !ghash.isUsable) return Leaf::refused;
  ghash.useSubkey({htobe64(subkey[0]), htobe64(subkey[1])});
  const Ghash::Block next = ghash.hash({htobe64(state[0]), htobe64(state[1])}, blocks);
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
