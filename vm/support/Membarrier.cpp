#include "vm/support/Membarrier.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace thresher {
namespace {

bool membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

}  // namespace

bool registerFor(Barrier barrier) {
  if (barrier == Barrier::Memory) {
    static const bool isRegistered = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
    return isRegistered;
  }
  static const bool isRegistered = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE);
  return isRegistered;
}

bool runOnAllProcessors(Barrier barrier) {
  return registerFor(barrier) && membarrier(barrier == Barrier::Memory ? MEMBARRIER_CMD_PRIVATE_EXPEDITED
                                                                       : MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE);
}

}  // namespace thresher
