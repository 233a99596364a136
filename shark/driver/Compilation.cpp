#include "shark/driver/Compilation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "shark/driver/CacheLookup.h"
#include "shark/driver/Drafts.h"
#include "shark/driver/Installation.h"
#include "shark/driver/MethodPattern.h"
#include "shark/driver/OpenCache.h"
#include "shark/driver/Statistics.h"
#include "shark/frontend/Frontend.h"
#include "shark/frontend/LoadedProgram.h"
#include "shark/host/HostLayout.h"
#include "shark/inlining/InliningPolicy.h"
#include "shark/ir/Assertion.h"
#include "shark/ir/Printer.h"
#include "shark/passes/Passes.h"
#include "shark/support/Description.h"
#include "shark/verifier/Verifier.h"
#include "shark/wrappers/NativeWrapper.h"
#include "vm/code/Bodies.h"
#include "vm/code/Engines.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Clock.h"
#include "vm/support/Fatal.h"
#include "vm/support/Print.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

// Each failed speculation costs a compilation. So a method that keeps finding new paths is soon compiled with all its
// own branches, and in the end with no speculation at all.
struct RecompilationLimits {
  uint32_t withPruning;
  uint32_t inAll;
};
constexpr std::array limitsByTier{RecompilationLimits{10, 14}, RecompilationLimits{3, 8}};
// Bytes of bytecode times locals. The parser's time and memory grow with that.
constexpr uint64_t largestMethod = uint64_t{1} << 26;
// Nodes. LLVM's time to optimise a graph grows faster than its size.
constexpr uint32_t largestOptimizedGraph = 30000;
constexpr double effortOfDrafts = 0.6;
constexpr double callsWorthAFrame = 0.7;  // in each run. With fewer it is cheaper to link one for each.

// What waits for its code must get the same each time. One that is hot from its loops is needed soon.
double effortOn(const Task& task) {
  if (!settings.backgroundCompilation) return 1;
  const History& history = History::of(*task.method);
  const int64_t since = history.hotSince.load(std::memory_order_relaxed);
  if (task.loop || since == 0) return 1;
  const double seconds = static_cast<double>(monotonicNanos() - since + 1) / 1e9;
  return effortFor(static_cast<double>(history.hotness.load(std::memory_order_relaxed)) / seconds);
}

Strategy strategyFor(const CodeSettings& code, const Task& task, uint32_t failedSpeculations) {
  const bool hasProfile = code.mode != ExecutionMode::Compiled;
  const auto tier = static_cast<size_t>(task.tier);
  return {.optimizes = task.tier == Tier::Optimized,
          .counts = task.tier == Tier::Quick && hasProfile,
          .replacesDraft = task.replacesDraft,
          .speculates = hasProfile && failedSpeculations < limitsByTier[tier].inAll,
          .prunesRoot = failedSpeculations < limitsByTier[tier].withPruning,
          .loop = task.loop,
          .failEvery = code.deoptimizeEvery,
          .stressSeed =
              code.stressSeed == 0 ? 0 : (code.stressSeed << 32 | task.method->name->hash()) + failedSpeculations + 1,
          .effort = effortOn(task),
          .enabled = code.optimizations,
          .isDebuggable = code.isDebuggable,
          .reportsExceptions = engines.reportsExceptions};
}

BackendOptions backendOptionsFor(const CodeSettings& code, const Strategy& strategy) {
  return {.optimizes = strategy.optimizes,
          .verifies = (strategy.optimizes && !strategy.samples) || settings.verifyGraphs,
          .unrolls = strategy.enabled.unrolling,
          .vectorizes = strategy.enabled.vectorization,
          .keepsFramePointer = code.keepFramePointer,
          .describesFrames = code.describeToGdb};
}

std::string listingOf(const Graph& graph, const Oracle& oracle) {
  return printGraph(graph, [&](Ref ref) { return oracle.describe(ref); });
}

void parse(Graph& graph, Oracle& oracle, const Strategy& strategy) {
  const MethodFacts method = oracle.methodFacts(Oracle::root);
  if (uint64_t{method.info->maxLocals} * method.info->code.size() > largestMethod) throw Refusal{"too large"};
  if (!isCompilable(method) || oracle.mathFunction(Oracle::root) != Ref::None) throw Refusal{"the VM runs it itself"};
  if (method.is(acc::Native)) {
    buildNativeWrapper(graph, oracle);
  } else {
    parseMethod(graph, oracle, strategy);
    graph.linksFrame = graph.callsPerRun > (strategy.optimizes ? callsWorthAFrame : 0);
    graph.returnsEarly = strategy.optimizes && strategy.enabled.earlyReturns;
  }
  graph.orderBlocks();
}

void optimize(Graph& graph, Oracle& oracle, const Strategy& strategy) {
  LoadedProgram program(oracle);
  const auto verify = [&](std::string_view step) {
    pollSafepoint();
    if (!settings.verifyGraphs) return;
    try {
      verifyGraph(graph, &program);
    } catch (const CompilerFault& fault) {
      throw CompilerFault(fmt::format("after {}, {}\n{}", step, fault.what(), listingOf(graph, oracle)));
    }
  };
  verify("parsing");
  runPasses(graph, oracle, strategy.enabled, strategy.optimizes, verify);
  graph.numberExits();
}

uint32_t sizeOf(const Graph& graph) {
  size_t nodes = 0;
  for (const Block* block : graph.blocks)
    nodes += std::ranges::count_if(block->nodes, [](const Node* node) { return hasCost(*node); });
  return static_cast<uint32_t>(nodes);
}

