// The Code attribute (JVMS 4.7.3) and its tables. The instructions and the stack maps are the verifier's to check.
#include "vm/classfile/BasicType.h"
#include "vm/classfile/Parsing.h"

namespace thresher {
namespace {

// What makes two entries of the local-variable tables the same variable. The name is in the low bits.
uint64_t variableKey(uint64_t start, uint64_t length, uint64_t slot, uint64_t name) {
  return start << 48 | length << 32 | slot << 16 | name;
}

}  // namespace

void Parsing::parseCode(MethodInfo& method, Bytes body) {
  Reader in(body);
  method.maxStack = in.u16();
  method.maxLocals = in.u16();
  const uint32_t length = in.u32();
  require(length > 0 && length <= UINT16_MAX, "Invalid method Code length {}", length);
  method.code = in.take(length);
  parseHandlers(method, in);

  variables_.clear();
  genericVariables_.clear();
  bool hasStackMap = false;
  for (unsigned count = in.u16(); count > 0; count--) {
    const Attribute attribute = nextAttribute(in, "code");
    if (options_.trusted) continue;
    if (attribute.name == "LineNumberTable") {
      checkLineNumbers(method, attribute.body);
    } else if (attribute.name == "LocalVariableTable") {
      checkLocalVariables(method, attribute, variables_);
    } else if (attribute.name == "LocalVariableTypeTable" && since(version::Java5)) {
      checkLocalVariables(method, attribute, genericVariables_);
    } else if (attribute.name == "StackMapTable" && since(version::Java6)) {
      require(!hasStackMap, "Multiple StackMapTable attributes");
      hasStackMap = true;
    }
  }
  require(in.atEnd(), "Code segment has wrong length");
  if (!variables_.empty() && since(version::Java5)) matchLocalVariables();
}

void Parsing::parseHandlers(MethodInfo& method, Reader& in) const {
  const size_t count = in.u16();
  in.expect(count * 8);
  method.handlers = FixedArray<ExceptionHandler>(count);
  for (ExceptionHandler& entry : method.handlers) {
    entry = {in.u16(), in.u16(), in.u16(), in.u16()};
    require(entry.start < entry.end && entry.end <= method.code.size(), "Illegal exception table range");
    require(entry.handler < method.code.size(), "Illegal exception table handler");
    require(entry.catchType == 0 || isClass(entry.catchType), "Catch type in exception table has bad constant type");
  }
}

void Parsing::checkLineNumbers(const MethodInfo& method, Bytes body) const {
  require(isTable(body, 4), "LineNumberTable attribute has wrong length");
  for (size_t at = 2; at < body.size(); at += 4) {
    require(readU16(&body[at]) < method.code.size(), "Invalid pc in LineNumberTable");
  }
}

void Parsing::checkLocalVariables(const MethodInfo& method, const Attribute& table, std::vector<uint64_t>& keys) {
  const bool generic = &keys == &genericVariables_;
  require(isTable(table.body, 10), "{} has wrong length", table.name);
  for (Reader in(table.body.subspan(2)); !in.atEnd();) {
    const uint16_t start = in.u16();
    const uint16_t length = in.u16();
    const uint16_t name = in.u16();
    const uint16_t descriptor = in.u16();
    const uint16_t slot = in.u16();
    require(start < method.code.size(), "Invalid start_pc {} in {}", start, table.name);
    require(size_t{start} + length <= method.code.size(), "Invalid length {} in {}", length, table.name);
    require(isText(name), "Name index {} in {} has bad constant type", name, table.name);
    require(isText(descriptor), "Signature index {} in {} has bad constant type", descriptor, table.name);
    checkFieldName(name);
    if (!generic) checkFieldDescriptor(textAt(name), descriptor);
    const unsigned slots = generic ? 1 : slotsOf(basicTypeOf(textAt(descriptor).front()));
    require(slot + slots <= method.maxLocals, "Invalid index {} in {}", slot, table.name);
    keys.push_back(variableKey(start, length, slot, name));
  }
}

void Parsing::matchLocalVariables() {
  const auto nameOf = [this](uint64_t key) { return textAt(static_cast<uint16_t>(key)); };
  if (const uint64_t* repeated = findRepeated(variables_)) {
    require(false, "Duplicated LocalVariableTable attribute entry '{}'", nameOf(*repeated));
  }
  for (const uint64_t key : genericVariables_) {
    require(std::binary_search(variables_.begin(), variables_.end(), key),
            "LVTT entry for '{}' does not match any LVT entry", nameOf(key));
  }
  if (const uint64_t* repeated = findRepeated(genericVariables_)) {
    require(false, "Duplicated LocalVariableTypeTable attribute entry '{}'", nameOf(*repeated));
  }
}

}  // namespace thresher
