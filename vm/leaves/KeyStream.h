// What the stream ciphers share. Java keeps the unused end of a block of key stream from one call to the next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "vm/leaves/Gcrypt.h"

namespace thresher::leaves {

inline std::span<const uint8_t> wholeBlocksOf(std::span<const uint8_t> bytes, size_t blockSize) {
  return bytes.first(bytes.size() - (bytes.size() % blockSize));
}

// Combines as much of `from` as there is key stream for, and gives that length.
inline size_t applyKeyStream(uint8_t* to, std::span<const uint8_t> from, std::span<const uint8_t> stream) {
  const size_t count = std::min(from.size(), stream.size());
  for (size_t i = 0; i < count; i++) to[i] = from[i] ^ stream[i];
  return count;
}

// The cipher is at the start of a block, and `from` is not empty. Gives how much of the last block was used. Unless
// that is all, its key stream is left in `block`.
inline size_t continueKeyStream(CipherHandle& cipher, uint8_t* to, std::span<const uint8_t> from,
                                std::span<uint8_t> block) {
  const size_t whole = wholeBlocksOf(from, block.size()).size();
  if (whole != 0) cipher.encrypt(to, from.first(whole));
  if (whole == from.size()) return block.size();
  std::ranges::fill(block, 0);
  cipher.encrypt(block.data(), block);
  return applyKeyStream(to + whole, from.subspan(whole), block);
}

}  // namespace thresher::leaves
