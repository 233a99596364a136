#include "vm/allocation/Allocation.h"

#include <algorithm>
#include <atomic>

#include "vm/heap/Heap.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/objects/Observer.h"
#include "vm/support/Fatal.h"
#include "vm/threads/Call.h"
#include "vm/threads/Continuations.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

constexpr int32_t maxArrayLength = INT32_MAX - 2;  // HotSpot's

// Zeros under a header, with no fence yet.
Result<Object*> allocate(Thread& thread, Class& type, size_t bytes, CellKind kind, int32_t length = -1) {
  void* listed = thread.freeLists.take(FreeLists::indexFor(kind, bytes));
  void* cell = listed != nullptr ? listed : heap::allocateCell(thread.freeLists.owner(), bytes, kind);
  if (cell == nullptr) return raiseOutOfMemory(thread);
  Object* object = Object::inCell(cell, type);
  if (length >= 0) object->set(Array::lengthOffset, length);
  // A mirror is not whole until it names its class, and a scanned array is the VM's own.
  if (listed == nullptr && &type != library::Class_class && kind != CellKind::Scanned) {
    notifyObservers(&Observer::allocated, thread, *object);
    // An observer may have let a collection in, and the caller's stores have no barrier until its next safepoint.
    if (kind != CellKind::Plain && object->lockWord().isOld()) markCards(object, bytes);
  }
  return object;
}

Object* allocatePastLimit(Thread& thread, Class& type, size_t bytes) {
  void* cell = thread.freeLists.take(FreeLists::indexFor(type.cellKind, bytes));
  if (cell == nullptr) cell = heap::allocateCellPastLimit(bytes, type.cellKind);
  return Object::inCell(cell, type);
}

uint64_t bytesOfArray(const Class& type, int32_t length) {
  return Array::dataOffset + (static_cast<uint64_t>(length) * sizeInHeap(type.elementType));
}

template <class T>
T* published(T* object) {
  std::atomic_thread_fence(std::memory_order_release);
  return object;
}

void copyFields(Object& original, Object& copy) {
  // In the widest aligned pieces, so that no field is torn. The copy is young, so it needs no barrier.
  const size_t size = original.type().instanceSize;
  const size_t first = Object::headerSize();
  const size_t firstLong = alignUp(first, sizeof(uint64_t));
  if (firstLong != first) copy.set(first, original.get<uint32_t>(first));
  for (size_t offset = firstLong; offset < size; offset += sizeof(uint64_t)) {
    copy.set(offset, std::atomic_ref(*original.address<uint64_t>(offset)).load(std::memory_order_relaxed));
  }
}

Thrown raiseNegativeSize(Thread& thread, int32_t length) {
  return thread.raise(Error::NegativeArraySize, "{}", length);
}

Result<Array*> allocateArrayIn(Thread& thread, Class& type, int32_t length, CellKind kind) {
  if (length < 0) return raiseNegativeSize(thread, length);
  const uint64_t bytes = bytesOfArray(type, length);
  if (length > maxArrayLength || bytes > SIZE_MAX / 2) {
    return raiseOutOfMemory(thread, "Requested array size exceeds VM limit");
  }
  return published(static_cast<Array*>(TRY(allocate(thread, type, bytes, kind, length))));
}

Result<Object*> registerIfContinuation(Thread& thread, Object* object) {
  if (object->type().isContinuation) [[unlikely]]
    TRY(registerContinuation(thread, *object));
  return object;
}

Result<Array*> allocateDimensions(Thread& thread, Class& type, std::span<const int32_t> lengths) {
  Array* array = TRY(allocateArray(thread, type, lengths.front()));
  if (lengths.size() == 1) return array;
  Class& rowType = *type.component;
  const uint64_t rowBytes = std::min<uint64_t>(bytesOfArray(rowType, lengths[1]), FreeLists::largestCell + 1);
  const size_t rowList = lengths.size() == 2 ? FreeLists::indexFor(rowType.cellKind, rowBytes) : FreeLists::none;
  for (int32_t index = 0; index < lengths.front(); index++) {
    void* cell = thread.freeLists.pop(rowList);
    Object* row =
        cell != nullptr ? Object::inCell(cell, rowType) : TRY(allocateDimensions(thread, rowType, lengths.subspan(1)));
    row->set(Array::lengthOffset, lengths[1]);
    array->referenceElement(index).store(published(row));
  }
  return published(array);
}

}  // namespace

Result<Object*> allocateInstance(Thread& thread, Class& type) {
  return registerIfContinuation(thread, published(TRY(allocate(thread, type, type.instanceSize, type.cellKind))));
}

Result<void> registerFinalizer(Thread& thread, Object& object) {
  if (!object.type().hasFinalizer) return {};
  VM_CHECK(library::Finalizer_class->isInitialized());  // early in the boot
  TRY(call(thread, *library::Finalizer_add, &object));
  return {};
}

Result<Array*> allocateArray(Thread& thread, Class& type, int32_t length) {
  return allocateArrayIn(thread, type, length, type.cellKind);
}

Result<Array*> allocateMultiArray(Thread& thread, Class& type, std::span<const int32_t> lengths) {
  // JVMS 6.5, multianewarray: even a count under an empty dimension must not be negative.
  for (const int32_t length : lengths) {
    if (length < 0) return raiseNegativeSize(thread, length);
  }
  return allocateDimensions(thread, type, lengths);
}

Result<Object*> allocateOversized(Thread& thread, Class& type, size_t bytes) {
  return published(TRY(allocate(thread, type, bytes, type.cellKind)));
}

Result<Array*> allocateScannedLongs(Thread& thread, int32_t length) {
  return allocateArrayIn(thread, primitiveArrayClass(BasicType::Long), length, CellKind::Scanned);
}

Object& materializeInstance(Thread& thread, Class& type) {
  VM_CHECK(!type.hasFinalizer);
  return *published(allocatePastLimit(thread, type, type.instanceSize));
}

Array& materializeArray(Thread& thread, Class& type, int32_t length) {
  auto* array = static_cast<Array*>(allocatePastLimit(thread, type, bytesOfArray(type, length)));
  array->set(Array::lengthOffset, length);
  return *published(array);
}

Object* allocateWithoutCollecting(Class& type, int32_t length) {
  void* cell = heap::takeCell(length < 0 ? type.instanceSize : bytesOfArray(type, length), type.cellKind);
  if (cell == nullptr) return nullptr;
  Object* object = Object::inCell(cell, type);
  if (length >= 0) object->set(Array::lengthOffset, length);
  return published(object);
}

Object* tryCloneInstance(Thread& thread, Object& original) {
  Class& type = original.type();
  void* cell = !type.isArray() && type.isCloneable() ? thread.freeLists.pop(type.freeList) : nullptr;
  if (cell == nullptr) return nullptr;
  Object* copy = Object::inCell(cell, type);
  copyFields(original, *copy);
  return published(copy);
}

Result<Object*> cloneObject(Thread& thread, Object& original) {
  Class& type = original.type();
  if (type.isArray()) {
    const int32_t length = static_cast<Array&>(original).length();
    Array* copy = TRY(allocateArray(thread, type, length));
    TRY(copyArray(thread, &original, 0, copy, 0, length));
    return published(copy);
  }
  if (!type.isCloneable()) {
    return thread.raiseMessage(Error::CloneNotSupported, type.externalName());
  }
  Object* copy = TRY(allocate(thread, type, type.instanceSize, type.cellKind));
  copyFields(original, *copy);
  TRY(registerFinalizer(thread, *published(copy)));
  return registerIfContinuation(thread, copy);
}

}  // namespace thresher
