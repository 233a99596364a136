// Intel's Multi-Buffer Crypto library, for long messages on processors with AVX-512 for AES. The other libraries of
// Debian 12 have no such code. It is optional: each function gives false, having done nothing, where the usual library
// must do the work. All are for framed leaves.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

namespace thresher::leaves::ipsec {

using Input = std::span<const uint8_t>;

// Each call stores to the library's one error number, for which threads would contend if they came for less.
inline bool isLong(Input message) { return message.size() > 1024; }

// `from` is whole blocks, and `to` is as long. These keep nothing of the key.
bool transformEcb(Input key, bool encrypts, uint8_t* to, Input from);
bool decryptCbc(Input key, Input iv, uint8_t* to, Input from);
bool transformCtr(Input key, Input counter, uint8_t* to, Input from);
// With the key stream from block 1 on.
bool transformChaCha20(Input key, Input nonce, uint8_t* to, Input from);
// Of the pieces, joined.
bool computePoly1305(Input key, std::initializer_list<Input> pieces, uint8_t* tag);

// These keep the tables for a thread's last key, until it uses another or ends. A hash is a block, as are a subkey and
// a counter.
bool continueGhash(Input subkey, uint8_t* hash, Input blocks);
// GCM's counting and its hashing of the ciphertext, in one pass. It advances the counter.
bool continueGcm(Input key, bool encrypts, uint8_t* counter, uint8_t* hash, uint8_t* to, Input from);

}  // namespace thresher::leaves::ipsec
