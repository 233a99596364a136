// A private field of a library class that may never be loaded. It is looked up in the first object that has it. A leaf
// refuses an object that has not, so a release that changes the field's name or type runs its own Java code.
#pragma once

#include <atomic>
#include <string_view>

#include "vm/objects/Class.h"

namespace thresher::leaves {

class Member {
 public:
  constexpr Member(std::string_view className, std::string_view name, std::string_view descriptor)
      : className_(className), name_(name), descriptor_(descriptor) {}

  // Both give null for a null object, and for one of another class.
  template <class T>
  T* in(Object* object) {
    const Field* field = fieldIn(object);
    return field == nullptr ? nullptr : object->address<T>(field->offset);
  }
  template <class T = Array>
  T* of(Object* object) {
    const Field* field = fieldIn(object);
    return field == nullptr ? nullptr : object->get<T*>(field->offset);
  }
  // Of a reference that the object is known to have.
  void set(Object& object, Object* value) { object.set(fieldIn(&object)->offset, value); }

 private:
  const Field* fieldIn(Object* object) {
    if (object == nullptr) return nullptr;
    const Field* field = field_.load(std::memory_order_acquire);
    if (field == nullptr) [[unlikely]]
      return search(object->type());
    return object->type().isSubtypeOf(*field->holder) ? field : nullptr;
  }
  const Field* search(const Class& type);

  std::string_view className_;
  std::string_view name_;
  std::string_view descriptor_;
  std::atomic<const Field*> field_{nullptr};
};

}  // namespace thresher::leaves
