// The outline of a class file (JVMS 4.1), and what all attributes share (4.7).
#include "vm/classfile/Parser.h"

#include "vm/classfile/Parsing.h"

namespace thresher {
namespace {

constexpr uint16_t previewMinor = 0xFFFF;
constexpr std::string_view objectName = "java/lang/Object";

}  // namespace

std::variant<std::unique_ptr<ClassFile>, ParseError> parseClassFile(Bytes bytes, const ParseOptions& options) {
  auto file = std::make_unique<ClassFile>();
  file->size = bytes.size();
  try {
    Parsing(*file, bytes, options).parseFile();
  } catch (const Reader::Truncated&) {
    return ParseError{ParseError::Kind::ClassFormat, "Truncated class file"};
  } catch (ParseError& error) {
    return std::move(error);
  }
  return file;
}

Parsing::Parsing(ClassFile& file, Bytes bytes, const ParseOptions& options)
    : file_(file), options_(options), in_(bytes), className_(options.name.empty() ? "<Unknown>" : options.name) {}

void Parsing::failWith(ParseError::Kind kind, fmt::string_view format, fmt::format_args arguments) {
  throw ParseError{kind, fmt::vformat(format, arguments)};
}

void Parsing::failInFile(fmt::string_view format, fmt::format_args arguments) const {
  fail("{} in class file {}", fmt::vformat(format, arguments), className_);
}

void Parsing::parseFile() {
  in_.expect(8);
  const uint32_t found = in_.u32();
  require(found == ClassFile::magic, "Incompatible magic value {}", found);
  parseVersion();
  parseConstants();
  file_.rest = FixedArray<uint8_t>::copyOf(in_.rest());
  in_ = Reader(file_.rest);
  parseIdentity();
  parseInterfaces();
  parseMembers();
  parseClassAttributes();
  if (!in_.atEnd()) fail("Extra bytes at the end of class file {}", className_);
}

void Parsing::parseVersion() {
  constexpr auto unsupported = ParseError::Kind::UnsupportedClassVersion;
  const uint16_t minor = file_.minor = in_.u16();
  const uint16_t major = file_.major = in_.u16();
  if (major < version::Java1) {
    fail(unsupported, "{} (class file version {}.{}) was compiled with an invalid major version", className_, major,
         minor);
  }
  if (major > options_.newestVersion) {
    fail(unsupported,
         "{} has been compiled by a more recent version of the Java Runtime (class file version {}.{}), this version "
         "of the Java Runtime only recognizes class file versions up to {}.0",
         className_, major, minor, options_.newestVersion);
  }
  if (major < version::Java12 || minor == 0) return;
  if (minor != previewMinor) {
    fail(unsupported, "{} (class file version {}.{}) was compiled with an invalid non-zero minor version", className_,
         major, minor);
  }
  if (major != options_.newestVersion) {
    fail(unsupported,
         "{} (class file version {}.{}) was compiled with preview features that are unsupported. This version of the "
         "Java Runtime only recognizes preview features for class file version {}.{}",
         className_, major, minor, options_.newestVersion, previewMinor);
  }
  if (!options_.enablePreview) {
    fail(unsupported,
         "Preview features are not enabled for {} (class file version {}.{}). Try running with '--enable-preview'",
         className_, major, minor);
  }
}

void Parsing::parseIdentity() {
  in_.expect(8);
  file_.access = classModifiers(in_.u16());
  require(moduleTag_ == 0, "Unknown constant tag {}", moduleTag_);

  file_.thisClass = in_.u16();
  require(isClass(file_.thisClass), "Invalid this class index {} in constant pool", file_.thisClass);
  require(!file_.name()->text().starts_with('['), "Bad class name");
  className_ = file_.name()->text();

  const uint16_t super = file_.superClass = in_.u16();
  require(super == 0 ? className_ == objectName : isClass(super), "Invalid superclass index {}", super);
  if (super == 0) return;
  require(!textAt(super).starts_with('['), "Bad superclass name");
  require(!inInterface() || textAt(super) == objectName, "Interfaces must have java.lang.Object as superclass");
}

void Parsing::parseInterfaces() {
  const size_t count = in_.u16();
  in_.expect(count * 2);
  file_.interfaces = FixedArray<uint16_t>(count);
  for (uint16_t& index : file_.interfaces) {
    index = in_.u16();
    require(isClass(index), "Interface name has bad constant pool index {}", index);
    require(!textAt(index).starts_with('['), "Bad interface name");
  }
  require(count == 0 || className_ != objectName, "java.lang.Object cannot implement an interface");
  if (options_.trusted || count < 2) return;
  std::vector<const Symbol*> names;
  names.reserve(count);
  for (const uint16_t index : file_.interfaces) names.push_back(symbolAt(index));
  if (const auto* repeated = findRepeated(names))
    require(false, "Duplicate interface name \"{}\"", (*repeated)->text());
}

Parsing::Attribute Parsing::nextAttribute(Reader& in, std::string_view owner) const {
  const uint16_t name = in.u16();
  const uint32_t length = in.u32();
  require(isText(name), "Invalid {} attribute name index {}", owner, name);
  return {textAt(name), in.take(length)};
}

void Parsing::keepOnce(Bytes& place, const Attribute& attribute, std::string_view owner) const {
  require(place.data() == nullptr, "Multiple {} attributes for {}", attribute.name, owner);
  place = attribute.body;
}

uint16_t Parsing::soleIndex(const Attribute& attribute) const {
  require(attribute.body.size() == 2, "Wrong {} attribute length {}", attribute.name, attribute.body.size());
  return readU16(attribute.body.data());
}

void Parsing::parseCommonAttribute(const Attribute& attribute, std::string_view kind, uint16_t& access,
                                   Attributes& seen) const {
  const auto [name, body] = attribute;
  if (name == "Synthetic" || name == "Deprecated") {
    require(body.empty(), "Invalid {} {} attribute length {}", name, kind, body.size());
    if (name == "Synthetic") access |= acc::Synthetic;
  } else if (!since(version::Java5)) {
    return;
  } else if (name == "Signature") {
    require(seen.genericSignature == nullptr, "Multiple Signature attributes for {}", kind);
    const uint16_t index = soleIndex(attribute);
    require(isText(index), "Invalid constant pool index {} in Signature attribute", index);
    seen.genericSignature = symbolAt(index);
  } else if (name == "RuntimeVisibleAnnotations") {
    keepOnce(seen.annotations, attribute, kind);
  } else if (name == "RuntimeVisibleTypeAnnotations") {
    keepOnce(seen.typeAnnotations, attribute, kind);
  }
}

}  // namespace thresher
