#include "shark/passes/Passes.h"

namespace thresher::shark {

void runPasses(Graph& graph, VmQueries& vm, const Optimizations& enabled, bool optimizes,
               FunctionRef<void(std::string_view)> after) {
  constexpr int escapeRounds = 4;
  constexpr int mostUnswitched = 3;
  const auto tidy = [&] {
    simplify(graph, vm);
    after("simplify");
  };
  const auto ran = [&](std::string_view pass, bool changed) {
    if (!changed) return false;
    after(pass);
    tidy();
    return true;
  };
  const auto removeSome = [&] { return ran("removeAllocations", removeAllocations(graph, enabled)); };

  tidy();
  for (int round = 0; round < escapeRounds && removeSome(); round++) {
  }
  for (int round = 0; optimizes && round < escapeRounds && ran("sinkAllocations", sinkAllocations(graph, vm, enabled));
       round++)
    removeSome();
  if (enabled.escapeAnalysis && ran("unboxVectors", unboxVectors(graph, vm))) removeSome();
  removeNeedlessStaleTests(graph);
  tidy();
  if (optimizes) {
    if (markUnpublishedStores(graph, enabled)) after("markUnpublishedStores");
    for (int loops = 0; loops < mostUnswitched && ran("unswitchLoop", unswitchLoop(graph, vm, enabled)); loops++) {
    }
    optimizeLoops(graph, vm, enabled);
    ran("optimizeLoops", true);
  }
  if (storeHomes(graph)) after("storeHomes");
}

}  // namespace thresher::shark
