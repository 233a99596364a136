#include "vm/natives/Binding.h"

#include <dlfcn.h>

#include <cstdio>
#include <string>
#include <vector>

#include <mutex>
#include <ranges>
#include "vm/allocation/Strings.h"
#include "vm/loading/Loader.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/objects/Observer.h"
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
  const std::string_view name = withoutNativePrefixes(method.name->text());
  for (const BuiltinEntry& entry : builtins()) {
    if (entry.name == name && entry.className == method.holder->name->text() &&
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

std::string nativeSymbol(const Method& method, std::string_view name, bool overloaded) {
  std::string symbol = "Java_";
  appendMangled(symbol, method.holder->name->text());
  symbol += '_';
  appendMangled(symbol, name);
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

Result<void*> findInLibraries(Thread& thread, const Method& method, const std::string& text) {
  Object* loader = loaderObject(*method.holder->loader);
  Object* symbol = TRY(newString(thread, text));
  if (library::ClassLoader_findNative != nullptr)
    return call<void*>(thread, *library::ClassLoader_findNative, loader, symbol);
  // It warns, or throws, unless the method's module has native access.
  Object* name = TRY(newString(thread, method.name->text()));
  return call<void*>(thread, *library::ClassLoader_findRestrictedNative, loader, method.holder->mirror, symbol, name);
}

// What agents have added.
struct AgentAdditions {
  std::mutex lock;
  std::vector<void*> libraries;
  std::vector<std::string> prefixes;
};
AgentAdditions& additions = *new AgentAdditions;

template <class T>
T copyOf(const T& added) {
  const std::scoped_lock guard(additions.lock);
  return added;
}

void* findSymbol(void* library, const std::string& symbol) {
  void* function = nullptr;
  // The dynamic linker's lock is held while a library's constructors run.
  whileBlocked([&] { function = dlsym(library, symbol.c_str()); });
  return function;
}

Result<void*> findFunction(Thread& thread, Method& method, std::string_view name) {
  for (const bool overloaded : {false, true}) {
    if (method.holder->loader != &bootLoader()) break;
    if (void* function = findSymbol(libjava(), nativeSymbol(method, name, overloaded))) return function;
  }
  for (const bool overloaded : {false, true}) {
    const std::string symbol = nativeSymbol(method, name, overloaded);
    if (void* function = TRY(findInLibraries(thread, method, symbol))) return function;
    for (void* library : copyOf(additions.libraries)) {
      if (void* function = findSymbol(library, symbol)) return function;
    }
  }
  return nullptr;
}

void bind(Thread& thread, Method& method, void* function) {
  if (function != nullptr) notifyObservers(&Observer::nativeBound, thread, method, function);
  method.nativeFunction.store(function, std::memory_order_release);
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

void addAgentLibrary(void* library) {
  const std::scoped_lock guard(additions.lock);
  additions.libraries.push_back(library);
}

void setNativePrefixes(std::vector<std::string> prefixes) {
  const std::scoped_lock guard(additions.lock);
  additions.prefixes = std::move(prefixes);
}

std::string_view withoutNativePrefixes(std::string_view name) {
  const std::scoped_lock guard(additions.lock);
  for (const std::string& prefix : std::views::reverse(additions.prefixes)) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return name;
}

Result<void> bindNative(Thread& thread, Method& method) {
  if (method.builtin != nullptr || method.nativeFunction != nullptr || bindBuiltin(method)) return {};
  void* function = TRY(findFunction(thread, method, method.name->text()));
  if (const std::string_view name = withoutNativePrefixes(method.name->text());
      function == nullptr && name != method.name->text())
    function = TRY(findFunction(thread, method, name));
  if (function == nullptr) return thread.raise(Error::UnsatisfiedLink, "'{}'", method.externalName());
  bind(thread, method, function);
  log("Dynamic-linking", method);
  return {};
}

void registerNative(Thread& thread, Method& method, void* function) {
  if (method.builtin != nullptr || bindBuiltin(method)) return;
  bind(thread, method, function);
  log(function == nullptr ? "Unregistering JNI" : "Registering JNI", method);
}

}  // namespace thresher