void print(std::string_view text) {
  printTo(stdout, "{}", text);
  std::fflush(stdout);
}

std::string headingOfSnippets(const Graph& graph) {
  std::string heading;
  for (const Snippet& snippet : graph.snippets)
    heading += fmt::format("Snippet {}, inlined in {}:\n", snippet.name, graph.name);
  return settings.printSnippets ? heading : "";
}

EntryPoint::State tryToCompile(const Task& task, Identity identity, Draft draft, uint64_t backlog, Emit emit,
                               bool mayInlineSnippets = true) {
  Method& method = *task.method;
  const auto tier = static_cast<size_t>(task.tier);
  const uint32_t failedSpeculations = task.entryPoint->failedSpeculations[tier].load(std::memory_order_relaxed);
  task.entryPoint->ownFailedSpeculations[tier] = failedSpeculations;
  Strategy strategy = strategyFor(settings, task, failedSpeculations);
  strategy.inlinesSnippets &= mayInlineSnippets;
  identity.isDraft = strategy.samples = draft != Draft::None;
  if (draft == Draft::ForBacklog) strategy.effort *= effortOfDrafts;
  const std::string name = method.qualifiedName();
  const bool printsGraph = matchesAny(settings.printGraph, name);
  Oracle oracle(method, isCacheOpen() || printsGraph);
  Graph graph;
  graph.name = nameOf(task);
  graph.layout = hostLayout();
  parse(graph, oracle, strategy);
  if (const Draft revised = reviseChoiceOfDraft(task, draft, graph); revised != draft)
    return tryToCompile(task, identity, revised, backlog, emit, mayInlineSnippets);
  if (identity.isDraft) makeDraft(graph);
  if (mayInlineSnippets) identity.log();
  optimize(graph, oracle, strategy);
  const std::vector<LoadedRef> loaded = graph.assignSlots();
  if (printsGraph) print(listingOf(graph, oracle) + oracle.printRecord());

  BackendOptions options = backendOptionsFor(settings, strategy);
  options.drafts = identity.isDraft;
  options.isThorough = strategy.enabled.thoroughness && backlog < settings.draftBacklog;
  options.optimizes &= sizeOf(graph) <= largestOptimizedGraph;
  // With any of these, the cache is not used.
  options.printsLlvm = matchesAny(settings.printLlvm, name);
  options.printsAssembly = matchesAny(settings.printAssembly, name);
  options.printedTarget = settings.printTarget;
  options.disassembles = settings.printSnippets && !graph.snippets.empty();
  std::optional<Emitted> emitted;
  if (!ReadingBodies::pausedFor([&] { emitted = emit(graph, options); })) return EntryPoint::State::Idle;
  if (!emitted) throw Refusal{"there is no back end"};
  if (!emitted->error.empty() && !graph.snippets.empty()) {
    printTo(stderr, "Thresher: warning: {} does not inline its snippets: {}\n", name, emitted->error);
    return tryToCompile(task, identity, draft, backlog, emit, false);
  }
  if (!emitted->listing.empty()) print(headingOfSnippets(graph) + emitted->listing);
  std::string error = emitted->error;
  if (error.empty()) {
    CompiledMethod compiled{std::move(emitted->image), loaded, graph.positions, exitsOf(graph), graph.linksFrame,
                            failedSpeculations};
    compiled.isDraft = identity.isDraft;
    if (const std::optional<Record> record = isCacheOpen() ? oracle.finishRecord(graph) : std::nullopt) {
      compiled.profile = copyProfile(method);
      if (compiled.isDraft) compiled.inlinedProfiles = copyInlinedProfiles(graph, oracle);
      addToCache(task, *record, compiled);
    }
    InstallationBatch batch;
    error = batch.add(task, identity.number, std::move(compiled), oracle);
    batch.install();
  }
  if (error.empty()) return EntryPoint::State::Idle;
  printTo(stderr, "Thresher: warning: {} stays interpreted: {}\n", name, error);
  throw Refusal{"the back end failed"};
}

EntryPoint::State compileAnew(const Task& task, uint64_t backlog, Emit emit) {
  const Identity identity{nextCompilationNumber(), task.method, task.loop, task.tier};
  if (identity.number > settings.compileLimit) return EntryPoint::State::Refused;
  try {
    const EntryPoint::State state = tryToCompile(task, identity, firstChoiceOfDraft(task, backlog), backlog, emit);
    countCompilation();
    return state;
  } catch (const Refusal& refusal) {
    identity.log(fmt::format("COMPILE SKIPPED: {}", refusal.reason));
    countRefusal(task, refusal.reason);
    return EntryPoint::State::Refused;
  } catch (const CompilerFault& fault) {
    if (settings.verifyGraphs) fatal("Shark is at fault in {}: {}", nameOf(task), fault.what());
    printTo(stderr, "Thresher: warning: {} stays interpreted: {}\n", nameOf(task), fault.what());
    return EntryPoint::State::Refused;
  }
}

}  // namespace

void compile(const Task& task, uint64_t backlog, Emit emit) {
  const ReadingBodies reading;
  InstallationBatch batch;
  const bool isDone = task.isVoid() || findCachedCode(task, true, batch);
  batch.install();
  task.entryPoint->state.store(isDone ? EntryPoint::State::Idle : compileAnew(task, backlog, emit),
                               std::memory_order_release);
}

}  // namespace thresher::shark
