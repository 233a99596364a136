// Writes class files for tests, legal or not. Nothing is checked or computed, but for lengths and counts.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "vm/classfile/Bytecodes.h"

namespace thresher::test {

struct U16 {
  size_t value;
};
struct U32 {
  int64_t value;
};

// Bytes, written as a list of bytes, instructions, wider numbers and other lists.
struct Data {
  Data() = default;
  Data(int byte) : bytes{static_cast<uint8_t>(byte)} {}
  Data(Bytecode bytecode) : Data(static_cast<int>(bytecode)) {}
  Data(U16 number) : bytes{static_cast<uint8_t>(number.value >> 8), static_cast<uint8_t>(number.value)} {}
  Data(U32 number) : Data{U16{static_cast<uint16_t>(number.value >> 16)}, U16{static_cast<uint16_t>(number.value)}} {}
  Data(std::initializer_list<Data> parts) {
    for (const Data& part : parts) bytes.insert(bytes.end(), part.bytes.begin(), part.bytes.end());
  }

  std::vector<uint8_t> bytes;
};

inline Data counted(const std::vector<Data>& items) {
  Data all = U16{items.size()};
  for (const Data& item : items) all.bytes.insert(all.bytes.end(), item.bytes.begin(), item.bytes.end());
  return all;
}

struct Body {
  Data code;
  size_t maxStack = 6;
  size_t maxLocals = 4;
  std::vector<Data> handlers;
  std::vector<Data> frames;
  std::vector<Data> attributes;
};

// Of the class "Sample".
class ClassBuilder {
 public:
  U16 constant(ConstantTag tag, const Data& operands) {
    pool_ = {pool_, static_cast<int>(tag), operands};
    const U16 index{count_};
    count_ += tag == ConstantTag::Long || tag == ConstantTag::Double ? 2 : 1;
    return index;
  }
  U16 text(std::string_view text) {
    Data operands = U16{text.size()};
    operands.bytes.insert(operands.bytes.end(), text.begin(), text.end());
    return constant(ConstantTag::Utf8, operands);
  }
  U16 type(std::string_view name) { return constant(ConstantTag::Class, text(name)); }
  U16 nameAndType(std::string_view name, std::string_view descriptor) {
    return constant(ConstantTag::NameAndType, {text(name), text(descriptor)});
  }
  U16 member(std::string_view holder, std::string_view name, std::string_view descriptor) {
    const ConstantTag tag = descriptor.starts_with('(') ? ConstantTag::Methodref : ConstantTag::Fieldref;
    return constant(tag, {type(holder), nameAndType(name, descriptor)});
  }

  Data attribute(std::string_view name, const Data& body) { return {text(name), U32{std::ssize(body.bytes)}, body}; }
  Data code(Body body) {
    if (!body.frames.empty()) body.attributes.push_back(attribute("StackMapTable", counted(body.frames)));
    return attribute("Code", {U16{body.maxStack}, U16{body.maxLocals}, U32{std::ssize(body.code.bytes)}, body.code,
                              counted(body.handlers), counted(body.attributes)});
  }
  // Adds a field or a method, as the descriptor says.
  void declare(size_t flags, std::string_view name, std::string_view descriptor, const std::vector<Data>& extras = {}) {
    const Data declaration{U16{flags}, text(name), text(descriptor), counted(extras)};
    (descriptor.starts_with('(') ? methods_ : fields_).push_back(declaration);
  }

  std::vector<uint8_t> build() {
    const Data identity{U16{access}, type("Sample"), type(super)};
    return Data{U32{0xCAFEBABE}, U16{minor},          U16{major},       U16{count_},       pool_,
                identity,        counted(interfaces), counted(fields_), counted(methods_), counted(attributes)}
        .bytes;
  }

  size_t major = version::Newest;
  size_t minor = 0;
  size_t access = acc::Public | acc::Super;
  std::string_view super = "java/lang/Object";
  std::vector<Data> interfaces;
  std::vector<Data> attributes;

 private:
  Data pool_;
  size_t count_ = 1;
  std::vector<Data> fields_;
  std::vector<Data> methods_;
};

}  // namespace thresher::test
