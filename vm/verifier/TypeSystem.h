// The types that one class file speaks of, and which may stand for which (JVMS 4.10.1.2).
#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "vm/verifier/Type.h"
#include "vm/verifier/TypeChecker.h"

namespace thresher::verifier {

// The answer, or a thrown Rejection.
inline bool answer(const Result<bool>& result) {
  if (!result.ok()) throw Rejection{Rejection::Kind::Pending, {}};
  return result.value();
}

class TypeSystem {
 public:
  struct Known {
    Type object, string, type, throwable, methodHandle, methodType, cloneable, serializable;
    const Symbol* constructor;
  };

  // One Type for each value, whatever its width.
  struct MemberType {
    std::span<const Type> parameters;
    Type result;  // a field's type; Top for void
  };

  TypeSystem(const ClassFile& file, const Symbol* name, Hierarchy& hierarchy);

  bool isAssignable(Type from, Type to) { return from == to || to == Type::Top || isSubtype(from, to); }
  // Whether protected members may be used on it. Here an Object does not pass for an interface.
  bool isSelfOrSubclass(Type type);

  Type named(std::string_view name) { return Type(symbols_.intern(name)); }
  // Of a field descriptor.
  Type typeOf(std::string_view descriptor);
  Type arrayOf(Type component);
  // Of an array.
  Type componentOf(Type array) { return array == arrayOfHidden_ ? self : typeOf(array.component()); }
  // Of a Class constant.
  [[nodiscard]] Type typeOfClass(uint16_t index) const {
    return index == file_.thisClass ? self : Type(file_.constants[index].symbol);
  }
  // Of a member reference.
  [[nodiscard]] Type holderOf(uint16_t index) const { return typeOfClass(file_.constants[index].first); }
  // Of a member reference or a dynamic constant. The span lasts until the next call.
  MemberType typeOfMember(uint16_t index);

  const Known& known;
  const Type self;

 private:
  // Where a descriptor's types are in `types_`: its parameters, then its result. `end` is 0 until it is first used.
  struct Range {
    uint32_t start;
    uint32_t end;
  };

  bool isSubtype(Type from, Type to);

  const ClassFile& file_;
  Hierarchy& hierarchy_;
  SymbolOwner symbols_;
  // No descriptor can name a hidden class, or an array of it. Top until that is needed.
  Type arrayOfHidden_;
  std::pmr::monotonic_buffer_resource unlisted_;
  std::vector<Range> descriptors_;  // by the index of the text
  std::vector<Type> types_;
};

}  // namespace thresher::verifier
