// The constant pool (JVMS 4.4), in three passes: read the entries, check what they refer to, check their texts.
#include "vm/classfile/Parsing.h"
#include "vm/classfile/Spelling.h"

namespace thresher {

void Parsing::parseConstants() {
  const size_t count = in_.u16();
  require(count >= 1, "Illegal constant pool size {}", count);
  in_.expect(count);
  file_.constants.tags_ = FixedArray<ConstantTag>(count);
  file_.constants.words_ = FixedArray<Constants::Word>(count);
  std::vector<Symbol::Request> texts;
  texts.reserve(count);
  for (size_t index = 1; index < count; index++) parseConstant(index, texts);
  options_.unloadable ? file_.symbols.internAll(texts) : Symbol::internAll(texts);
  if (moduleTag_ != 0) return;
  for (size_t index = 1; index < count; index++) checkOperands(index);
  if (options_.trusted) return;
  proven_.resize(count);
  for (size_t index = 1; index < count; index++) checkConstantSpelling(static_cast<uint16_t>(index));
}

// Steps `index` over the unusable entry that follows a Long or a Double.
inline void Parsing::parseConstant(size_t& index, std::vector<Symbol::Request>& texts) {
  Constants& constants = file_.constants;
  Constants::Word& word = constants.words_[index];
  const uint8_t tag = in_.u8();
  const auto requireVersion = [&](uint16_t major) {
    require(since(major), "Class file version does not support constant tag {}", tag);
  };
  const ConstantTag kind = constants.tags_[index] = static_cast<ConstantTag>(tag);
  switch (kind) {
    case ConstantTag::Utf8: {
      const Bytes bytes = in_.take(in_.u16());
      const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      require(options_.trusted || isModifiedUtf8(text, file_.major), "Illegal UTF8 string in constant pool");
      texts.push_back({text, &word.symbol});
      break;
    }
    case ConstantTag::Integer:
    case ConstantTag::Float: word.bits = in_.u32(); break;
    case ConstantTag::Long:
    case ConstantTag::Double:
      require(index + 1 < constants.size(), "Invalid constant pool entry {}", index);
      word.bits = uint64_t{in_.u32()} << 32;
      word.bits |= in_.u32();
      index++;
      break;
    case ConstantTag::MethodType: requireVersion(version::Java7); [[fallthrough]];
    case ConstantTag::Class:
    case ConstantTag::String: word.operands = {in_.u16(), 0, constants.resolvableCount_++}; break;
    case ConstantTag::MethodHandle:
      requireVersion(version::Java7);
      word.operands = {in_.u8(), in_.u16(), constants.resolvableCount_++};
      break;
    case ConstantTag::Dynamic:
    case ConstantTag::InvokeDynamic:
      requireVersion(kind == ConstantTag::Dynamic ? version::Java11 : version::Java7);
      word.operands = {in_.u16(), in_.u16(), constants.resolvableCount_++};
      bootstrapMethodsNeeded_ = std::max(bootstrapMethodsNeeded_, size_t{word.operands.first} + 1);
      break;
    case ConstantTag::Fieldref:
    case ConstantTag::Methodref:
    case ConstantTag::InterfaceMethodref: word.operands = {in_.u16(), in_.u16(), constants.resolvableCount_++}; break;
    case ConstantTag::NameAndType: word.operands = {in_.u16(), in_.u16()}; break;
    case ConstantTag::Module:
    case ConstantTag::Package:
      require(since(version::Java9), "Unknown constant tag {}", tag);
      in_.u16();
      if (moduleTag_ == 0) moduleTag_ = tag;
      break;
    default: require(false, "Unknown constant tag {}", tag);
  }
}

// Until all have passed, a whole Constant cannot be asked for, since that may follow an operand.
inline void Parsing::checkOperands(size_t index) const {
  const auto refersTo = [this](ConstantTag tag, uint16_t target) {
    require(isA(tag, target), "Invalid constant pool index {}", target);
  };
  const Constants::Operands& operands = file_.constants.words_[index].operands;
  switch (file_.constants.tagAt(index)) {
    case ConstantTag::Class:
    case ConstantTag::String:
    case ConstantTag::MethodType: refersTo(ConstantTag::Utf8, operands.first); break;
    case ConstantTag::Fieldref:
    case ConstantTag::Methodref:
    case ConstantTag::InterfaceMethodref: refersTo(ConstantTag::Class, operands.first); [[fallthrough]];
    case ConstantTag::Dynamic:
    case ConstantTag::InvokeDynamic: refersTo(ConstantTag::NameAndType, operands.second); break;
    case ConstantTag::NameAndType:
      refersTo(ConstantTag::Utf8, operands.first);
      refersTo(ConstantTag::Utf8, operands.second);
      break;
    case ConstantTag::MethodHandle: checkMethodHandleTarget(file_.constants[index], index); break;
    default: break;
  }
}

void Parsing::checkMethodHandleTarget(const Constant& handle, size_t index) const {
  using enum RefKind;
  const auto kind = static_cast<RefKind>(handle.first);
  const uint16_t target = handle.second;
  require(target > 0 && target < file_.constants.size(), "Invalid constant pool index {}", target);
  require(kind >= GetField && kind <= InvokeInterface, "Bad method handle kind at constant pool index {}", index);
  const auto mustBe = [&](ConstantTag tag, std::string_view what) {
    if (!isA(tag, target)) fail("Invalid constant pool index {} in class file {} (not {})", target, className_, what);
  };
  const bool mayBeOfInterface = (kind == InvokeStatic || kind == InvokeSpecial) && since(version::Java8);
  if (kind <= PutStatic) {
    mustBe(ConstantTag::Fieldref, "a field");
  } else if (kind == InvokeInterface) {
    mustBe(ConstantTag::InterfaceMethodref, "an interface method");
  } else if (!mayBeOfInterface || !isA(ConstantTag::InterfaceMethodref, target)) {
    mustBe(ConstantTag::Methodref, "a method");
  }
}

void Parsing::checkConstantSpelling(uint16_t index) {
  const Constant& constant = file_.constants[index];
  const auto nameIndex = [this](const Constant& member) { return file_.constants[member.second].first; };
  switch (constant.tag) {
    case ConstantTag::Class: checkClassName(constant.first); break;
    case ConstantTag::MethodType: checkMethodDescriptor("", constant.first); break;
    case ConstantTag::NameAndType:
      for (const uint16_t text : {constant.second, constant.first}) {
        if (textAt(text).empty()) fail("Illegal zero length constant pool entry at {} in class {}", text, className_);
      }
      if (textAt(constant.second).starts_with('(')) {
        checkMethodName(constant.first);
        checkMethodDescriptor(textAt(constant.first), constant.second);
      } else {
        checkFieldName(constant.first);
        checkFieldDescriptor(textAt(constant.first), constant.second);
      }
      break;
    case ConstantTag::Fieldref:
    case ConstantTag::Dynamic: {
      const auto [name, descriptor] = file_.member(index);
      if (descriptor->text().starts_with('(')) illegalDescriptor("Field", name->text(), descriptor->text());
      break;
    }
    case ConstantTag::Methodref:
    case ConstantTag::InterfaceMethodref:
    case ConstantTag::InvokeDynamic: {
      const auto [name, descriptor] = file_.member(index);
      if (!descriptor->text().starts_with('(')) illegalDescriptor("Method", name->text(), descriptor->text());
      require(constant.tag != ConstantTag::Methodref || !name->text().starts_with('<') || name->text() == "<init>",
              "Bad method name at constant pool index {}", nameIndex(constant));
      break;
    }
    case ConstantTag::MethodHandle:
      if (const auto kind = static_cast<RefKind>(constant.first); kind > RefKind::PutStatic) {
        const uint16_t name = nameIndex(file_.constants[constant.second]);
        if (kind == RefKind::NewInvokeSpecial) {
          require(textAt(name) == "<init>", "Bad constructor name at constant pool index {}", name);
        } else {
          require(textAt(name) != "<init>" && textAt(name) != "<clinit>", "Bad method name at constant pool index {}",
                  name);
        }
      }
      break;
    default: break;
  }
}

void Parsing::checkClassName(uint16_t text) {
  if (proven_[text].className) return;
  const std::string_view name = textAt(text);
  // The rest of the VM takes an array's name apart without looking.
  const bool excused = options_.lenientNames && !name.empty() && name.front() != '[';
  require(excused || isClassName(name, file_.major), "Illegal class name \"{}\"", name);
  proven_[text].className = true;
}

void Parsing::checkFieldName(uint16_t text) {
  if (options_.trusted || options_.lenientNames || proven_[text].fieldName) return;
  if (!isFieldName(textAt(text), file_.major)) fail("Illegal field name \"{}\" in class {}", textAt(text), className_);
  proven_[text].fieldName = true;
}

void Parsing::checkMethodName(uint16_t text) {
  if (options_.trusted || options_.lenientNames || proven_[text].methodName) return;
  if (!isMethodName(textAt(text), file_.major))
    fail("Illegal method name \"{}\" in class {}", textAt(text), className_);
  proven_[text].methodName = true;
}

void Parsing::checkFieldDescriptor(std::string_view name, uint16_t text) {
  if (options_.trusted || proven_[text].fieldDescriptor) return;
  if (!isFieldDescriptor(textAt(text), file_.major)) illegalDescriptor("Field", name, textAt(text));
  proven_[text].fieldDescriptor = true;
}

unsigned Parsing::checkMethodDescriptor(std::string_view name, uint16_t text) {
  const std::string_view descriptor = textAt(text);
  Proven& proven = proven_[text];
  if (!proven.methodDescriptor) {
    const std::optional<unsigned> slots = parameterSlots(descriptor, file_.major);
    if (!slots) illegalDescriptor("Method", name, descriptor);
    proven.parameterSlots = static_cast<uint16_t>(std::min<unsigned>(*slots, UINT16_MAX));
    proven.methodDescriptor = true;
  }
  // JVMS 2.9.
  if (name.starts_with('<')) {
    const bool takesNothing = name == "<clinit>" && since(version::Java7);
    if (takesNothing ? descriptor != "()V" : !descriptor.ends_with(")V")) illegalDescriptor("Method", name, descriptor);
  }
  return proven.parameterSlots;
}

void Parsing::illegalDescriptor(std::string_view kind, std::string_view name, std::string_view descriptor) const {
  fail("{} \"{}\" in class {} has illegal signature \"{}\"", kind, name, className_, descriptor);
}

}  // namespace thresher
