#include "test/unit/Catch.h"
#include "vm/classfile/Parser.h"

#include "test/unit/ClassBuilder.h"
#include "vm/classfile/Attributes.h"
#include "vm/classfile/BasicType.h"
#include "vm/classfile/CodeAttributes.h"
#include "vm/classfile/Spelling.h"

using namespace thresher;
using namespace thresher::test;
using Catch::StartsWith;

namespace {

std::string faultOf(const std::vector<uint8_t>& bytes, const ParseOptions& options = {.name = "Sample"}) {
  const auto result = parseClassFile(bytes, options);
  return std::holds_alternative<ParseError>(result) ? std::get<ParseError>(result).message : "none";
}

std::unique_ptr<ClassFile> parsed(ClassBuilder& sample, const ParseOptions& options = {}) {
  REQUIRE(faultOf(sample.build(), options) == "none");
  return std::get<0>(parseClassFile(sample.build(), options));
}

void refuses(std::string_view message, void (*spoil)(ClassBuilder&)) {
  ClassBuilder sample;
  spoil(sample);
  CHECK_THAT(faultOf(sample.build()), StartsWith(std::string(message)));
}

void addMethod(ClassBuilder& sample, const Body& body) {
  sample.declare(acc::Static, "m", "(I)V", {sample.code(body)});
}

ClassBuilder typical() {
  ClassBuilder sample;
  const U16 value = sample.constant(ConstantTag::Long, {U32{-1}, U32{-2}});
  sample.declare(acc::Static, "f", "J", {sample.attribute("ConstantValue", value), sample.attribute("Synthetic", {})});
  addMethod(sample, {.code = {Bytecode::nop, Bytecode::nop, Bytecode::nop, Bytecode::return_},
                     .handlers = {{U16{0}, U16{4}, U16{3}, U16{0}}},
                     .attributes = {sample.attribute("LineNumberTable", counted({{U16{3}, U16{30}}})),
                                    sample.attribute("LineNumberTable", counted({{U16{1}, U16{10}}}))}});
  sample.attributes = {sample.attribute("SourceFile", sample.text("Sample.java")), sample.attribute("Unknown", {1, 2})};
  return sample;
}

}  // namespace

TEST_CASE("A class file's parts are found") {
  ClassBuilder sample = typical();
  const auto file = parsed(sample, {.trusted = GENERATE(false, true)});
  CHECK(file->name()->text() == "Sample");
  CHECK(file->sourceFile->text() == "Sample.java");
  CHECK(file->fields[0].access == (acc::Static | acc::Synthetic));
  CHECK(fromSlot<int64_t>(file->constants[file->fields[0].constantValue].bits) == -2);
  const MethodInfo& method = file->methods[0];
  CHECK(method.code.size() == 4);
  CHECK(method.handlers[0].handler == 3);
  CHECK(lineNumberAt(*file, method, 0) == -1);
  CHECK(lineNumberAt(*file, method, 2) == 10);
  CHECK(lineNumberAt(*file, method, 3) == 30);
  CHECK(findCodeAttribute(*file, method, "StackMapTable").data() == nullptr);
}

TEST_CASE("A parsed file gives back its bytes") {
  using enum ConstantTag;
  ClassBuilder sample = typical();
  for (const ConstantTag tag : {Integer, Float}) sample.constant(tag, U32{0xFFC00001});
  sample.constant(Double, {U32{0x7FF00000}, U32{1}});
  sample.constant(String, sample.text("\xC0\x80"));
  sample.constant(String, sample.text(""));
  const U16 descriptor = sample.text("()V");
  sample.constant(MethodType, descriptor);
  const U16 member = sample.constant(ConstantTag::NameAndType, {sample.text("run"), descriptor});
  sample.constant(MethodHandle, {6, sample.constant(Methodref, {sample.type("Other"), member})});
  const std::vector<uint8_t> bytes = sample.build();
  CHECK(std::get<0>(parseClassFile(bytes, {}))->bytes() == bytes);
}

TEST_CASE("An attribute that is newer than its file is not found") {
  ClassBuilder sample;
  sample.major = GENERATE(version::Java4, version::Java5);
  sample.attributes = {sample.attribute("Signature", sample.text("TT;")),
                       sample.attribute("RuntimeVisibleAnnotations", {})};
  const auto file = parsed(sample);
  const Attributes found = attributesOf(*file, file->attributes);
  CHECK((found.genericSignature != nullptr) == (sample.major == version::Java5));
  CHECK((found.annotations.data() != nullptr) == (sample.major == version::Java5));
  CHECK(found.typeAnnotations.data() == nullptr);
}

