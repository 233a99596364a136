// The attributes of the class itself (JVMS 4.7). One that is newer than the file's version is ignored.
#include <array>
#include <unordered_map>

#include "vm/classfile/Parsing.h"

namespace thresher {
namespace {

// Those that may occur only once, and the version that brought each.
struct SingleAttribute {
  std::string_view name;
  uint16_t since;
};
constexpr std::array singleAttributes{
    SingleAttribute{"SourceFile", version::Java1},           SingleAttribute{"InnerClasses", version::Java1},
    SingleAttribute{"SourceDebugExtension", version::Java1}, SingleAttribute{"EnclosingMethod", version::Java5},
    SingleAttribute{"BootstrapMethods", version::Java7},     SingleAttribute{"NestHost", version::Java11},
    SingleAttribute{"NestMembers", version::Java11},         SingleAttribute{"Record", version::Java16},
    SingleAttribute{"PermittedSubclasses", version::Java17},
};

// JVMS 4.4, table 4.4-C.
bool isLoadable(ConstantTag tag) {
  return (tag >= ConstantTag::Integer && tag <= ConstantTag::String) ||
         (tag >= ConstantTag::MethodHandle && tag <= ConstantTag::Dynamic);
}

// Whether some class encloses itself. The library would follow such a chain for ever.
bool enclosureIsCircular(const ClassFile& file) {
  struct Link {
    const Symbol* outer;
    const InnerClass* walk;  // the entry from which this link was first reached
  };
  std::unordered_map<const Symbol*, Link> links;
  for (const InnerClass& entry : file.innerClasses) {
    if (entry.outer == 0) continue;
    links.try_emplace(file.constants[entry.inner].symbol, Link{file.constants[entry.outer].symbol, nullptr});
  }
  for (const InnerClass& entry : file.innerClasses) {
    auto link = links.find(file.constants[entry.inner].symbol);
    for (; link != links.end() && link->second.walk == nullptr; link = links.find(link->second.outer)) {
      link->second.walk = &entry;
    }
    if (link != links.end() && link->second.walk == &entry) return true;
  }
  return false;
}

}  // namespace

void Parsing::parseClassAttributes() {
  std::array<bool, singleAttributes.size()> seen{};
  const auto positionOf = [](std::string_view name) {
    const auto named = [name](const SingleAttribute& single) { return single.name == name; };
    return static_cast<size_t>(std::ranges::find_if(singleAttributes, named) - singleAttributes.begin());
  };
  file_.attributes = in_.rest().data();
  Attributes common;
  for (unsigned count = in_.u16(); count > 0; count--) {
    const Attribute attribute = nextAttribute(in_, "class");
    const size_t position = positionOf(attribute.name);
    if (position == seen.size()) {
      parseCommonAttribute(attribute, "class", file_.access, common);
    } else if (since(singleAttributes[position].since)) {
      require(!seen[position], "Multiple {} attributes", attribute.name);
      seen[position] = true;
      require(!seen[positionOf("NestHost")] || !seen[positionOf("NestMembers")], "Conflicting {} and {} attributes",
              attribute.name == "NestHost" ? "NestMembers" : "NestHost", attribute.name);
      parseClassAttribute(attribute);
    }
  }
  require(bootstrapMethodsNeeded_ == 0 || seen[positionOf("BootstrapMethods")], "Missing BootstrapMethods attribute");
}

void Parsing::parseClassAttribute(const Attribute& attribute) {
  const auto [name, body] = attribute;
  if (name == "SourceFile") {
    const uint16_t index = soleIndex(attribute);
    require(isText(index), "Invalid SourceFile attribute at constant pool index {}", index);
    file_.sourceFile = symbolAt(index);
  } else if (name == "InnerClasses") {
    parseInnerClasses(body);
  } else if (name == "EnclosingMethod") {
    parseEnclosingMethod(body);
  } else if (name == "BootstrapMethods") {
    parseBootstrapMethods(body);
  } else if (name == "NestHost") {
    file_.nestHost = soleIndex(attribute);
    require(isClass(file_.nestHost), "Nest-host class_info_index {} has bad constant type", file_.nestHost);
  } else if (name == "NestMembers") {
    file_.nestMembers = parseClassList(attribute, "Nest member");
  } else if (name == "Record") {
    parseRecord(body);
  } else if (name == "PermittedSubclasses") {
    if ((file_.access & acc::Final) != 0) fail("PermittedSubclasses attribute in final class file {}", className_);
    file_.permittedSubclasses = parseClassList(attribute, "Permitted subclass");
  }
}

FixedArray<uint16_t> Parsing::parseClassList(const Attribute& attribute, std::string_view role) const {
  Reader in(attribute.body);
  const size_t count = in.u16();
  require(in.rest().size() == count * 2, "Wrong {} attribute length {}", attribute.name, attribute.body.size());
  FixedArray<uint16_t> classes(count);
  for (uint16_t& index : classes) {
    index = in.u16();
    require(isClass(index), "{} class_info_index {} has bad constant type", role, index);
  }
  return classes;
}

void Parsing::parseInnerClasses(Bytes body) {
  constexpr uint16_t onlyOfMembers = acc::Private | acc::Protected | acc::Static;
  Reader in(body);
  const size_t count = in.u16();
  in.expect(count * 8);
  file_.innerClasses = FixedArray<InnerClass>(count);
  for (InnerClass& entry : file_.innerClasses) {
    entry = {in.u16(), in.u16(), in.u16(), in.u16()};
    require(isClass(entry.inner), "inner_class_info_index {} has bad constant type", entry.inner);
    require(entry.outer == 0 || isClass(entry.outer), "outer_class_info_index {} has bad constant type", entry.outer);
    require(entry.outer == 0 || !textAt(entry.outer).starts_with('['),
            "Outer class is an array class in InnerClasses attribute");
    require(entry.name == 0 || isText(entry.name), "inner_name_index {} has bad constant type", entry.name);
    require(entry.inner != entry.outer, "Class is both outer and inner class");
    entry.access = classModifiers(entry.access) | (entry.access & onlyOfMembers);
  }
  if (options_.trusted) return;
  if (since(version::Java5)) {
    require(in.atEnd(), "Wrong InnerClasses attribute length {}", body.size());
    std::vector<std::array<uint16_t, 4>> entries;
    entries.reserve(count);
    for (const auto [inner, outer, name, access] : file_.innerClasses) entries.push_back({inner, outer, name, access});
    require(findRepeated(entries) == nullptr, "Duplicate entry in InnerClasses attribute");
  }
  if (enclosureIsCircular(file_)) file_.innerClasses = {};
}

void Parsing::parseEnclosingMethod(Bytes body) {
  require(body.size() == 4, "Wrong EnclosingMethod attribute length {}", body.size());
  file_.enclosingClass = readU16(body.data());
  file_.enclosingMethod = readU16(&body[2]);
  require(file_.enclosingClass != 0, "Invalid class index in EnclosingMethod attribute");
  require(isClass(file_.enclosingClass), "Invalid or out-of-bounds class index in EnclosingMethod attribute");
  require(file_.enclosingMethod == 0 || isA(ConstantTag::NameAndType, file_.enclosingMethod),
          "Invalid or out-of-bounds method index in EnclosingMethod attribute");
}

void Parsing::parseBootstrapMethods(Bytes body) {
  require(body.size() >= 2, "Invalid BootstrapMethods attribute length {}", body.size());
  Reader in(body);
  const size_t count = in.u16();
  require(count >= bootstrapMethodsNeeded_, "Short length on BootstrapMethods");
  in.expect(count * 4);
  file_.bootstrapMethods = FixedArray<BootstrapMethod>(count);
  for (BootstrapMethod& method : file_.bootstrapMethods) {
    method.handle = in.u16();
    require(isA(ConstantTag::MethodHandle, method.handle), "bootstrap_method_index {} has bad constant type",
            method.handle);
    const size_t arguments = in.u16();
    require(arguments * 2 <= in.rest().size(),
            "Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value");
    method.arguments = FixedArray<uint16_t>(arguments);
    for (uint16_t& argument : method.arguments) {
      argument = in.u16();
      require(isLoadable(file_.tagAt(argument)), "argument_index {} has bad constant type", argument);
    }
  }
  require(in.atEnd(), "Bad length on BootstrapMethods");
}

void Parsing::parseRecord(Bytes body) {
  Reader in(body);
  const size_t components = in.u16();
  in.expect(components * 6);
  for (FieldInfo& component : file_.recordComponents.emplace(components)) {
    const uint16_t name = in.u16();
    require(isText(name), "Invalid constant pool index {} for name in Record attribute", name);
    checkFieldName(name);
    component.name = symbolAt(name);
    const uint16_t descriptor = in.u16();
    require(isText(descriptor), "Invalid constant pool index {} for descriptor in Record attribute", descriptor);
    checkFieldDescriptor(textAt(name), descriptor);
    component.descriptor = symbolAt(descriptor);
    component.attributes = in.rest().data();
    Attributes seen;
    for (unsigned count = in.u16(); count > 0; count--) {
      parseCommonAttribute(nextAttribute(in, "Record"), "Record component", component.access, seen);
    }
  }
  require(in.atEnd(), "Record attribute has wrong length");
}

}  // namespace thresher
