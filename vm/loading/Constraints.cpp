#include "vm/loading/Constraints.h"

#include "vm/heap/Lifetime.h"
#include "vm/loading/Descriptions.h"
#include "vm/loading/Loading.h"
#include "vm/objects/Names.h"
#include "vm/threads/Thread.h"

namespace thresher {

// A node of a union-find forest. Only a root's `definer` counts; it is empty while no class is loaded.
struct Constraint {
  std::shared_ptr<Constraint> parent;
  std::weak_ptr<const char> definer;
  unsigned rank = 0;
};

namespace {

Constraint& rootOf(std::shared_ptr<Constraint>& constraint) {
  while (constraint->parent != nullptr) constraint = constraint->parent;
  return *constraint;
}

bool admit(Constraint& root, const Identity& definer) {
  if (root.definer.expired()) root.definer = definer;
  return definer == nullptr || root.definer.lock() == definer;
}

Class* recorded(const Loader& loader, const Symbol* name) {
  const auto found = loader.classes.find(name);
  return found == loader.classes.end() ? nullptr : found->second;
}

std::shared_ptr<Constraint>& constraintOn(Loader& loader, const Symbol* name) {
  std::shared_ptr<Constraint>& constraint = loader.constraints[name];
  if (constraint == nullptr) {
    loader.keep(name->text());
    constraint = std::make_shared<Constraint>();
    if (const Class* type = recorded(loader, name)) constraint->definer = type->loader->identity;
  }
  rootOf(constraint);
  return constraint;
}

bool agreeOn(Loader& one, Loader& other, const Symbol* name) {
  const std::scoped_lock guard(classLock());
  const Class* ones = recorded(one, name);
  const Class* others = recorded(other, name);
  if (ones != nullptr && others != nullptr) return ones == others;
  std::shared_ptr<Constraint> upper = constraintOn(one, name);
  std::shared_ptr<Constraint> lower = constraintOn(other, name);
  if (upper == lower) return true;
  if (upper->rank < lower->rank) std::swap(upper, lower);
  if (!admit(*upper, lower->definer.lock())) return false;
  upper->rank = std::max(upper->rank, lower->rank + 1);
  lower->parent = upper;
  return true;
}

// The first class that the descriptor names, and that `isAgreed` denies.
std::optional<std::string_view> firstDisputed(const Symbol* descriptor, auto isAgreed) {
  std::string_view rest = descriptor->text();
  for (size_t start = rest.find('L'); start != std::string_view::npos; start = rest.find('L')) {
    const size_t end = rest.find(';', start);
    const std::string_view name = rest.substr(start + 1, end - start - 1);
    // Only the JDK's loaders can define such a name, so it means one class everywhere.
    if (!name.starts_with("java/") && !isAgreed(name)) return name;
    rest.remove_prefix(end + 1);
  }
  return std::nullopt;
}

Result<void> constrainOverride(Thread& thread, const Method& method, const Class& overridden) {
  const Class& type = *method.holder;
  const auto disputed = constrainLoaders(*type.loader, *overridden.loader, method.descriptor);
  if (!disputed) return {};
  return thread.raise(Error::Linkage,
                      "loader constraint violation for class {0}: when selecting overriding method '{1}' the class "
                      "loader {2} of the selected method's type {0}, and the class loader {3} for its super type {4} "
                      "have different Class objects for the type {5} used in the signature ({6})",
                      type.externalName(), method.externalName(), describeLoader(*type.loader),
                      describeLoader(*overridden.loader), overridden.externalName(), withDots(*disputed),
                      describePlacesWithParents(type, overridden));
}

}  // namespace

std::optional<std::string_view> constrainLoaders(Loader& one, Loader& other, const Symbol* descriptor) {
  if (&one == &other) return std::nullopt;
  SymbolOwner symbols;
  return firstDisputed(descriptor, [&](std::string_view name) { return agreeOn(one, other, symbols.intern(name)); });
}

bool loadersAlreadyAgree(Loader& one, Loader& other, const Symbol* descriptor) {
  const auto isLoadedInBoth = [&](std::string_view name) {
    SymbolOwner symbols;
    const Symbol* symbol = symbols.find(name);
    const Class* type = symbol == nullptr ? nullptr : findLoadedClass(one, symbol);
    return type != nullptr && type == findLoadedClass(other, symbol);
  };
  return &one == &other || !firstDisputed(descriptor, isLoadedInBoth);
}

Result<void> constrainOverrides(Thread& thread, Class& type) {
  if (type.super == nullptr || type.isInterface() || type.loader == &bootLoader()) return {};
  for (uint32_t i = 0; i < type.super->vtableLength; i++) {
    const Method& method = *type.vtable()[i];
    if (method.holder == &type) TRY(constrainOverride(thread, method, *type.super->vtable()[i]->holder));
  }
  for (const Class* interface : type.super->allInterfaces) {
    if (interface->loader == type.loader || interface->loader == &bootLoader()) continue;
    for (const Method* inherited : interface->methods) {
      const Method* method = type.findMethod(inherited->name, inherited->descriptor);
      if (method != nullptr && !method->is(acc::Static | acc::Private) && !inherited->is(acc::Static | acc::Private)) {
        TRY(constrainOverride(thread, *method, *interface));
      }
    }
  }
  return {};
}

Result<Class*> recordClass(Thread& thread, Loader& loader, Class& type) {
  bool isAdmitted = false;
  {
    const std::scoped_lock guard(classLock());
    if (Class* earlier = recorded(loader, type.name)) return earlier;
    const auto constraint = loader.constraints.find(type.name);
    isAdmitted = constraint == loader.constraints.end() || admit(rootOf(constraint->second), type.loader->identity);
    if (isAdmitted) loader.classes.emplace(type.name, &type);
  }
  if (!isAdmitted) {
    return thread.raise(Error::Linkage,
                        "loader constraint violation: loader {} wants to load {} {}. A different {} with the same name "
                        "was previously loaded by another loader.",
                        describeLoader(loader), describeKind(type), type.externalName(), describeKind(type));
  }
  if (type.lifetime != loader.lifetime) loader.lifetime->retain(&type);
  return &type;
}

}  // namespace thresher
