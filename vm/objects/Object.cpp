#include "vm/objects/Object.h"
#include "vm/objects/ClassDetails.h"

namespace thresher {
namespace {

std::memory_order orderOf(bool isVolatile) {
  return isVolatile ? std::memory_order_seq_cst : std::memory_order_relaxed;
}

template <class T>
Slot load(const void* place, bool isVolatile) {
  const std::atomic_ref variable(*static_cast<T*>(const_cast<void*>(place)));
  return toSlot(isVolatile ? variable.load() : variable.load(std::memory_order_relaxed));
}

template <class T>
void store(void* place, Slot value, bool isVolatile) {
  const std::atomic_ref variable(*static_cast<T*>(place));
  isVolatile ? variable.store(fromSlot<T>(value)) : variable.store(fromSlot<T>(value), std::memory_order_relaxed);
}

}  // namespace

uint64_t sizeOf(Object& object) {
  const Class& type = object.type();
  uint64_t bytes = &type == library::Class_class ? Class::ofMirror(object).details->staticsEnd : type.instanceSize;
  if (type.isArray())
    bytes = Array::dataOffset + (uint64_t{sizeInHeap(type.elementType)} * static_cast<Array&>(object).length());
  return (bytes + cellAlignment - 1) & ~uint64_t{cellAlignment - 1};
}

Slot loadValue(const void* place, BasicType type, bool isVolatile) {
  switch (type) {
    case BasicType::Boolean: return load<uint8_t>(place, isVolatile);
    case BasicType::Byte: return load<int8_t>(place, isVolatile);
    case BasicType::Char: return load<uint16_t>(place, isVolatile);
    case BasicType::Short: return load<int16_t>(place, isVolatile);
    case BasicType::Float:
    case BasicType::Int: return load<int32_t>(place, isVolatile);
    case BasicType::Double:
    case BasicType::Long: return load<int64_t>(place, isVolatile);
    case BasicType::Reference: return toSlot(ReferenceSlot(const_cast<void*>(place)).load(orderOf(isVolatile)));
    case BasicType::Void: break;
  }
  return 0;
}

void storeValue(void* place, BasicType type, Slot value, bool isVolatile) {
  switch (type) {
    case BasicType::Boolean: return store<uint8_t>(place, value & 1, isVolatile);
    case BasicType::Byte: return store<uint8_t>(place, value, isVolatile);
    case BasicType::Char:
    case BasicType::Short: return store<uint16_t>(place, value, isVolatile);
    case BasicType::Float:
    case BasicType::Int: return store<uint32_t>(place, value, isVolatile);
    case BasicType::Double:
    case BasicType::Long: return store<uint64_t>(place, value, isVolatile);
    case BasicType::Reference: return ReferenceSlot(place).store(fromSlot<Object*>(value), orderOf(isVolatile));
    case BasicType::Void: break;
  }
}

}  // namespace thresher
