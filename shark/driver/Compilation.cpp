#include "shark/driver/Compilation.h"

#include <fmt/core.h>

#include <cstdio>

#include "shark/driver/MethodPattern.h"
#include "shark/driver/PerfMap.h"
#include "shark/frontend/Frontend.h"
#include "shark/ir/Printer.h"
#include "shark/passes/Passes.h"
#include "shark/support/Description.h"
#include "shark/support/Helpers.h"
#include "shark/support/Placement.h"
#include "vm/code/MachineCode.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

// Each wrong guess costs a compilation, so a method that keeps finding new paths is soon compiled with all of its
// own, and in the end with no guesses at all.
struct Patience {
  uint32_t withPruning;
  uint32_t inAll;
};
constexpr std::array patienceByTier{Patience{10, 14}, Patience{3, 8}};
constexpr size_t largestMethod = 16000;  // bytes of bytecode
constexpr size_t largestFrame = 1000;    // locals
constexpr int escapeRounds = 4;
constexpr double callsWorthAFrame = 0.7;  // in each run. With fewer it is cheaper to link one for each.

Strategy strategyFor(const Task& task) {
  const bool hasProfile = settings.mode != ExecutionMode::Compiled;
  const auto tier = static_cast<size_t>(task.tier);
  const uint32_t wrongGuesses = task.entryPoint->wrongGuesses[tier].load(std::memory_order_relaxed);
  return {.optimizes = task.tier == Tier::Optimized,
          .counts = task.tier == Tier::Quick && hasProfile,
          .speculates = hasProfile && wrongGuesses < patienceByTier[tier].inAll,
          .prunesRoot = wrongGuesses < patienceByTier[tier].withPruning,
          .loop = task.loop,
          .failEvery = settings.deoptimizeEvery,
          .enabled = settings.optimizations};
}

void buildGraph(Graph& graph, Oracle& oracle, const Strategy& strategy) {
  const MethodFacts method = oracle.methodFacts(Oracle::root);
  if (method.info->code.size() > largestMethod || method.info->maxLocals > largestFrame) throw Refusal{"too large"};
  if (!isCompilable(method) || oracle.mathFunction(Oracle::root) != Ref::None) throw Refusal{"the VM runs it itself"};
  if (method.is(acc::Native)) {
    buildNativeWrapper(graph, oracle);
  } else {
    parseMethod(graph, oracle, strategy);
    graph.linksFrame = graph.callsPerRun > (strategy.optimizes ? callsWorthAFrame : 0);
  }
  graph.orderBlocks();
  simplify(graph, oracle);
  for (int round = 0; round < escapeRounds && removeAllocations(graph, strategy.enabled); round++)
    simplify(graph, oracle);
  if (strategy.optimizes) {
    optimizeLoops(graph, strategy.enabled);
    simplify(graph, oracle);
  }
  graph.numberExits();
  graph.slotCount = static_cast<uint32_t>(oracle.slots().size());
}

uint32_t sizeOf(const Graph& graph) {
  size_t nodes = 0;
  for (const Block* block : graph.blocks) nodes += block->nodes.size();
  return static_cast<uint32_t>(nodes);
}

void print(std::string_view text) {
  fmt::print("{}", text);
  std::fflush(stdout);
}

EntryPoint::State tryToCompile(const Task& task, const Identity& identity, const Strategy& strategy, Emit emit) {
  Method& method = *task.method;
  const std::string name = method.qualifiedName();
  Oracle oracle(method);
  Graph graph;
  graph.name = task.loop ? fmt::format("{}%{}", name, *task.loop) : name;
  graph.layout = hostLayout();
  buildGraph(graph, oracle, strategy);
  if (matchesAny(settings.printGraph, name)) {
    print(printGraph(graph, [&](Ref ref) { return oracle.describe(ref); }) + oracle.printRecord());
  }

  auto description = std::make_unique<Description>(graph, oracle, identity, *task.entryPoint);
  const Emitted emitted = emit(
      graph, {strategy.optimizes, strategy.enabled.unrolling, strategy.enabled.vectorization,
              matchesAny(settings.printLlvm, name), matchesAny(settings.printAssembly, name), settings.printTarget});
  const Placement placed = emitted.error.empty() ? place(emitted.image) : Placement{.error = emitted.error};
  description->machineCode = placed.memory;
  if (!emitted.listing.empty()) print(emitted.listing);
  if (placed.entry == nullptr) {
    fmt::print(stderr, "Thresher: warning: {} stays interpreted: {}\n", name, placed.error);
    return EntryPoint::State::Refused;
  }
  publishMachineCode(placed.memory);
  if (settings.perfMap) addToPerfMap(placed.memory, graph.name, task.tier);

  std::vector<void*> slots(oracle.slots().begin(), oracle.slots().end());
  slots[0] = helperTable();
  CompiledCode* code =
      CompiledCode::create(reinterpret_cast<Entry>(placed.entry), method, std::move(description), slots);
  if (code == nullptr) return EntryPoint::State::Idle;
  code->linksFrame = graph.linksFrame;
  if (!task.loop && strategy.optimizes)
    History::of(method).compiledSize.store(sizeOf(graph), std::memory_order_relaxed);
  std::atomic<Code*>& entrySlot = task.loop ? task.entryPoint->code : method.code;
  if (Code* old = entrySlot.load(std::memory_order_acquire); old != nullptr && old != &method.interpreted)
    static_cast<CompiledCode*>(old)->revoke();
  History::of(method).heat.store(0, std::memory_order_relaxed);
  code->install(entrySlot);
  return EntryPoint::State::Idle;
}

}  // namespace

void compile(const Task& task, uint64_t number, Emit emit) {
  const Strategy strategy = strategyFor(task);
  const Identity identity{number, task.method, task.loop, task.tier};
  identity.log();
  EntryPoint::State outcome = EntryPoint::State::Refused;
  try {
    outcome = tryToCompile(task, identity, strategy, emit);
  } catch (const Refusal& refusal) {
    identity.log(fmt::format("COMPILE SKIPPED: {}", refusal.reason));
  }
  task.entryPoint->state.store(outcome, std::memory_order_release);
}

}  // namespace thresher::shark
