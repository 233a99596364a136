// Run-time modules and packages (JVMS 5.3.6), as far as access control needs them. A loader owns its own.
// What can change is guarded by classLock().
#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>

namespace thresher {

class Loader;
class Object;

// Identifies a loader or a module in tables that must not keep it alive, which hold a weak_ptr to this.
using Identity = std::shared_ptr<const char>;
inline Identity newIdentity() { return std::make_shared<const char>(); }

class IdentitySet {
 public:
  void add(const Identity& identity);
  [[nodiscard]] bool contains(const Identity& identity) const { return members_.contains(identity); }

 private:
  std::set<std::weak_ptr<const char>, std::owner_less<>> members_;
  size_t sizeAfterPruning_ = 0;
};

struct Module {
  [[nodiscard]] bool isNamed() const { return !name.empty(); }

  Loader* loader = nullptr;
  Object* object = nullptr;  // the java.lang.Module; the boot loader's come late
  std::string name;
  std::string version;  // empty if there is none
  std::string location;
  bool isOpen = false;
  bool readsAllUnnamed = false;
  bool isTransformed = false;  // an agent has changed a class of it
  IdentitySet reads;
  Identity identity = newIdentity();
};

// One for each name and loader, so pointers compare.
struct Package {
  Module* module = nullptr;
  bool exportedToAll = false;
  bool exportedToUnnamed = false;
  IdentitySet exportedTo;
  std::string_view source;  // in the boot loader: where a class of it was found, if any was
};

}  // namespace thresher
