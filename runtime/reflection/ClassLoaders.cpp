// Finding and defining classes, for Class.forName, ClassLoader and Lookup. libjava has made the names internal.
#include "runtime/bridge/Bridge.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/MemberAccess.h"
#include "vm/loading/Access.h"
#include "vm/loading/Loading.h"
#include "vm/objects/Names.h"
#include "vm/objects/StringContents.h"

namespace thresher {
namespace {

// The flags of JVM_LookupDefineClass.
constexpr int nestmateFlag = 1, hiddenFlag = 2, strongFlag = 4, annotationsFlag = 8;

std::string_view textOf(const char* text) { return text == nullptr ? "" : text; }

Bytes bytesOf(const jbyte* start, jsize length) {
  return {reinterpret_cast<const uint8_t*>(start), static_cast<size_t>(length)};
}

Result<Class*> forName(Thread& thread, std::string_view name, bool initialize, Object* classLoader, Object* caller) {
  Loader& loader = *TRY(loaderOf(thread, classLoader));
  Class* type = TRY(findClass(thread, loader, name));
  if (type == nullptr) return thread.raiseMessage(Error::ClassNotFound, name);
  if (caller != nullptr) TRY(checkPackageAccess(thread, loader, *type, Class::ofMirror(*caller).protectionDomain()));
  if (initialize) TRY(initializeClass(thread, *type));
  return type;
}

Result<Class*> loadFrom(Thread& thread, std::string_view name, bool initialize, Object* from) {
  Loader& loader = from == nullptr ? bootLoader() : *Class::ofMirror(*from).loader;
  SymbolOwner symbols;
  Class* type = TRY(loadClass(thread, loader, symbols.intern(name)));
  if (initialize) TRY(initializeClass(thread, *type));
  return type;
}

Result<Class*> alreadyLoaded(Thread& thread, Object* classLoader, Object* name) {
  SymbolOwner symbols;
  const Symbol* symbol = name == nullptr ? nullptr : symbols.find(withSlashes(toUtf8(*name)));
  if (symbol == nullptr) return nullptr;
  return findLoadedClass(*TRY(loaderOf(thread, classLoader)), symbol);
}

Result<Class*> defineIn(Thread& thread, Object* classLoader, std::string_view name, Bytes bytes, Object* domain,
                        std::string_view source) {
  return defineClass(thread, *TRY(loaderOf(thread, classLoader)), name, bytes, domain, source);
}

Result<Class*> defineBeside(Thread& thread, Object* lookupMirror, std::string_view name, Bytes bytes, Object* domain,
                            bool initialize, int flags, Object* classData) {
  if (lookupMirror == nullptr) return thread.raise(Error::IllegalArgument, "Lookup class is null");
  Class& lookup = Class::ofMirror(*lookupMirror);
  Class* type = nullptr;
  if ((flags & hiddenFlag) != 0) {
    Class* nestHost = (flags & nestmateFlag) != 0 ? TRY(nestHostOf(thread, lookup)) : nullptr;
    type = TRY(defineHiddenClass(thread, lookup, name, bytes, domain,
                                 {nestHost, (flags & strongFlag) != 0, (flags & annotationsFlag) != 0, classData}));
  } else {
    type = TRY(defineClass(thread, *lookup.loader, name, bytes, domain, lookup.externalName()));
  }
  if (!type->inSamePackageAs(lookup)) {
    return thread.raise(Error::IllegalArgument, "Lookup class and defined class are in different packages");
  }
  TRY(initialize ? initializeClass(thread, *type) : linkClass(thread, *type));
  return type;
}

}  // namespace

JVM_EXPORT jobject JVM_FindPrimitiveClass(JNIEnv* env, const char* name) {
  const VmEntry inVm(env);
  for (const char letter : std::string_view("ZCFDBSIJV")) {
    Class& type = primitiveClass(basicTypeOf(letter));
    if (type.name->text() == name) return local(env, &type);
  }
  leavePending(threadOf(env).raiseMessage(Error::ClassNotFound, name));
  return nullptr;
}

// Null, with nothing pending, if there is no such class.
JVM_EXPORT jobject JVM_FindClassFromBootLoader(JNIEnv* env, const char* name) {
  const VmEntry inVm(env);
  return local(env, findClass(threadOf(env), bootLoader(), textOf(name)));
}

JVM_EXPORT jobject JVM_FindClassFromCaller(JNIEnv* env, const char* name, jboolean initialize, jobject loader,
                                           jclass caller) {
  const VmEntry inVm(env);
  return local(env,
               forName(threadOf(env), textOf(name), initialize != 0, objectOf(env, loader), objectOf(env, caller)));
}

JVM_EXPORT jobject JVM_FindClassFromClass(JNIEnv* env, const char* name, jboolean initialize, jclass from) {
  const VmEntry inVm(env);
  return local(env, loadFrom(threadOf(env), textOf(name), initialize != 0, objectOf(env, from)));
}

JVM_EXPORT jobject JVM_FindLoadedClass(JNIEnv* env, jobject loader, jstring name) {
  const VmEntry inVm(env);
  return local(env, alreadyLoaded(threadOf(env), objectOf(env, loader), objectOf(env, name)));
}

JVM_EXPORT jobject JVM_DefineClassWithSource(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes,
                                             jsize length, jobject domain, const char* source) {
  const VmEntry inVm(env);
  return local(env, defineIn(threadOf(env), objectOf(env, loader), textOf(name), bytesOf(bytes, length),
                             objectOf(env, domain), textOf(source)));
}

JVM_EXPORT jobject JVM_DefineClass(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length,
                                   jobject domain) {
  const VmEntry inVm(env);
  return JVM_DefineClassWithSource(env, name, loader, bytes, length, domain, nullptr);
}

JVM_EXPORT jobject JVM_LookupDefineClass(JNIEnv* env, jclass lookup, const char* name, const jbyte* bytes, jsize length,
                                         jobject domain, jboolean initialize, int flags, jobject classData) {
  const VmEntry inVm(env);
  return local(env, defineBeside(threadOf(env), objectOf(env, lookup), textOf(name), bytesOf(bytes, length),
                                 objectOf(env, domain), initialize != 0, flags, objectOf(env, classData)));
}

}  // namespace thresher
