#include "vm/boehm/Boehm.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <string_view>
#include <vector>

#include "vm/support/Fatal.h"
#include "vm/support/FunctionRef.h"
#include "vm/support/Pages.h"
#include "vm/support/Settings.h"

namespace thresher::boehm {
namespace {

constexpr uint64_t maxMarkers = 8;

// Boehm reads variables named GC_* as it starts. Those are meant for some other program.
void withoutBoehmVariables(FunctionRef<void()> start) {
  // Never freed, since another thread may be reading it.
  auto& others = *new std::vector<char*>;
  char** const all = environ;
  char** end = all;
  for (; end != nullptr && *end != nullptr; end++) {
    if (!std::string_view(*end).starts_with("GC_")) others.push_back(*end);
  }
  if (std::ssize(others) == end - all) return start();
  others.push_back(nullptr);
  environ = others.data();
  start();
  environ = all;
}

// Boehm takes two signals as it starts, and unblocks them. They go back to the program.
void keepingSignals(FunctionRef<void()> start) {
  const std::array signals{GC_get_suspend_signal(), GC_get_thr_restart_signal()};
  std::array<struct sigaction, 2> actions{};
  sigset_t mask;
  for (size_t i = 0; i < signals.size(); i++) sigaction(signals[i], nullptr, &actions[i]);
  pthread_sigmask(SIG_SETMASK, nullptr, &mask);
  start();
  for (size_t i = 0; i < signals.size(); i++) sigaction(signals[i], &actions[i], nullptr);
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
}

// In a heap at low addresses, sizes and counts pass for references. Boehm asks for the lowest address on i386, and
// qemu hands out low ones. So a 32-bit process gives them up, or only the first page if it needs the address space.
void reserveLowAddresses() {
  if (sizeof(void*) > 4) return;
  constexpr size_t lowBytes = size_t{511} << 20;
  constexpr uint64_t largestHeapBeside = uint64_t{1} << 30;
  for (const size_t bytes : {settings.maxHeapSize <= largestHeapBeside ? lowBytes : pageSize(), pageSize()}) {
    void* range = mmap(reinterpret_cast<void*>(pageSize()), bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (reinterpret_cast<uintptr_t>(range) < lowBytes) return;
    if (range != MAP_FAILED) munmap(range, bytes);
  }
}

void openLibrary() {
  // Its calls of its own functions must not reach another Boehm. A sanitizer has to see its calls of the C library.
  const int binding = dlsym(RTLD_DEFAULT, "GC_init") != nullptr ? RTLD_DEEPBIND : 0;
  void* library = dlopen((settings.vmDirectory + "/libthresher-gc.so").c_str(), RTLD_NOW | RTLD_LOCAL | binding);
  if (library == nullptr) fatal("cannot open the collector: {}", dlerror());
  const auto bind = [&]<class Pointer>(Pointer& pointer, const char* name) {
    pointer = reinterpret_cast<Pointer>(dlsym(library, name));
    if (pointer == nullptr) fatal("the collector has no {}", name);
  };
#define BOEHM(name) bind(name, #name);
#include "vm/boehm/Boehm.def"
#undef BOEHM
  bind(greatestHeapAddress, "GC_greatest_plausible_heap_addr");
  bind(leastHeapAddress, "GC_least_plausible_heap_addr");
}

}  // namespace

void start() {
  openLibrary();
  reserveLowAddresses();
  GC_set_all_interior_pointers(0);
  GC_set_no_dls(1);
  GC_set_pages_executable(0);
  GC_set_dont_precollect(1);
  GC_set_handle_fork(0);
  GC_set_markers_count(std::clamp<uint64_t>(settings.processorCount, 1, maxMarkers));
  withoutBoehmVariables([] { keepingSignals([] { GC_init(); }); });
  GC_set_warn_proc(GC_ignore_warn_proc);
  GC_set_disable_automatic_collection(1);
  GC_disable();  // but while the world is stopped
  GC_clear_roots();
  // This also starts the markers: Boehm has no way to allow threads without them.
  GC_allow_register_threads();
  GC_unregister_my_thread();
}

}  // namespace thresher::boehm
