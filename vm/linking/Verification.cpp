#include "vm/linking/Verification.h"

#include "vm/linking/Lookup.h"
#include "vm/linking/OldVerifier.h"
#include "vm/loading/Access.h"
#include "vm/loading/Loading.h"
#include "vm/support/Settings.h"
#include "vm/threads/Thread.h"
#include "vm/verifier/TypeChecker.h"

namespace thresher {
namespace {

class LoadedHierarchy final : public Hierarchy {
 public:
  LoadedHierarchy(Thread& thread, Class& subject) : thread_(thread), subject_(subject) {}

  Result<bool> isInterface(const Symbol* name) override { return TRY(load(name))->isInterface(); }

  Result<bool> isSubclass(const Symbol* name, const Symbol* superclass) override {
    const Class* wanted = TRY(load(superclass));
    return TRY(load(name))->isSubtypeOf(*wanted);
  }

  Result<bool> isProtectedElsewhere(const Symbol* holderName, NameAndType member) override {
    const Class* super = subject_.super;
    while (super != nullptr && super->name != holderName) super = super->super;
    if (super == nullptr) return false;
    // To this loader the name may mean another class than the superclass that bears it.
    Class* holder = TRY(load(holderName));
    if (!subject_.isSubtypeOf(*holder)) return false;
    const auto isGuarded = [this](const auto* found) {
      return found != nullptr && found->is(acc::Protected) && !found->holder->inSamePackageAs(subject_);
    };
    return member.descriptor->text().starts_with('(') ? isGuarded(lookupMethod(*holder, member.name, member.descriptor))
                                                      : isGuarded(lookupField(*holder, member.name, member.descriptor));
  }

 private:
  // No loader knows a hidden class by its name.
  Result<Class*> load(const Symbol* name) {
    if (name == subject_.name) return &subject_;
    return loadClass(thread_, *subject_.loader, name);
  }

  Thread& thread_;
  Class& subject_;
};

bool needsVerifying(const Class& type) {
  return (type.loader == &bootLoader() ? settings.verifyLocal : settings.verifyRemote) && !isReflectionAccessor(type);
}

std::optional<Rejection> checkClass(Thread& thread, Class& type, const ClassFile& file) {
  const uint16_t major = file.major;
  if (major < version::Java6) return verifyByInference(thread, type, file);
  LoadedHierarchy hierarchy(thread, type);
  std::optional<Rejection> first = checkTypes(file, type.name, hierarchy);
  if (!first || first->kind == Rejection::Kind::Pending || major > version::Java6) return first;
  // JVMS 4.10: tools of that time left stack maps out, or stale. If both refuse, HotSpot gives the first reason.
  std::optional<Rejection> second = verifyByInference(thread, type, file);
  if (second && second->kind != Rejection::Kind::Pending) return first;
  return second;
}

}  // namespace

Result<void> verifyClass(Thread& thread, Class& type, const ClassFile& file) {
  if (!needsVerifying(type)) return {};
  const std::optional<Rejection> rejection = checkClass(thread, type, file);
  if (!rejection) return {};
  if (rejection->kind == Rejection::Kind::Pending) return Thrown{};
  const Error error = rejection->kind == Rejection::Kind::Verify ? Error::Verify : Error::ClassFormat;
  return thread.raiseMessage(error, rejection->message);
}

}  // namespace thresher
