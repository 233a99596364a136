// The intrinsics of jdk.internal.misc.Unsafe, in which VarHandles and the atomic classes end.
#include <utility>

#include "shark/intrinsics/Intrinsics.h"
#include "vm/support/WholeMoves.h"

namespace thresher::shark::intrinsics {
namespace {

constexpr std::pair<std::string_view, BasicType> typeNames[] = {
    {"Boolean", BasicType::Boolean}, {"Byte", BasicType::Byte},     {"Char", BasicType::Char},
    {"Short", BasicType::Short},     {"Int", BasicType::Int},       {"Long", BasicType::Long},
    {"Float", BasicType::Float},     {"Double", BasicType::Double}, {"Reference", BasicType::Reference}};

constexpr std::pair<std::string_view, Ordering> orderingNames[] = {
    {"", Ordering::Plain},          {"Unaligned", Ordering::Plain}, {"Opaque", Ordering::Opaque},
    {"Acquire", Ordering::Acquire}, {"Release", Ordering::Release}, {"Volatile", Ordering::Sequential}};

// A base that is declared as an array, as a heap buffer's is, is hardly ever null. If it were, the access could be to
// any memory.
void predictArray(GuardedBuilder& b, Node* base) {
  const TypeFact fact = b.factOf(base);
  if (base != b.null() && fact.type != Ref::None && b.maySpeculate() &&
      b.oracle.classFacts(fact.type).elementType < BasicType::Reference)
    b.guard(!b.isNull(base), Profile::SpeculationFailed);
}

// An accessor's name ends in a type and an ordering, as getIntAcquire does. It takes an object, an offset, and so many
// operands. Nothing if the callee is some other method.
std::optional<Place> accessedPlace(GuardedBuilder& b, const IntrinsicCall& call, size_t operands) {
  const Arguments& arguments = call.arguments;
  if (arguments.size() != 3 + operands || arguments[1]->type != Type::Reference) return std::nullopt;
  for (const auto& [typeName, type] : typeNames) {
    for (const auto& [orderingName, ordering] : orderingNames) {
      if (!call.suffix.starts_with(typeName) || call.suffix.substr(typeName.size()) != orderingName) continue;
      Place place = b.unchecked(arguments[1], 0, arguments[2], type, ordering);
      if (ordering == Ordering::Plain && type != BasicType::Reference) {
        predictArray(b, arguments[1]);
        place.alias = aliasBehind(b, arguments[1]);
      }
      return place;
    }
  }
  return std::nullopt;
}

Replacement addFence(GuardedBuilder& b, Ordering ordering) {
  b.add({.op = Op::Fence, .ordering = ordering});
  return nullptr;
}

void copyBytes(Object* from, int64_t fromOffset, Object* to, int64_t toOffset, int64_t bytes) {
  moveWhole(addressOf(to, toOffset), addressOf(from, fromOffset), bytes);
}

void setBytes(Object* base, int64_t offset, int64_t bytes, int32_t value) {
  fillWhole(addressOf(base, offset), value, bytes);
}

// The function takes the arguments that follow the receiver, and writes behind `base`.
Replacement callOnMemory(GuardedBuilder& b, const IntrinsicCall& call, Ref function, Node* base) {
  b.callFunction(Op::CallLeaf, function, {call.arguments.begin() + 1, call.arguments.end()}, Type::Void,
                 aliasBehind(b, base));
  return nullptr;
}

}  // namespace

Alias aliasBehind(GuardedBuilder& b, Node* base) {
  if (base == b.null()) return Alias::Native;
  const TypeFact fact = b.factOf(base);
  const BasicType element =
      fact.nonNull && fact.type != Ref::None ? b.oracle.classFacts(fact.type).elementType : BasicType::Void;
  return element < BasicType::Reference ? elementAlias(element) : Alias::Any;
}

Replacement acquireFence(GuardedBuilder& b, const IntrinsicCall& /*call*/) { return addFence(b, Ordering::Acquire); }

Replacement releaseFence(GuardedBuilder& b, const IntrinsicCall& /*call*/) { return addFence(b, Ordering::Release); }

Replacement fullFence(GuardedBuilder& b, const IntrinsicCall& /*call*/) { return addFence(b, Ordering::Sequential); }

Replacement allocateInstance(GuardedBuilder& b, const IntrinsicCall& call) {
  const Ref type = call.arguments[1]->op == Op::Known ? b.oracle.classBehind(call.arguments[1]->known) : Ref::None;
  if (type == Ref::None || !b.oracle.isInitialized(type)) return std::nullopt;
  const ClassFacts facts = b.oracle.classFacts(type);
  if (!facts.isInstantiable || facts.freeList == FreeLists::none) return std::nullopt;
  return b.newInstance(type);
}

Replacement copyMemory(GuardedBuilder& b, const IntrinsicCall& call) {
  return callOnMemory(b, call, b.oracle.function("copyBytes", reinterpret_cast<void*>(copyBytes)), call.arguments[3]);
}

Replacement setMemory(GuardedBuilder& b, const IntrinsicCall& call) {
  return callOnMemory(b, call, b.oracle.function("setBytes", reinterpret_cast<void*>(setBytes)), call.arguments[1]);
}

Replacement unsafeGet(GuardedBuilder& b, const IntrinsicCall& call) {
  const std::optional<Place> place = accessedPlace(b, call, 0);
  if (!place) return std::nullopt;
  Node* value = b.load(*place);
  return place->stored == BasicType::Boolean ? b.asInt(!b.equal(value, b.intConstant(0))) : value;
}

Replacement unsafePut(GuardedBuilder& b, const IntrinsicCall& call) {
  const std::optional<Place> place = accessedPlace(b, call, 1);
  if (!place) return std::nullopt;
  b.store(*place, call.arguments[3]);
  return nullptr;
}

Replacement atomicUpdate(GuardedBuilder& b, const IntrinsicCall& call) {
  const std::optional<Place> place = accessedPlace(b, call, call.op == Op::CompareAndExchange ? 2 : 1);
  if (!place) return std::nullopt;
  // The library builds the other types' updates from these.
  const BasicType type = place->stored;
  if (type != BasicType::Int && type != BasicType::Long && type != BasicType::Reference) return std::nullopt;
  return b.add({.op = call.op,
                .type = typeOf(type),
                .inputs = {call.arguments.begin() + 1, call.arguments.end()},
                .stored = type});
}

Replacement compareAndSet(GuardedBuilder& b, const IntrinsicCall& call) {
  const Replacement old = atomicUpdate(b, call);
  if (!old) return std::nullopt;
  return b.asInt(b.equal(*old, call.arguments[3]));
}

}  // namespace thresher::shark::intrinsics
