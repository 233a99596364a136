#include "vm/loading/Loader.h"

#include "vm/heap/Lifetime.h"
#include "vm/objects/Class.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

Loader::Kind kindOf(Object& classLoader) {
  const Class& type = classLoader.type();
  if (type.loader != &bootLoader()) return Loader::Kind::Other;
  const std::string_view name = type.name->text();
  if (name == "jdk/internal/loader/ClassLoaders$PlatformClassLoader") return Loader::Kind::Platform;
  if (name == "jdk/internal/loader/ClassLoaders$AppClassLoader") return Loader::Kind::Application;
  if (name == "jdk/internal/reflect/DelegatingClassLoader") return Loader::Kind::Reflection;
  return Loader::Kind::Other;
}

}  // namespace

std::mutex& classLock() {
  static auto* lock = new std::mutex;
  return *lock;
}

Loader::Loader(Kind kind, Lifetime& lifetime, Object* object) : kind(kind), lifetime(&lifetime), object(object) {
  unnamedModule.loader = this;
  if (object != nullptr) unnamedModule.object = library::ClassLoader_unnamedModule.get(*object);
}

const Symbol* Loader::keep(std::string_view text) {
  return lifetime->isUnloadable() ? symbols_.intern(text) : Symbol::intern(text);
}

Loader& bootLoader() {
  static auto* loader = new Loader(Loader::Kind::Boot, Lifetime::permanent(), nullptr);
  return *loader;
}

Result<Loader*> loaderOf(Thread& thread, Object* classLoader) {
  if (classLoader == nullptr) return &bootLoader();
  const auto place = library::ClassLoader_loader.atomic(*classLoader);
  void* known = place.load(std::memory_order_acquire);
  if (known != nullptr) return static_cast<Loader*>(known);

  const Loader::Kind kind = kindOf(*classLoader);
  const bool isBuiltIn = kind == Loader::Kind::Platform || kind == Loader::Kind::Application;
  Lifetime* lifetime = isBuiltIn ? &Lifetime::permanent() : Lifetime::createUnloadable();
  Loader* made = lifetime == nullptr ? nullptr : lifetime->make<Loader>(0, kind, *lifetime, classLoader);
  if (made == nullptr) return raiseOutOfMemory(thread);
  lifetime->retain(classLoader);
  return place.compare_exchange_strong(known, made) ? made : static_cast<Loader*>(known);
}

}  // namespace thresher
