#include <algorithm>
#include <random>
#include <thread>
#include <vector>

#include "test/unit/Catch.h"
#include "vm/stacks/PackedWords.h"
#include "vm/stacks/StackSpace.h"
#include "vm/stacks/Switch.h"

namespace thresher::test {
namespace {

constexpr size_t testStackBytes = size_t{256} << 10;

struct Generator {
  ResumePoint* own = nullptr;
  ResumePoint* caller = nullptr;
  uintptr_t top = 0;
  double yielded = 0;
};
Generator generator;

void generateHalves() {
  for (double value = 1;; value /= 2) {  // NOLINT(cert-flp30-c, bugprone-float-loop-counter): it is kept in a register
    generator.yielded = value;
    switchStacks(generator.own, generator.top, *generator.caller);
  }
}

TEST_CASE("A stack that has been copied out and back goes on, on another thread") {
  StackSpace space(testStackBytes, 3);
  REQUIRE(space.grow() == 3);
  CHECK(space.grow() == 0);
  std::byte* slot = space.take();
  uintptr_t callerTop = 0;
  startOnStack(generator.caller, callerTop, {slot, testStackBytes}, generateHalves);
  CHECK(generator.yielded == 1);

  for (const double expected : {0.5, 0.25, 0.125}) {
    const std::span used(reinterpret_cast<uintptr_t*>(generator.top),
                         reinterpret_cast<uintptr_t*>(slot + testStackBytes));
    const PackedWords frozen(used, {});
    space.release({&slot, 1});
    REQUIRE(std::ranges::count(used, 0) == std::ssize(used));
    frozen.unpack(used, {});
    std::thread([&] { switchStacks(generator.caller, callerTop, *generator.own); }).join();
    CHECK(generator.yielded == expected);
  }
}

TEST_CASE("Packed words come back as they were, and zeros take almost no room") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): so that a failure repeats
  for (size_t length = 0; length < 200; length++) {
    std::vector<uintptr_t> first(length);
    std::vector<uintptr_t> second(random() % 100);
    for (std::vector<uintptr_t>* words : {&first, &second})
      std::ranges::generate(*words, [&] { return random() % 2 == 0 ? 0 : random(); });
    std::vector<uintptr_t> firstAgain(first.size());
    std::vector<uintptr_t> secondAgain(second.size());
    PackedWords(first, second).unpack(firstAgain, secondAgain);
    CHECK(firstAgain == first);
    CHECK(secondAgain == second);
  }
  std::vector<uintptr_t> zeros(1024);
  CHECK(PackedWords(zeros, {}).bytes() < zeros.size());
}

}  // namespace
}  // namespace thresher::test
