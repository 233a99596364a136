#include "vm/linking/Boxes.h"

#include <array>
#include <atomic>

#include "vm/allocation/Allocation.h"
#include "vm/linking/Initialization.h"
#include "vm/objects/Class.h"

namespace thresher {
namespace {

// In the order of BasicType.
constexpr std::array boxClasses{&library::Boolean_class, &library::Character_class, &library::Float_class,
                                &library::Double_class,  &library::Byte_class,      &library::Short_class,
                                &library::Integer_class, &library::Long_class};

// A box has one instance field.
const Field& valueField(size_t box) {
  static const auto fields = [] {
    std::array<const Field*, boxClasses.size()> found{};
    for (size_t i = 0; i < found.size(); i++) {
      for (const Field& field : (*boxClasses[i])->fields) {
        if (!field.is(acc::Static)) found[i] = &field;
      }
    }
    return found;
  }();
  return *fields[box];
}

}  // namespace

Result<Object*> box(Thread& thread, BasicType type, Slot value) {
  if (type == BasicType::Reference) return fromSlot<Object*>(value);
  if (type == BasicType::Void) return nullptr;
  const size_t index = static_cast<size_t>(type) - static_cast<size_t>(BasicType::Boolean);
  Class& boxClass = **boxClasses[index];
  if (!boxClass.isInitialized()) TRY(initializeClass(thread, boxClass));
  Object* object = TRY(allocateInstance(thread, boxClass));
  storeValue(object->address<char>(valueField(index).offset), type, value);
  std::atomic_thread_fence(std::memory_order_release);
  return object;
}

Unboxed unbox(Object& object) {
  for (size_t index = 0; index < boxClasses.size(); index++) {
    if (&object.type() != *boxClasses[index]) continue;
    const Field& field = valueField(index);
    return {field.type, loadValue(object.address<char>(field.offset), field.type)};
  }
  return {BasicType::Reference, toSlot(&object)};
}

}  // namespace thresher
