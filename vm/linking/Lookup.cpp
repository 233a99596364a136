#include "vm/linking/Lookup.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <unordered_set>

#include "vm/loading/Loader.h"

namespace thresher {
namespace {

bool isInherited(const Method* method) { return method != nullptr && !method->is(acc::Private | acc::Static); }

bool mayDeclarePolymorphic(const Class& type) {
  return &type == library::MethodHandle_class ||
         (type.name->text() == "java/lang/invoke/VarHandle" && type.loader == &bootLoader());
}

}  // namespace

// An interface that is reached along several paths is searched once.
Field* lookupInInterfaces(const Class& type, const Symbol* name, const Symbol* descriptor) {
  std::vector<Class*> pending;
  std::ranges::reverse_copy(type.interfaces, std::back_inserter(pending));
  std::unordered_set<const Class*> seen;
  while (!pending.empty()) {
    Class* interface = pending.back();
    pending.pop_back();
    if (Field* field = interface->findField(name, descriptor)) return field;
    if (!interface->interfaces.empty() && seen.insert(interface).second) {
      std::ranges::reverse_copy(interface->interfaces, std::back_inserter(pending));
    }
  }
  return nullptr;
}

Field* lookupField(Class& type, const Symbol* name, const Symbol* descriptor) {
  for (Class* each = &type; each != nullptr; each = each->super) {
    if (Field* field = each->findField(name, descriptor)) return field;
    if (Field* field = lookupInInterfaces(*each, name, descriptor)) return field;
  }
  return nullptr;
}

Method* lookupMethod(const Class& type, const Symbol* name, const Symbol* descriptor) {
  for (const Class* each = &type; each != nullptr; each = each->super) {
    Method* method = each->findMethod(name, descriptor);
    if (method == nullptr) continue;
    // An interface has only the public instance methods of Object.
    if (each == &type || !type.isInterface() || (method->is(acc::Public) && !method->is(acc::Static))) return method;
  }
  const std::vector<Method*> defaults = defaultMethods(type, name, descriptor);
  if (defaults.size() == 1) return defaults.front();
  // Any of the others is a valid result, since selection starts afresh. One from the class's own loader adds no loader
  // constraint to the call.
  Method* foreign = nullptr;
  for (const Class* each : std::views::reverse(type.allInterfaces)) {
    Method* method = each->findMethod(name, descriptor);
    if (!isInherited(method)) continue;
    if (each->loader == type.loader) return method;
    if (foreign == nullptr) foreign = method;
  }
  return foreign;
}

bool isPolymorphic(const Method& method) {
  return method.is(acc::Native) && method.is(acc::Varargs) && mayDeclarePolymorphic(*method.holder);
}

Method* lookupPolymorphic(const Class& type, const Symbol* name, const Symbol* descriptor) {
  for (const Class* each = &type; each != nullptr; each = each->super) {
    if (!mayDeclarePolymorphic(*each)) continue;
    const auto found = std::ranges::find(each->methods, name, &Method::name);
    if (found == each->methods.end() || !isPolymorphic(**found)) return nullptr;
    // VarHandle's subclasses have ordinary methods with its accessors' names, and those are found first.
    const Method* ordinary = descriptor == nullptr ? nullptr : lookupMethod(type, name, descriptor);
    return ordinary == nullptr || ordinary == *found ? *found : nullptr;
  }
  return nullptr;
}

std::vector<Method*> defaultMethods(const Class& type, const Symbol* name, const Symbol* descriptor) {
  // Backwards, an interface comes before those that it extends.
  std::vector<Method*> specific;
  for (const Class* each : std::views::reverse(type.allInterfaces)) {
    Method* method = each->findMethod(name, descriptor);
    const auto hidesIt = [&](const Method* other) { return other->holder->isSubtypeOf(*each); };
    if (isInherited(method) && std::ranges::none_of(specific, hidesIt)) specific.push_back(method);
  }
  std::erase_if(specific, [](const Method* method) { return method->is(acc::Abstract); });
  std::ranges::reverse(specific);
  return specific;
}

}  // namespace thresher
