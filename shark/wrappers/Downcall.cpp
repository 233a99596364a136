#include "shark/wrappers/Downcall.h"

#include <cerrno>
#include <cstring>

#include "shark/wrappers/Transitions.h"
#include "vm/linking/ForeignAbi.h"

namespace thresher::shark {
namespace {

void saveErrno(void* place) { std::memcpy(place, &errno, sizeof(int)); }

Node* withLong(Builder& builder, Op op, Node* word, int64_t constant) {
  return builder.operation(op, word, builder.graph.constant(Type::Long, constant));
}

Node* floatToVector(Builder& builder, Node* value) {
  Node* word = builder.reinterpret(value, Type::Long);
  switch (ForeignAbi::own()->floats) {
    case ForeignAbi::Floats::Boxed: return withLong(builder, Op::Or, word, -(int64_t{1} << 32));
    case ForeignAbi::Floats::High: return withLong(builder, Op::ShiftLeft, word, 32);
    case ForeignAbi::Floats::Widened: return builder.reinterpret(builder.convert(value, BasicType::Double), Type::Long);
    default: return word;
  }
}

Node* fromRegister(Builder& builder, Node* bits, BasicType type) {
  Node* word = builder.reinterpret(bits, Type::Long);
  if (type == BasicType::Float && bits->type == Type::Double) {
    const ForeignAbi::Floats floats = ForeignAbi::own()->floats;
    if (floats == ForeignAbi::Floats::Widened) return builder.convert(bits, BasicType::Float);
    if (floats == ForeignAbi::Floats::High) word = withLong(builder, Op::ShiftUnsigned, word, 32);
  }
  if (typeOf(type) != Type::Int) return builder.reinterpret(word, typeOf(type));
  Node* value = builder.convert(word, BasicType::Int);
  if (type != BasicType::Boolean) return builder.narrow(value, type);
  return builder.asInt(!builder.equal(builder.narrow(value, BasicType::Byte), builder.intConstant(0)));
}

}  // namespace

bool canCallDirectly(const ForeignShape& shape) {
  if (shape.find(ForeignShape::ResultAddress)) return false;
  return shape.results.size() < 2 || (shape.results.size() == 2 && shape.results[0] != ForeignShape::Single);
}

void buildDowncall(Builder& builder, const ForeignShape& shape, const Signature& signature,
                   const std::vector<Node*>& parameters) {
  const auto number = [&](size_t value) { return builder.graph.constant(Type::Long, static_cast<int64_t>(value)); };
  const auto word = [&](size_t i) {
    Node* value = parameters[i];
    if (value->type == Type::Float && shape.parameters[i] == ForeignShape::Vector) return floatToVector(builder, value);
    value = value->type == Type::Int ? builder.convert(value, BasicType::Long) : builder.reinterpret(value, Type::Long);
    return shape.hasOffset(i) ? builder.operation(Op::Add, value, parameters[i + 1]) : value;
  };
  const auto address = [&](ForeignShape::Role role, size_t offset = 0) {
    const std::optional<size_t> i = shape.find(role);
    return i ? builder.reinterpret(builder.operation(Op::Add, word(*i), number(offset)), Type::Address)
             : builder.graph.constant(Type::Address, 0);
  };

  const bool givesPair = shape.resultType(1) != BasicType::Void;
  Node call{.op = Op::CallForeign,
            .type = givesPair ? Type::Void : typeOf(shape.resultType(0)),
            .inputs = {address(ForeignShape::Function), address(ForeignShape::ResultBuffer),
                       address(ForeignShape::ResultBuffer, shape.offsetOfResult(1))},
            .resultType = shape.resultType(0),
            .secondResultType = shape.resultType(1)};
  for (const auto& [type, parameter] : shape.arguments()) {
    call.inputs.push_back(parameter ? builder.reinterpret(word(*parameter), typeOf(type)) : number(0));
    call.parameterTypes.push_back(type);
  }
  enterNative(builder, parameters);
  Node* result = builder.add(std::move(call));
  if (shape.find(ForeignShape::ErrorBuffer)) {
    builder.callFunction(Op::CallLeaf, builder.oracle.function("saveErrno", reinterpret_cast<void*>(saveErrno)),
                         {address(ForeignShape::ErrorBuffer)}, Type::Void, Alias::Any);
  }
  leaveNative(builder);
  if (signature.result == BasicType::Void) return builder.finish({.op = Op::Return});
  builder.finish({.op = Op::Return, .inputs = {fromRegister(builder, result, signature.result)}});
}

}  // namespace thresher::shark
