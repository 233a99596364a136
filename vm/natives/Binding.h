// What both engines need to call native methods: binding here, and JNI's references in Handles.h.
//
// A native method runs a builtin of the VM's, a function given to RegisterNatives, or a library's symbol, in that order
// of preference. It is bound at its first call.
#pragma once

#include <string_view>

#include <string>
#include <vector>
#include "vm/objects/Method.h"
#include "vm/support/Result.h"

namespace thresher {

// The one class with builtins that an application's loader defines.
constexpr std::string_view snippetNatives = "thresher/snippets/Vm";

// For that, and the boot loader's classes. An empty descriptor matches any. A builtin wins over RegisterNatives.
// All are added before the first method is bound; the strings are literals.
void addBuiltin(std::string_view className, std::string_view name, std::string_view descriptor, Builtin builtin);

// Sets the method's `builtin` or its `nativeFunction`, unless one is set, or raises UnsatisfiedLinkError.
Result<void> bindNative(Thread& thread, Method& method);
// RegisterNatives. Null makes the method unbound again.
void registerNative(Thread& thread, Method& method, void* function);

// An agent's library is searched after the loader's.
void addAgentLibrary(void* library);
// An agent wraps a native method by giving it a prefix, under which it is still bound by its old name. They are in the
// order in which they are applied.
void setNativePrefixes(std::vector<std::string> prefixes);
std::string_view withoutNativePrefixes(std::string_view name);

// Whether that method of the boot loader's runs a library's constructors or its JNI_OnLoad. Those may change the
// floating-point environment, as a library built with -ffast-math does, so the interpreter restores it.
inline bool loadsLibraries(std::string_view className, std::string_view name) {
  return name.starts_with("load") && className.starts_with("jdk/internal/loader/") &&
         className.ends_with("NativeLibraries");
}

}  // namespace thresher
