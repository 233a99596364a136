// What java.lang.Module tells the VM, and the packages of the boot loader.
#include "vm/loading/Modules.h"
#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Bridge.h"
#include "vm/allocation/Strings.h"
#include "vm/heap/Lifetime.h"
#include "vm/loading/Loader.h"
#include "vm/objects/Names.h"
#include "vm/objects/StringContents.h"

namespace thresher {
namespace {

std::string textOrEmpty(Object* string) { return string == nullptr ? "" : toUtf8(*string); }

Result<void> defineFromLibrary(Thread& thread, Object* object, Module module, Array* packageNames) {
  if (object == nullptr) return thread.raise(Error::NullPointer, "Null module object");
  std::vector<std::string> packages;
  if (packageNames != nullptr) {
    for (Object* name : packageNames->references()) {
      if (name == nullptr || &name->type() != library::String_class)
        return thread.raise(Error::IllegalArgument, "Bad package name");
      packages.push_back(withSlashes(toUtf8(*name)));
    }
  }
  return defineModule(thread, *object, std::move(module), packages);
}

// `role` names it in messages.
Result<Module*> definedModule(Thread& thread, Object* object, std::string_view role) {
  if (object == nullptr) return thread.raise(Error::NullPointer, "{} is null", role);
  Module* module = TRY(moduleOf(thread, *object));
  if (module == nullptr) return thread.raise(Error::IllegalArgument, "{} cannot be found", role);
  return module;
}

// Runs `change` under classLock(). An unnamed module exports everything already.
Result<void> changeExports(Thread& thread, Object* from, Object* packageName, FunctionRef<void(Package&)> change) {
  if (packageName == nullptr) return thread.raise(Error::NullPointer, "package is null");
  const Module& module = *TRY(definedModule(thread, from, "from_module"));
  if (!module.isNamed()) return {};
  const std::string name = withSlashes(toUtf8(*packageName));
  {
    const std::scoped_lock guard(classLock());
    const auto found = module.loader->packages.find(name);
    if (found != module.loader->packages.end() && found->second.module == &module) {
      change(found->second);
      return {};
    }
  }
  return thread.raise(Error::IllegalArgument, "Package {} not found in from_module {}", name, module.name);
}

Result<void> exportTo(Thread& thread, Object* from, Object* packageName, Object* to) {
  const Module& target = *TRY(definedModule(thread, to, "to_module"));
  return changeExports(thread, from, packageName, [&](Package& package) { package.exportedTo.add(target.identity); });
}

// A null `to` stands for every unnamed module.
Result<void> addReads(Thread& thread, Object* from, Object* to) {
  Module& reader = *TRY(definedModule(thread, from, "from_module"));
  const Module* target = to == nullptr ? nullptr : TRY(definedModule(thread, to, "to_module"));
  const std::scoped_lock guard(classLock());
  if (target == nullptr) {
    reader.readsAllUnnamed = true;
  } else {
    reader.reads.add(target->identity);
  }
  return {};
}

// Empty unless the boot loader has loaded a class of the package.
std::string_view systemPackageLocation(std::string_view name) {
  const std::scoped_lock guard(classLock());
  const auto found = bootLoader().packages.find(name);
  if (found == bootLoader().packages.end() || found->second.source.empty()) return {};
  const Package& package = found->second;
  return package.module->location.empty() ? package.source : package.module->location;
}

std::vector<std::string_view> systemPackages() {
  std::vector<std::string_view> names;
  const std::scoped_lock guard(classLock());
  for (const auto& [name, package] : bootLoader().packages) {
    if (!package.source.empty() && !name.empty()) names.push_back(name);
  }
  return names;
}

}  // namespace

JVM_EXPORT void JVM_DefineModule(JNIEnv* env, jobject module, jboolean isOpen, jstring version, jstring location,
                                 jobjectArray packages) {
  const VmEntry inVm(env);
  leavePending(defineFromLibrary(threadOf(env), objectOf(env, module),
                                 {.version = textOrEmpty(objectOf(env, version)),
                                  .location = textOrEmpty(objectOf(env, location)),
                                  .isOpen = isOpen != 0},
                                 arrayOf(env, packages)));
}

JVM_EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv* env, jobject module) {
  const VmEntry inVm(env);
  bootLoader().unnamedModule.object = objectOf(env, module);
  Lifetime::permanent().retain(objectOf(env, module));
}

JVM_EXPORT void JVM_AddModuleExportsToAll(JNIEnv* env, jobject from, jstring name) {
  const VmEntry inVm(env);
  leavePending(changeExports(threadOf(env), objectOf(env, from), objectOf(env, name),
                             [](Package& package) { package.exportedToAll = true; }));
}

JVM_EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv* env, jobject from, jstring name) {
  const VmEntry inVm(env);
  leavePending(changeExports(threadOf(env), objectOf(env, from), objectOf(env, name),
                             [](Package& package) { package.exportedToUnnamed = true; }));
}

JVM_EXPORT void JVM_AddModuleExports(JNIEnv* env, jobject from, jstring name, jobject to) {
  const VmEntry inVm(env);
  leavePending(exportTo(threadOf(env), objectOf(env, from), objectOf(env, name), objectOf(env, to)));
}

JVM_EXPORT void JVM_AddReadsModule(JNIEnv* env, jobject from, jobject to) {
  const VmEntry inVm(env);
  leavePending(addReads(threadOf(env), objectOf(env, from), objectOf(env, to)));
}

JVM_EXPORT jobject JVM_GetSystemPackage(JNIEnv* env, jstring name) {
  const VmEntry inVm(env);
  const std::string_view location = systemPackageLocation(toUtf8(*objectOf(env, name)));
  return location.empty() ? nullptr : local(env, newString(threadOf(env), location));
}

JVM_EXPORT jobject JVM_GetSystemPackages(JNIEnv* env) {
  const VmEntry inVm(env);
  return local(env, stringArray(threadOf(env), systemPackages()));
}

}  // namespace thresher
