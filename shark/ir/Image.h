// Linked machine code that runs wherever it is put: what the back end makes, and what a cache or a server passes on.
// All that depends on an address is a whole word, of the target's size and byte order, so placing an image takes no
// knowledge of any instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "vm/code/FrameMap.h"
#include "vm/support/Fields.h"

namespace thresher::shark {

// A word of the image, perhaps unaligned, to which an address is added.
struct Fixup {
  enum class Kind : uint8_t {
    Image,     // the image's own
    Function,  // that of `function`
    Distance,  // that of `function`, less the image's
  };

  uint32_t offset = 0;
  Kind kind = Kind::Image;
  std::string function;  // of the C library or the C compiler's runtime

  bool operator==(const Fixup&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    forEachField(*this, archive);
  }
};

struct Image {
  static constexpr size_t alignment = 64;

  std::vector<uint8_t> bytes;
  uint32_t entry = 0;  // an offset
  std::vector<Fixup> fixups;
  // The .eh_frame section among the bytes, if it was asked for and the target has one.
  uint32_t unwindOffset = 0;
  uint32_t unwindSize = 0;
  FrameMap frameMap;

  bool operator==(const Image&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    forEachField(*this, archive);
  }
};

}  // namespace thresher::shark
