#include "shark/inlining/InliningPolicy.h"

#include "vm/classfile/ClassFile.h"

namespace thresher::shark {
namespace {

// Bytes of bytecode that a callee may have.
constexpr size_t accessorSize = 6;
constexpr size_t trivialSize = 12;
constexpr size_t smallSize = 35;
constexpr size_t hotSize = 325;
constexpr size_t vectorSize = 1000;
// Calls for each call of the compiled method.
constexpr double coldFrequency = 0.005;
constexpr double warmFrequency = 0.05;
constexpr double hotFrequency = 0.2;
// Nodes of the graph. LLVM's time grows with them.
constexpr size_t recursionBudget = 400;
constexpr size_t coolBudget = 800;
constexpr size_t hotBudget = 1500;
constexpr size_t smallBudget = 3000;
constexpr size_t forcedBudget = 12000;
constexpr uint32_t compiledCalleeLimit = 400;
constexpr int maxDepth = 12;
constexpr int maxRecursion = 1;
constexpr int deepRecursion = 4;  // within recursionBudget
// Of a site's receivers, what one class must have to get a test of its own where there are others.
constexpr double worthwhileShare = 0.3;

}  // namespace

bool shouldInline(const CallSite& site, const Strategy& strategy, StressDice& dice) {
  const size_t size = site.calleeSize;
  const size_t nodes = site.graphSize;
  const bool keepsVectors = site.handlesVectors && strategy.speculates && size <= vectorSize && site.recursion == 0;
  const bool isForced = (site.hints & hint::ForceInline) != 0 || keepsVectors;
  if (!strategy.enabled.inlining || (site.hints & hint::DontInline) != 0 || (size > hotSize && !isForced)) return false;
  if (nodes > forcedBudget || site.nesting > 8 * maxDepth) return false;
  if (dice.oneIn(4)) return dice.oneIn(2) && size <= hotSize && nodes <= smallBudget && site.recursion <= maxRecursion;
  // A LambdaForm is worth its size only when its method handle is a constant.
  if (isForced && (strategy.optimizes || strategy.speculates))
    return (site.hints & hint::LambdaForm) == 0 || site.hasConstantArgument;
  if (site.depth >= maxDepth || site.recursion > (nodes < recursionBudget ? deepRecursion : maxRecursion)) return false;
  if (size <= trivialSize && site.recursion == 0 && (strategy.optimizes || size <= accessorSize)) return true;

  if (!strategy.optimizes || site.frequency < coldFrequency || size > hotSize || nodes > smallBudget) return false;
  if (site.constructsThrowable || site.compiledSize > compiledCalleeLimit) return false;
  if (size <= smallSize) return site.frequency >= warmFrequency || nodes < coolBudget;
  return site.frequency >= hotFrequency && site.count >= matureCount && nodes + size <= hotBudget;
}

bool deservesTypeTest(double count, double total, double others) {
  return others == 0 || count >= worthwhileShare * total;
}

}  // namespace thresher::shark
