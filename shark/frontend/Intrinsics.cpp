// Library methods that are better said in the graph than inlined or called. A new one goes in the function for its
// class.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "shark/frontend/Parser.h"
#include "vm/library/Library.h"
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

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Leaf functions take and give Java's types, so that their C signatures are the same on every target.
void moveBytes(void* to, const void* from, int64_t count) { std::memmove(to, from, static_cast<size_t>(count)); }
int32_t compareBytes(const void* a, const void* b, int32_t count) { return std::memcmp(a, b, count); }
double remainderOf(double a, double b) { return std::fmod(a, b); }

template <class Function>
void* addressOf(Function* function) {
  return reinterpret_cast<void*>(function);
}

BasicType widest(Type type) {
  switch (type) {
    case Type::Long: return BasicType::Long;
    case Type::Double: return BasicType::Double;
    case Type::Pointer: return BasicType::Reference;
    default: return BasicType::Int;
  }
}

Node callOf(Op op, Node* function, const Arguments& arguments, Type result) {
  Node call{.op = op, .type = result, .inputs = {function}};
  for (Node* argument : arguments) {
    call.inputs.push_back(argument);
    call.parameterTypes.push_back(widest(argument->type));
  }
  if (result != Type::Void) call.memory = widest(result);
  return call;
}

}  // namespace

Node* Parser::callLeaf(const char* name, void* function, const Arguments& arguments, Type result) {
  return add(callOf(Op::CallNative, graph.known(oracle.function(name, function)), arguments, result));
}

// The remainder of two floats is exact in either precision.
Node* Parser::floatingRemainder(Node* dividend, Node* divisor) {
  const bool single = dividend->type == Type::Float;
  const auto widen = [&](Node* x) { return single ? convert(x, BasicType::Double) : x; };
  Node* function = graph.known(oracle.function("fmod", addressOf(remainderOf)));
  Node* result = add(callOf(Op::CallPure, function, {widen(dividend), widen(divisor)}, Type::Double));
  return single ? convert(result, BasicType::Float) : result;
}

Parser::Intrinsic Parser::intrinsic(const MethodFacts& callee, const Arguments& arguments) {
  std::string_view holder = callee.className;
  const std::string_view name = callee.name();
  if (holder == "jdk/internal/misc/Unsafe") return unsafeIntrinsic(callee, arguments);
  if (!consume(holder, "java/lang/")) return std::nullopt;
  if (holder == "Math" || holder == "StrictMath") return mathIntrinsic(callee, arguments);
  if (holder == "Integer" || holder == "Long" || holder == "Float" || holder == "Double")
    return numberIntrinsic(callee, arguments);
  if (holder == "Class" || holder == "reflect/Array") return classIntrinsic(callee, arguments);
  if (holder == "StringLatin1" || holder == "StringUTF16") return stringIntrinsic(callee, arguments);
  if (holder == "Object" || holder == "System" || holder == "Thread" || holder == "ref/Reference")
    return objectIntrinsic(callee, arguments);
  if (holder == "invoke/MethodHandleImpl") {
    if (name == "isCompileConstant") return intConstant(arguments[0]->op == Op::Known ? 1 : 0);
    if (name == "profileBoolean") return arguments[0];
  }
  return std::nullopt;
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
  return add(callOf(Op::CallPure, graph.known(function), {arguments.front(), arguments.back()}, Type::Double));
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
  if (name == "currentThread") {
    return load({thread(), offsetof(Thread, object), BasicType::Reference, fieldAlias(0, offsetof(Thread, object))});
  }
  if (name == "clone") {
    const TypeFact original = factOf(arguments[0]);
    return callFallibleHelper(Helper::Clone, arguments, Type::Pointer, {original.type, original.exact, true});
  }
  if (name == "getClass") {
    Node* type = classOf(arguments[0]);
    if (type->op == Op::Known) return constant({.object = oracle.mirrorOf(type->known())}, BasicType::Reference);
    return load({type, offsetof(Class, mirror), BasicType::Reference, Alias::Immutable}, {.nonNull = true});
  }
  if (name == "hashCode" || name == "identityHashCode") {  // as Object::identityHash; null's is 0
    Node* address = operation(Op::ShiftUnsigned, reinterpret(arguments[0], Type::Long),
                              graph.constant(Type::Long, Object::hashShift));
    Node* mixed = operation(Op::Multiply, convert(address, BasicType::Int),
                            intConstant(static_cast<int32_t>(Object::hashMultiplier)));
    return operation(Op::ShiftUnsigned, mixed, intConstant(1));
  }
  return std::nullopt;
}

