// The builder's loads and stores, and what it remembers of memory.
#include <algorithm>
#include <array>

#include "shark/builder/Builder.h"

namespace thresher::shark {
namespace {

constexpr size_t rememberedFields = 32;

// By Place::Kind.
constexpr std::array loadOps{Op::LoadField, Op::LoadElement, Op::LoadRaw, Op::LoadUnchecked};
constexpr std::array storeOps{Op::StoreField, Op::StoreElement, Op::StoreRaw, Op::StoreUnchecked};

// Whether the base and the offset alone say where it is.
bool isAtFixedOffset(const Place& place) {
  return place.kind == Place::Element ? place.index->isConstant() : place.kind != Place::Unchecked;
}

}  // namespace

Node* Builder::classOf(Node* object, Ref holder) {
  const TypeFact fact = factOf(object);
  if (fact.exact) return graph.known(fact.type);
  return add({.op = Op::ClassOf, .type = Type::Address, .inputs = {object}, .holder = holder});
}

Node* Builder::lengthOf(Node* array) {
  return add({.op = Op::ArrayLength, .type = Type::Int, .inputs = {array}, .elements = Elements::Any});
}

Place Builder::field(Node* object, Ref holder, int64_t offset, BasicType type, Alias alias, Ordering ordering) {
  return {Place::Field, object, offset, type, alias, ordering, holder};
}

Place Builder::element(Node* array, Node* index, Node* inRange, BasicType type) {
  return {.kind = Place::Element,
          .base = array,
          .offset = graph.layout.arrayData + (index->bits * static_cast<int64_t>(sizeInHeap(type))),
          .stored = type,
          .alias = elementAlias(type),
          .index = index,
          .inRange = inRange};
}

Place Builder::raw(Node* address, size_t offset, BasicType type, Alias alias, Ordering ordering) {
  return {Place::Raw, address, static_cast<int64_t>(offset), type, alias, ordering};
}

Place Builder::threadField(size_t offset, BasicType type, Ordering ordering) {
  return raw(thread_, offset, type, Alias::Thread, ordering);
}

Place Builder::unchecked(Node* base, int64_t offset, Node* index, BasicType type, Ordering ordering) {
  return {Place::Unchecked, base, offset, type, Alias::Any, ordering, Ref::None, index ? index : intConstant(0), 1};
}

// A store if there is a value, and otherwise a load.
Node Builder::access(const Place& place, Node* value, Type type, TypeFact fact) {
  const bool isElement = place.kind == Place::Element;
  Node node{.op = (value != nullptr ? storeOps : loadOps)[place.kind],
            .type = type,
            .inputs = {place.base},
            .fact = fact,
            .holder = place.holder,
            .elements = isElement ? elementsOf(place.stored) : Elements::None,
            .offset = isElement ? 0 : place.offset,
            .scale = place.scale,
            .stored = place.stored,
            .alias = place.alias,
            .ordering = place.ordering};
  for (Node* operand : {place.index, place.inRange, value}) {
    if (operand != nullptr) node.inputs.push_back(operand);
  }
  return node;
}

void Builder::remember(const Place& place, Node* value) {
  if (!remembersFields || !isAtFixedOffset(place) || place.ordering != Ordering::Plain || place.alias <= Alias::Header)
    return;
  if (path.memory.size() == rememberedFields) path.memory.erase(path.memory.begin());
  path.memory.push_back({place.base, place.offset, place.alias, value, place.isFinal});
}

void Builder::forget(Alias alias) {
  std::erase_if(path.memory, [&](const Path::Content& content) { return content.alias == alias; });
}

void Builder::forgetAllButFinals() {
  std::erase_if(path.memory, [](const Path::Content& content) { return !content.isFinal; });
}

Node* Builder::recall(const Place& place, Type type) const {
  if (!isAtFixedOffset(place) || place.ordering != Ordering::Plain) return nullptr;
  const auto found = std::ranges::find_if(path.memory, [&](const Path::Content& content) {
    return content == Path::Content{place.base, place.offset, place.alias, content.value, content.isFinal} &&
           content.value->type == type;
  });
  return found != path.memory.end() ? found->value : nullptr;
}

Node* Builder::read(const Place& place, Type type, TypeFact fact) {
  if (Node* known = recall(place, type)) {
    declare(known, fact.type);
    return known;
  }
  Node* value = add(access(place, nullptr, type, fact));
  remember(place, value);
  return value;
}

void Builder::store(const Place& place, Node* value) {
  add(access(place, value, Type::Void, {}));
  std::erase_if(path.memory, [&](const Path::Content& content) {
    if (content.alias != place.alias || (isAtFixedOffset(place) && content.offset != place.offset)) return false;
    return content.base == place.base || content.base->op != Op::New || place.base->op != Op::New;
  });
  remember(place, value);
}

}  // namespace thresher::shark
