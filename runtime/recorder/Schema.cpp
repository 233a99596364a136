#include "runtime/recorder/Schema.h"

#include <algorithm>
#include <bit>

#include "vm/classfile/Reader.h"
#include "vm/objects/StringContents.h"
#include "vm/support/Sizes.h"

namespace thresher::recorder {
namespace {

enum class TextEncoding : uint8_t { Null, Empty, Pooled, Utf8, Chars };

constexpr unsigned groupBits = 7;
constexpr unsigned mostGroups = 8;
constexpr uint8_t moreFollows = 0x80;

// The descriptor is a table of strings, and then a tree of elements whose names and attributes index it.
class DescriptorReader {
 public:
  struct Element {
    [[nodiscard]] std::string_view operator[](std::string_view key) const {
      const auto found = attributes.find(key);
      return found == attributes.end() ? "" : found->second;
    }
    [[nodiscard]] uint64_t number(std::string_view key) const {
      return parseNumber<uint64_t>((*this)[key]).value_or(0);
    }

    std::string_view name;
    std::map<std::string_view, std::string_view> attributes;
    std::vector<Element> children;
  };

  explicit DescriptorReader(Bytes bytes) : in_(bytes) {
    strings_.resize(number());
    for (std::string& text : strings_) {
      if (static_cast<TextEncoding>(in_.u8()) != TextEncoding::Chars) continue;
      std::u16string chars(number(), 0);
      for (char16_t& letter : chars) letter = static_cast<char16_t>(number());
      text = toUtf8(chars);
    }
  }

  Element element() {
    Element read{string(), {}, {}};
    for (uint64_t count = number(); count > 0; count--) {
      const std::string_view key = string();
      read.attributes[key] = string();
    }
    for (uint64_t count = number(); count > 0; count--) read.children.push_back(element());
    return read;
  }

 private:
  uint64_t number() {
    uint64_t value = 0;
    for (unsigned group = 0; group < mostGroups; group++) {
      const uint8_t byte = in_.u8();
      value |= static_cast<uint64_t>(byte & ~moreFollows) << (group * groupBits);
      if ((byte & moreFollows) == 0) return value;
    }
    return value | uint64_t{in_.u8()} << (mostGroups * groupBits);
  }

  std::string_view string() { return strings_.at(number()); }

  Reader in_;
  std::vector<std::string> strings_;
};

template <class T>
const T* valueOf(const Member* member) {
  return member == nullptr ? nullptr : std::get_if<T>(&member->value);
}

}  // namespace

void putNumber(Buffer& out, uint64_t value) {
  for (unsigned group = 0; group < mostGroups && value >= moreFollows; group++, value >>= groupBits)
    out += static_cast<char>(value | moreFollows);
  out += static_cast<char>(value);
}

void putText(Buffer& out, std::string_view text) {
  const std::u16string chars = toUtf16(text);
  out += static_cast<char>(TextEncoding::Chars);
  putNumber(out, chars.size());
  for (const char16_t letter : chars) putNumber(out, letter);
}

void putEvent(Buffer& out, std::string_view body) {
  size_t size = body.size() + eventSizeBytes;
  for (size_t i = 1; i < eventSizeBytes; i++, size >>= groupBits) out += static_cast<char>(size | moreFollows);
  out += static_cast<char>(size);
  out += body;
}

Schema::Schema(Bytes descriptor) {
  DescriptorReader reader(descriptor);
  const auto root = reader.element();
  for (const auto& section : root.children) {
    for (const auto& described : section.children) {
      Type type{described.number("id"), std::string(described["name"]), {}};
      for (const auto& part : described.children) {
        if (part.name == "field")
          type.fields.push_back({std::string(part["name"]), part.number("class"), part["constantPool"] == "true",
                                 part.number("dimension") != 0});
      }
      // A program's event may have the name of one of the VM's, whose id is the lower.
      uint64_t& id = ids_.try_emplace(type.name, type.id).first->second;
      id = std::min(id, type.id);
      types_.emplace(type.id, std::move(type));
    }
  }
}

const Schema::Type* Schema::find(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? nullptr : find(found->second);
}

const Schema::Type* Schema::find(uint64_t id) const {
  const auto found = types_.find(id);
  return found == types_.end() ? nullptr : &found->second;
}

void Schema::encode(Buffer& out, const Type& type, const Record& record, Intern intern) const {
  for (const Field& field : type.fields) {
    const auto member = std::ranges::find(record, field.name, &Member::name);
    encodeField(out, field, member == record.end() ? nullptr : &*member, intern);
  }
}

void Schema::encodeField(Buffer& out, const Field& field, const Member* member, Intern intern) const {
  const Type& type = types_.at(field.type);
  const auto* parts = valueOf<std::vector<Record>>(member);
  if (field.isArray) {
    putNumber(out, parts == nullptr ? 0 : parts->size());
    if (parts == nullptr) return;
    for (const Record& part : *parts) encode(out, type, part, intern);
  } else if (const auto* text = valueOf<std::string>(member)) {
    field.isConstant ? putNumber(out, intern(type, *text)) : putText(out, *text);
  } else if (!field.isConstant && !type.fields.empty()) {
    encode(out, type, parts == nullptr ? Record() : parts->front(), intern);
  } else if (type.name == "double") {
    out.append(sizeof(double), 0);
  } else if (type.name == "float") {
    const auto* real = valueOf<float>(member);
    const auto bits = std::bit_cast<uint32_t>(real == nullptr ? 0 : *real);
    for (const unsigned shift : {24, 16, 8, 0}) out += static_cast<char>(bits >> shift);
  } else {
    const auto* number = valueOf<int64_t>(member);
    putNumber(out, number == nullptr ? 0 : *number);  // which is a null string too
  }
}

}  // namespace thresher::recorder
