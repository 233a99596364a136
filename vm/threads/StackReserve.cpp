#include "vm/threads/StackReserve.h"

#include "vm/objects/Class.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

// The annotation leaves out the calls around the marked ones, such as that which wakes the next thread.
bool needsReserve(const Method& method) {
  return method.hasHint(hint::ReservedStack) || method.holder->packageName() == "java/util/concurrent/locks";
}

}  // namespace

bool mayUseStackReserve(const Thread& thread, const Method* callee) {
  constexpr int deepestCall = 16;
  bool found = callee != nullptr && needsReserve(*callee);
  int depth = 0;
  walkFrames(thread.topFrame, [&](Method& method, int32_t /*bci*/) {
    found = found || needsReserve(method);
    return !found && ++depth < deepestCall;
  });
  return found;
}

}  // namespace thresher
