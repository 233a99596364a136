#include "vm/heap/Boehm.h"

#include <dlfcn.h>

#include "vm/support/Fatal.h"
#include "vm/support/Settings.h"

namespace thresher::heap {

bool openBoehm() {
  if (leastHeapAddress != nullptr) return false;
  // Its calls of its own functions must not reach another Boehm. A sanitizer has to see its calls of the C library.
  const int binding = dlsym(RTLD_DEFAULT, "GC_init") != nullptr ? RTLD_DEEPBIND : 0;
  void* library = dlopen((settings.vmDirectory + "/libthresher-gc.so").c_str(), RTLD_NOW | RTLD_LOCAL | binding);
  if (library == nullptr) fatal("cannot open the collector: {}", dlerror());
  const auto bind = [&]<class Pointer>(Pointer& pointer, const char* name) {
    pointer = reinterpret_cast<Pointer>(dlsym(library, name));
    if (pointer == nullptr) fatal("the collector has no {}", name);
  };
#define BOEHM(name) bind(name, #name);
#include "vm/heap/Boehm.def"
#undef BOEHM
  bind(greatestHeapAddress, "GC_greatest_plausible_heap_addr");
  bind(leastHeapAddress, "GC_least_plausible_heap_addr");
  return true;
}

}  // namespace thresher::heap
