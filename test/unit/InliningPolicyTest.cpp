
#include "shark/inlining/CallTree.h"
#include "shark/inlining/InliningPolicy.h"
#include "test/unit/Catch.h"
#include "vm/classfile/ClassFile.h"

namespace thresher::shark {
namespace {

bool inlinesAt(const CallSite& site, const Strategy& strategy = {}) {
  StressDice dice(strategy.stressSeed);
  return inliningOf(site, strategy, dice) != Inlining::No;
}

TEST_CASE("A larger callee needs a hotter site, or better arguments") {
  constexpr double price = 0.002;
  CHECK(inlinesAt({.calleeSize = 5, .frequency = 0, .price = price}));
  CHECK(inlinesAt({.calleeSize = 30, .frequency = 0.1, .price = price}));
  CHECK_FALSE(inlinesAt({.calleeSize = 30, .frequency = 0.001, .price = price}));
  CHECK(inlinesAt({.calleeSize = 300, .frequency = 1, .count = 1000, .price = price}));
  CHECK_FALSE(inlinesAt({.calleeSize = 300, .frequency = 0.15, .count = 1000, .price = price}));
  CHECK(inlinesAt({.calleeSize = 300, .newObjects = 1, .frequency = 0.15, .count = 1000, .price = price}));
  CHECK(inlinesAt({.calleeSize = 300, .frequency = 0.15, .count = 1000, .price = price, .isSurveyed = true}));
  CHECK_FALSE(inlinesAt({.calleeSize = 300, .frequency = 1, .count = matureCount - 1}));
  CHECK_FALSE(inlinesAt({.calleeSize = 2000, .frequency = 1000, .count = 1000}));
}

TEST_CASE("A callee that handles vectors is inlined even where it is cold, but not into itself") {
  CHECK(inlinesAt({.calleeSize = 900, .handlesVectors = true, .frequency = 0.001, .inlinedNodes = 5000}));
  CHECK_FALSE(inlinesAt({.calleeSize = 900, .handlesVectors = true, .recursion = 1}));
  CHECK_FALSE(inlinesAt({.calleeSize = 2000, .handlesVectors = true}));
}

TEST_CASE("A head is inlined where enough calls return from it, but not under a debugger") {
  StressDice dice(0);
  const CallSite hot{.calleeSize = 900, .frequency = 1, .price = 0.002};
  CHECK(isHeadWorthwhile(hot, 0.5, 10, dice));
  CHECK_FALSE(isHeadWorthwhile(hot, 0.1, 10, dice));
  CHECK_FALSE(isHeadWorthwhile({.frequency = 0.01, .price = 0.002}, 0.5, 10, dice));
  CHECK(mayInlineHead(hot, {}));
  CHECK_FALSE(mayInlineHead(hot, {.isDebuggable = true}));
  CHECK_FALSE(mayInlineHead({.hints = hint::DontInline}, {}));
}

TEST_CASE("The call tree's verdict overrides the guess, but for a tiny callee") {
  CHECK(inlinesAt({.calleeSize = 30, .inlinedNodes = budgetOf({}).nodes + 1, .verdict = true}));
  CHECK_FALSE(inlinesAt({.calleeSize = 30, .inlinedNodes = budgetOf({}).nodes + 1}));
  CHECK_FALSE(inlinesAt({.calleeSize = 30, .verdict = false}));
  CHECK(inlinesAt({.calleeSize = 5, .verdict = false}));
  CHECK_FALSE(inlinesAt({.calleeSize = 5, .inlinedNodes = 100000}));
}

TEST_CASE("A busier method may inline more, up to a limit") {
  const auto nodesAt = [](double callsPerSecond) { return budgetOf({.effort = effortFor(callsPerSecond)}).nodes; };
  CHECK(nodesAt(0) > 0);
  CHECK(nodesAt(1e3) < nodesAt(1e6));
  CHECK(nodesAt(1e9) == nodesAt(1e6));
}

TEST_CASE("The quick tier inlines only accessors and what is forced") {
  const Strategy quick{.optimizes = false};
  CHECK(inlinesAt({.calleeSize = 5}, quick));
  CHECK_FALSE(inlinesAt({.calleeSize = 10}, quick));
  CHECK(inlinesAt({.calleeSize = 1000, .hints = hint::ForceInline}, quick));
}

TEST_CASE("A LambdaForm is inlined only for a constant handle") {
  constexpr uint8_t form = hint::ForceInline | hint::LambdaForm;
  CHECK(inlinesAt({.calleeSize = 50, .hints = form, .knownObjects = 1}));
  CHECK_FALSE(inlinesAt({.calleeSize = 50, .hints = form}));
}

TEST_CASE("Recursion and exceptions limit inlining") {
  CHECK(inlinesAt({.calleeSize = 30, .recursion = 2}));
  CHECK_FALSE(inlinesAt({.calleeSize = 30, .recursion = 2, .inlinedNodes = 1000}));
  CHECK_FALSE(inlinesAt({.calleeSize = 30, .constructsThrowable = true}));
}

TEST_CASE("No seed inlines what must not be") {
  for (uint64_t seed = 1; seed <= 200; seed++) {
    CHECK_FALSE(inlinesAt({.calleeSize = 5, .hints = hint::DontInline}, {.stressSeed = seed}));
    CHECK_FALSE(inlinesAt({.calleeSize = 5}, {.stressSeed = seed, .enabled = {.inlining = false}}));
  }
}

// A call of that frequency and size, its callees' included.
CallTree::Site survey(CallTree& tree, CallTree::Key key, double frequency, size_t nodes) {
  const CallTree::Site site = tree.enter(key);
  tree.leave(site, {frequency, frequency, nodes});
  return site;
}

TEST_CASE("The budget goes to the best calls, wherever they stand") {
  CallTree tree(0.002);
  for (uint32_t bci = 0; bci < 10; bci++) survey(tree, {CallTree::root, bci, 1}, bci < 8 ? 1 : 100, 100);
  CHECK_FALSE(tree.verdictOn({CallTree::root, 0, 1}).has_value());
  tree.choose(250);
  for (uint32_t bci = 0; bci < 10; bci++) CHECK(tree.verdictOn({CallTree::root, bci, 1}) == (bci >= 8));
  CHECK_FALSE(tree.verdictOn({CallTree::root, 9, 2}).has_value());
}

TEST_CASE("A callee is not inlined without the busy callees that its own code would inline") {
  const auto isInlinedWithin = [](size_t budget) {
    CallTree tree(0.002);
    const CallTree::Site loop = survey(tree, {CallTree::root, 0, 1}, 1, 320);
    survey(tree, {loop, 0, 2}, 1000, 300);
    tree.choose(budget);
    CHECK(tree.verdictOn({loop, 0, 2}) == tree.verdictOn({CallTree::root, 0, 1}));
    return tree.verdictOn({CallTree::root, 0, 1}) == true;
  };
  CHECK(isInlinedWithin(1000));
  CHECK_FALSE(isInlinedWithin(100));
}

TEST_CASE("A callee is inlined without a large callee that its own code would call too") {
  CallTree tree(0.002);
  const CallTree::Site wrapper = survey(tree, {CallTree::root, 0, 1}, 1, 3020);
  survey(tree, {wrapper, 0, 2}, 1, 3000);
  tree.choose(1000);
  CHECK(tree.verdictOn({CallTree::root, 0, 1}) == true);
  CHECK(tree.verdictOn({wrapper, 0, 2}) == false);
}

}  // namespace
}  // namespace thresher::shark
