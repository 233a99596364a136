#include "vm/loading/Definition.h"

#include <algorithm>
#include <cstdio>

#include "vm/classfile/Parser.h"
#include "vm/heap/Lifetime.h"
#include "vm/loading/Access.h"
#include "vm/loading/Circularity.h"
#include "vm/loading/ClassHooks.h"
#include "vm/loading/ClassList.h"
#include "vm/loading/Constraints.h"
#include "vm/loading/Descriptions.h"
#include "vm/loading/Layout.h"
#include "vm/loading/Mirrors.h"
#include "vm/loading/Modules.h"
#include "vm/loading/ReadAhead.h"
#include "vm/objects/ClassDetails.h"
#include "vm/objects/ConstantPool.h"
#include "vm/objects/Names.h"
#include "vm/objects/Observer.h"
#include "vm/objects/Release.h"
#include "vm/support/Log.h"
#include "vm/support/Settings.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

Error errorFor(ParseError::Kind kind) {
  switch (kind) {
    case ParseError::Kind::UnsupportedClassVersion: return Error::UnsupportedClassVersion;
    case ParseError::Kind::NoClassDefFound: return Error::NoClassDefFound;
    default: return Error::ClassFormat;
  }
}

Result<std::unique_ptr<ClassFile>> parse(Thread& thread, const Definition& definition, Bytes bytes,
                                         bool isFromAgent = false) {
  const Loader& loader = definition.loader;
  auto parsed = parseClassFile(bytes, parseOptionsFor(definition, isFromAgent));
  if (const auto* error = std::get_if<ParseError>(&parsed))
    return thread.raiseMessage(errorFor(error->kind), error->message);
  auto file = std::get<std::unique_ptr<ClassFile>>(std::move(parsed));

  const std::string_view name = file->name()->text();
  if (definition.hidden == nullptr && !definition.name.empty() && name != definition.name) {
    return thread.raise(Error::NoClassDefFound, "{} (wrong name: {})", definition.name, name);
  }
  if (!loader.isPrivileged() && name.starts_with("java/")) {
    return thread.raise(Error::Security, "Prohibited package name: {}", withDots(packageOf(name)));
  }
  return file;
}

Result<Class*> loadSupertype(Thread& thread, const Definition& definition, const ClassFile& file, uint16_t index) {
  const Symbol* name = file.constants[index].symbol;
  // Nothing can name a hidden class, so no cycle passes through one.
  Class* supertype = TRY(definition.hidden != nullptr ? loadClass(thread, definition.loader, name)
                                                      : loadOutsideCycle(thread, definition.loader, file.name(), name));
  TRY(checkPackageAccess(thread, definition.loader, *supertype, definition.protectionDomain));
  return supertype;
}

// JVMS 5.3.5, steps 3 and 4.
bool permits(const Class& supertype, const Class& type) {
  const ClassFile& file = *supertype.file;
  if (!file.permittedSubclasses) return true;
  if (supertype.module != type.module || (!type.is(acc::Public) && !type.inSamePackageAs(supertype))) return false;
  return std::ranges::any_of(*file.permittedSubclasses,
                             [&](uint16_t index) { return file.constants[index].symbol == type.name; });
}

Result<void> checkSuperclass(Thread& thread, const Class& type, const Class& super) {
  if (super.is(acc::Final)) {
    return thread.raise(Error::IncompatibleClassChange, "class {} cannot inherit from final class {}",
                        type.externalName(), super.externalName());
  }
  if (!permits(super, type)) {
    return thread.raise(Error::IncompatibleClassChange, "class {} cannot inherit from sealed class {}",
                        type.externalName(), super.externalName());
  }
  if (isReflectionAccessor(super) && type.loader != &bootLoader() && type.loader->kind != Loader::Kind::Reflection) {
    return thread.raise(Error::IllegalAccess, "class {} loaded by {} cannot access jdk/internal/reflect superclass {}",
                        type.externalName(), describeLoader(*type.loader), super.externalName());
  }
  if (canAccessClass(type, super)) return {};
  if (super.is(acc::Public)) {
    return thread.raise(Error::IllegalAccess, "superclass access check failed: {}", explainModuleBarrier(type, super));
  }
  return thread.raise(Error::IllegalAccess, "class {} cannot access its {}superclass {} ({})", type.externalName(),
                      super.is(acc::Abstract) ? "abstract " : "", super.externalName(), describePlaces(type, super));
}

Result<void> checkSuperinterface(Thread& thread, const Class& type, const Class& interface) {
  if (!permits(interface, type)) {
    return thread.raise(Error::IncompatibleClassChange, "class {} cannot {} sealed interface {}", type.externalName(),
                        type.isInterface() ? "extend" : "implement", interface.externalName());
  }
  if (canAccessClass(type, interface)) return {};
  if (interface.is(acc::Public)) {
    return thread.raise(Error::IllegalAccess, "superinterface check failed: {}", explainModuleBarrier(type, interface));
  }
  return thread.raise(Error::IllegalAccess, "class {} cannot access its superinterface {} ({})", type.externalName(),
                      interface.externalName(), describePlaces(type, interface));
}

