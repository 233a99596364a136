#include "vm/loading/Modules.h"

#include "vm/heap/Lifetime.h"
#include "vm/loading/Loader.h"
#include "vm/loading/Mirrors.h"
#include "vm/objects/Names.h"
#include "vm/objects/StringContents.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

// Enters the module in its loader, or says what is in the way. Its packages are all entered or none is.
std::string enter(Module& module, std::span<const std::string> packages, Module*& entered) {
  Loader& loader = *module.loader;
  const bool isBase = module.name == javaBase().name;
  const std::scoped_lock guard(classLock());
  for (const Module& other : loader.modules) {
    if (other.name == module.name) return fmt::format("Module {} is already defined", module.name);
  }
  for (const std::string& name : packages) {
    const auto found = loader.packages.find(name);
    if (found == loader.packages.end() || isBase) continue;
    const Module& owner = *found->second.module;
    return fmt::format("Package {} for module {} is already in {} defined to the class loader", withDots(name),
                       module.name, owner.isNamed() ? "another module, " + owner.name + "," : "the unnamed module");
  }
  entered = isBase ? &(javaBase() = std::move(module)) : &loader.modules.emplace_front(std::move(module));
  for (const std::string& name : packages) loader.packages[loader.keep(name)->text()].module = entered;
  return {};
}

}  // namespace

Module& javaBase() {
  static auto* module = new Module{.loader = &bootLoader(), .name = "java.base", .location = "jrt:/java.base"};
  return *module;
}

bool isJavaBaseDefined() { return javaBase().object != nullptr; }

Result<Module*> moduleOf(Thread& thread, Object& module) {
  if (library::Module_name.get(module) != nullptr) return static_cast<Module*>(library::Module_module.get(module));
  return &TRY(loaderOf(thread, library::Module_loader.get(module)))->unnamedModule;
}

Result<void> defineModule(Thread& thread, Object& object, Module module, std::span<const std::string> packages) {
  Object* name = library::Module_name.get(object);
  if (name == nullptr) return thread.raise(Error::IllegalArgument, "Module name cannot be null");
  Loader& loader = *TRY(loaderOf(thread, library::Module_loader.get(object)));
  module.name = toUtf8(*name);
  module.loader = &loader;
  module.object = &object;

  const bool isBase = module.name == javaBase().name;
  if (isBase && &loader != &bootLoader()) {
    return thread.raise(Error::IllegalArgument, "Class loader must be the boot class loader");
  }
  if (isBase && isJavaBaseDefined()) return thread.raise(Error::Internal, "Module java.base is already defined");
  for (const std::string& package : packages) {
    if (!loader.isPrivileged() && (package == "java" || package.starts_with("java/"))) {
      return thread.raise(Error::IllegalArgument,
                          "Class loader (instance of): {} tried to define prohibited package name: {}",
                          loader.object->type().externalName(), withDots(package));
    }
  }

  Module* entered = nullptr;
  const std::string obstacle = enter(module, packages, entered);
  if (entered == nullptr) return thread.raiseMessage(Error::IllegalState, obstacle);
  loader.lifetime->retain(&object);
  library::Module_module.set(object, entered);
  if (isBase) giveEarlyMirrorsTheirModule();
  return {};
}

Package& packageIn(Loader& loader, std::string_view name) {
  const std::scoped_lock guard(classLock());
  const auto known = loader.packages.find(name);
  Package& package = known != loader.packages.end() ? known->second : loader.packages[loader.keep(name)->text()];
  if (package.module == nullptr) package.module = isJavaBaseDefined() ? &loader.unnamedModule : &javaBase();
  return package;
}

}  // namespace thresher