Parser::Intrinsic Parser::classIntrinsic(const MethodFacts& callee, const Arguments& arguments) {
  if (arguments.empty() || arguments[0]->type != Type::Pointer) return std::nullopt;
  const std::string_view name = callee.name();
  const auto knownClass = [&](const Node* mirror) {
    return mirror->op == Op::Known ? oracle.classBehind(mirror->known()) : Ref::None;
  };
  const Ref type = knownClass(arguments[0]);
  if (name == "isInstance") {
    const Place behind{arguments[0], library::Class_type.offset, BasicType::Reference, Alias::Immutable};
    return asInt(isInstance(arguments[1], type != Ref::None ? graph.known(type) : load(behind), false));
  }
  if (type == Ref::None) return std::nullopt;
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
  if (name == "getComponentType" && facts.isArray)
    return constant({.object = oracle.mirrorOf(oracle.componentOf(type))}, BasicType::Reference);
  if (const Ref arrayType = name == "newArray" ? oracle.arrayOf(type) : Ref::None;
      arrayType != Ref::None && mayGuess()) {
    guard(!less(arguments[1], intConstant(0)), Profile::GuessFailed);
    return newArray(graph.known(arrayType), arguments[1]);
  }
  return std::nullopt;
}

// The library calls these with arguments that it has checked.
Parser::Intrinsic Parser::stringIntrinsic(const MethodFacts& callee, const Arguments& arguments) {
  const std::string_view name = callee.name();
  if (callee.className.ends_with("UTF16") && (name == "getChar" || name == "putChar")) {
    Place place = element(arguments[0], arguments[1], BasicType::Char);
    place.alias = elementAlias(BasicType::Byte);
    if (place.index == nullptr)
      std::tie(place.offset, place.index, place.scale) = std::tuple(graph.layout.arrayData, arguments[1], 2);
    if (name == "getChar") return access(Op::Load, place, {}, {}, Node::Unchecked);
    store(place, arguments[2]);
    return nullptr;
  }
  if (name == "equals") {
    for (Node* array : arguments) requireNonNull(array);
    Node* length = lengthOf(arguments[0]);
    Arrivals results;
    auto [same, different] = branch(equal(length, lengthOf(arguments[1])), -1);
    path = std::move(different);
    results.take(*this, {intConstant(0)});
    path = std::move(same);
    const auto start = [&](Node* array) {
      return access(Op::Address, element(array, intConstant(0), BasicType::Byte), {});
    };
    Node* order =
        callLeaf("memcmp", addressOf(compareBytes), {start(arguments[0]), start(arguments[1]), length}, Type::Int);
    Node* isEqual = asInt(equal(order, intConstant(0)));
    results.take(*this, {isEqual});
    return results.paths.empty() ? nullptr : merge(std::move(results.paths), results.values)[0];
  }
  return std::nullopt;
}

