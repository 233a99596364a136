// What agents can ask about modules, and add to them. The library makes the changes, so that it knows of them too.
#include "runtime/bridge/Deferred.h"
#include "runtime/jvmti/Functions.h"
#include "vm/allocation/Strings.h"
#include "vm/loading/ClassList.h"
#include "vm/loading/Loader.h"
#include "vm/objects/Names.h"

namespace thresher::jvmti {
namespace {

bool isModule(const Object& object) { return &object.type() == library::Module_class; }

// The built-in loaders may have defined no class yet, but each is an ancestor of the system loader.
jvmtiError getAllModules(Call& call, jint& count, jobject*& out) {
  const RootVector<Class*> classes = allClasses();
  std::set<const Loader*> loaders;
  for (const Class* type : classes) loaders.insert(type->loader);
  Object* ancestor = OR_FAIL(thresher::call<Object*>(call.thread, *library::ClassLoader_getSystemClassLoader));
  for (; ancestor != nullptr; ancestor = library::ClassLoader_parent.get(*ancestor))
    loaders.insert(OR_FAIL(loaderOf(call.thread, ancestor)));

  std::vector<Object*> modules;  // their loaders keep them alive
  std::unique_lock guard(classLock());
  for (const Loader* loader :
       loaders) {  // NOLINT(bugprone-nondeterministic-pointer-iteration-order): any order will do
    modules.push_back(loader->unnamedModule.object);
    for (const auto& [name, package] : loader->packages) modules.push_back(package.module->object);
    for (const Module& module : loader->modules) modules.push_back(module.object);
  }
  guard.unlock();
  std::set<Object*> distinct(modules.begin(), modules.end());
  distinct.erase(nullptr);
  return giveReferences(call, count, out, distinct);
}

jvmtiError getNamedModule(Call& call, Object* classLoader, std::string_view packageName, jobject& out) {
  if (classLoader != nullptr && !classLoader->type().isSubtypeOf(*library::ClassLoader_class))
    return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  const Loader& loader = *OR_FAIL(loaderOf(call.thread, classLoader));
  const std::scoped_lock guard(classLock());
  const auto found = loader.packages.find(packageName);
  return give(
      out, call.local(found != loader.packages.end() && found->second.module->isNamed() ? found->second.module->object
                                                                                        : nullptr));
}

template <class... Arguments>
jvmtiError changeModule(Call& call, DeferredMethod& change, Object* module, Arguments... arguments) {
  if (module == nullptr || ((arguments == nullptr) || ...)) return JVMTI_ERROR_NULL_POINTER;
  if (!isModule(*module)) return JVMTI_ERROR_INVALID_MODULE;
  if (change.call(call.thread, module, arguments...).ok()) return JVMTI_ERROR_NONE;
  if (call.thread.exception->type().name->text() != internalNameOf(Error::IllegalArgument))
    return call.errorOfException();
  call.thread.takeException();
  return JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

jvmtiError addReads(Call& call, Object* module, Object* other) {
  return other != nullptr && !isModule(*other) ? JVMTI_ERROR_INVALID_MODULE
                                               : changeModule(call, deferred::Modules_addReads, module, other);
}

template <DeferredMethod& change>
jvmtiError addPackage(Call& call, Object* module, std::string_view packageName, Object* other) {
  if (other != nullptr && !isModule(*other)) return JVMTI_ERROR_INVALID_MODULE;
  return changeModule(call, change, module, OR_FAIL(newString(call.thread, packageName)), other);
}

jvmtiError addUses(Call& call, Object* module, Class& service) {
  return changeModule(call, deferred::Modules_addUses, module, service.mirror);
}

jvmtiError addProvides(Call& call, Object* module, Class& service, Class& provider) {
  return changeModule(call, deferred::Modules_addProvides, module, service.mirror, provider.mirror);
}

jvmtiError isModifiableModule(Call& /*call*/, Object* module, jboolean& out) {
  if (module == nullptr) return JVMTI_ERROR_NULL_POINTER;
  return isModule(*module) ? give(out, JNI_TRUE) : JVMTI_ERROR_INVALID_MODULE;
}

}  // namespace

void addModuleFunctions(jvmtiInterface_1& table) {
  bind<getAllModules>(table.GetAllModules);
  bind<getNamedModule>(table.GetNamedModule);
  bind<addReads>(table.AddModuleReads);
  bind<addPackage<deferred::Modules_addExports>>(table.AddModuleExports);
  bind<addPackage<deferred::Modules_addOpens>>(table.AddModuleOpens);
  bind<addUses>(table.AddModuleUses);
  bind<addProvides>(table.AddModuleProvides);
  bind<isModifiableModule>(table.IsModifiableModule);
}

}  // namespace thresher::jvmti
