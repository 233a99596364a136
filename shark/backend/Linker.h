// Links an object, for any target, into an image. An object's only outside symbols are functions of the C library and
// the compiler's runtime, for what the processor has no instruction for: fma, floor, 64-bit division.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <memory>
#include <optional>

#include "shark/ir/Image.h"

namespace thresher::shark {

class Linker {
 public:
  virtual ~Linker() = default;
  // Fails if an address ends up anywhere but in a whole word.
  virtual llvm::Expected<Image> link(llvm::StringRef object, llvm::StringRef symbol) = 0;
};

// Most objects are one section of code that refers to nothing, and need no linker.
std::optional<Image> takeSelfContained(llvm::StringRef object, llvm::StringRef symbol);

std::unique_ptr<Linker> createOrcLinker();
std::unique_ptr<Linker> createDyldLinker();

// The target's words.
struct WordFormat {
  unsigned size;
  llvm::endianness order;

  uint64_t read(const uint8_t* place) const {
    return size == 8 ? llvm::support::endian::read64(place, order) : llvm::support::endian::read32(place, order);
  }
  void write(uint8_t* place, uint64_t value) const {
    if (size == 8) return llvm::support::endian::write64(place, value, order);
    llvm::support::endian::write32(place, static_cast<uint32_t>(value), order);
  }
  [[nodiscard]] uint64_t truncate(uint64_t value) const { return size == 8 ? value : static_cast<uint32_t>(value); }
};

}  // namespace thresher::shark
