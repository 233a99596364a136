
#include "shark/driver/CompileQueue.h"
#include "shark/driver/Heat.h"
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

using shark::Heat;
using namespace std::chrono_literals;

// The reviews that pass until a method in use overtakes one that was a hundred times hotter, and has stopped.
int reviewsToOvertake(std::chrono::nanoseconds spentCompiling) {
  const double shareLeft = Heat::shareLeft(1ms, spentCompiling);
  Heat stopped(200'000);
  Heat used(2'000);
  int reviews = 0;
  for (; used.value() <= stopped.value(); reviews++) {
    REQUIRE_FALSE(stopped.update(200'000, shareLeft));
    REQUIRE(used.update(2'000 + (50 * (reviews + 1)), shareLeft));
  }
  return reviews;
}

TEST_CASE("A method in use overtakes a hotter one that has stopped, the sooner the younger the program") {
  CHECK(reviewsToOvertake(0s) < 150);
  CHECK(reviewsToOvertake(3s) > 500);
}

TEST_CASE("Heat counts only the new calls of a method whose hotness has started again") {
  Heat heat(4'000);
  CHECK(heat.update(250, 0));
  CHECK(heat.value() == 250);
}

}  // namespace
}  // namespace thresher::test