struct Supertypes {
  Class* super = nullptr;
  FixedArray<Class*> interfaces;  // the loader keeps them alive
};

Result<Supertypes> loadSupertypes(Thread& thread, const Definition& definition, const ClassFile& file) {
  Supertypes result{.interfaces = FixedArray<Class*>(file.interfaces.size())};
  for (size_t i = 0; i < file.interfaces.size(); i++) {
    Class* interface = TRY(loadSupertype(thread, definition, file, file.interfaces[i]));
    if (!interface->isInterface()) {
      return thread.raise(Error::IncompatibleClassChange,
                          "class {} can not implement {}, because it is not an interface ({})",
                          withDots(file.name()->text()), interface->externalName(), describePlace(*interface));
    }
    result.interfaces[i] = interface;
  }
  if (file.superClass == 0) return result;
  result.super = TRY(loadSupertype(thread, definition, file, file.superClass));
  if (result.super->isInterface()) {
    return thread.raise(Error::IncompatibleClassChange, "class {} has interface {} as super class",
                        withDots(file.name()->text()), result.super->externalName());
  }
  return result;
}

bool isWeak(const Definition& definition) { return definition.hidden != nullptr && !definition.hidden->isStrong; }

// Makes the class and its methods, with all that the checks on its supertypes read.
Result<Class*> assemble(Thread& thread, const Definition& definition, std::shared_ptr<ClassFile> file,
                        Supertypes supertypes) {
  Loader& loader = definition.loader;
  Lifetime* lifetime = isWeak(definition) ? Lifetime::createUnloadable() : loader.lifetime;
  if (lifetime == nullptr) return raiseOutOfMemory(thread);
  const Symbol* name =
      definition.hidden == nullptr || definition.name.empty() ? file->name() : file->symbols.intern(definition.name);
  Package& package = packageIn(loader, packageOf(name->text()));

  FixedArray<Method*> methods(file->methods.size());
  for (size_t i = 0; i < methods.size(); i++) {
    methods[i] = lifetime->make<Method>(0, file->methods[i]);
    if (methods[i] == nullptr) return raiseOutOfMemory(thread);
  }
  const VtablePlan vtable = (file->access & acc::Interface) != 0
                                ? planForInterface(*supertypes.super, methods)
                                : planVtable(supertypes.super, package, file->major, methods);
  if (const Method* overridden = vtable.overriddenFinal; overridden != nullptr && !supertypes.super->is(acc::Final)) {
    return thread.raise(Error::IncompatibleClassChange, "class {} overrides final method {}.{}{}",
                        withDots(name->text()), overridden->holder->externalName(), overridden->name->text(),
                        overridden->descriptor->text());
  }

  Class* type = lifetime->make<Class>(vtable.entries.size() * sizeof(Method*), std::move(file));
  if (type == nullptr) return raiseOutOfMemory(thread);
  std::ranges::copy(vtable.entries, type->vtable());
  type->vtableLength = vtable.entries.size();
  type->isHidden = definition.hidden != nullptr;
  type->name = name;
  if (type->isHidden) {
    const std::scoped_lock guard(classLock());
    type->name = Symbol::unlisted(fmt::format("{}+{:#018x}", name->text(), reinterpret_cast<uintptr_t>(type)),
                                  lifetime->arena());
  }
  type->access = type->file->access;
  type->loader = &loader;
  type->lifetime = lifetime;
  type->module = package.module;
  type->super = supertypes.super;
  type->interfaces = std::move(supertypes.interfaces);
  type->methods = std::move(methods);

  Class::Details& details = *type->details;
  details.package = &package;
  details.isReflectionAccessor = (type->super != nullptr && isReflectionAccessor(*type->super)) ||
                                 (&loader == &bootLoader() && name->text() == "jdk/internal/reflect/MagicAccessorImpl");
  for (uint16_t slot = 0; Method* method : type->methods) {
    method->holder = type;
    // The methods of one interface are called together, so they get different buckets.
    if (type->isInterface()) method->selectorBucket = (slot + name->hash()) % Class::selectorBuckets;
    method->pool = type->pool.get();
    method->slot = slot++;
    details.hasInstanceCode |= !method->is(acc::Abstract | acc::Static) && !method->isClassInitializer();
  }
  return type;
}

Result<Class*> raceLostTo(Thread& thread, const Loader& loader, Class& winner) {
  if (loader.kind == Loader::Kind::Boot) return &winner;
  return thread.raise(Error::Linkage, "loader {} attempted duplicate {} definition for {}. ({})",
                      describeLoader(loader), describeKind(winner), winner.externalName(), describePlace(winner));
}

