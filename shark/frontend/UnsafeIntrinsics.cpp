// jdk.internal.misc.Unsafe, which VarHandles and the atomics end in.
#include <algorithm>

#include "shark/frontend/Parser.h"

namespace thresher::shark {
namespace {

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

// What an access of any width may touch, given its base.
Alias Parser::aliasBehind(Node* base) {
  if (base == null()) return Alias::Native;
  const TypeFact fact = factOf(base);
  const BasicType element =
      fact.nonNull && fact.type != Ref::None ? oracle.classFacts(fact.type).elementType : BasicType::Void;
  return element < BasicType::Reference ? elementAlias(element) : Alias::Any;
}

Parser::Intrinsic Parser::unsafeIntrinsic(const MethodFacts& callee, const Arguments& arguments) {
  std::string_view name = callee.name();
  if (name == "loadFence" || name == "storeFence" || name == "storeStoreFence" || name == "fullFence") {
    add({.op = Op::Fence,
         .ordering = name == "fullFence" ? Ordering::Sequential
                                         : (name == "loadFence" ? Ordering::Acquire : Ordering::Release)});
    return nullptr;
  }
  if (name == "allocateInstance") {
    const Ref type = arguments[1]->op == Op::Known ? oracle.classBehind(arguments[1]->known) : Ref::None;
    if (type == Ref::None || !oracle.isInitialized(type)) return std::nullopt;
    const ClassFacts facts = oracle.classFacts(type);
    if (!facts.isInstantiable || facts.freeList == FreeLists::none) return std::nullopt;
    return newInstance(type);
  }

  // The rest are named by what they do, then a type, then an ordering; and take an object, an offset and operands.
  struct Verb {
    std::string_view name;
    Op op;
    size_t operands;
  };
  constexpr std::array verbs{Verb{"getAndAdd", Op::FetchAndAdd, 1},
                             Verb{"getAndSet", Op::Exchange, 1},
                             Verb{"get", Op::LoadUnchecked, 0},
                             Verb{"put", Op::StoreUnchecked, 1},
                             Verb{"compareAndSet", Op::CompareAndExchange, 2},
                             Verb{"compareAndExchange", Op::CompareAndExchange, 2}};
  constexpr std::array<std::string_view, 9> types{"Boolean", "Char", "Float", "Double",   "Byte",
                                                  "Short",   "Int",  "Long",  "Reference"};
  constexpr std::array<std::string_view, 6> orderings{"", "Opaque", "Acquire", "Release", "Volatile", "Unaligned"};
  const auto* verb = std::ranges::find_if(verbs, [&](const Verb& x) { return consume(name, x.name); });
  const auto* typeName = std::ranges::find_if(types, [&](std::string_view x) { return consume(name, x); });
  const auto* suffix = std::ranges::find(orderings, name);
  if (verb == verbs.end() || typeName == types.end() || suffix == orderings.end() ||
      arguments.size() != 3 + verb->operands || arguments[1]->type != Type::Reference) {
    return std::nullopt;
  }
  const auto type = static_cast<BasicType>(static_cast<int>(BasicType::Boolean) + (typeName - types.begin()));
  const Ordering ordering =
      *suffix == "Unaligned" ? Ordering::Plain : static_cast<Ordering>(suffix - orderings.begin());
  Place place = unchecked(arguments[1], 0, arguments[2], type, ordering);
  if ((verb->op == Op::LoadUnchecked || verb->op == Op::StoreUnchecked) && ordering == Ordering::Plain &&
      type != BasicType::Reference)
    place.alias = aliasBehind(arguments[1]);
  if (verb->op == Op::LoadUnchecked) {
    Node* value = load(place);
    return type == BasicType::Boolean ? asInt(!equal(value, intConstant(0))) : value;
  }
  if (verb->op == Op::StoreUnchecked) {
    store(place, arguments[3]);
    return nullptr;
  }
  if (type < BasicType::Int) return std::nullopt;  // the library builds these from the wider ones
  Node* old =
      add({.op = verb->op, .type = typeOf(type), .inputs = {arguments.begin() + 1, arguments.end()}, .stored = type});
  return verb->name == "compareAndSet" ? asInt(equal(old, arguments[3])) : old;
}

}  // namespace thresher::shark
