// Libgcrypt's ciphers, and its Poly1305. Of the libraries that Debian has, it costs the least for a call and for a
// change of key.
#pragma once

#include <gcrypt.h>

#include <cstdint>
#include <initializer_list>
#include <span>

#include "vm/leaves/Borrowed.h"
#include "vm/leaves/LastKey.h"

namespace thresher::leaves {

struct Gcrypt;

// An algorithm in a mode, for one thread. It keeps the last key's schedule, until the next key or its own end.
class CipherHandle {
 public:
  using Input = std::span<const uint8_t>;

  CipherHandle() = default;
  CipherHandle(const CipherHandle&) = delete;
  CipherHandle& operator=(const CipherHandle&) = delete;
  ~CipherHandle();

  // The algorithm, the mode and the key's length are the same at each call. False if the library is
  // missing, or declines, as it does ChaCha20 in FIPS mode.
  [[nodiscard]] bool prepare(gcry_cipher_algos algorithm, gcry_cipher_modes mode, Input key);

  void setIv(Input iv);
  void setCounter(Input counter);
  // `to` is as long as `from`, and does not run into it.
  void encrypt(uint8_t* to, Input from);
  void decrypt(uint8_t* to, Input from);

 private:
  const Gcrypt* library_ = nullptr;
  gcry_cipher_hd_t handle_ = nullptr;
  bool hasKey_ = false;
  LastKey key_;
};

// For one thread. It keeps the last key, as a CipherHandle does.
class Poly1305Handle {
 public:
  static constexpr size_t tagSize = 16;

  Poly1305Handle() = default;
  Poly1305Handle(const Poly1305Handle&) = delete;
  Poly1305Handle& operator=(const Poly1305Handle&) = delete;
  ~Poly1305Handle();

  // False if the library is missing, or declines.
  [[nodiscard]] bool prepare();
  // Of the pieces, joined.
  void compute(std::span<const uint8_t> key, std::initializer_list<std::span<const uint8_t>> pieces, uint8_t* tag);

 private:
  const Gcrypt* library_ = nullptr;
  gcry_mac_hd_t handle_ = nullptr;
};

}  // namespace thresher::leaves
