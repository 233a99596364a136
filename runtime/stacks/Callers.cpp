// Who is calling: for caller-sensitive methods, the security manager and serialisation.
#include <algorithm>

#include "runtime/bridge/Arrays.h"
#include "runtime/bridge/Bridge.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/stacks/Stacks.h"
#include "vm/heap/Roots.h"

namespace thresher {
namespace {

bool isBootClass(const Class& type, std::string_view name) {
  return type.name->text() == name && type.loader == &bootLoader();
}

bool descendsFrom(const Class& type, std::string_view name) {
  for (const Class* ancestor = &type; ancestor != nullptr; ancestor = ancestor->super) {
    if (isBootClass(*ancestor, name)) return true;
  }
  return false;
}

// Reflection and method handles only pass a call on.
bool isReflectionFrame(const Method& method) {
  return method.hasHint(hint::LambdaForm) ||
         (method.holder == library::ReflectMethod_class && method.name->text() == "invoke") ||
         descendsFrom(*method.holder, "jdk/internal/reflect/MethodAccessorImpl");
}

Result<Class*> callerClass(Thread& thread) {
  const Method* asking = nullptr;
  Class* caller = nullptr;
  walkFrames(thread.topFrame->previous, [&](Method& method, int32_t /*bci*/) {
    if (asking == nullptr) {
      asking = &method;
    } else if (!isReflectionFrame(method)) {
      caller = method.holder;
    }
    return caller == nullptr;
  });
  if (asking != nullptr && !asking->hasHint(hint::CallerSensitive)) {
    return thread.raise(Error::Internal, "CallerSensitive annotation expected at frame 1");
  }
  return caller;
}

Result<Array*> classContext(Thread& thread) {
  RootVector<Object*> mirrors;
  walkFrames(thread.topFrame, [&](Method& method, int32_t /*bci*/) {
    if (!method.is(acc::Native) && !isReflectionFrame(method)) mirrors.push_back(method.holder->mirror);
    return true;
  });
  return objectArray(thread, *library::Class_class, mirrors);
}

Object* latestUserDefinedLoader(Thread& thread) {
  Object* found = nullptr;
  walkFrames(thread.topFrame, [&](Method& method, int32_t /*bci*/) {
    const Loader& loader = *method.holder->loader;
    if (!loader.isPrivileged() && loader.kind != Loader::Kind::Reflection) found = loader.object;
    return found == nullptr;
  });
  return found;
}

bool isExecutePrivileged(const Method& method) {
  return method.name->text() == "executePrivileged" && isBootClass(*method.holder, "java/security/AccessController");
}

struct StackContext {
  RootVector<Object*> domains;
  bool isPrivileged = false;
  Object* privilegedContext = nullptr;

  void add(Object* mirror) {
    Object* domain = library::Class_protectionDomain.get(*mirror);
    if (domain != nullptr && std::ranges::find(domains, domain) == domains.end()) domains.push_back(domain);
  }
};

// The protection domains on the stack, as far as the innermost doPrivileged.
StackContext inspectStack(Thread& thread) {
  StackContext context;
  walkFrames(thread.topFrame, [&](Method& method, int32_t /*bci*/) {
    context.isPrivileged = isExecutePrivileged(method);
    context.add(method.holder->mirror);
    return !context.isPrivileged;
  });
  if (context.isPrivileged) {
    // executePrivileged(action, context, caller) is always interpreted, so that its arguments can be read here.
    const Frame* frame = thread.topFrame;
    while (!isExecutePrivileged(*frame->code->method)) frame = frame->previous;
    const Slot* locals = static_cast<const InterpretedFrame*>(frame)->registers;
    context.privilegedContext = fromSlot<Object*>(locals[1]);
    if (auto* caller = fromSlot<Object*>(locals[2])) context.add(caller);
  }
  return context;
}

// Null stands for privileged code of the system's alone.
Result<Object*> stackAccessContext(Thread& thread) {
  using namespace deferred;
  const StackContext stack = inspectStack(thread);
  if (stack.domains.empty() && stack.isPrivileged && stack.privilegedContext == nullptr) return nullptr;
  Object* context = TRY(AccessContext_domains.allocateHolder(thread));
  if (!stack.domains.empty()) {
    Class& domainClass = *TRY(loadBootClass(thread, "java/security/ProtectionDomain"));
    TRY(AccessContext_domains.set(thread, context, TRY(objectArray(thread, domainClass, stack.domains))));
  }
  TRY(AccessContext_privileged.set(thread, context, stack.privilegedContext));
  TRY(AccessContext_isPrivileged.set(thread, context, stack.isPrivileged));
  TRY(AccessContext_isAuthorized.set(thread, context, true));
  return context;
}

}  // namespace

void addCallerBuiltins() {
  builtin<callerClass>("jdk/internal/reflect/Reflection", "getCallerClass");
  builtin<stackAccessContext>("java/security/AccessController", "getStackAccessControlContext");
  builtin<doNothing>("java/security/AccessController", "ensureMaterializedForStackWalk");
}

JVM_EXPORT jobject JVM_GetCallerClass(JNIEnv* env) {
  const VmEntry inVm(env);
  return local(env, callerClass(threadOf(env)));
}
JVM_EXPORT jobject JVM_GetClassContext(JNIEnv* env) {
  const VmEntry inVm(env);
  return local(env, classContext(threadOf(env)));
}
JVM_EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv* env) {
  const VmEntry inVm(env);
  return local(env, latestUserDefinedLoader(threadOf(env)));
}
JVM_EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv* env) {
  const VmEntry inVm(env);
  return local(env, stackAccessContext(threadOf(env)));
}

JVM_EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv* env) {
  const VmEntry inVm(env);
  return local(env, library::Thread_inheritedAccessControlContext.get(*threadOf(env).object));
}

}  // namespace thresher