Parser::Intrinsic Parser::unsafeIntrinsic(const MethodFacts& callee, const Arguments& arguments) {
  std::string_view name = callee.name();
  if (name == "loadFence" || name == "storeFence" || name == "fullFence") {
    add({.op = Op::Fence,
         .ordering = name == "fullFence" ? Ordering::Sequential
                                         : (name == "loadFence" ? Ordering::Acquire : Ordering::Release)});
    return nullptr;
  }
  if (name == "allocateInstance") {
    const Ref type = arguments[1]->op == Op::Known ? oracle.classBehind(arguments[1]->known()) : Ref::None;
    if (type == Ref::None || !oracle.isInitialized(type)) return std::nullopt;
    const ClassFacts facts = oracle.classFacts(type);
    if (!facts.isInstantiable || facts.freeList == FreeLists::none) return std::nullopt;
    return addFallible({.op = Op::New,
                        .type = Type::Pointer,
                        .inputs = {graph.known(type)},
                        .value = facts.freeList,
                        .fact = {type, true, true}},
                       Helper::New);
  }

  // The rest are named by what they do, then a type, then an ordering; and take an object, an offset and operands.
  struct Verb {
    std::string_view name;
    Op op;
    size_t operands;
  };
  constexpr std::array verbs{Verb{"getAndAdd", Op::FetchAndAdd, 1},
                             Verb{"getAndSet", Op::Exchange, 1},
                             Verb{"get", Op::Load, 0},
                             Verb{"put", Op::Store, 1},
                             Verb{"compareAndSet", Op::CompareAndExchange, 2},
                             Verb{"compareAndExchange", Op::CompareAndExchange, 2}};
  constexpr std::array<std::string_view, 9> types{"Boolean", "Char", "Float", "Double",   "Byte",
                                                  "Short",   "Int",  "Long",  "Reference"};
  constexpr std::array<std::string_view, 6> orderings{"", "Opaque", "Acquire", "Release", "Volatile", "Unaligned"};
  const auto* verb = std::ranges::find_if(verbs, [&](const Verb& x) { return consume(name, x.name); });
  const auto* typeName = std::ranges::find_if(types, [&](std::string_view x) { return consume(name, x); });
  const auto* suffix = std::ranges::find(orderings, name);
  if (verb == verbs.end() || typeName == types.end() || suffix == orderings.end() ||
      arguments.size() != 3 + verb->operands || arguments[1]->type != Type::Pointer) {
    return std::nullopt;
  }
  const auto type = static_cast<BasicType>(static_cast<int>(BasicType::Boolean) + (typeName - types.begin()));
  const Ordering ordering =
      *suffix == "Unaligned" ? Ordering::Plain : static_cast<Ordering>(suffix - orderings.begin());
  Place place{arguments[1], 0, type, Alias::Any, ordering, arguments[2], 1};
  if (verb->op == Op::Load) {
    Node* value = access(Op::Load, place, {}, {}, Node::Unchecked);
    return type == BasicType::Boolean ? asInt(!equal(value, intConstant(0))) : value;
  }
  if (verb->op == Op::Store) {
    store(place, arguments[3]);
    return nullptr;
  }
  if (type < BasicType::Int) return std::nullopt;  // the library builds these from the wider ones
  if (verb->operands == 1) return access(verb->op, place, {arguments[3]});
  Node* old = access(verb->op, place, {arguments[3], arguments[4]});
  return verb->name == "compareAndSet" ? asInt(equal(old, arguments[3])) : old;
}

Node* Parser::copyArray(const Arguments& arguments) {
  Node* source = arguments[0];
  Node* target = arguments[2];
  Node* count = arguments[4];
  const auto primitiveArray = [&](Node* array) {
    const Ref type = factOf(array).type;
    return type != Ref::None && oracle.classFacts(type).elementType < BasicType::Reference ? type : Ref::None;
  };
  const Ref type = primitiveArray(source) != Ref::None ? primitiveArray(source) : primitiveArray(target);
  if (type == Ref::None || !mayGuess()) {
    callFallibleHelper(Helper::CopyArray, arguments);
    return nullptr;
  }
  if (isLive()) path.resume = captureState(Profile::GuessFailed);
  for (Node* array : {source, target}) guard(isInstance(array, graph.known(type), false));
  guard(!less(operation(Op::Or, operation(Op::Or, arguments[1], arguments[3]), count), intConstant(0)));
  guard(!below(lengthOf(source), operation(Op::Add, arguments[1], count)));
  guard(!below(lengthOf(target), operation(Op::Add, arguments[3], count)));

  const BasicType elementType = oracle.classFacts(type).elementType;
  Node* bytes = operation(Op::Multiply, convert(count, BasicType::Long),
                          graph.constant(Type::Long, static_cast<int64_t>(sizeOf(elementType))));
  Node* from = access(Op::Address, element(source, arguments[1], elementType), {});
  Node* to = access(Op::Address, element(target, arguments[3], elementType), {});
  callLeaf("memmove", addressOf(moveBytes), {to, from, bytes}, Type::Void);
  return nullptr;
}

}  // namespace thresher::shark
