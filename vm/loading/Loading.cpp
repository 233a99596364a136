#include "vm/loading/Loading.h"

#include <algorithm>
#include <array>

#include "vm/allocation/Strings.h"
#include "vm/heap/Lifetime.h"
#include "vm/heap/References.h"
#include "vm/loading/BootPath.h"
#include "vm/loading/ClassDigests.h"
#include "vm/loading/ClassList.h"
#include "vm/loading/Constraints.h"
#include "vm/loading/Definition.h"
#include "vm/loading/Layout.h"
#include "vm/loading/Mirrors.h"
#include "vm/loading/Modules.h"
#include "vm/objects/ClassDetails.h"
#include "vm/objects/Names.h"
#include "vm/support/Fatal.h"
#include "vm/threads/Call.h"
#include "vm/threads/Monitors.h"

namespace thresher {
namespace {

constexpr size_t longestName = UINT16_MAX;

constexpr std::array<std::pair<BasicType, std::string_view>, 9> primitiveNames{{{BasicType::Boolean, "boolean"},
                                                                                {BasicType::Char, "char"},
                                                                                {BasicType::Float, "float"},
                                                                                {BasicType::Double, "double"},
                                                                                {BasicType::Byte, "byte"},
                                                                                {BasicType::Short, "short"},
                                                                                {BasicType::Int, "int"},
                                                                                {BasicType::Long, "long"},
                                                                                {BasicType::Void, "void"}}};

Result<void> createPrimitive(Thread& thread, BasicType basicType, std::string_view name) {
  Class& type = *Lifetime::permanent().make<Class>(0);
  type.name = Symbol::intern(name);
  type.basicType = basicType;
  type.access = acc::Public | acc::Abstract | acc::Final;
  type.loader = &bootLoader();
  type.lifetime = &Lifetime::permanent();
  type.module = &javaBase();
  type.state = ClassState::Initialized;
  layOutSupertypes(type);
  primitiveClasses[static_cast<size_t>(basicType)] = &type;
  TRY(createMirror(thread, type));
  if (basicType != BasicType::Void) TRY(arrayClassOf(thread, type));
  return {};
}

// The parts of an array class's name. It may come from a program, and be anything.
struct ArrayName {
  explicit ArrayName(std::string_view name) : dimensions(name.find_first_not_of('[')) {
    if (dimensions > maxArrayDimensions) return;
    const std::string_view element = name.substr(dimensions);
    if (element.size() == 1 && std::string_view("ZCFDBSIJ").find(element) != std::string_view::npos) {
      primitive = &primitiveClass(basicTypeOf(element.front()));
    } else if (element.size() > 2 && element.front() == 'L' && element.back() == ';' && element[1] != '[') {
      className = element.substr(1, element.size() - 2);
    }
  }

