#include "vm/natives/Binding.h"

#include <dlfcn.h>

#include <cstdio>
#include <string>
#include <vector>

#include "vm/allocation/Strings.h"
#include "vm/loading/Loader.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Fatal.h"
#include "vm/support/Print.h"
#include "vm/support/Settings.h"
#include "vm/threads/Call.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

struct BuiltinEntry {
  std::string_view name;
  std::string_view className;
  std::string_view descriptor;
  Builtin function;
};

// A few hundred, each looked for once: a search costs less than building an index.
std::vector<BuiltinEntry>& builtins() {
  static auto& entries = *new std::vector<BuiltinEntry>;
  return entries;
}

bool bindBuiltin(Method& method) {
  if (method.holder->loader != &bootLoader() && method.holder->name->text() != snippetNatives) return false;
  for (const BuiltinEntry& entry : builtins()) {
    if (entry.name == method.name->text() && entry.className == method.holder->name->text() &&
        (entry.descriptor.empty() || entry.descriptor == method.descriptor->text())) {
      method.builtin.store(entry.function, std::memory_order_release);
      return true;
    }
  }
  return false;
}

// The JNI specification, "Resolving Native Method Names". `text` is modified UTF-8.
void appendMangled(std::string& symbol, std::string_view text) {
  for (const unsigned unit : toUtf16(text)) {
    const bool isLetter = (unit | 0x20) >= 'a' && (unit | 0x20) <= 'z';
    if (isLetter || (unit >= '0' && unit <= '9')) {
      symbol += static_cast<char>(unit);
      continue;
    }
    switch (unit) {
      case '/': symbol += '_'; break;
      case '_': symbol += "_1"; break;
      case ';': symbol += "_2"; break;
      case '[': symbol += "_3"; break;
      default: symbol += fmt::format("_0{:04x}", unit);
    }
  }
}

std::string nativeSymbol(const Method& method, bool overloaded) {
  std::string symbol = "Java_";
  appendMangled(symbol, method.holder->name->text());
  symbol += '_';
  appendMangled(symbol, method.name->text());
  if (overloaded) {
    const std::string_view descriptor = method.descriptor->text();
    symbol += "__";
    appendMangled(symbol, descriptor.substr(1, descriptor.find(')') - 1));
  }
  return symbol;
}

// The library cannot load its own native half, which loading any library needs.
void* libjava() {
  static void* const handle = dlopen((settings.javaHome + "/lib/libjava.so").c_str(), RTLD_LAZY);
  if (handle == nullptr) fatal("cannot load libjava: {}", dlerror());
  return handle;
}

Result<void*> findInLibraries(Thread& thread, const Method& method, bool overloaded) {
  Object* loader = loaderObject(*method.holder->loader);
  Object* symbol = TRY(newString(thread, nativeSymbol(method, overloaded)));
  if (library::ClassLoader_findNative != nullptr)
    return call<void*>(thread, *library::ClassLoader_findNative, loader, symbol);
  // It warns, or throws, unless the method's module has native access.
  Object* name = TRY(newString(thread, method.name->text()));
  return call<void*>(thread, *library::ClassLoader_findRestrictedNative, loader, method.holder->mirror, symbol, name);
}

Result<void*> findFunction(Thread& thread, Method& method) {
  if (method.holder->loader == &bootLoader()) {
    for (const bool overloaded : {false, true}) {
      void* function = nullptr;
      // The dynamic linker's lock is held while a library's constructors run.
      whileBlocked([&] { function = dlsym(libjava(), nativeSymbol(method, overloaded).c_str()); });
      if (function != nullptr) return function;
    }
  }
  void* function = TRY(findInLibraries(thread, method, false));
  return function != nullptr ? function : findInLibraries(thread, method, true);
}

void log(std::string_view how, const Method& method) {
  if (!settings.verboseJni) return;
  printTo(stdout, "[{} native method {}.{}]\n", how, method.holder->externalName(), method.name->text());
  std::fflush(stdout);
}

}  // namespace

void addBuiltin(std::string_view className, std::string_view name, std::string_view descriptor, Builtin builtin) {
  builtins().push_back({name, className, descriptor, builtin});
}

Result<void> bindNative(Thread& thread, Method& method) {
  if (method.builtin != nullptr || method.nativeFunction != nullptr || bindBuiltin(method)) return {};
  void* function = TRY(findFunction(thread, method));
  if (function == nullptr) return thread.raise(Error::UnsatisfiedLink, "'{}'", method.externalName());
  method.nativeFunction.store(function, std::memory_order_release);
  log("Dynamic-linking", method);
  return {};
}

void registerNative(Method& method, void* function) {
  if (method.builtin != nullptr || bindBuiltin(method)) return;
  method.nativeFunction.store(function, std::memory_order_release);
  log(function == nullptr ? "Unregistering JNI" : "Registering JNI", method);
}

}  // namespace thresher
