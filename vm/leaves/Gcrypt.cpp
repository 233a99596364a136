#include "vm/leaves/Gcrypt.h"

#include <array>
#include <cstdlib>
#include <cstring>

#include "vm/leaves/Elements.h"

namespace thresher::leaves {
namespace {

// The library's input and output must be the same or apart.
const uint8_t* sameOrApart(uint8_t* to, std::span<const uint8_t> from) {
  if (!runsInto(from, {to, from.size()})) return from.data();
  return static_cast<uint8_t*>(std::memmove(to, from.data(), from.size()));
}

}  // namespace

struct Gcrypt : Borrowed {
  Gcrypt() : Borrowed("libgcrypt.so.20") {
    if (!isUsable) return;
    gcry_check_version(nullptr);
    gcry_set_allocation_handler(std::malloc, nullptr, nullptr, std::realloc, std::free);
    gcry_control(GCRYCTL_DISABLE_SECMEM, 0);
    gcry_control(GCRYCTL_INITIALIZATION_FINISHED, 0);
    // The first key of an algorithm starts a self-test, which must not race.
    const std::array<uint8_t, 32> key{};
    gcry_mac_hd_t mac = nullptr;
    if (gcry_mac_open(&mac, GCRY_MAC_POLY1305, 0, nullptr) == 0) gcry_mac_setkey(mac, key.data(), key.size());
    gcry_mac_close(mac);
    for (const int algorithm : {GCRY_CIPHER_AES256, GCRY_CIPHER_CHACHA20}) {
      const int mode = algorithm == GCRY_CIPHER_CHACHA20 ? GCRY_CIPHER_MODE_STREAM : GCRY_CIPHER_MODE_ECB;
      gcry_cipher_hd_t handle = nullptr;
      if (gcry_cipher_open(&handle, algorithm, mode, 0) == 0) gcry_cipher_setkey(handle, key.data(), key.size());
      gcry_cipher_close(handle);
    }
  }

  BORROW(gcry_check_version);
  BORROW(gcry_set_allocation_handler);
  BORROW(gcry_control);
  BORROW(gcry_cipher_open);
  BORROW(gcry_cipher_close);
  BORROW(gcry_cipher_setkey);
  BORROW(gcry_cipher_setiv);
  BORROW(gcry_cipher_setctr);
  BORROW(gcry_cipher_encrypt);
  BORROW(gcry_cipher_decrypt);
  BORROW(gcry_mac_open);
  BORROW(gcry_mac_close);
  BORROW(gcry_mac_setkey);
  BORROW(gcry_mac_write);
  BORROW(gcry_mac_read);
};

CipherHandle::~CipherHandle() {
  if (handle_ != nullptr) library_->gcry_cipher_close(handle_);
}

bool CipherHandle::prepare(gcry_cipher_algos algorithm, gcry_cipher_modes mode, Input key) {
  if (handle_ == nullptr) [[unlikely]] {
    library_ = borrow<Gcrypt>();
    if (library_ == nullptr || library_->gcry_cipher_open(&handle_, algorithm, mode, 0) != 0) return false;
  }
  if (key_.changeTo(key)) hasKey_ = library_->gcry_cipher_setkey(handle_, key_.data(), key.size()) == 0;
  return hasKey_;
}

void CipherHandle::setIv(Input iv) { VM_CHECK(library_->gcry_cipher_setiv(handle_, iv.data(), iv.size()) == 0); }

void CipherHandle::setCounter(Input counter) {
  VM_CHECK(library_->gcry_cipher_setctr(handle_, counter.data(), counter.size()) == 0);
}

void CipherHandle::encrypt(uint8_t* to, Input from) {
  workThrough(from.size(), [&] {
    VM_CHECK(library_->gcry_cipher_encrypt(handle_, to, from.size(), sameOrApart(to, from), from.size()) == 0);
  });
}

void CipherHandle::decrypt(uint8_t* to, Input from) {
  workThrough(from.size(), [&] {
    VM_CHECK(library_->gcry_cipher_decrypt(handle_, to, from.size(), sameOrApart(to, from), from.size()) == 0);
  });
}

Poly1305Handle::~Poly1305Handle() {
  if (handle_ != nullptr) library_->gcry_mac_close(handle_);
}

bool Poly1305Handle::prepare() {
  if (handle_ != nullptr) return true;
  library_ = borrow<Gcrypt>();
  return library_ != nullptr && library_->gcry_mac_open(&handle_, GCRY_MAC_POLY1305, 0, nullptr) == 0;
}

void Poly1305Handle::compute(std::span<const uint8_t> key, std::initializer_list<std::span<const uint8_t>> pieces,
                             uint8_t* tag) {
  VM_CHECK(library_->gcry_mac_setkey(handle_, key.data(), key.size()) == 0);
  for (const std::span<const uint8_t> piece : pieces)
    workThrough(piece.size(), [&] { VM_CHECK(library_->gcry_mac_write(handle_, piece.data(), piece.size()) == 0); });
  size_t size = tagSize;
  VM_CHECK(library_->gcry_mac_read(handle_, tag, &size) == 0);
}

}  // namespace thresher::leaves