  size_t dimensions;
  Class* primitive = nullptr;
  std::string_view className;  // empty if the element is primitive, or the name malformed
};

Result<Class*> findArrayClass(Thread& thread, Loader& loader, const ArrayName& name) {
  Class* type = name.primitive != nullptr ? name.primitive : TRY(findClass(thread, loader, name.className));
  for (size_t i = 0; type != nullptr && i < name.dimensions; i++) type = TRY(arrayClassOf(thread, *type));
  return type;
}

// JVMS 5.3.1.
Result<Class*> findBootClass(Thread& thread, std::string_view name) {
  std::optional<BootClass> found = readBootClass(name);
  if (!found) return nullptr;
  const Definition definition{bootLoader(), name, found->source};
  Class* type = TRY(found->parsed != nullptr ? deriveClass(thread, definition, std::move(found->parsed))
                                             : deriveClass(thread, definition, found->bytes));
  const std::scoped_lock guard(classLock());
  type->details->package->source = found->source;
  return type;
}

// JVMS 5.3.2.
Result<Class*> callLoadClass(Thread& thread, Loader& loader, std::string_view name) {
  Object* binaryName = TRY(newString(thread, withDots(name)));
  Method& method = *loader.object->type().vtable()[library::ClassLoader_loadClass->vtableIndex];
  Object* mirror = TRY(call<Object*>(thread, method, loader.object, binaryName));
  if (mirror == nullptr) return nullptr;
  Class& type = Class::ofMirror(*mirror);
  if (type.name->text() != name || type.isHidden || type.isPrimitive()) return nullptr;
  return recordClass(thread, loader, type);
}

Class* findRecorded(Loader& loader, std::string_view name) {
  SymbolOwner symbols;
  const Symbol* symbol = symbols.find(name);
  return symbol == nullptr ? nullptr : findLoadedClass(loader, symbol);
}

// A loader that has not registered as parallel-capable is asked under its own lock.
Result<Class*> callLoadClassLocked(Thread& thread, Loader& loader, std::string_view name) {
  lock(thread, *loader.object);
  Class* meanwhile = findRecorded(loader, name);
  const Result<Class*> result = meanwhile != nullptr ? meanwhile : callLoadClass(thread, loader, name);
  TRY(unlock(thread, *loader.object));
  return result;
}

Result<Class*> requireClass(Thread& thread, Loader& loader, std::string_view name) {
  const Result<Class*> found = findClass(thread, loader, name);
  if (found.value() != nullptr) return found;
  if (found.ok()) return thread.raiseMessage(Error::NoClassDefFound, name);
  Object& failure = *thread.takeException();
  const Class* notFound = TRY(loadBootClass(thread, internalNameOf(Error::ClassNotFound)));
  if (!failure.type().isSubtypeOf(*notFound)) return thread.raise(failure);
  return thread.raiseMessage(Error::NoClassDefFound, name, &failure);
}

}  // namespace

Result<void> bootstrapClasses(Thread& thread) {
  for (const library::KnownClass& known : library::knownClasses()) {
    *known.place = TRY(findClass(thread, bootLoader(), known.name));
    if (*known.place == nullptr) fatal("this JDK has no class {}", withDots(known.name));
  }
  for (const auto& [type, name] : primitiveNames) TRY(createPrimitive(thread, type, name));
  TRY(createFirstMirrors(thread));
  heap::enableReferences();
  return {};
}

Result<Class*> findClass(Thread& thread, Loader& loader, std::string_view name) {
  if (name.empty() || name.size() > longestName) return nullptr;
  if (name.front() == '[') return findArrayClass(thread, loader, ArrayName(name));
  if (Class* type = findRecorded(loader, name)) return type;
  if (loader.object == nullptr) return findBootClass(thread, name);
  if (loader.kind == Loader::Kind::Reflection) {
    // Its own loadClass would ask the parent again for what that has already given.
    Class* type = TRY(findClass(thread, *TRY(loaderOf(thread, library::ClassLoader_parent.get(*loader.object))), name));
    return type == nullptr ? nullptr : recordClass(thread, loader, *type);
  }
  if (library::ClassLoader_parallelLockMap.get(*loader.object) != nullptr) return callLoadClass(thread, loader, name);
  return callLoadClassLocked(thread, loader, name);
}

Result<Class*> loadClass(Thread& thread, Loader& loader, const Symbol* name) {
  if (Class* type = findLoadedClass(loader, name)) return type;
  return requireClass(thread, loader, name->text());
}

Result<Class*> loadBootClass(Thread& thread, std::string_view name) { return requireClass(thread, bootLoader(), name); }

Result<Class*> loadType(Thread& thread, Loader& loader, std::string_view descriptor) {
  if (descriptor.size() == 1) return &primitiveClass(basicTypeOf(descriptor.front()));
  return requireClass(thread, loader,
                      descriptor.front() == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor);
}

Class* findLoadedClass(Loader& loader, const Symbol* name) {
  if (name->text().starts_with('[')) {
    const ArrayName parts(name->text());
    Class* type = parts.primitive != nullptr ? parts.primitive : findRecorded(loader, parts.className);
    for (size_t i = 0; type != nullptr && i < parts.dimensions; i++)
      type = type->arrayClass.load(std::memory_order_acquire);
    return type;
  }
  const std::scoped_lock guard(classLock());
  const auto found = loader.classes.find(name);
  return found == loader.classes.end() ? nullptr : found->second;
}

// JVMS 5.3.3.
Result<Class*> arrayClassOf(Thread& thread, Class& component) {
  Class* known = component.arrayClass.load(std::memory_order_acquire);
  if (known != nullptr) return known;
  Class& object = *library::Object_class;
  if (!component.isPrimitive() && &component != &object) TRY(arrayClassOf(thread, object));

  Class* type = component.lifetime->make<Class>(object.vtableLength * sizeof(Method*));
  if (type == nullptr) return raiseOutOfMemory(thread);
  std::copy_n(object.vtable(), object.vtableLength, type->vtable());
  type->vtableLength = object.vtableLength;
  const std::string name = "[" + descriptorOf(component);
  if (component.innermostElement().isHidden) {
    const std::scoped_lock guard(classLock());
    type->name = Symbol::unlisted(name, component.lifetime->arena());
  } else {
    type->name = component.loader->keep(name);
  }
  type->component = &component;
  type->elementType = component.basicType;
  type->cellKind = component.isPrimitive() ? CellKind::Plain : CellKind::Object;
  if (!component.isPrimitive()) type->references.shape = ReferenceMap::Shape::Array;
  type->access = (component.access & acc::Public) | acc::Abstract | acc::Final;
  type->super = &object;
  type->interfaces = FixedArray<Class*>::copyOf(std::array{library::Cloneable_class, library::Serializable_class});
  type->loader = component.loader;
  type->lifetime = component.lifetime;
  type->module = component.module;
  type->details->package = component.details->package;
  type->details->nestHost = type;
  type->state = ClassState::Initialized;
  layOutSupertypes(*type);
  TRY(createMirror(thread, *type));
  if (!component.arrayClass.compare_exchange_strong(known, type)) return known;
  addToClassIndex(*type);
  addToClassList(*type);
  return type;
}

}  // namespace thresher
