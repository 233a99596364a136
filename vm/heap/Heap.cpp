// Sets Boehm up. It knows no thread but its markers, so it sends no signal: the VM stops the world for it, and gives it
// the stacks as roots.
#include "vm/heap/Heap.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <string_view>
#include <vector>

#include "vm/heap/Collector.h"
#include "vm/support/Pages.h"
#include "vm/support/Settings.h"

namespace thresher::heap {
namespace {

constexpr uint64_t maxMarkers = 8;

std::array<int, 3> kinds;
thread_local bool holdsCollectorLock = false;

void* runAction(void* action) {
  (*static_cast<FunctionRef<void()>*>(action))();
  return nullptr;
}

void createKinds() {
  // Boehm's own pointer-free kind is not cleared.
  kinds[static_cast<size_t>(CellKind::Plain)] = GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, 0, 1);
  kinds[static_cast<size_t>(CellKind::Scanned)] = GC_I_NORMAL;
  kinds[static_cast<size_t>(CellKind::Reference)] = references::createKind();
  // Boehm sweeps a kind's partly used blocks only once a cell of it has been allocated singly.
  for (const int kind : kinds) keepAlive(GC_generic_malloc(FreeLists::granule, kind));
}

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

}  // namespace

int boehmKind(CellKind kind) { return kinds[static_cast<size_t>(kind)]; }

void initialize() {
  if (!openBoehm()) return;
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
  createKinds();
  installRoots();
  installMarking();
  startSizing();
}

void withoutCollection(FunctionRef<void()> action) {
  if (holdsCollectorLock) return action();
  holdsCollectorLock = true;
  GC_call_with_alloc_lock(runAction, &action);
  holdsCollectorLock = false;
}

}  // namespace thresher::heap
