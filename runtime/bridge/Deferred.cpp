#include "runtime/bridge/Deferred.h"

#include "vm/linking/Initialization.h"
#include "vm/loading/Loading.h"
#include "vm/support/Settings.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

Result<Class*> initializedBootClass(Thread& thread, std::string_view name) {
  Class* type = TRY(loadBootClass(thread, name));
  TRY(initializeClass(thread, *type));
  return type;
}

}  // namespace

Result<Method*> DeferredMethod::find(Thread& thread) {
  if (Method* known = found_.load(std::memory_order_acquire)) return known;
  const char* descriptor = settings.release < changedIn_ ? descriptor_ : newer_;
  Method* method = TRY(initializedBootClass(thread, holder_))->findMethod(name_, descriptor);
  if (method == nullptr) return thread.raise(Error::NoSuchMethod, "{}.{}{}", holder_, name_, descriptor);
  found_.store(method, std::memory_order_release);
  return method;
}

Result<Field*> DeferredField::find(Thread& thread) {
  if (Field* known = found_.load(std::memory_order_acquire)) return known;
  for (Field& field : TRY(initializedBootClass(thread, holder_))->fields) {
    if (field.name()->text() == name_) {
      found_.store(&field, std::memory_order_release);
      return &field;
    }
  }
  return thread.raise(Error::NoSuchField, "{}.{}", holder_, name_);
}

}  // namespace thresher
