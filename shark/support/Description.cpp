#include "shark/support/Description.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

const auto startTime = std::chrono::steady_clock::now();

Exit describeExit(const FrameState& state, const Oracle& oracle) {
  const auto sourceOf = [&](const Node* node) -> Exit::Source {
    if (node == nullptr || node->op == Op::Undefined) return {Exit::Source::Constant, 0};
    if (node->isConstant()) return {Exit::Source::Constant, static_cast<Slot>(node->value)};
    if (node->op == Op::Known) return {Exit::Source::Constant, toSlot(oracle.slots()[node->value])};
    if (const VirtualObject* object = state.findObject(node))
      return {Exit::Source::Rebuilt, static_cast<Slot>(object - state.objects.data())};
    return {Exit::Source::Passed, static_cast<Slot>(std::ranges::find(state.passed, node) - state.passed.begin())};
  };
  Exit exit{.blame = state.blame};
  exit.values.reserve(state.values.size());
  uint32_t firstValue = 0;
  for (const FrameState::Frame& frame : state.frames) {
    Method& method = oracle.method(frame.method);
    exit.frames.push_back({&method, frame.bci, frame.stackDepth});
    if (frame.skippedLock) exit.skippedLocks.push_back(firstValue);
    firstValue += 1 + method.info->maxLocals + frame.stackDepth;
  }
  for (const Node* value : state.values) exit.values.push_back(sourceOf(value));
  for (const VirtualObject& object : state.objects) {
    auto& removed = exit.objects.emplace_back(
        Exit::RemovedObject{&oracle.type(object.type),
                            sourceOf(object.timesLocked),
                            {},
                            object.length,
                            static_cast<Array*>(oracle.slots()[static_cast<size_t>(object.cache)]),
                            object.leastCached});
    for (const VirtualObject::Field& field : object.fields)
      removed.fields.push_back({field.offset, field.type, sourceOf(field.value)});
  }
  return exit;
}

}  // namespace

// In HotSpot's columns, with its numbers for the quick and the optimising tier.
void Identity::log(std::string_view remark) const {
  if (!settings.printCompilation) return;
  const auto millis =
      std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - startTime).count();
  const bool isNative = method->is(acc::Native);
  fmt::print("{:7} {:4} {}{}{}{}{}  {}       {}{} ({}){}{}\n", millis, number, loop ? '%' : ' ',
             method->is(acc::Synchronized) ? 's' : ' ', method->info->handlers.empty() ? ' ' : '!',
             settings.backgroundCompilation ? ' ' : 'b', isNative ? 'n' : ' ',
             isNative ? 0 : (tier == Tier::Optimized ? 4 : 1), method->qualifiedName(),
             loop ? fmt::format(" @ {}", *loop) : "",
             isNative ? "native" : fmt::format("{} bytes", method->info->code.size()), remark.empty() ? "" : "   ",
             remark);
  std::fflush(stdout);
}

Description::Description(const Graph& graph, const Oracle& oracle, const Identity& identity, EntryPoint& entryPoint)
    : identity(identity), entryPoint(entryPoint) {
  positions.reserve(graph.positions.size());
  for (const Position& position : graph.positions)
    positions.push_back({&oracle.method(position.method), position.bci, position.caller});
  exits.reserve(graph.exits.size());
  for (const FrameState* state : graph.exits) exits.push_back(describeExit(*state, oracle));
  weakReferents = oracle.weakReferents();
}

void revoke(CompiledCode& code, std::atomic<uint32_t>& reason) {
  if (!code.revoke()) return;
  reason.fetch_add(1, std::memory_order_relaxed);
  History::of(*code.method).heat.store(0, std::memory_order_relaxed);
  History::of(*code.method).streak.store(0, std::memory_order_relaxed);
  Description::of(code).identity.log("made not entrant");
}

}  // namespace thresher::shark
