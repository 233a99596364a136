// Code that a program has handed to the VM, as a graph holds it. See docs/snippets.md.
#pragma once

#include <cstdint>
#include <string>

#include "vm/support/Fields.h"

namespace thresher::shark {

// The enumerations are numbered as in the package thresher.snippets.
struct Snippet {
  enum class Form : uint8_t { Bytes, Assembly, Llvm };
  enum class Effects : uint8_t { Pure, Reads, Writes, Unknown };

  std::string name;
  // A letter for the result, then one for each parameter: a descriptor's, or for a vector the number of its lanes.
  std::string signature;
  Form form = Form::Bytes;
  std::string code;
  Effects effects = Effects::Unknown;
  std::string clobbers;  // registers, separated by spaces

  bool operator==(const Snippet&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    forEachField(*this, archive);
  }
};

// Of a letter in a signature: 0 unless it is a vector's. A lane has 64 bits.
constexpr unsigned lanesOf(char letter) { return letter >= '2' && letter <= '8' ? letter - '0' : 0; }

}  // namespace thresher::shark
