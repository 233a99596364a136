#include "shark/support/Exits.h"

#include <algorithm>
#include <unordered_map>

namespace thresher::shark {
namespace {

template <class T, class Items>
Exits::Range roomFor(const Items& items, const std::vector<T>& all) {
  return {static_cast<uint32_t>(all.size()), static_cast<uint32_t>(items.size())};
}

}  // namespace

Exits exitsOf(const Graph& graph) {
  using Source = Exits::Source;
  Exits exits;
  std::unordered_map<Slot, uint32_t> constantIndex;
  for (const FrameState* state : graph.exits) {
    const auto sourceOf = [&](const Node* node) -> Source {
      if (node == nullptr || node->op == Op::Undefined || node->isConstant()) {
        const Slot bits = node != nullptr && node->isConstant() ? node->bits : 0;
        const auto [entry, isNew] = constantIndex.try_emplace(bits, static_cast<uint32_t>(exits.constants.size()));
        if (isNew) exits.constants.push_back(bits);
        return {Source::Constant, entry->second};
      }
      if (node->op == Op::Home) return {Source::Home, node->place};
      if (node->op == Op::Known) return {Source::Known, static_cast<uint32_t>(node->known)};
      if (const VirtualObject* object = state->findObject(node))
        return {Source::Rebuilt, static_cast<uint32_t>(object - state->objects.data())};
      const size_t slot = slotAfter({state->passed.begin(), std::ranges::find(state->passed, node)});
      return {Source::Passed, static_cast<uint32_t>(slot), static_cast<uint32_t>(passedFormOf(*node, graph.layout))};
    };
    exits.list.push_back({roomFor(state->frames, exits.frames), roomFor(state->values, exits.values),
                          roomFor(state->objects, exits.objects), state->reason, uint16_t{state->isAfterCall},
                          state->site});
    for (const FrameState::Frame& frame : state->frames) {
      exits.frames.push_back({frame.method, static_cast<uint16_t>(frame.bci), static_cast<uint16_t>(frame.stackDepth),
                              uint32_t{frame.skippedLock}});
    }
    for (const Node* value : state->values) exits.values.push_back(sourceOf(value));
    for (const VirtualObject& object : state->objects) {
      exits.objects.push_back({object.type, sourceOf(object.timesLocked), roomFor(object.fields, exits.fields),
                               object.length, object.cache, object.leastCached, sourceOf(object.original),
                               sourceOf(object.placeholder)});
      for (const auto& [offset, type, value] : object.fields) {
        const size_t bytes = isVector(value->type) ? vectorBytes(value->type) : 0;
        exits.fields.push_back({offset, static_cast<uint16_t>(type), static_cast<uint16_t>(bytes), sourceOf(value)});
      }
    }
  }
  exits.list.shrink_to_fit();
  exits.frames.shrink_to_fit();
  exits.values.shrink_to_fit();
  return exits;
}

}  // namespace thresher::shark
