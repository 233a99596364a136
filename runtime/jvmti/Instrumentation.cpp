// Changing classes as they are loaded and afterwards, and adding to where they are looked for.
#include "runtime/bridge/Deferred.h"
#include "runtime/jvmti/Debugging.h"
#include "runtime/jvmti/Events.h"
#include "runtime/jvmti/Jvmti.h"
#include "runtime/jvmti/RedefinitionClaim.h"
#include "runtime/options/Options.h"
#include "vm/allocation/Strings.h"
#include "vm/linking/Lookup.h"
#include "vm/linking/Redefinition.h"
#include "vm/loading/BootPath.h"
#include "vm/loading/Loader.h"
#include "vm/loading/Modules.h"
#include "vm/natives/Binding.h"
#include "vm/objects/Names.h"
#include "vm/support/Settings.h"

namespace thresher::jvmti {
namespace {

// Instrumented code calls the agent's own classes, which are in an unnamed module.
void letReadUnnamedModules(Thread& thread, const ClassSource& source) {
  if (phase != JVMTI_PHASE_LIVE) return;
  std::unique_lock guard(classLock());
  const auto package = source.loader.packages.find(packageOf(source.name));
  Module* module = package == source.loader.packages.end() ? nullptr : package->second.module;
  if (module == nullptr || !module->isNamed() || std::exchange(module->isTransformed, true)) return;
  guard.unlock();
  const CallbackScope scope(thread);
  leavePending(deferred::Modules_transformed.call(thread, module->object));
}

void transformBy(Environment& env, Thread& thread, ClassSource& source) {
  if (phase == JVMTI_PHASE_PRIMORDIAL &&
      (env.can.can_generate_early_class_hook_events == 0 || env.can.can_generate_all_class_hook_events == 0))
    return;
  const std::string name(source.name);
  const Bytes bytes = source.current();
  Object* domain = source.redefined != nullptr ? source.redefined->protectionDomain() : source.protectionDomain;
  jint size = 0;
  unsigned char* changed = nullptr;
  sendTo(env, thread, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, source.redefined, source.loader.object,
         name.empty() ? nullptr : name.c_str(), domain, static_cast<jint>(bytes.size()), bytes.data(), &size, &changed);
  if (changed == nullptr) return;
  if (env.can.can_retransform_classes != 0 && !source.retransformationBase)
    source.retransformationBase.emplace(bytes.begin(), bytes.end());
  source.replacement.emplace(changed, changed + std::max(size, 0));
  std::free(changed);
}

jvmtiError errorOf(RedefinitionFault fault) {
  using enum RedefinitionFault;
  switch (fault) {
    case None: return JVMTI_ERROR_NONE;
    case Format: return JVMTI_ERROR_INVALID_CLASS_FORMAT;
    case Version: return JVMTI_ERROR_UNSUPPORTED_VERSION;
    case Name: return JVMTI_ERROR_NAMES_DONT_MATCH;
    case Hierarchy: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
    case ClassModifiers: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
    case ClassAttribute: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
    case Fields: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
    case MethodAdded: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
    case MethodDeleted: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
    case MethodModifiers: return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
    case Verification: return JVMTI_ERROR_FAILS_VERIFICATION;
    case Circularity: return JVMTI_ERROR_CIRCULAR_CLASS_DEFINITION;
    default: return JVMTI_ERROR_OUT_OF_MEMORY;
  }
}

// Adds a source for the class, unless it is one that cannot be changed.
jvmtiError addSource(Call& call, jclass handle, std::vector<ClassSource>& sources) {
  Object* mirror = instanceAt(call.thread, handle, *library::Class_class);
  if (mirror == nullptr) return JVMTI_ERROR_INVALID_CLASS;
  Class& type = Class::ofMirror(*mirror);
  if (!isModifiable(type)) return JVMTI_ERROR_UNMODIFIABLE_CLASS;
  sources.push_back({*type.loader, type.name->text(), nullptr, {}, &type});
  return JVMTI_ERROR_NONE;
}

jvmtiError redefine(Call& call, jint count, const jvmtiClassDefinition& first) {
  NEEDS(can_redefine_classes);
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<ClassSource> sources;
  for (const jvmtiClassDefinition& definition : std::span(&first, count)) {
    if (const jvmtiError error = addSource(call, definition.klass, sources)) return error;
    if (definition.class_byte_count <= 0) return JVMTI_ERROR_INVALID_CLASS_FORMAT;
    if (definition.class_bytes == nullptr) return JVMTI_ERROR_NULL_POINTER;
    sources.back().given = {definition.class_bytes, static_cast<size_t>(definition.class_byte_count)};
  }
  return errorOf(transformAndRedefine(call.thread, sources));
}

jvmtiError retransform(Call& call, jint count, const jclass& first) {
  NEEDS(can_retransform_classes);
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  std::vector<ClassSource> sources;
  for (jclass handle : std::span(&first, count)) {
    if (const jvmtiError error = addSource(call, handle, sources)) return error;
    sources.back().isRetransformation = true;
  }
  return errorOf(transformAndRedefine(call.thread, sources));
}

jvmtiError setPrefixes(Environment& env, jint count, char** prefixes) {
  if (env.can.can_set_native_method_prefix == 0) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  if ((count > 0 && prefixes == nullptr) || std::count(prefixes, prefixes + count, nullptr) != 0)
    return JVMTI_ERROR_NULL_POINTER;
  std::unique_lock guard(stateLock);
  env.nativePrefixes.assign(prefixes, prefixes + count);
  guard.unlock();
  publishNativePrefixes();
  return JVMTI_ERROR_NONE;
}

jvmtiError setPrefix(Environment& env, const char* prefix) {
  return setPrefixes(env, prefix == nullptr ? 0 : 1, const_cast<char**>(&prefix));
}

void appendToProperty(const std::string& name, std::string_view path) {
  std::string& paths = options.properties[name];
  paths.append(paths.empty() ? "" : ":").append(path);
}

jvmtiError addToBootSearch(Environment& /*env*/, std::string_view path) {
  if (phase == JVMTI_PHASE_ONLOAD) {
    settings.bootClassPath.emplace_back(path);
    appendToProperty("jdk.boot.class.path.append", path);
    return JVMTI_ERROR_NONE;
  }
  if (phase != JVMTI_PHASE_LIVE) return JVMTI_ERROR_WRONG_PHASE;
  if (!isArchive(std::string(path))) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  appendToBootPath(path);
  return JVMTI_ERROR_NONE;
}

jvmtiError appendToSystemLoader(Call& call, std::string_view path) {
  Object* loader = OR_FAIL(thresher::call<Object*>(call.thread, *library::ClassLoader_getSystemClassLoader));
  Method* append = lookupMethod(loader->type(), Symbol::intern("appendToClassPathForInstrumentation"),
                                Symbol::intern("(Ljava/lang/String;)V"));
  if (append == nullptr || append->is(acc::Static)) return JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED;
  OR_FAIL(thresher::call(call.thread, *append, loader, OR_FAIL(newString(call.thread, path))));
  return JVMTI_ERROR_NONE;
}

jvmtiError addToSystemSearch(Environment& env, const char* path) {
  if (path == nullptr) return JVMTI_ERROR_NULL_POINTER;
  if (phase != JVMTI_PHASE_ONLOAD)
    return isArchive(path) ? entry<appendToSystemLoader>(&env, path) : JVMTI_ERROR_ILLEGAL_ARGUMENT;
  // An empty class path is the working directory, unless the program is a module.
  if (options.property("java.class.path").empty() && options.property("jdk.module.main").empty())
    appendToProperty("java.class.path", ".");
  appendToProperty("java.class.path", path);
  return JVMTI_ERROR_NONE;
}

}  // namespace

void sendClassFile(Thread& thread, ClassSource& source) {
  if ((eventsEverEnabled & setOf(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK)) == 0) return;
  for (const bool isRepeatable : {false, true}) {
    forEachEnvironment([&](Environment& env) {
      if ((env.can.can_retransform_classes != 0) == isRepeatable && (isRepeatable || !source.isRetransformation))
        transformBy(env, thread, source);
    });
  }
  if (source.replacement) letReadUnnamedModules(thread, source);
}

RedefinitionFault transformAndRedefine(Thread& thread, std::span<ClassSource> sources) {
  const RedefinitionClaim claim(thread, sources);
  std::vector<std::vector<uint8_t>> bases;
  for (ClassSource& source : sources) {
    if (source.isRetransformation) source.given = bases.emplace_back(retransformationBaseOf(*source.redefined));
    notifyObservers(&Observer::classRead, thread, source);
    letReadUnnamedModules(thread, source);
  }
  return redefineClasses(thread, sources, [&] {
    for (const ClassSource& source : sources) {
      listMethodsOf(*source.redefined);
      resetWatches(thread, *source.redefined);
    }
  });
}

void publishNativePrefixes() {
  std::vector<std::string> all;
  const std::scoped_lock guard(stateLock);
  for (const bool isRepeatable : {false, true}) {
    forEachEnvironment([&](const Environment& env) {
      if ((env.can.can_retransform_classes != 0) == isRepeatable)
        all.insert(all.end(), env.nativePrefixes.begin(), env.nativePrefixes.end());
    });
  }
  setNativePrefixes(std::move(all));
}

void addInstrumentationFunctions(jvmtiInterface_1& table) {
  bind<redefine>(table.RedefineClasses);
  bind<retransform>(table.RetransformClasses);
  bind<setPrefix>(table.SetNativeMethodPrefix);
  bind<setPrefixes>(table.SetNativeMethodPrefixes);
  bind<addToBootSearch>(table.AddToBootstrapClassLoaderSearch);
  bind<addToSystemSearch>(table.AddToSystemClassLoaderSearch);
}

}  // namespace thresher::jvmti
