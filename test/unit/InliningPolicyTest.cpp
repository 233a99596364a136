
#include "shark/inlining/InliningPolicy.h"
#include "test/unit/Catch.h"
#include "vm/classfile/ClassFile.h"

namespace thresher::shark {
namespace {

bool inlinesAt(const CallSite& site, const Strategy& strategy = {}) {
  StressDice dice(strategy.stressSeed);
  return shouldInline(site, strategy, dice);
}

TEST_CASE("A larger callee needs a hotter site") {
  CHECK(inlinesAt({.calleeSize = 5, .frequency = 0}));
  CHECK(inlinesAt({.calleeSize = 30, .frequency = 0.01}));
  CHECK_FALSE(inlinesAt({.calleeSize = 30, .frequency = 0.001}));
  CHECK(inlinesAt({.calleeSize = 300, .frequency = 1, .count = 1000}));
  CHECK_FALSE(inlinesAt({.calleeSize = 300, .frequency = 0.1, .count = 1000}));
  CHECK_FALSE(inlinesAt({.calleeSize = 300, .frequency = 1, .count = matureCount - 1}));
  CHECK_FALSE(inlinesAt({.calleeSize = 1000, .frequency = 1000, .count = 1000}));
}

TEST_CASE("A callee that handles vectors is inlined even where it is cold, but not into itself") {
  CHECK(inlinesAt({.calleeSize = 900, .handlesVectors = true, .frequency = 0.001, .graphSize = 5000}));
  CHECK_FALSE(inlinesAt({.calleeSize = 900, .handlesVectors = true, .recursion = 1}));
  CHECK_FALSE(inlinesAt({.calleeSize = 2000, .handlesVectors = true}));
}

TEST_CASE("Inlining stops as the graph grows, the largest callees first") {
  const auto largestGraphFor = [](size_t calleeSize) {
    CallSite site{.calleeSize = calleeSize, .count = 1000};
    while (site.graphSize < 100000 && inlinesAt(site)) site.graphSize += 10;
    return site.graphSize;
  };
  CHECK(largestGraphFor(300) < largestGraphFor(30));
  CHECK(largestGraphFor(30) < largestGraphFor(5));
  CHECK(largestGraphFor(5) < 100000);
}

TEST_CASE("The quick tier inlines only accessors and what is forced") {
  const Strategy quick{.optimizes = false};
  CHECK(inlinesAt({.calleeSize = 5}, quick));
  CHECK_FALSE(inlinesAt({.calleeSize = 10}, quick));
  CHECK(inlinesAt({.calleeSize = 1000, .hints = hint::ForceInline}, quick));
}

TEST_CASE("A LambdaForm is inlined only for a constant handle") {
  constexpr uint8_t form = hint::ForceInline | hint::LambdaForm;
  CHECK(inlinesAt({.calleeSize = 50, .hints = form, .hasConstantArgument = true}));
  CHECK_FALSE(inlinesAt({.calleeSize = 50, .hints = form}));
}

TEST_CASE("Recursion, exceptions and large compiled callees limit inlining") {
  CHECK(inlinesAt({.calleeSize = 30, .recursion = 2}));
  CHECK_FALSE(inlinesAt({.calleeSize = 30, .recursion = 2, .graphSize = 1000}));
  CHECK_FALSE(inlinesAt({.calleeSize = 30, .constructsThrowable = true}));
  CHECK_FALSE(inlinesAt({.calleeSize = 30, .compiledSize = 1000}));
}

TEST_CASE("No seed inlines what must not be") {
  for (uint64_t seed = 1; seed <= 200; seed++) {
    CHECK_FALSE(inlinesAt({.calleeSize = 5, .hints = hint::DontInline}, {.stressSeed = seed}));
    CHECK_FALSE(inlinesAt({.calleeSize = 5}, {.stressSeed = seed, .enabled = {.inlining = false}}));
  }
}

}  // namespace
}  // namespace thresher::shark
