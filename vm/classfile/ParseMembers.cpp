// Fields and methods (JVMS 4.5, 4.6).
#include <utility>

#include "vm/classfile/Hints.h"
#include "vm/classfile/Parsing.h"

namespace thresher {
namespace {

constexpr size_t smallestMember = 8;
constexpr unsigned maxParameterSlots = 255;

ConstantTag constantTagFor(std::string_view descriptor) {
  if (descriptor == "Ljava/lang/String;") return ConstantTag::String;
  if (descriptor == "J") return ConstantTag::Long;
  if (descriptor == "F") return ConstantTag::Float;
  if (descriptor == "D") return ConstantTag::Double;
  return descriptor.size() == 1 ? ConstantTag::Integer : ConstantTag::Invalid;
}

}  // namespace

template <class Member>
void Parsing::checkUnique(const FixedArray<Member>& members, std::string_view kind) const {
  if (options_.trusted || members.size() < 2) return;
  std::vector<std::pair<const Symbol*, const Symbol*>> keys;
  keys.reserve(members.size());
  for (const Member& member : members) keys.emplace_back(member.name, member.descriptor);
  if (const auto* repeated = findRepeated(keys)) {
    require(false, "Duplicate {} name \"{}\" with signature \"{}\"", kind, repeated->first->text(),
            repeated->second->text());
  }
}

void Parsing::parseMembers() {
  const auto count = [this] {
    const size_t members = in_.u16();
    in_.expect(members * smallestMember);
    return members;
  };
  file_.fields = FixedArray<FieldInfo>(count());
  for (FieldInfo& field : file_.fields) parseField(field);
  checkUnique(file_.fields, "field");
  file_.methods = FixedArray<MethodInfo>(count());
  for (MethodInfo& method : file_.methods) parseMethod(method);
  checkUnique(file_.methods, "method");
}

void Parsing::parseField(FieldInfo& field) {
  field.access = fieldModifiers(in_.u16());
  const uint16_t name = in_.u16();
  require(isText(name), "Invalid constant pool index {} for field name", name);
  checkFieldName(name);
  field.name = symbolAt(name);
  const uint16_t descriptor = in_.u16();
  require(isText(descriptor), "Invalid constant pool index {} for field signature", descriptor);
  checkFieldDescriptor(textAt(name), descriptor);
  field.descriptor = symbolAt(descriptor);

  field.attributes = in_.rest().data();
  Attributes seen;
  for (unsigned count = in_.u16(); count > 0; count--) {
    const Attribute attribute = nextAttribute(in_, "field");
    if (attribute.name != "ConstantValue") {
      parseCommonAttribute(attribute, "field", field.access, seen);
    } else if ((field.access & acc::Static) != 0) {
      parseConstantValue(field, attribute);
    }
  }
  if (options_.privileged) field.hints = hintsIn(file_, seen.annotations);
}

void Parsing::parseConstantValue(FieldInfo& field, const Attribute& attribute) const {
  require(field.constantValue == 0, "Duplicate ConstantValue attribute");
  require(attribute.body.size() == 2, "Invalid ConstantValue field attribute length {}", attribute.body.size());
  const uint16_t index = soleIndex(attribute);
  require(index > 0 && index < file_.constants.size(), "Bad initial value index {} in ConstantValue attribute", index);
  const ConstantTag wanted = constantTagFor(field.descriptor->text());
  if (field.descriptor->text().starts_with('L')) {
    require(wanted == ConstantTag::String && isA(wanted, index), "Bad string initial value");
  }
  require(wanted != ConstantTag::Invalid, "Unable to set initial value {}", index);
  require(isA(wanted, index), "Inconsistent constant value type");
  field.constantValue = index;
}

void Parsing::parseMethod(MethodInfo& method) {
  const uint16_t flags = in_.u16();
  const uint16_t name = in_.u16();
  require(isText(name), "Illegal constant pool index {} for method name", name);
  checkMethodName(name);
  method.name = symbolAt(name);
  const uint16_t descriptor = in_.u16();
  require(isText(descriptor), "Illegal constant pool index {} for method signature", descriptor);
  method.descriptor = symbolAt(descriptor);
  method.access = methodModifiers(flags, textAt(name));

  unsigned argumentSlots = 0;
  if (!options_.trusted) {
    argumentSlots = checkMethodDescriptor(textAt(name), descriptor) + ((method.access & acc::Static) != 0 ? 0 : 1);
    require(argumentSlots <= maxParameterSlots, "Too many arguments in method signature");
  }

  const bool needsCode = (method.access & (acc::Native | acc::Abstract)) == 0;
  method.attributes = in_.rest().data();
  Attributes seen;
  for (unsigned count = in_.u16(); count > 0; count--) {
    const Attribute attribute = nextAttribute(in_, "method");
    const Bytes body = attribute.body;
    if (attribute.name == "Code") {
      require(needsCode, "Code attribute in native or abstract methods");
      require(method.code.empty(), "Multiple 'Code' attributes");
      parseCode(method, body);
      require(argumentSlots <= method.maxLocals, "Arguments can't fit into locals");
    } else if (attribute.name == "Exceptions") {
      checkExceptions(body);
    } else if (attribute.name == "MethodParameters") {
      // Reflection checks the entries, and has an exception of its own for them.
      require(!body.empty() && body.size() == 1 + (size_t{4} * body[0]),
              "Invalid MethodParameters method attribute length {}", body.size());
      keepOnce(seen.parameters, attribute, "method");
    } else if (attribute.name == "RuntimeVisibleParameterAnnotations" && since(version::Java5)) {
      keepOnce(seen.parameterAnnotations, attribute, "method");
    } else if (attribute.name == "AnnotationDefault" && since(version::Java5)) {
      keepOnce(seen.annotationDefault, attribute, "method");
    } else {
      parseCommonAttribute(attribute, "method", method.access, seen);
    }
  }
  require(!needsCode || !method.code.empty(), "Absent Code attribute in method that is not native or abstract");
  if (options_.privileged) method.hints = hintsIn(file_, seen.annotations);
}

void Parsing::checkExceptions(Bytes body) const {
  require(isTable(body, 2), "Exceptions attribute has wrong length");
  for (Reader in(body.subspan(2)); !in.atEnd();) {
    const uint16_t index = in.u16();
    require(isClass(index), "Exception name has bad type at constant pool {}", index);
  }
}

}  // namespace thresher
