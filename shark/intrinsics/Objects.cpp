// The intrinsics of Object, Thread, Reference and method handles.
#include "shark/intrinsics/Intrinsics.h"
#include "vm/objects/Class.h"
#include "vm/support/SpinWait.h"
#include "vm/threads/Thread.h"

namespace thresher::shark::intrinsics {

namespace {

// Loads of it are reused up to the next call, which may be where a continuation yields.
Place fieldOfContext(Node* context, uint32_t offset) {
  return Builder::raw(context, offset, BasicType::Reference, fieldAlias(0, offset));
}

// Of a small instance whose class is known, or has no subclass yet. It is copied in aligned words, so that no field is
// torn. The copy is young, so it needs no barrier.
Replacement cloneInstance(GuardedBuilder& b, Node* original) {
  constexpr size_t mostBytes = 128;
  const TypeFact fact = b.factOf(original);
  if (!b.strategy.optimizes || b.graph.layout.wordSize != sizeof(int64_t) || fact.type == Ref::None)
    return std::nullopt;
  const ClassFacts facts = b.oracle.classFacts(fact.type);
  const size_t end = FreeLists::cellBytes(facts.freeList);
  if (!facts.isInstantiable || !facts.isCloneable || facts.freeList == FreeLists::none || end > mostBytes)
    return std::nullopt;
  if (!fact.exact) {
    if (!b.maySpeculate() || b.oracle.hasSubclasses(fact.type)) return std::nullopt;
    b.guard(b.equal(b.classOf(original), b.graph.known(fact.type)), Profile::SpeculationFailed);
  }
  Node* copy = b.newInstance(fact.type);
  for (size_t offset = b.graph.layout.objectLock + sizeof(int32_t); offset < end;) {
    const BasicType piece = offset % sizeof(int64_t) == 0 ? BasicType::Long : BasicType::Int;
    const auto placeIn = [&](Node* object) {
      return b.unchecked(object, static_cast<int64_t>(offset), nullptr, piece, Ordering::Opaque);
    };
    b.store(placeIn(copy), b.load(placeIn(original)));
    offset += sizeOf(piece);
  }
  b.add({.op = Op::Publish, .inputs = {copy}});
  return copy;
}

}  // namespace

Replacement clone(GuardedBuilder& b, const IntrinsicCall& call) {
  if (const Replacement copy = cloneArray(b, call.arguments[0])) return copy;
  if (const Replacement copy = cloneInstance(b, call.arguments[0])) return copy;
  const TypeFact original = b.factOf(call.arguments[0]);
  return b.callFallibleHelper(Helper::Clone, call.arguments, Type::Reference, {original.type, original.exact, true});
}

Replacement getClass(GuardedBuilder& b, const IntrinsicCall& call) {
  Node* type = b.classOf(call.arguments[0]);
  if (type->op == Op::Known) return b.mirrorOf(type->known);
  return b.load(Builder::raw(type, offsetof(Class, mirror), BasicType::Reference, Alias::Immutable), {.nonNull = true});
}

Replacement identityHash(GuardedBuilder& b, const IntrinsicCall& call) { return b.identityHash(call.arguments[0]); }

Replacement currentThread(GuardedBuilder& b, const IntrinsicCall& /*call*/) {
  return b.load(fieldOfContext(b.thread(), offsetof(Thread, currentObject)));
}

Replacement setCurrentThread(GuardedBuilder& b, const IntrinsicCall& call) {
  b.store(fieldOfContext(b.thread(), offsetof(Thread, currentObject)), call.arguments[1]);
  return nullptr;
}

Replacement currentCarrierThread(GuardedBuilder& b, const IntrinsicCall& /*call*/) {
  Node* platform = b.loadAddress(fieldOfContext(b.thread(), offsetof(Thread, platform)));
  return b.load(fieldOfContext(platform, offsetof(Thread, object)));
}

Replacement setScopedValueCache(GuardedBuilder& b, const IntrinsicCall& call) {
  b.store(b.threadField(offsetof(Thread, scopedValueCache), BasicType::Reference), call.arguments[0]);
  return nullptr;
}

// The library counts on it to take time, and parks after so many.
Replacement onSpinWait(GuardedBuilder& b, const IntrinsicCall& /*call*/) {
  b.callFunction(Op::CallLeaf, b.oracle.function("spinWait", reinterpret_cast<void*>(spinWait)), {}, Type::Void,
                 Alias::Thread);
  return nullptr;
}

Replacement doNothing(GuardedBuilder& /*b*/, const IntrinsicCall& /*call*/) { return nullptr; }

Replacement scopedValueCache(GuardedBuilder& b, const IntrinsicCall& /*call*/) {
  return b.load(b.threadField(offsetof(Thread, scopedValueCache), BasicType::Reference));
}

Replacement reachabilityFence(GuardedBuilder& b, const IntrinsicCall& call) {
  b.add({.op = Op::KeepAlive, .inputs = call.arguments});
  return nullptr;
}

Replacement refersTo(GuardedBuilder& b, const IntrinsicCall& call) {
  const Place referent = Builder::field(call.arguments[0], call.callee.holder, library::Reference_referent.offset,
                                        BasicType::Reference, Alias::Any, Ordering::Opaque);
  return b.asInt(b.equal(b.load(referent), call.arguments[1]));
}

Replacement isCompileConstant(GuardedBuilder& b, const IntrinsicCall& call) {
  return b.intConstant(call.arguments[0]->op == Op::Known ? 1 : 0);
}

Replacement firstArgument(GuardedBuilder& /*b*/, const IntrinsicCall& call) { return call.arguments[0]; }

}  // namespace thresher::shark::intrinsics
