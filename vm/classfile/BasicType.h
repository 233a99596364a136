// The JVM's primitive types, and the Slot in which locals, operands and arguments hold any of them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace thresher {

// The primitives have their `newarray` codes.
enum class BasicType : uint8_t { Boolean = 4, Char, Float, Double, Byte, Short, Int, Long, Reference, Void };

// The type whose descriptor starts with `letter`.
constexpr BasicType basicTypeOf(char letter) {
  switch (letter) {
    case 'Z': return BasicType::Boolean;
    case 'C': return BasicType::Char;
    case 'F': return BasicType::Float;
    case 'D': return BasicType::Double;
    case 'B': return BasicType::Byte;
    case 'S': return BasicType::Short;
    case 'I': return BasicType::Int;
    case 'J': return BasicType::Long;
    case 'V': return BasicType::Void;
    default: return BasicType::Reference;
  }
}

constexpr char descriptorLetter(BasicType type) {
  return "ZCFDBSIJLV"[static_cast<int>(type) - static_cast<int>(BasicType::Boolean)];
}

// Bytes in a variable of C's. A reference may take fewer in the heap.
constexpr size_t sizeOf(BasicType type) {
  switch (type) {
    case BasicType::Boolean:
    case BasicType::Byte: return 1;
    case BasicType::Char:
    case BasicType::Short: return 2;
    case BasicType::Float:
    case BasicType::Int: return 4;
    case BasicType::Double:
    case BasicType::Long: return 8;
    case BasicType::Reference: return sizeof(void*);
    default: return 0;
  }
}

// Locals or operand-stack entries that a value takes.
constexpr unsigned slotsOf(BasicType type) {
  if (type == BasicType::Void) return 0;
  return type == BasicType::Long || type == BasicType::Double ? 2 : 1;
}

// A value is in the low bits, whatever the byte order. Types narrower than int are widened to int; the bits above
// an int or a float mean nothing. A long or a double is wholly in the first of its two slots.
using Slot = uint64_t;

template <class T>
constexpr Slot toSlot(T value) {
  if constexpr (std::is_pointer_v<T>)
    return reinterpret_cast<uintptr_t>(value);
  else if constexpr (sizeof(T) == 8)
    return std::bit_cast<uint64_t>(value);
  else if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<uint32_t>(value);
  else
    return static_cast<uint32_t>(static_cast<int32_t>(value));
}

template <class T>
constexpr T fromSlot(Slot slot) {
  if constexpr (std::is_pointer_v<T>)
    return reinterpret_cast<T>(static_cast<uintptr_t>(slot));
  else if constexpr (sizeof(T) == 8)
    return std::bit_cast<T>(slot);
  else if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(static_cast<uint32_t>(slot));
  else
    return static_cast<T>(static_cast<uint32_t>(slot));
}

}  // namespace thresher
