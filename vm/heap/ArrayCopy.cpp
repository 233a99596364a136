// System.arraycopy. Its messages are HotSpot's.
#include <atomic>
#include <cstring>
#include <string>

#include "vm/classes/Loading.h"
#include "vm/heap/Allocation.h"
#include "vm/heap/Heap.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

// memmove may go byte by byte. A chunk is moved with loads and stores at least as wide as its elements, and the fence
// keeps the compiler from turning the loop back into memmove.
template <class T, size_t count>
void moveChunk(const T* from, T* to) {
  T chunk[count];
  for (size_t i = 0; i < count; i++) chunk[i] = from[i];
  for (size_t i = 0; i < count; i++) to[i] = chunk[i];
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

template <class T>
void moveElements(Array& source, size_t sourceIndex, Array& target, size_t targetIndex, size_t length) {
  constexpr size_t chunk = 32 / sizeof(T);
  const T* from = source.data<T>() + sourceIndex;
  T* to = target.data<T>() + targetIndex;
  if constexpr (sizeof(T) == 1) {
    std::memmove(to, from, length);
  } else if (&source != &target || targetIndex < sourceIndex) {
    size_t done = 0;
    for (; done + chunk <= length; done += chunk) moveChunk<T, chunk>(from + done, to + done);
    for (; done < length; done++) moveChunk<T, 1>(from + done, to + done);
  } else {
    for (; length >= chunk; length -= chunk) moveChunk<T, chunk>(from + length - chunk, to + length - chunk);
    for (; length > 0; length--) moveChunk<T, 1>(from + length - 1, to + length - 1);
  }
}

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

// The arrays differ, since their types do.
Result<void> copyCheckingEach(Thread& thread, Array& source, size_t sourceIndex, Array& target, size_t targetIndex,
                              size_t length) {
  const Class& given = *source.type().component;
  const Class& wanted = *target.type().component;
  for (size_t i = 0; i < length; i++) {
    Object* element = std::atomic_ref(source.data<Object*>()[sourceIndex + i]).load(std::memory_order_relaxed);
    if (element != nullptr && !element->type().isSubtypeOf(wanted)) {
      if (!wanted.isSubtypeOf(given)) return raiseTypeMismatch(thread, given.externalName(), wanted.externalName());
      return thread.raise(Error::ArrayStore,
                          "arraycopy: element type mismatch: can not cast one of the elements of {}[] to the type of "
                          "the destination array, {}",
                          given.externalName(), wanted.externalName());
    }
    storeReference(target.data<Object*>() + targetIndex + i, element);
  }
  return {};
}

}  // namespace

Result<void> copyArray(Thread& thread, Object* source, int32_t sourceIndex, Object* target, int32_t targetIndex,
                       int32_t length) {
  if (source == nullptr || target == nullptr) return thread.raise(Error::NullPointer);
  const Class& sourceType = source->type();
  const Class& targetType = target->type();
  if (&sourceType != &targetType || !sourceType.isArray()) TRY(checkTypes(thread, sourceType, targetType));

  auto& from = static_cast<Array&>(*source);
  auto& to = static_cast<Array&>(*target);
  if ((sourceIndex | targetIndex | length) < 0 || length > from.length() - sourceIndex ||
      length > to.length() - targetIndex) [[unlikely]] {
    return raiseOutOfBounds(thread, from, sourceIndex, to, targetIndex, length);
  }
  if (&sourceType != &targetType && !sourceType.component->isSubtypeOf(*targetType.component)) {
    return copyCheckingEach(thread, from, sourceIndex, to, targetIndex, length);
  }
  // References too: a write barrier would have to cover this range.
  switch (sizeOf(sourceType.elementType)) {
    case 1: moveElements<uint8_t>(from, sourceIndex, to, targetIndex, length); break;
    case 2: moveElements<uint16_t>(from, sourceIndex, to, targetIndex, length); break;
    case 4: moveElements<uint32_t>(from, sourceIndex, to, targetIndex, length); break;
    default: moveElements<uint64_t>(from, sourceIndex, to, targetIndex, length); break;
  }
  // The loops may have kept only pointers past the arrays' ends.
  heap::keepAlive(source);
  heap::keepAlive(target);
  return {};
}

}  // namespace thresher
