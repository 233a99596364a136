#include "vm/leaves/Borrowed.h"

#include <dlfcn.h>

#include <mutex>

#include "vm/support/Print.h"

namespace thresher::leaves {
namespace {

void* openApart(const char* soname) {
  static std::mutex mutex;
  static Lmid_t linkMap = LM_ID_NEWLM;
  const std::scoped_lock lock(mutex);
  void* handle = dlmopen(linkMap, soname, RTLD_NOW);
  if (handle != nullptr) dlinfo(handle, RTLD_DI_LMID, &linkMap);
  return handle;
}

}  // namespace

Borrowed::Borrowed(const char* soname, IfMissing ifMissing) : handle_(openApart(soname)), ifMissing_(ifMissing) {
  if (handle_ == nullptr) giveUp();
}

void* Borrowed::find(const char* name) {
  if (!isUsable) return nullptr;
  void* function = dlsym(handle_, name);
  if (function == nullptr) giveUp();
  return function;
}

void Borrowed::giveUp() {
  isUsable = false;
  if (ifMissing_ == IfMissing::Warn)
    printTo(stderr, "Thresher warning: {}; the class library's own code runs instead\n", dlerror());
}

}  // namespace thresher::leaves
