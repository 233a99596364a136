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

Exits::Exits(const Graph& graph) {
  std::unordered_map<Slot, uint32_t> constantIndex;
  for (const FrameState* state : graph.exits) {
    const auto sourceOf = [&](const Node* node) -> Source {
      if (node == nullptr || node->op == Op::Undefined || node->isConstant()) {
        const Slot bits = node != nullptr && node->isConstant() ? node->bits : 0;
        const auto [entry, isNew] = constantIndex.try_emplace(bits, static_cast<uint32_t>(constants.size()));
        if (isNew) constants.push_back(bits);
        return {Source::Constant, entry->second};
      }
      if (node->op == Op::Known) return {Source::Known, static_cast<uint32_t>(node->known)};
      if (const VirtualObject* object = state->findObject(node))
        return {Source::Rebuilt, static_cast<uint32_t>(object - state->objects.data())};
      return {Source::Passed, static_cast<uint32_t>(std::ranges::find(state->passed, node) - state->passed.begin())};
    };
    list.push_back({roomFor(state->frames, frames), roomFor(state->values, values), roomFor(state->objects, objects),
                    state->reason});
    for (const FrameState::Frame& frame : state->frames) {
      frames.push_back({frame.method, static_cast<uint16_t>(frame.bci), static_cast<uint16_t>(frame.stackDepth),
                        uint32_t{frame.skippedLock}});
    }
    for (const Node* value : state->values) values.push_back(sourceOf(value));
    for (const VirtualObject& object : state->objects) {
      objects.push_back({object.type, sourceOf(object.timesLocked), roomFor(object.fields, fields), object.length,
                         object.cache, object.leastCached, sourceOf(object.original), sourceOf(object.placeholder)});
      for (const VirtualObject::Field& field : object.fields)
        fields.push_back({field.offset, static_cast<uint32_t>(field.type), sourceOf(field.value)});
    }
  }
  list.shrink_to_fit();
  frames.shrink_to_fit();
  values.shrink_to_fit();
}

}  // namespace thresher::shark
