#include "shark/host/Plugin.h"

#include <dlfcn.h>

#include "shark/ir/Fingerprint.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

std::mutex llvmQueue;
std::shared_mutex llvmLock;

}  // namespace

Backend* openPlugin(std::string& error) {
  void* library = dlopen((settings.vmDirectory + "/" + backendFileName).c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) {
    error = dlerror();
    return nullptr;
  }
  auto* create = reinterpret_cast<CreateBackend*>(dlsym(library, createBackendSymbol));
  return create(backendFingerprint(), {.cpu = settings.cpu}, error);
}

std::shared_lock<std::shared_mutex> shareLlvm() {
  const std::scoped_lock turn(llvmQueue);
  return std::shared_lock(llvmLock);
}

std::unique_lock<std::shared_mutex> takeLlvm() {
  const std::scoped_lock turn(llvmQueue);
  return std::unique_lock(llvmLock);
}

}  // namespace thresher::shark