TEST_CASE("A class file must be whole, and no more") {
  std::vector<uint8_t> bytes = typical().build();
  for (auto end = bytes.begin(); end != bytes.end(); ++end)
    REQUIRE(faultOf({bytes.begin(), end}) == "Truncated class file");
  bytes.push_back(0);
  CHECK(faultOf(bytes) == "Extra bytes at the end of class file Sample");
  bytes[0] = 0;
  CHECK(faultOf(bytes) == "Incompatible magic value 16693950 in class file Sample");
}

TEST_CASE("Class file versions run from 45 to the release's own, with previews on request") {
  const auto fault = [](size_t major, size_t minor, bool enablePreview = false) {
    ClassBuilder sample;
    sample.major = major;
    sample.minor = minor;
    return faultOf(sample.build(), {.enablePreview = enablePreview, .newestVersion = version::Java17});
  };
  CHECK(fault(45, 3) == "none");
  CHECK(fault(55, 7) == "none");
  CHECK(fault(61, 65535, true) == "none");
  CHECK_THAT(fault(44, 0), Catch::Contains("invalid major version"));
  CHECK_THAT(fault(62, 0), Catch::Contains("more recent version"));
  CHECK_THAT(fault(56, 1), Catch::Contains("non-zero minor version"));
  CHECK_THAT(fault(60, 65535, true), Catch::Contains("preview features that are unsupported"));
  CHECK_THAT(fault(61, 65535), StartsWith("Preview features are not enabled"));
}

TEST_CASE("Malformed constants are refused") {
  using Tag = ConstantTag;
  refuses("Unknown constant tag 2", [](ClassBuilder& c) { c.constant(Tag{2}, {}); });
  refuses("Unknown constant tag 19", [](ClassBuilder& c) { c.constant(Tag::Module, c.text("m")); });
  refuses("Illegal UTF8 string", [](ClassBuilder& c) { c.text("\xc3"); });
  refuses("Invalid constant pool index 1", [](ClassBuilder& c) { c.constant(Tag::String, U16{1}); });
  refuses("Illegal class name \"a.b\"", [](ClassBuilder& c) { c.type("a.b"); });
  refuses("Bad method name", [](ClassBuilder& c) { c.member("A", "<clinit>", "()V"); });
  refuses("Method \"<init>\" in class Sample has illegal", [](ClassBuilder& c) { c.member("A", "<init>", "()I"); });
  refuses("Bad constructor name",
          [](ClassBuilder& c) { c.constant(Tag::MethodHandle, {8, c.member("A", "m", "()V")}); });
  refuses("Missing BootstrapMethods",
          [](ClassBuilder& c) { c.constant(Tag::Dynamic, {U16{0}, c.nameAndType("a", "I")}); });
  refuses("Class file version does not support constant tag 16", [](ClassBuilder& c) {
    c.major = version::Java6;
    c.constant(Tag::MethodType, c.text("()V"));
  });
}

TEST_CASE("Malformed classes and members are refused") {
  refuses("Sample is not a class because", [](ClassBuilder& c) { c.access = acc::Module; });
  refuses("Illegal class modifiers", [](ClassBuilder& c) { c.access = acc::Abstract | acc::Final; });
  refuses("Bad superclass name", [](ClassBuilder& c) { c.super = "[I"; });
  refuses("Duplicate interface name \"I\"", [](ClassBuilder& c) { c.interfaces = {c.type("I"), c.type("I")}; });
  refuses("Illegal field modifiers", [](ClassBuilder& c) { c.declare(acc::Final | acc::Volatile, "f", "I"); });
  refuses("Method m in class Sample has illegal modifiers: 0x402",
          [](ClassBuilder& c) { c.declare(0x402, "m", "()V"); });
  refuses("Method <clinit> is not static", [](ClassBuilder& c) { c.declare(0, "<clinit>", "()V"); });
  refuses("Absent Code attribute", [](ClassBuilder& c) { c.declare(0, "m", "()V"); });
  refuses("Too many arguments",
          [](ClassBuilder& c) { c.declare(acc::Native, "m", '(' + std::string(255, 'I') + ")V"); });
  refuses("Duplicate field name", [](ClassBuilder& c) {
    c.declare(0, "f", "I");
    c.declare(acc::Static, "f", "I");
  });
  refuses("Inconsistent constant value type", [](ClassBuilder& c) {
    c.declare(acc::Static, "f", "J", {c.attribute("ConstantValue", c.constant(ConstantTag::Integer, U32{1}))});
  });
}

