#include "shark/passes/Passes.h"

namespace thresher::shark {

void runPasses(Graph& graph, Knowledge& knowledge, const Optimizations& enabled, bool optimizes,
               FunctionRef<void(std::string_view)> after) {
  constexpr int escapeRounds = 4;
  const auto tidy = [&] {
    simplify(graph, knowledge);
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
  if (enabled.escapeAnalysis && ran("unboxVectors", unboxVectors(graph, knowledge))) removeSome();
  if (!optimizes) return;
  optimizeLoops(graph, knowledge, enabled);
  ran("optimizeLoops", true);
}

}  // namespace thresher::shark
