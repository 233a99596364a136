#include "vm/objects/Library.h"

#include <vector>

#include "vm/objects/Class.h"
#include "vm/support/Fatal.h"
#include "vm/support/Settings.h"

namespace thresher::library {
namespace {

uint32_t offsetOf(::thresher::Class& holder, std::string_view name) {
  const Field* field = holder.findField(name);
  if (field == nullptr) fatal("this JDK's {} has no field {}", holder.externalName(), name);
  return field->offset;
}

Method* methodOf(::thresher::Class& holder, std::string_view name, std::string_view descriptor) {
  Method* method = holder.findMethod(name, descriptor);
  if (method == nullptr) fatal("this JDK's {} has no method {}{}", holder.externalName(), name, descriptor);
  return method;
}

}  // namespace

#define UNTIL(last, ...)            \
  if (settings.release <= (last)) { \
    __VA_ARGS__                     \
  }
#define SINCE(first, ...)            \
  if (settings.release >= (first)) { \
    __VA_ARGS__                      \
  }
#define INSTEAD SINCE
#define FIELD(holder, name, type)
#define STATIC(holder, name, type)
#define HELD(name, type)
#define METHOD(holder, name, javaName, descriptor)

namespace {

struct Rows {
  Rows() {
#define CLASS(name, internalName) classes.push_back({&name##_class, internalName});
#define INJECTED(holder, name, type) injected.push_back({&holder##_class, &holder##_##name.offset, isReference<type>});
#include "vm/objects/Library.def"
#undef CLASS
#undef INJECTED
  }

  std::vector<KnownClass> classes;
  std::vector<InjectedField> injected;
};

const Rows& rows() {
  static const Rows& ofRelease = *new Rows;
  return ofRelease;
}

}  // namespace

std::span<const KnownClass> knownClasses() { return rows().classes; }
std::span<const InjectedField> injectedFields() { return rows().injected; }

#undef FIELD
#undef STATIC
#undef HELD
#undef METHOD

void findMembers() {
#define CLASS(name, internalName)
#define INJECTED(holder, name, type)
#define FIELD(holder, name, type) holder##_##name.offset = offsetOf(*holder##_class, #name);
#define STATIC FIELD
#define HELD(name, type) \
  Thread_##name.offset = offsetOf(*(FieldHolder_class != nullptr ? FieldHolder_class : Thread_class), #name);
#define METHOD(holder, name, javaName, descriptor) holder##_##name = methodOf(*holder##_class, javaName, descriptor);
#include "vm/objects/Library.def"
}

}  // namespace thresher::library
