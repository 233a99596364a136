#include "shark/host/Plugin.h"

#include <dlfcn.h>
#include <link.h>

#include <span>

#include "shark/ir/Fingerprint.h"
#include "vm/support/Pages.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

std::mutex llvmQueue;
std::shared_mutex llvmLock;

// Whether the dynamic linker has written to its code.
bool hasTextRelocations(const link_map& object) {
  for (const auto* entry = object.l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_TEXTREL || (entry->d_tag == DT_FLAGS && (entry->d_un.d_val & DF_TEXTREL) != 0)) return true;
  }
  return false;
}

// Loading has read all LLVM's symbols and relocations, and has run a constructor in each of its parts. Most of those
// pages are never used again, and the others come back from the file.
void releasePagesOfLlvm(void* plugin) {
  Dl_info symbol{};
  link_map* llvm = nullptr;
  if (dladdr1(dlsym(plugin, "LLVMContextCreate"), &symbol, reinterpret_cast<void**>(&llvm), RTLD_DL_LINKMAP) == 0 ||
      hasTextRelocations(*llvm))
    return;
  const auto releaseIfLlvm = [](dl_phdr_info* object, size_t /*size*/, void* wanted) {
    if (object->dlpi_addr != static_cast<const link_map*>(wanted)->l_addr) return 0;
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)
        adviseWholePages(reinterpret_cast<void*>(object->dlpi_addr + segment.p_vaddr), segment.p_filesz, MADV_DONTNEED);
    }
    return 1;
  };
  dl_iterate_phdr(releaseIfLlvm, llvm);
}

}  // namespace

Backend* openPlugin(std::string& error) {
  void* library = dlopen((settings.vmDirectory + "/" + backendFileName).c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) {
    error = dlerror();
    return nullptr;
  }
  auto* create = reinterpret_cast<CreateBackend*>(dlsym(library, createBackendSymbol));
  Backend* backend = create(backendFingerprint(), {.cpu = settings.cpu}, error);
  releasePagesOfLlvm(library);
  return backend;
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
