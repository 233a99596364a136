#include "shark/inlining/InliningPolicy.h"

#include <algorithm>
#include <cmath>
#include "vm/classfile/ClassFile.h"

namespace thresher::shark {
namespace {

// Bytes of bytecode that a callee may have.
constexpr size_t trivialSize = 12;
constexpr size_t smallSize = 35;
constexpr size_t largestSize = 600;
constexpr size_t largestSizeWithHead = 2000;
constexpr size_t vectorSize = 1000;
// Guesses of the nodes that a byte of bytecode becomes: as a rule, and where most of it is pruned.
constexpr double usualDensity = 0.5;
constexpr double leastDensity = 0.15;
// Inlined nodes.
constexpr double usualBudget = 1500;
constexpr size_t recursionBudget = 400;
constexpr size_t forcedBudget = 12000;
constexpr int maxDepth = 14;
constexpr int maxRecursion = 1;
constexpr int deepRecursion = 4;  // within recursionBudget
// What is saved, in the time of one call.
constexpr double usualPrice = 0.002;  // of a node
constexpr double worthOfConstant = 0.5;
constexpr double worthOfNewObject = 2;
constexpr double greatestWorth = 6;
constexpr double worthwhileShare = 0.3;

bool seemsWorthwhile(const CallSite& site, const Budget& budget) {
  const double nodes = static_cast<double>(site.calleeSize) * (site.isSurveyed ? leastDensity : usualDensity);
  if (site.constructsThrowable || (site.calleeSize > smallSize && site.count < matureCount)) return false;
  return site.benefit() >= site.price * nodes &&
         site.inlinedNodes <= (site.isSurveyed ? budget.surveyedNodes : budget.nodes);
}

}  // namespace

Budget budgetOf(const Strategy& strategy) {
  const auto nodes = static_cast<size_t>(usualBudget * strategy.effort);
  return {usualPrice / strategy.effort, nodes, 3 * nodes};
}

double effortFor(double callsPerSecond) {
  constexpr double usualRate = 20'000;
  return std::clamp(std::sqrt(callsPerSecond / usualRate), 0.5, 2.0);
}

double CallSite::benefit() const {
  const double worth = 1 + (worthOfConstant * static_cast<double>(constantArguments + knownObjects)) +
                       (worthOfNewObject * static_cast<double>(newObjects));
  return frequency * std::min(worth, greatestWorth);
}

Inlining inliningOf(const CallSite& site, const Strategy& strategy, StressDice& dice) {
  using enum Inlining;
  const Budget budget = budgetOf(strategy);
  const size_t size = site.calleeSize;
  const size_t nodes = site.inlinedNodes;
  const bool keepsVectors = site.handlesVectors && strategy.speculates && size <= vectorSize && site.recursion == 0;
  const bool isForced = (site.hints & hint::ForceInline) != 0 || keepsVectors;
  if (!strategy.enabled.inlining || (site.hints & hint::DontInline) != 0 || (size > largestSize && !isForced))
    return No;
  if (nodes > forcedBudget || site.nesting > 8 * maxDepth) return No;
  if (dice.oneIn(4))
    return dice.oneIn(2) && size <= largestSize && nodes <= budget.nodes && site.recursion <= maxRecursion ? Always
                                                                                                           : No;
  // A LambdaForm is worth its size only when its method handle is a constant.
  if (isForced && (strategy.optimizes || strategy.speculates))
    return (site.hints & hint::LambdaForm) == 0 || site.knownObjects != 0 ? Always : No;
  if (site.depth >= maxDepth) return No;
  if (size <= trivialSize && site.recursion == 0 && (strategy.optimizes || size <= accessorSize)) return Always;
  if (!strategy.optimizes || size > largestSize) return No;
  if (site.verdict) return *site.verdict ? ByChoice : No;
  return site.recursion <= (nodes < recursionBudget ? deepRecursion : maxRecursion) && seemsWorthwhile(site, budget)
             ? ByChoice
             : No;
}

// A debugger would be told twice of what the head does.
bool mayInlineHead(const CallSite& site, const Strategy& strategy) {
  return strategy.optimizes && strategy.enabled.inlining && strategy.enabled.headInlining && !strategy.isDebuggable &&
         (site.hints & (hint::DontInline | hint::LambdaForm)) == 0 && site.calleeSize <= largestSizeWithHead &&
         site.depth <= maxDepth && site.inlinedNodes <= forcedBudget;
}

bool isHeadWorthwhile(const CallSite& site, double share, size_t instructions, StressDice& dice) {
  if (share > 0 && dice.oneIn(2)) return true;
  return share >= worthwhileShare && site.frequency * share >= site.price * static_cast<double>(instructions);
}

bool deservesTypeTest(double count, double remaining, bool hasOthers) {
  return !hasOthers || count >= worthwhileShare * remaining;
}

}  // namespace thresher::shark
