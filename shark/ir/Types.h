// What a value of the graph can be, what can be known of a reference, and the kinds of memory.
#pragma once

#include <cstdint>

#include <algorithm>
#include <array>
#include <bit>
#include "shark/ir/Snippet.h"
#include "vm/classfile/BasicType.h"
#include "vm/support/Fields.h"

namespace thresher::shark {

// A class, method, object or function that the oracle has named.
enum class Ref : uint32_t { None };

// A Reference is a Java object or null. An Address is any other pointer: to the VM's metadata, to a function, or into
// an array. A Proof has no bits: it stands for a test that has passed. The vectors are numbered from
// FirstVector: see vectorType.
enum class Type : uint8_t { Void, Bool, Int, Long, Float, Double, Reference, Address, Proof, FirstVector };

constexpr Type typeOf(BasicType type) {
  switch (type) {
    case BasicType::Long: return Type::Long;
    case BasicType::Float: return Type::Float;
    case BasicType::Double: return Type::Double;
    case BasicType::Reference: return Type::Reference;
    case BasicType::Void: return Type::Void;
    default: return Type::Int;
  }
}
constexpr bool isFloating(Type type) { return type == Type::Float || type == Type::Double; }
constexpr bool isPointer(Type type) { return type == Type::Reference || type == Type::Address; }
constexpr bool takesTwoSlots(Type type) { return type == Type::Long || type == Type::Double; }

// A vector has a power of two of lanes. A mask is a vector of Booleans, each of which takes a byte in memory.
constexpr size_t mostLanes = 64;
constexpr size_t laneCounts = std::bit_width(mostLanes);
inline constexpr std::array laneTypes{BasicType::Boolean, BasicType::Byte,  BasicType::Short, BasicType::Int,
                                      BasicType::Long,    BasicType::Float, BasicType::Double};

constexpr Type vectorType(BasicType lane, size_t lanes) {
  const size_t kind = std::ranges::find(laneTypes, lane) - laneTypes.begin();
  return static_cast<Type>(static_cast<size_t>(Type::FirstVector) + (kind * laneCounts) + std::countr_zero(lanes));
}
constexpr bool isVector(Type type) {
  return type >= Type::FirstVector && type <= vectorType(laneTypes.back(), mostLanes);
}
constexpr size_t vectorIndex(Type vector) {
  return static_cast<size_t>(vector) - static_cast<size_t>(Type::FirstVector);
}
constexpr BasicType laneType(Type vector) { return laneTypes.at(vectorIndex(vector) / laneCounts); }
constexpr size_t laneCount(Type vector) { return size_t{1} << (vectorIndex(vector) % laneCounts); }
constexpr size_t vectorBytes(Type vector) { return laneCount(vector) * sizeOf(laneType(vector)); }
constexpr Type withLanes(Type vector, BasicType lane) { return vectorType(lane, laneCount(vector)); }
constexpr Type maskFor(Type vector) { return withLanes(vector, BasicType::Boolean); }
constexpr bool isMask(Type vector) { return laneType(vector) == BasicType::Boolean; }
constexpr bool hasFloatingLanes(Type vector) { return isFloating(typeOf(laneType(vector))); }
constexpr bool hasIntegerLanes(Type vector) { return !isMask(vector) && !hasFloatingLanes(vector); }

// How many slots the value takes when compiled code hands it to the VM.
constexpr size_t passedSlots(Type type) { return isVector(type) ? (vectorBytes(type) + 7) / 8 : 1; }

// Of a letter in a snippet's signature.
constexpr Type snippetType(char letter) {
  return lanesOf(letter) != 0 ? vectorType(BasicType::Long, lanesOf(letter)) : typeOf(basicTypeOf(letter));
}

// Booleans and bytes are one kind, as they are for baload.
constexpr BasicType elementKind(BasicType type) { return type == BasicType::Boolean ? BasicType::Byte : type; }

// What an array holds, as far as an instruction cares. None says nothing of an object, and Any that it is an array.
// The other values are those of elementKind.
enum class Elements : uint8_t { None, Any };
constexpr Elements elementsOf(BasicType type) {
  return type == BasicType::Void ? Elements::None : static_cast<Elements>(elementKind(type));
}
constexpr bool satisfies(Elements known, Elements wanted) {
  return wanted == Elements::None || known == wanted || (wanted == Elements::Any && known != Elements::None);
}

// What is known of a reference, or what an operation needs of it.
struct TypeFact {
  Ref type = Ref::None;  // it is null or an instance of this
  bool exact = false;
  bool nonNull = false;
  Elements elements = Elements::None;  // it is null or such an array

  [[nodiscard]] TypeFact orNull() const { return {type, exact, false, elements}; }
  bool operator==(const TypeFact&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    forEachField(*this, archive);
  }
};

// Accesses in different classes never overlap, but for Any. Each kind of element and each field has its own.
// Thread also covers what may change at a poll. Native is all memory outside the heap that Java can reach.
enum class Alias : uint32_t { Any, Immutable, Thread, Header, Native = 0x80 };
constexpr Alias elementAlias(BasicType type) { return static_cast<Alias>(elementKind(type)); }
constexpr Alias fieldAlias(uint32_t nameHash, uint32_t offset) {
  return static_cast<Alias>((nameHash + offset) | 0x100);
}

enum class Ordering : uint8_t { Plain, Opaque, Acquire, Release, Sequential };

// How much of Class::isSubtypeOf a test needs: all of it, the supertype slot alone, or a comparison of the class.
enum class SubtypeTest : uint8_t { Search, Slot, Exact };

}  // namespace thresher::shark
