// System.arraycopy. Its messages are HotSpot's.
#include <atomic>
#include <string>
#include <utility>

#include "vm/allocation/Allocation.h"
#include "vm/objects/Class.h"
#include "vm/support/WholeMoves.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

std::string elementName(const Class& array) {
  return array.elementType == BasicType::Reference ? "object array" : array.component->externalName();
}

Thrown raiseTypeMismatch(Thread& thread, const std::string& source, const std::string& target) {
  return thread.raise(Error::ArrayStore, "arraycopy: type mismatch: can not copy {}[] into {}[]", source, target);
}

Result<void> checkTypes(Thread& thread, const Class& source, const Class& target) {
  if (!source.isArray()) {
    return thread.raise(Error::ArrayStore, "arraycopy: source type {} is not an array", source.externalName());
  }
  if (!target.isArray()) {
    return thread.raise(Error::ArrayStore, "arraycopy: destination type {} is not an array", target.externalName());
  }
  if (source.elementType != target.elementType)
    return raiseTypeMismatch(thread, elementName(source), elementName(target));
  return {};
}

bool areInBounds(Array& source, int32_t sourceIndex, Array& target, int32_t targetIndex, int32_t length) {
  return (sourceIndex | targetIndex | length) >= 0 && length <= source.length() - sourceIndex &&
         length <= target.length() - targetIndex;
}

Thrown raiseOutOfBounds(Thread& thread, Array& source, int64_t sourceIndex, Array& target, int64_t targetIndex,
                        int64_t length) {
  const auto raise = [&](const char* what, int64_t index, Array& array) {
    return thread.raise(Error::ArrayIndexOutOfBounds, "arraycopy: {} index {} out of bounds for {}[{}]", what, index,
                        elementName(array.type()), array.length());
  };
  if (sourceIndex < 0) return raise("source", sourceIndex, source);
  if (targetIndex < 0) return raise("destination", targetIndex, target);
  if (length < 0) return thread.raise(Error::ArrayIndexOutOfBounds, "arraycopy: length {} is negative", length);
  if (sourceIndex + length > source.length()) return raise("last source", sourceIndex + length, source);
  return raise("last destination", targetIndex + length, target);
}

Thrown raiseElementMismatch(Thread& thread, const Class& given, const Class& wanted) {
  if (!wanted.isSubtypeOf(given)) return raiseTypeMismatch(thread, given.externalName(), wanted.externalName());
  return thread.raise(Error::ArrayStore,
                      "arraycopy: element type mismatch: can not cast one of the elements of {}[] to the type of "
                      "the destination array, {}",
                      given.externalName(), wanted.externalName());
}

template <class Bits>
const Class& classOf(const Object& object) {
  return *static_cast<const Class*>(decodeReference(*reinterpret_cast<const Bits*>(&object)));
}

// Counts the elements before the first that does not fit, and copies them. The arrays differ, since their types do.
template <class Bits>
size_t copyFitting(Array& source, size_t sourceIndex, Array& target, size_t targetIndex, size_t length) {
  Bits* const from = source.data<Bits>() + sourceIndex;
  Bits* const to = target.data<Bits>() + targetIndex;
  const Class& wanted = *target.type().component;
  size_t done = 0;
  for (; done < length; done++) {
    const Bits element = std::atomic_ref(from[done]).load(std::memory_order_relaxed);
    if (element != 0) {
      const Class& type = classOf<Bits>(*static_cast<Object*>(decodeReference(element)));
      if (&type != &wanted && !type.isSubtypeOf(wanted)) break;
    }
    std::atomic_ref(to[done]).store(element, std::memory_order_relaxed);
  }
  markCards(to, done * sizeof(Bits));
  return done;
}

[[gnu::noinline]] int64_t copyAnyElements(Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex,
                                          int32_t length) {
  return tryCopyArray(source, sourceIndex, target, targetIndex, length) ? 1 : 0;
}

// The cards are marked first, so that nothing has to be kept across the move.
template <class Bits>
int64_t copyReferences(Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex, int32_t length) {
  if (source == nullptr || target == nullptr) return 0;
  const Class& type = classOf<Bits>(*source);
  const Class& targetType = classOf<Bits>(*target);
  if (type.elementType != BasicType::Reference ||
      (&type != &targetType && targetType.component != library::Object_class)) [[unlikely]]
    return copyAnyElements(source, sourceIndex, target, targetIndex, length);
  auto& from = static_cast<Array&>(*source);
  auto& to = static_cast<Array&>(*target);
  if (!areInBounds(from, sourceIndex, to, targetIndex, length)) return 0;
  Bits* const start = to.data<Bits>() + targetIndex;
  const size_t bytes = length * sizeof(Bits);
  if (to.lockWord().isOld()) [[unlikely]]
    markCards(start, bytes);
  moveElementsOf<Bits>(start, from.data<Bits>() + sourceIndex, static_cast<int64_t>(bytes));
  return 1;
}

}  // namespace

ArrayCopier referenceCopier() { return compressesReferences() ? copyReferences<uint32_t> : copyReferences<uintptr_t>; }

bool tryCopyArray(Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex, int32_t length) {
  if (source == nullptr || target == nullptr) return false;
  const Class& type = source->type();
  const Class& targetType = target->type();
  if (!type.isArray()) return false;
  if (&type != &targetType && (!targetType.isArray() || type.elementType != targetType.elementType ||
                               !type.component->isSubtypeOf(*targetType.component))) {
    return false;
  }
  auto& from = static_cast<Array&>(*source);
  auto& to = static_cast<Array&>(*target);
  if (!areInBounds(from, sourceIndex, to, targetIndex, length)) return false;
  const size_t size = sizeInHeap(type.elementType);
  char* const start = to.data<char>() + (targetIndex * size);
  moverFor(size)(start, from.data<char>() + (sourceIndex * size), static_cast<int64_t>(length * size));
  if (type.elementType == BasicType::Reference && to.lockWord().isOld()) markCards(start, length * size);
  return true;
}

Result<void> copyArray(Thread& thread, Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex,
                       int32_t length) {
  if (tryCopyArray(source, sourceIndex, target, targetIndex, length)) return {};
  if (source == nullptr || target == nullptr) return thread.raise(Error::NullPointer);
  TRY(checkTypes(thread, source->type(), target->type()));
  auto& from = static_cast<Array&>(*source);
  auto& to = static_cast<Array&>(*target);
  if (!areInBounds(from, sourceIndex, to, targetIndex, length))
    return raiseOutOfBounds(thread, from, sourceIndex, to, targetIndex, length);
  const auto copy = compressesReferences() ? copyFitting<uint32_t> : copyFitting<uintptr_t>;
  if (std::cmp_equal(copy(from, sourceIndex, to, targetIndex, length), length)) return {};
  return raiseElementMismatch(thread, *from.type().component, *to.type().component);
}

}  // namespace thresher
