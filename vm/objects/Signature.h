// A method descriptor reduced to what a call needs: basic types, and where the calling convention puts each.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "vm/classfile/BasicType.h"
#include "vm/objects/Code.h"
#include "vm/support/Symbol.h"

namespace thresher {

struct Signature {
  // Shared and immortal. Thread-safe.
  static const Signature& of(const Symbol* descriptor, bool hasReceiver);
  static const Signature& of(const std::vector<BasicType>& parameters, BasicType result);

  BasicType result = BasicType::Void;
  uint16_t slotCount = 0;  // of the parameters

  // For each place in the calling convention, the local variable that it holds. Unused places say 0.
  std::array<uint16_t, wordArguments> wordSlots{};
  std::array<uint16_t, floatArguments> floatSlots{};
  uint8_t wordCount = 0;
  uint8_t floatCount = 0;
  std::vector<uint16_t> overflowSlots;

  std::vector<BasicType> parameters;  // the receiver first
};

}  // namespace thresher
