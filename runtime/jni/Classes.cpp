// Finding classes and their members, and registering native methods.
#include "runtime/bridge/Deferred.h"
#include "runtime/jni/Functions.h"
#include "runtime/reflection/Members.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/Lookup.h"
#include "vm/loading/Loading.h"
#include "vm/loading/Modules.h"
#include "vm/natives/Binding.h"
#include "vm/objects/Library.h"

namespace thresher::jni {
namespace {

// The loader of the running native method; in JNI_OnLoad, of the class that loads the library; on a thread that
// native code attached, the system loader.
Result<Loader*> contextLoader(Thread& thread) {
  if (thread.topFrame == nullptr) {
    return loaderOf(thread, TRY(call<Object*>(thread, *library::ClassLoader_getSystemClassLoader)));
  }
  const Class& holder = *thread.topFrame->code->method->holder;
  if (holder.loader == &bootLoader() && holder.name->text() == "jdk/internal/loader/NativeLibraries") {
    if (Object* from = TRY(deferred::NativeLibraries_getFromClass.call<Object*>(thread))) {
      return Class::ofMirror(*from).loader;
    }
  }
  return holder.loader;
}

Result<Class*> findInContext(Thread& thread, const char* name) {
  if (name == nullptr) return thread.raise(Error::NoClassDefFound, "No class name given");
  std::string_view text = name;
  if (text.size() > 2 && text.starts_with('L') && text.ends_with(';')) text = text.substr(1, text.size() - 2);
  if (text.size() > UINT16_MAX) return thread.raiseMessage(Error::NoClassDefFound, text);
  SymbolOwner symbols;
  Class* type = TRY(loadClass(thread, *TRY(contextLoader(thread)), symbols.intern(text)));
  TRY(initializeClass(thread, *type));
  return type;
}

Result<Class*> define(Thread& thread, const char* name, Object* loader, const jbyte* bytes, jsize length) {
  return defineClass(thread, *TRY(loaderOf(thread, loader)), name == nullptr ? "" : name,
                     {reinterpret_cast<const uint8_t*>(bytes), static_cast<size_t>(std::max(length, 0))}, nullptr, {});
}

Result<Method*> findMethod(Thread& thread, Class& type, const char* name, const char* descriptor, bool isStatic) {
  TRY(initializeClass(thread, type));
  if (name == nullptr) name = "<init>";
  SymbolOwner symbols;
  const Symbol* nameSymbol = symbols.find(name);
  const Symbol* descriptorSymbol = symbols.find(descriptor);
  const bool isKnown = nameSymbol != nullptr && descriptorSymbol != nullptr;
  Method* method = isKnown ? lookupMethod(type, nameSymbol, descriptorSymbol) : nullptr;
  if (method == nullptr || method->is(acc::Static) != isStatic ||
      ((method->isConstructor() || method->isClassInitializer()) && method->holder != &type)) {
    return thread.raiseMessage(Error::NoSuchMethod, name);
  }
  return method;
}

Result<Field*> findField(Thread& thread, Class& type, const char* name, const char* descriptor, bool isStatic) {
  TRY(initializeClass(thread, type));
  SymbolOwner symbols;
  const Symbol* nameSymbol = symbols.find(name);
  const Symbol* descriptorSymbol = symbols.find(descriptor);
  if (nameSymbol == nullptr || descriptorSymbol == nullptr) return thread.raiseMessage(Error::NoSuchField, name);
  const auto declaredBy = [&](Class& holder) {
    Field* field = holder.findField(nameSymbol, descriptorSymbol);
    return field != nullptr && field->is(acc::Static) == isStatic ? field : nullptr;
  };
  for (Class* holder = &type; holder != nullptr; holder = holder->super) {
    if (Field* field = declaredBy(*holder)) return field;
    if (Field* field = isStatic ? lookupInInterfaces(*holder, nameSymbol, descriptorSymbol) : nullptr) {
      TRY(initializeClass(thread, *field->holder));
      return field;
    }
  }
  return thread.raiseMessage(Error::NoSuchField, name);
}

template <bool isStatic>
jmethodID methodId(JNIEnv* env, jclass type, const char* name, const char* descriptor) {
  return reinterpret_cast<jmethodID>(enter(env, findMethod, classOf(env, type), name, descriptor, isStatic));
}

template <bool isStatic>
jfieldID fieldId(JNIEnv* env, jclass type, const char* name, const char* descriptor) {
  return reinterpret_cast<jfieldID>(enter(env, findField, classOf(env, type), name, descriptor, isStatic));
}

// Whoever holds an ID may take its class to be initialised.
template <class Id, class Member>
Id initializedId(JNIEnv* env, Member& member) {
  return enterForStatus(env, initializeClass, *member.holder) == JNI_OK ? reinterpret_cast<Id>(&member) : nullptr;
}

Result<void> registerNatives(Thread& thread, Class& type, std::span<const JNINativeMethod> natives) {
  for (const JNINativeMethod& native : natives) {
    Method* method = nullptr;
    for (Class* holder = &type; holder != nullptr && method == nullptr; holder = holder->super) {
      method = holder->findMethod(native.name, native.signature);
    }
    if (method == nullptr) {
      return thread.raise(Error::NoSuchMethod, "Method '{}.{}{}' name or signature does not match", type.externalName(),
                          native.name, native.signature);
    }
    for (Method* wrapped : method->holder->methods) {
      if (!method->is(acc::Native) && wrapped->is(acc::Native) && wrapped->descriptor == method->descriptor &&
          withoutNativePrefixes(wrapped->name->text()) == native.name)
        method = wrapped;
    }
    if (!method->is(acc::Native)) {
      return thread.raise(Error::NoSuchMethod, "Method '{}' is not declared as native", method->externalName());
    }
    registerNative(thread, *method, native.fnPtr);
  }
  return {};
}

jint unregisterNatives(JNIEnv* env, jclass type) {
  for (Method* method : classOf(env, type).methods) {
    if (method->is(acc::Native)) registerNative(threadOf(env), *method, nullptr);
  }
  return JNI_OK;
}

Result<Object*> moduleOf(Thread& thread, Object* mirror) {
  if (mirror == nullptr) return thread.raise(Error::NullPointer, "class is null");
  if (&mirror->type() != library::Class_class) return thread.raise(Error::IllegalArgument, "Invalid class");
  return library::Class_module.get(*mirror);
}

}  // namespace

void addClassFunctions(JNINativeInterface_& table) {
  table.FindClass =
      inVm<[](JNIEnv* env, const char* name) { return local<jclass>(env, enter(env, findInContext, name)); }>;
  table.DefineClass = inVm<[](JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
    return local<jclass>(env, enter(env, define, name, objectOf(env, loader), bytes, length));
  }>;
  table.GetSuperclass = inVm<[](JNIEnv* env, jclass handle) {
    const Class& type = classOf(env, handle);
    return local<jclass>(env, type.isInterface() ? nullptr : type.super);
  }>;
  table.IsAssignableFrom = [](JNIEnv* env, jclass from, jclass to) -> jboolean {
    return classOf(env, from).isSubtypeOf(classOf(env, to));
  };
  table.GetObjectClass =
      inVm<[](JNIEnv* env, jobject object) { return local<jclass>(env, &objectOf(env, object)->type()); }>;
  table.IsInstanceOf = inVm<[](JNIEnv* env, jobject handle, jclass type) -> jboolean {
    const Object* object = objectOf(env, handle);
    return object == nullptr || object->type().isSubtypeOf(classOf(env, type));
  }>;
  table.GetModule =
      inVm<[](JNIEnv* env, jclass type) { return local(env, enter(env, moduleOf, objectOf(env, type))); }>;

  table.GetMethodID = inVm<methodId<false>>;
  table.GetStaticMethodID = inVm<methodId<true>>;
  table.GetFieldID = inVm<fieldId<false>>;
  table.GetStaticFieldID = inVm<fieldId<true>>;
  table.FromReflectedMethod = inVm<[](JNIEnv* env, jobject method) {
    return initializedId<jmethodID>(env, methodOfReflected(*objectOf(env, method)));
  }>;
  table.FromReflectedField = inVm<[](JNIEnv* env, jobject field) {
    return initializedId<jfieldID>(env, fieldOfReflected(*objectOf(env, field)));
  }>;
  table.ToReflectedMethod = inVm<[](JNIEnv* env, jclass, jmethodID id, jboolean) {
    return local(env, enter(env, reflectMethod, methodOf(id)));
  }>;
  table.ToReflectedField = inVm<[](JNIEnv* env, jclass, jfieldID id, jboolean) {
    return local(env, enter(env, reflectField, fieldOf(id)));
  }>;

  table.RegisterNatives = inVm<[](JNIEnv* env, jclass type, const JNINativeMethod* natives, jint count) {
    return enterForStatus(env, registerNatives, classOf(env, type), std::span(natives, std::max(count, 0)));
  }>;
  table.UnregisterNatives = inVm<unregisterNatives>;
}

}  // namespace thresher::jni
