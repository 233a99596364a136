// The state of one parse, private to this folder. A failed check throws a ParseError, which parseClassFile catches.
// The checks follow HotSpot's order and wording, since programs and their tests look at both.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "vm/classfile/Attributes.h"
#include "vm/classfile/Parser.h"
#include "vm/classfile/Reader.h"

namespace thresher {

class Parsing {
 public:
  Parsing(ClassFile& file, Bytes bytes, const ParseOptions& options);

  void parseFile();

 private:
  struct Attribute {
    std::string_view name;
    Bytes body;
  };

  // What a Utf8 constant has been found to be. Many entries can share one long text, which is read only once.
  struct Proven {
    bool className : 1;
    bool fieldName : 1;
    bool methodName : 1;
    bool fieldDescriptor : 1;
    bool methodDescriptor : 1;
    uint16_t parameterSlots;  // saturated
  };

  // Parser.cpp
  void parseVersion();
  void parseIdentity();
  void parseInterfaces();
  Attribute nextAttribute(Reader& in, std::string_view owner) const;
  // Checks an attribute that classes, fields, methods and record components all have, and ignores any other.
  void parseCommonAttribute(const Attribute& attribute, std::string_view kind, uint16_t& access,
                            Attributes& seen) const;
  void keepOnce(Bytes& place, const Attribute& attribute, std::string_view owner) const;
  // The body of an attribute that is one constant-pool index.
  [[nodiscard]] uint16_t soleIndex(const Attribute& attribute) const;

  // ParseConstants.cpp
  void parseConstants();
  void parseConstant(size_t& index, std::vector<Symbol::Request>& texts);
  void checkOperands(size_t index) const;
  void checkMethodHandleTarget(const Constant& handle, size_t index) const;
  void checkConstantSpelling(uint16_t index);
  void checkClassName(uint16_t text);
  void checkFieldName(uint16_t text);
  void checkMethodName(uint16_t text);
  void checkFieldDescriptor(std::string_view name, uint16_t text);
  // Returns the slots that the parameters take.
  unsigned checkMethodDescriptor(std::string_view name, uint16_t text);
  [[noreturn]] void illegalDescriptor(std::string_view kind, std::string_view name, std::string_view descriptor) const;

  // ParseModifiers.cpp
  [[nodiscard]] uint16_t classModifiers(uint16_t flags) const;
  [[nodiscard]] uint16_t fieldModifiers(uint16_t flags) const;
  [[nodiscard]] uint16_t methodModifiers(uint16_t flags, std::string_view name) const;

  // ParseMembers.cpp
  void parseMembers();
  void parseField(FieldInfo& field);
  void parseConstantValue(FieldInfo& field, const Attribute& attribute) const;
  void parseMethod(MethodInfo& method);
  void checkExceptions(Bytes body) const;
  template <class Member>
  void checkUnique(const FixedArray<Member>& members, std::string_view kind) const;

  // ParseCode.cpp
  void parseCode(MethodInfo& method, Bytes body);
  void parseHandlers(MethodInfo& method, Reader& in) const;
  void checkLineNumbers(const MethodInfo& method, Bytes body) const;
  void checkLocalVariables(const MethodInfo& method, const Attribute& table, std::vector<uint64_t>& keys);
  void matchLocalVariables();

  // ParseClassAttributes.cpp
  void parseClassAttributes();
  void parseClassAttribute(const Attribute& attribute);
  void parseInnerClasses(Bytes body);
  void parseEnclosingMethod(Bytes body);
  void parseBootstrapMethods(Bytes body);
  void parseRecord(Bytes body);
  [[nodiscard]] FixedArray<uint16_t> parseClassList(const Attribute& attribute, std::string_view role) const;

  [[nodiscard]] bool isA(ConstantTag tag, size_t index) const { return file_.tagAt(index) == tag; }
  [[nodiscard]] bool isText(size_t index) const { return isA(ConstantTag::Utf8, index); }
  [[nodiscard]] bool isClass(size_t index) const { return isA(ConstantTag::Class, index); }
  [[nodiscard]] const Symbol* symbolAt(size_t index) const { return file_.constants[index].symbol; }
  [[nodiscard]] std::string_view textAt(size_t index) const { return symbolAt(index)->text(); }
  [[nodiscard]] bool since(uint16_t major) const { return file_.major >= major; }
  [[nodiscard]] bool inInterface() const { return (file_.access & acc::Interface) != 0; }

  [[noreturn]] static void failWith(ParseError::Kind kind, fmt::string_view format, fmt::format_args arguments);
  template <class... Arguments>
  [[noreturn]] static void fail(ParseError::Kind kind, fmt::format_string<Arguments...> format,
                                Arguments... arguments) {
    failWith(kind, format, fmt::make_format_args(arguments...));
  }
  template <class... Arguments>
  [[noreturn]] static void fail(fmt::format_string<Arguments...> format, Arguments... arguments) {
    failWith(ParseError::Kind::ClassFormat, format, fmt::make_format_args(arguments...));
  }

  // These add "in class file" and the name to the message.
  [[noreturn]] void failInFile(fmt::string_view format, fmt::format_args arguments) const;
  template <class... Arguments>
  void require(bool condition, fmt::format_string<Arguments...> format, Arguments... arguments) const {
    if (!condition) [[unlikely]]
      failInFile(format, fmt::make_format_args(arguments...));
  }

  // Whether `body` is a count and that many entries.
  static bool isTable(Bytes body, size_t entrySize) {
    return body.size() >= 2 && body.size() == 2 + (entrySize * readU16(body.data()));
  }

  // Sorts the items, and returns one that occurs twice, or null.
  template <class T>
  static const T* findRepeated(std::vector<T>& items) {
    std::sort(items.begin(), items.end());
    const auto found = std::adjacent_find(items.begin(), items.end());
    return found == items.end() ? nullptr : &*found;
  }

  ClassFile& file_;
  const ParseOptions& options_;
  Reader in_;
  std::string_view className_;
  std::vector<Proven> proven_;  // by constant; empty if the file is trusted
  // Module and Package constants are refused only once the modifiers have shown that this is no module-info.
  uint8_t moduleTag_ = 0;
  size_t bootstrapMethodsNeeded_ = 0;
  // The entries of one method's LocalVariableTables and LocalVariableTypeTables.
  std::vector<uint64_t> variables_;
  std::vector<uint64_t> genericVariables_;
};

}  // namespace thresher
