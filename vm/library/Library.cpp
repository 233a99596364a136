#include "vm/library/Library.h"

#include <array>

#include "vm/classes/Class.h"
#include "vm/support/Fatal.h"

namespace thresher::library {
namespace {

uint32_t offsetOf(::thresher::Class& holder, std::string_view name) {
  for (const Field& field : holder.fields) {
    if (field.name()->text() == name) return field.offset;
  }
  fatal("this JDK's {} has no field {}", holder.externalName(), name);
}

Method* methodOf(::thresher::Class& holder, std::string_view name, std::string_view descriptor) {
  Method* method = holder.findMethod(name, descriptor);
  if (method == nullptr) fatal("this JDK's {} has no method {}{}", holder.externalName(), name, descriptor);
  return method;
}

}  // namespace

#define FIELD(holder, name, type)
#define STATIC(holder, name, type)
#define METHOD(holder, name, javaName, descriptor)

std::span<const KnownClass> knownClasses() {
#define CLASS(name, internalName) KnownClass{&name##_class, internalName},
#define INJECTED(holder, name)
  static constexpr std::array rows{
#include "vm/library/Library.def"
  };
#undef CLASS
#undef INJECTED
  return rows;
}

#define CLASS(name, internalName)

std::span<const InjectedField> injectedFields() {
#define INJECTED(holder, name) InjectedField{&holder##_class, &holder##_##name.offset},
  static constexpr std::array rows{
#include "vm/library/Library.def"
  };
#undef INJECTED
  return rows;
}

#undef FIELD
#undef STATIC
#undef METHOD

void findMembers() {
#define INJECTED(holder, name)
#define FIELD(holder, name, type) holder##_##name.offset = offsetOf(*holder##_class, #name);
#define STATIC FIELD
#define METHOD(holder, name, javaName, descriptor) holder##_##name = methodOf(*holder##_class, javaName, descriptor);
#include "vm/library/Library.def"
}

}  // namespace thresher::library
