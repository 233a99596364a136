// Class files: parsing, the format checks (JVMS 4.8), and decoding of bytecode and descriptors. Nothing here knows the
// running VM, so it can be fuzzed alone.
//
// A ClassFile has passed the checks and never changes. Its spans and attribute tables point into `rest`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "vm/classfile/Constants.h"
#include "vm/support/FixedArray.h"
#include "vm/support/Symbol.h"

namespace thresher {

using Bytes = std::span<const uint8_t>;

namespace acc {
constexpr uint16_t Public = 0x1, Private = 0x2, Protected = 0x4, Static = 0x8, Final = 0x10, Synchronized = 0x20,
                   Super = 0x20, Volatile = 0x40, Bridge = 0x40, Transient = 0x80, Varargs = 0x80, Native = 0x100,
                   Interface = 0x200, Abstract = 0x400, Strict = 0x800, Synthetic = 0x1000, Annotation = 0x2000,
                   Enum = 0x4000, Module = 0x8000;
}

// The major versions at which the format changed.
namespace version {
constexpr uint16_t Java1 = 45, Java4 = 48, Java5 = 49, Java6 = 50, Java7 = 51, Java8 = 52, Java9 = 53, Java11 = 55,
                   Java12 = 56, Java16 = 60, Java17 = 61, Java25 = 69, Newest = Java25;
}

// The JDK's annotations for the VM, such as @ForceInline. They count only in privileged classes.
namespace hint {
constexpr uint8_t CallerSensitive = 0x1, Hidden = 0x2, ForceInline = 0x4, DontInline = 0x8, Stable = 0x10,
                  LambdaForm = 0x20, Scoped = 0x40, ReservedStack = 0x80;
}

constexpr size_t maxArrayDimensions = 255;

// An attributes_count, and the attributes after it, whose names and lengths have been checked: see Attributes.h. Null
// in a member that the VM has made.
using AttributeTable = const uint8_t*;

struct FieldInfo {
  const Symbol* name = nullptr;
  const Symbol* descriptor = nullptr;
  uint16_t access = 0;
  uint16_t constantValue = 0;  // index, or 0; static fields only
  uint8_t hints = 0;
  AttributeTable attributes = nullptr;
};

struct ExceptionHandler {
  uint16_t start;
  uint16_t end;
  uint16_t handler;
  uint16_t catchType;  // 0 catches everything
};

struct MethodInfo {
  const Symbol* name = nullptr;
  const Symbol* descriptor = nullptr;
  uint16_t access = 0;
  uint16_t maxStack = 0;
  uint16_t maxLocals = 0;
  uint8_t hints = 0;
  Bytes code;  // the rest of the Code attribute follows it: see CodeAttributes.h
  FixedArray<ExceptionHandler> handlers;
  AttributeTable attributes = nullptr;
};

struct BootstrapMethod {
  uint16_t handle;
  FixedArray<uint16_t> arguments;
};

struct InnerClass {
  uint16_t inner;
  uint16_t outer;
  uint16_t name;
  uint16_t access;
};

struct ClassFile {
  static constexpr uint32_t magic = 0xCAFEBABE;

  SymbolOwner symbols;
  Constants constants;
  FixedArray<uint8_t> rest;  // all that follows the constants
  uint32_t size = 0;         // of the whole file
  uint16_t major = 0;
  uint16_t minor = 0;
  uint16_t access = 0;
  uint16_t thisClass = 0;
  uint16_t superClass = 0;  // 0 only in java/lang/Object
  uint16_t enclosingClass = 0;
  uint16_t enclosingMethod = 0;
  uint16_t nestHost = 0;
  FixedArray<uint16_t> interfaces;
  FixedArray<FieldInfo> fields;
  FixedArray<MethodInfo> methods;

  AttributeTable attributes = nullptr;
  const Symbol* sourceFile = nullptr;
  FixedArray<BootstrapMethod> bootstrapMethods;
  FixedArray<InnerClass> innerClasses;
  FixedArray<uint16_t> nestMembers;
  std::optional<FixedArray<uint16_t>> permittedSubclasses;
  std::optional<FixedArray<FieldInfo>> recordComponents;

  // The file as it was given.
  [[nodiscard]] std::vector<uint8_t> bytes() const;

  [[nodiscard]] const Symbol* name() const { return constants[thisClass].symbol; }

  // Its constructors must then publish them (JLS 17.5).
  [[nodiscard]] bool hasFinalInstanceFields() const {
    return std::ranges::any_of(
        fields, [](const FieldInfo& x) { return (x.access & (acc::Final | acc::Static)) == acc::Final; });
  }

  // Invalid for an index that is out of range.
  [[nodiscard]] ConstantTag tagAt(size_t index) const {
    return index < constants.size() ? constants.tagAt(index) : ConstantTag::Invalid;
  }

  // The class that a Fieldref, Methodref or InterfaceMethodref names.
  [[nodiscard]] const Symbol* holderName(uint16_t index) const { return constants[constants[index].first].symbol; }

  // Of a Fieldref, Methodref, InterfaceMethodref, Dynamic or InvokeDynamic.
  [[nodiscard]] NameAndType member(uint16_t index) const { return constants.nameAndTypeOf(index); }
};

}  // namespace thresher