// `source` has been shown to the observers, and `file` is what has come of it.
Result<Class*> derive(Thread& thread, const Definition& definition, std::shared_ptr<ClassFile> file,
                      ClassSource source) {
  Loader& loader = definition.loader;
  const HiddenClassOptions* hidden = definition.hidden;
  Supertypes supertypes = TRY(loadSupertypes(thread, definition, *file));
  if (Class* earlier = hidden != nullptr ? nullptr : findLoadedClass(loader, file->name())) {
    return raceLostTo(thread, loader, *earlier);
  }
  if (supertypes.super != nullptr) {
    if (auto extended = classHooks.extend(*file, *supertypes.super, loader))
      file = TRY(parse(thread, definition, *extended, true));
  }

  Class& type = *TRY(assemble(thread, definition, std::move(file), std::move(supertypes)));
  type.pool->isFromAgent = source.replacement.has_value();
  if (source.retransformationBase)
    type.details->changeExtras().retransformationBase = std::move(*source.retransformationBase);
  if (type.super != nullptr) TRY(checkSuperclass(thread, type, *type.super));
  for (const Class* interface : type.interfaces) TRY(checkSuperinterface(thread, type, *interface));
  layOutSupertypes(type);
  layOutInstances(type);
  TRY(createMirror(thread, type, definition.protectionDomain));

  if (hidden != nullptr) {
    type.lifetime->retain(hidden->nestHost);
    type.details->nestHost = hidden->nestHost != nullptr ? hidden->nestHost : &type;
    library::Class_classData.set(*type.mirror, hidden->classData);
  } else if (Class* winner = TRY(recordClass(thread, loader, type)); winner != &type) {
    return raceLostTo(thread, loader, *winner);
  }
  addToClassList(type);
  if (isLogged(Topic::ClassLoad)) {
    log(Topic::ClassLoad, "{} source: {}", type.externalName(),
        definition.source.empty() ? "__JVM_DefineClass__" : definition.source);
  }
  notifyObservers(&Observer::classLoaded, thread, type);
  return &type;
}

ClassSource showToObservers(Thread& thread, const Definition& definition, Bytes bytes) {
  ClassSource source{definition.loader, definition.name, definition.protectionDomain, bytes};
  if (definition.hidden == nullptr) notifyObservers(&Observer::classRead, thread, source);
  return source;
}

}  // namespace

ParseOptions parseOptionsFor(Loader::Kind kind, std::string_view name) {
  using enum Loader::Kind;
  const bool isPrivileged = Loader::isPrivileged(kind);
  return {.name = name,
          .trusted = !(kind == Boot ? settings.verifyLocal : settings.verifyRemote),
          .privileged = isPrivileged,
          .enablePreview = settings.enablePreview,
          .lenientNames = !settings.verifyLocal && (isPrivileged || kind == Application),
          .newestVersion = currentRelease().classVersion()};
}

ParseOptions parseOptionsFor(const Definition& definition, bool isFromAgent) {
  ParseOptions options = parseOptionsFor(definition.loader.kind, definition.name);
  options.trusted &= !isFromAgent;
  options.privileged |= definition.hidden != nullptr && definition.hidden->isPrivileged;
  options.unloadable = isWeak(definition) || definition.loader.lifetime->isUnloadable();
  return options;
}

Result<Class*> deriveClass(Thread& thread, const Definition& definition, Bytes bytes) {
  ClassSource source = showToObservers(thread, definition, bytes);
  auto file = TRY(parse(thread, definition, source.current(), source.replacement.has_value()));
  return derive(thread, definition, std::move(file), std::move(source));
}

Result<Class*> deriveClass(Thread& thread, const Definition& definition, std::shared_ptr<ClassFile> file) {
  if (!hasObservers) return derive(thread, definition, std::move(file), {definition.loader});
  const std::vector<uint8_t> bytes = file->bytes();
  ClassSource source = showToObservers(thread, definition, bytes);
  if (source.replacement) file = TRY(parse(thread, definition, *source.replacement, true));
  return derive(thread, definition, std::move(file), std::move(source));
}

Result<Class*> defineClass(Thread& thread, Loader& loader, std::string_view name, Bytes bytes, Object* protectionDomain,
                           std::string_view source) {
  // Another thread could change a direct buffer between the parser's check of a text and its use.
  const std::vector<uint8_t> copy(bytes.begin(), bytes.end());
  const Definition definition{loader, name, source, protectionDomain};
  if (loader.kind == Loader::Kind::Application && source.starts_with("file:") && !hasObservers &&
      !name.starts_with("java/")) {
    if (auto parsed = takeApplicationClassFile(name, copy)) return deriveClass(thread, definition, std::move(parsed));
  }
  return deriveClass(thread, definition, copy);
}

Result<Class*> defineHiddenClass(Thread& thread, Class& lookup, std::string_view name, Bytes bytes,
                                 Object* protectionDomain, const HiddenClassOptions& options) {
  const std::string source =
      options.nestHost != nullptr ? options.nestHost->externalName() : "__JVM_LookupDefineClass__";
  return deriveClass(thread, {*lookup.loader, name, source, protectionDomain, &options}, bytes);
}

}  // namespace thresher
