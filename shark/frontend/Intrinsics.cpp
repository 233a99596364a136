// Library methods that are better said in the graph than inlined or called. A new one goes in the function for its
// class.
#include <algorithm>
#include <cmath>

#include "shark/frontend/Parser.h"
#include "vm/objects/Library.h"
#include "vm/threads/Thread.h"

namespace thresher::shark {
namespace {

struct NamedOp {
  std::string_view name;
  Op op;
};

std::optional<Op> findOp(std::initializer_list<NamedOp> table, std::string_view name) {
  const auto* found = std::ranges::find(table, name, &NamedOp::name);
  return found == table.end() ? std::nullopt : std::optional(found->op);
}

double remainderOf(double a, double b) { return std::fmod(a, b); }

}  // namespace

// The remainder of two floats is exact in either precision.
Node* Parser::floatingRemainder(Node* dividend, Node* divisor) {
  const bool single = dividend->type == Type::Float;
  const auto widen = [&](Node* x) { return single ? convert(x, BasicType::Double) : x; };
  const Ref function = oracle.function("fmod", reinterpret_cast<void*>(remainderOf));
  Node* result = callFunction(Op::CallPure, function, {widen(dividend), widen(divisor)}, Type::Double);
  return single ? convert(result, BasicType::Float) : result;
}

Parser::Intrinsic Parser::intrinsic(const MethodFacts& callee, const Arguments& arguments) {
  std::string_view holder = callee.className;
  const std::string_view name = callee.name();
  if (holder == "jdk/internal/misc/Unsafe") return unsafeIntrinsic(callee, arguments);
  if (const Intrinsic result = leafIntrinsic(callee, arguments)) return result;
  if (holder == "jdk/internal/reflect/Reflection" && name == "getCallerClass") return callerIntrinsic();
  if (holder == "jdk/internal/util/Preconditions" && name == "checkIndex")
    return checkIndex(arguments[0], arguments[1]);
  constexpr std::string_view package = "java/lang/";
  if (!holder.starts_with(package)) return std::nullopt;
  holder.remove_prefix(package.size());
  if (name == "valueOf" && arguments.size() == 1 && arguments[0]->type != Type::Reference)
    return box(callee, arguments[0]);
  if (holder == "Math" || holder == "StrictMath") return mathIntrinsic(callee, arguments);
  if (holder == "Integer" || holder == "Long" || holder == "Float" || holder == "Double")
    return numberIntrinsic(callee, arguments);
  if (holder == "Class" || holder == "reflect/Array") return classIntrinsic(callee, arguments);
  if (holder == "StringUTF16") return accessUtf16(callee, arguments);
  if (holder == "Object" || holder == "System" || holder == "Thread" || holder == "ref/Reference")
    return objectIntrinsic(callee, arguments);
  if (holder == "invoke/MethodHandleImpl") {
    if (name == "isCompileConstant") return intConstant(arguments[0]->op == Op::Known ? 1 : 0);
    if (name == "profileBoolean") return arguments[0];
  }
  return std::nullopt;
}

Parser::Intrinsic Parser::checkIndex(Node* index, Node* length) {
  if (!mayGuess()) return std::nullopt;
  guard(!less(length, graph.constant(length->type, 0)), Profile::GuessFailed);
  guard(below(index, length), Profile::GuessFailed);
  return index;
}

// Reflection and method handles pass a call on, and are left to the stack walk.
Parser::Intrinsic Parser::callerIntrinsic() {
  if (!scope_->method.hasHint(hint::CallerSensitive) || scope_->caller == nullptr) return std::nullopt;
  const MethodFacts& caller = scope_->caller->method;
  if (caller.hasHint(hint::LambdaForm) || caller.className.find("/reflect/") != std::string_view::npos)
    return std::nullopt;
  return mirrorOf(caller.holder);
}

// It stays one node, so that unboxing folds and the box can go, whichever side of the cache the value is on.
Parser::Intrinsic Parser::box(const MethodFacts& callee, Node* primitive) {
  if (!strategy_.optimizes || !strategy_.enabled.boxElimination || (catches() && !expectsNoThrow()))
    return std::nullopt;
  const std::optional<BoxFacts> facts = oracle.boxFacts(callee.holder);
  if (!facts) return std::nullopt;
  const BasicType type = callee.signature->parameters[0];
  return addFallible({.op = Op::Box,
                      .type = Type::Reference,
                      .inputs = {graph.known(callee.holder), narrow(primitive, type),
                                 constant({.object = facts->cache}, BasicType::Reference)},
                      .fact = {callee.holder, true, true},
                      .offset = facts->offset,
                      .stored = type,
                      .alias = facts->alias,
                      .freeList = oracle.classFacts(callee.holder).freeList,
                      .leastCached = facts->leastCached,
                      .cachedCount = oracle.lengthOf(facts->cache)},
                     Helper::New);
}

Parser::Intrinsic Parser::mathIntrinsic(const MethodFacts& callee, const Arguments& arguments) {
  const std::optional<Op> op = findOp({{"abs", Op::Abs},
                                       {"min", Op::Min},
                                       {"max", Op::Max},
                                       {"sqrt", Op::Sqrt},
                                       {"floor", Op::Floor},
                                       {"ceil", Op::Ceiling},
                                       {"rint", Op::Rint},
                                       {"fma", Op::FusedMultiplyAdd},
                                       {"multiplyHigh", Op::MultiplyHigh}},
                                      callee.name());
  if (op == Op::MultiplyHigh && graph.layout.wordSize < sizeof(int64_t)) return std::nullopt;
  if (op) return add({.op = *op, .type = arguments[0]->type, .inputs = arguments});
  const Ref function = oracle.mathFunction(callee.ref);
  if (function == Ref::None) return std::nullopt;
  return callFunction(Op::CallPure, function, {arguments.front(), arguments.back()}, Type::Double);
}

Parser::Intrinsic Parser::numberIntrinsic(const MethodFacts& callee, const Arguments& arguments) {
  const std::optional<Op> op = findOp({{"numberOfLeadingZeros", Op::LeadingZeros},
                                       {"numberOfTrailingZeros", Op::TrailingZeros},
                                       {"bitCount", Op::BitCount},
                                       {"reverseBytes", Op::ReverseBytes},
                                       {"floatToRawIntBits", Op::Reinterpret},
                                       {"intBitsToFloat", Op::Reinterpret},
                                       {"doubleToRawLongBits", Op::Reinterpret},
                                       {"longBitsToDouble", Op::Reinterpret}},
                                      callee.name());
  if (!op) return std::nullopt;
  const Type result = typeOf(callee.signature->result);
  if (op == Op::Reinterpret) return reinterpret(arguments[0], result);
  Node* value = add({.op = *op, .type = arguments[0]->type, .inputs = arguments});
  return value->type == result ? value : convert(value, BasicType::Int);
}

Parser::Intrinsic Parser::objectIntrinsic(const MethodFacts& callee, const Arguments& arguments) {
  const std::string_view name = callee.name();
  if (name == "reachabilityFence") {
    add({.op = Op::KeepAlive, .inputs = arguments});
    return nullptr;
  }
  if (!callee.is(acc::Native)) return std::nullopt;
  if (name == "arraycopy") return copyArray(arguments);
  if (name == "scopedValueCache") return load(threadField(offsetof(Thread, scopedValueCache), BasicType::Reference));
  if (name == "currentThread" || name == "currentCarrierThread") {
    return load(raw(thread(), offsetof(Thread, object), BasicType::Reference, fieldAlias(0, offsetof(Thread, object))));
  }
  if (name == "refersTo0") {
    return asInt(equal(load(field(arguments[0], callee.holder, library::Reference_referent.offset, BasicType::Reference,
                                  Alias::Any, Ordering::Opaque)),
                       arguments[1]));
  }
  if (name == "clone") {
    if (const Intrinsic copy = cloneArray(arguments[0])) return copy;
    const TypeFact original = factOf(arguments[0]);
    return callFallibleHelper(Helper::Clone, arguments, Type::Reference, {original.type, original.exact, true});
  }
  if (name == "getClass") {
    Node* type = classOf(arguments[0]);
    if (type->op == Op::Known) return mirrorOf(type->known);
    return load(raw(type, offsetof(Class, mirror), BasicType::Reference, Alias::Immutable), {.nonNull = true});
  }
  if (name == "hashCode" || name == "identityHashCode") return identityHash(arguments[0]);
  return std::nullopt;
}

Parser::Intrinsic Parser::classIntrinsic(const MethodFacts& callee, const Arguments& arguments) {
  if (arguments.empty() || arguments[0]->type != Type::Reference) return std::nullopt;
  const std::string_view name = callee.name();
  const auto knownClass = [&](const Node* mirror) {
    return mirror->op == Op::Known ? oracle.classBehind(mirror->known) : Ref::None;
  };
  const Ref type = knownClass(arguments[0]);
  const auto behind = [&](Node* mirror) {
    if (const Ref known = knownClass(mirror); known != Ref::None) return graph.known(known);
    return loadAddress(
        field(mirror, callee.holder, library::Class_type.offset, BasicType::Reference, Alias::Immutable));
  };
  if (name == "isInstance") return asInt(isInstance(arguments[1], behind(arguments[0]), false));
  if (type == Ref::None) {
    const auto member = [&](size_t offset, BasicType stored) {
      return raw(behind(arguments[0]), offset, stored, Alias::Immutable);
    };
    if (name == "isArray") return asInt(!isNull(loadAddress(member(offsetof(Class, component), BasicType::Reference))));
    if (name == "isPrimitive")
      return asInt(!equal(load(member(offsetof(Class, basicType), BasicType::Byte)),
                          intConstant(static_cast<int32_t>(BasicType::Reference))));
    if (name != "isInterface") return std::nullopt;
    return asInt(
        !equal(operation(Op::And, load(member(offsetof(Class, access), BasicType::Char)), intConstant(acc::Interface)),
               intConstant(0)));
  }
  if (name == "cast" && mayGuess()) {
    // Every cast of a method handle comes from its own form's bytecode.
    guard(isInstance(arguments[1], graph.known(type), true), Profile::GuessFailed);
    return arguments[1];
  }
  const ClassFacts facts = oracle.classFacts(type);
  if (name == "isInterface") return intConstant(facts.isInterface ? 1 : 0);
  if (name == "isArray") return intConstant(facts.isArray ? 1 : 0);
  if (name == "isPrimitive") return intConstant(facts.isPrimitive ? 1 : 0);
  if (name == "isAssignableFrom" && knownClass(arguments[1]) != Ref::None) {
    return intConstant(oracle.isSubtype(knownClass(arguments[1]), type) ? 1 : 0);
  }
  if (name == "getComponentType" && facts.isArray) return mirrorOf(oracle.componentOf(type));
  if (const Ref arrayType = name == "newArray" ? oracle.arrayOf(type) : Ref::None;
      arrayType != Ref::None && mayGuess()) {
    guard(!less(arguments[1], intConstant(0)), Profile::GuessFailed);
    return newArray(graph.known(arrayType), arguments[1]);
  }
  return std::nullopt;
}

}  // namespace thresher::shark
