
#include "shark/driver/CompileQueue.h"
#include "shark/driver/LookupQueue.h"
#include "test/unit/Catch.h"
#include "test/unit/HeapSupport.h"

namespace thresher::test {
namespace {

// Only the other queue could end such a wait, and it tells nobody here.
TEST_CASE("A wait for one queue ends though the entry point is queued again for the other") {
  startHeap();
  using shark::EntryPoint;
  static EntryPoint entryPoint;
  static const MethodInfo info{.name = Symbol::intern("run"), .descriptor = Symbol::intern("()V")};
  const shark::Task task{.method = new Method(info), .entryPoint = &entryPoint};
  static auto* const recalls = new shark::LookupQueue;
  static auto* const compilations = new shark::CompileQueue;

  entryPoint.state = EntryPoint::State::Queued;
  recalls->add(task);
  recalls->await();
  CHECK(entryPoint.state.load() == EntryPoint::State::Idle);

  entryPoint.state = EntryPoint::State::Queued;
  recalls->await();
  compilations->await(task);
}

}  // namespace
}  // namespace thresher::test
