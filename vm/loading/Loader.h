// The VM's side of a class loader.
#pragma once

#include <forward_list>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "vm/objects/Module.h"
#include "vm/support/Result.h"
#include "vm/support/Symbol.h"

namespace thresher {

class Class;
class Lifetime;
class Object;
class Thread;
struct Constraint;

// Guards the tables of all loaders and modules, and each lifetime's arena. Its holder runs no Java, does not allocate
// in the heap and does not block.
std::mutex& classLock();

// Its Lifetime allocates it.
class Loader {
 public:
  enum class Kind : uint8_t { Boot, Platform, Application, Reflection, Other };

  Loader(Kind kind, Lifetime& lifetime, Object* object);

  // Whether it may define java.* classes, and use the JDK's annotations for the VM.
  static bool isPrivileged(Kind kind) { return kind == Kind::Boot || kind == Kind::Platform; }
  [[nodiscard]] bool isPrivileged() const { return isPrivileged(kind); }

  // A symbol that lives as long as the loader, for a key of its tables.
  const Symbol* keep(std::string_view text);

  const Kind kind;
  Lifetime* const lifetime;
  Object* const object;
  const Identity identity = newIdentity();
  Module unnamedModule;

  std::unordered_map<const Symbol*, Class*> classes;  // all that it has defined or initiated, but no arrays
  std::unordered_map<const Symbol*, std::shared_ptr<Constraint>> constraints;
  std::unordered_map<std::string_view, Package> packages;
  std::forward_list<Module> modules;

 private:
  SymbolOwner symbols_;
};

Loader& bootLoader();
// Of a java.lang.ClassLoader; null is the boot loader.
Result<Loader*> loaderOf(Thread& thread, Object* classLoader);
// Null for the boot loader.
inline Object* loaderObject(const Loader& loader) { return loader.object; }

}  // namespace thresher