TEST_CASE("Malformed attributes are refused") {
  refuses("Invalid method Code length 0", [](ClassBuilder& c) { addMethod(c, {}); });
  refuses("Arguments can't fit", [](ClassBuilder& c) { addMethod(c, {.code = 0, .maxLocals = 0}); });
  refuses("Illegal exception table range",
          [](ClassBuilder& c) { addMethod(c, {.code = 0, .handlers = {{U32{2}, U32{0}}}}); });
  refuses("Invalid index 3 in LocalVariableTable", [](ClassBuilder& c) {
    const Data variable{U16{0}, U16{1}, c.text("v"), c.text("J"), U16{3}};
    addMethod(c, {.code = 0, .attributes = {c.attribute("LocalVariableTable", counted({variable}))}});
  });
  refuses("Multiple NestHost", [](ClassBuilder& c) { c.attributes.assign(2, c.attribute("NestHost", c.type("A"))); });
  refuses("Conflicting NestMembers and NestHost", [](ClassBuilder& c) {
    c.attributes = {c.attribute("NestMembers", U16{0}), c.attribute("NestHost", U16{0})};
  });
}

TEST_CASE("An attribute that is newer than the class file is ignored") {
  ClassBuilder sample;
  sample.attributes = {sample.attribute("PermittedSubclasses", counted({sample.type("A")}))};
  CHECK(parsed(sample)->permittedSubclasses.has_value());
  sample.major = version::Java16;
  CHECK_FALSE(parsed(sample)->permittedSubclasses.has_value());
}

TEST_CASE("Classes that enclose each other lose their InnerClasses") {
  ClassBuilder sample;
  const auto entry = [&](const char* inner, const char* outer) {
    return Data{sample.type(inner), sample.type(outer), U32{0}};
  };
  sample.attributes = {sample.attribute("InnerClasses", counted({entry("A", "B"), entry("C", "A")}))};
  CHECK(parsed(sample)->innerClasses.size() == 2);
  sample.attributes = {sample.attribute("InnerClasses", counted({entry("A", "B"), entry("C", "A"), entry("B", "C")}))};
  CHECK(parsed(sample)->innerClasses.empty());
}

TEST_CASE("Only a privileged class's annotations speak to the VM") {
  ClassBuilder sample;
  const Data array{sample.text("value"), '[', counted({{'e', U32{0}}, {'@', U16{0}, U16{0}}})};
  const Data annotations = counted(
      {{sample.text("LOther;"), counted({array})}, {sample.text("Ljdk/internal/vm/annotation/Stable;"), U16{0}}});
  sample.declare(0, "f", "I", {sample.attribute("RuntimeVisibleAnnotations", annotations)});
  CHECK(parsed(sample, {.privileged = true})->fields[0].hints == hint::Stable);
  CHECK(parsed(sample)->fields[0].hints == 0);
}

TEST_CASE("Lenient names do not extend to arrays") {
  ClassBuilder sample;
  sample.member("a.b", "c;d", "I");
  CHECK(faultOf(sample.build(), {.lenientNames = true}) == "none");
  sample.type("[La");
  CHECK_THAT(faultOf(sample.build(), {.lenientNames = true}), StartsWith("Illegal class name"));
}

TEST_CASE("Names and descriptors are spelt as their version says") {
  constexpr uint16_t now = version::Newest;
  for (const char* name : {"a/b", "a-b", "1", "[[La/b;", "[Z"}) CHECK(isClassName(name, now));
  for (const char* name : {"", "a//b", "/a", "a/", "a;", "[", "[V", "[L;", "[II"}) CHECK_FALSE(isClassName(name, now));
  CHECK_FALSE(isClassName("a-b", version::Java4));
  CHECK(isFieldName("<a>", now));
  CHECK_FALSE(isMethodName("<a>", now));
  CHECK(isFieldDescriptor(std::string(255, '[') + 'I', now));
  CHECK_FALSE(isFieldDescriptor(std::string(256, '[') + 'I', now));
  CHECK(parameterSlots("(J[DLa);I)V", now) == 5U);
  for (const char* text : {"", "(", "()", "(V)V", "()VV", "()[V"}) CHECK_FALSE(parameterSlots(text, now).has_value());
  CHECK(isModifiedUtf8("\xc0\x80\xed\xa0\x80", now));
  CHECK(isModifiedUtf8("\xc1\x81", version::Java1));
  for (const char* text : {"\xc1\x81", "\x80", "\xe0\x80\x80", "\xf0\x90\x80\x80"})
    CHECK_FALSE(isModifiedUtf8(text, now));
}
