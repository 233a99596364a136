// Zero's opcodes, and which one does each bytecode's work. All of it is derived from Operations.def.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "vm/classfile/BasicType.h"
#include "vm/classfile/Bytecodes.h"

namespace thresher::zero {

enum class Opcode : uint16_t {
#define OPERATION(name) name,
#define UNARY(name, ...) name,
#define BINARY(name, ...) name, name##Constant,
#define DIVISION BINARY
#define BRANCH BINARY
#define ACCESS(name, ...) Load##name, Store##name, Get##name, Put##name, GetStatic##name, PutStatic##name,
#include "zero/Operations.def"
#include "zero/Undefine.def"
};

// Of an arithmetic bytecode or a conditional branch. A unary operation has only the first.
struct Forms {
  Opcode ofRegisters;
  Opcode withConstant;
};

inline constexpr auto formsByBytecode = [] {
  std::array<Forms, 256> forms{};
  const auto of = [&](Bytecode bytecode) -> Forms& { return forms[static_cast<size_t>(bytecode)]; };
#define OPERATION(name)
#define UNARY(name, bytecode, ...) of(Bytecode::bytecode) = {Opcode::name};
#define BINARY(name, bytecode, ...) of(Bytecode::bytecode) = {Opcode::name, Opcode::name##Constant};
#define DIVISION BINARY
#define BRANCH(name, bytecode, withZero, ...) BINARY(name, bytecode, ) BINARY(name, withZero, )
#define ACCESS(name, ...)
#include "zero/Operations.def"
#include "zero/Undefine.def"
  return forms;
}();

constexpr const Forms& formsOf(Bytecode bytecode) { return formsByBytecode[static_cast<size_t>(bytecode)]; }

// For the array elements and the fields of one type.
struct Accessors {
  Opcode load, store, get, put, getStatic, putStatic;
};

inline constexpr auto accessorsByType = [] {
  using enum BasicType;
  std::array<Accessors, static_cast<size_t>(Void)> accessors{};
#define OPERATION(name)
#define UNARY(name, ...)
#define BINARY UNARY
#define DIVISION UNARY
#define BRANCH UNARY
#define ACCESS(name, type, ...)                                                                                    \
  for (const BasicType each : {__VA_ARGS__}) {                                                                     \
    accessors[static_cast<size_t>(each)] = {Opcode::Load##name, Opcode::Store##name,     Opcode::Get##name,        \
                                            Opcode::Put##name,  Opcode::GetStatic##name, Opcode::PutStatic##name}; \
  }
#include "zero/Operations.def"
#include "zero/Undefine.def"
  return accessors;
}();

constexpr const Accessors& accessorsOf(BasicType type) { return accessorsByType[static_cast<size_t>(type)]; }

}  // namespace thresher::zero
