// Sets Boehm up, and tells it about threads.
#include "vm/heap/Heap.h"

#include <algorithm>
#include <array>
#include <csignal>

#include "vm/heap/Collector.h"
#include "vm/support/Fatal.h"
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

}  // namespace

int boehmKind(CellKind kind) { return kinds[static_cast<size_t>(kind)]; }

void initialize() {
  if (GC_is_init_called() != 0) return registerThread();
  GC_set_all_interior_pointers(0);
  GC_set_no_dls(1);
  GC_set_pages_executable(0);
  GC_set_dont_precollect(1);
  GC_set_handle_fork(0);
  GC_set_markers_count(std::clamp<uint64_t>(settings.processorCount, 1, maxMarkers));
  GC_init();
  GC_set_warn_proc(GC_ignore_warn_proc);
  GC_set_disable_automatic_collection(1);
  GC_clear_roots();
  // This also starts the markers: Boehm has no way to allow threads without them.
  GC_allow_register_threads();
  createKinds();
  installRoots();
  installMarking();
  startSizing();
  registerThread();
}

void registerThread() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, GC_get_suspend_signal());
  sigaddset(&signals, GC_get_thr_restart_signal());
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);

  GC_stack_base base;
  VM_CHECK(GC_get_stack_base(&base) == GC_SUCCESS);
  GC_register_my_thread(&base);
}

void unregisterThread() { GC_unregister_my_thread(); }

void whileBlocked(FunctionRef<void()> wait) { GC_do_blocking(runAction, &wait); }

void withoutCollection(FunctionRef<void()> action) {
  if (holdsCollectorLock) return action();
  holdsCollectorLock = true;
  GC_call_with_alloc_lock(runAction, &action);
  holdsCollectorLock = false;
}

}  // namespace thresher::heap
