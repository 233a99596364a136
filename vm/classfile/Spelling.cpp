#include "vm/classfile/Spelling.h"

#include <array>

#include "vm/classfile/BasicType.h"
#include "vm/classfile/ClassFile.h"

namespace thresher {
namespace {

// What a byte may not be part of.
enum Ban : uint8_t { InClassName = 1, InFieldName = 2, InMethodName = 4, InIdentifier = 8 };

// An identifier may hold every character beyond ASCII: which of them are letters depends on the Unicode release.
constexpr auto bans = [] {
  std::array<uint8_t, 256> table{};
  for (unsigned c = 0; c < 0x80; c++) {
    const bool letterOrDigit = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    if (!letterOrDigit && c != '_' && c != '$' && c != '/') table[c] = InIdentifier;
  }
  for (const unsigned char c : {'.', ';', '['}) table[c] |= InClassName | InFieldName | InMethodName;
  table['/'] |= InFieldName | InMethodName;
  table['<'] |= InMethodName;
  table['>'] |= InMethodName;
  return table;
}();

bool isName(std::string_view text, Ban ban, uint16_t major) {
  if (text.empty()) return false;
  uint8_t met = 0;
  for (const char c : text) met |= bans[static_cast<uint8_t>(c)];
  if (major < version::Java5 && ((met & InIdentifier) != 0 || (text[0] >= '0' && text[0] <= '9'))) return false;
  return (met & ban) == 0;
}

bool isInternalName(std::string_view text, uint16_t major) {
  if (!isName(text, InClassName, major) || text.find("//") != std::string_view::npos) return false;
  return major < version::Java5 || (text.front() != '/' && text.back() != '/');
}

// Removes a field descriptor from the front of `text`, if there is one.
bool skipFieldType(std::string_view& text, uint16_t major) {
  const size_t dimensions = text.find_first_not_of('[');
  if (dimensions > maxArrayDimensions) return false;
  const char letter = text[dimensions];
  text.remove_prefix(dimensions + 1);
  if (letter != 'L') return basicTypeOf(letter) < BasicType::Reference;
  const size_t end = text.find(';');
  if (end == std::string_view::npos || !isInternalName(text.substr(0, end), major)) return false;
  text.remove_prefix(end + 1);
  return true;
}

}  // namespace

bool isModifiedUtf8(std::string_view text, uint16_t major) {
  const bool overlongAllowed = major < version::Java4;
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<uint8_t>(text[at++]);
    if (lead != 0 && lead < 0x80) continue;
    if (lead < 0xc0 || lead >= 0xf0) return false;
    const size_t followers = lead < 0xe0 ? 1 : 2;
    if (text.size() - at < followers) return false;
    unsigned character = lead & 0x1f;
    for (const char follower : text.substr(at, followers)) {
      if ((follower & 0xc0) != 0x80) return false;
      character = character << 6 | (follower & 0x3f);
    }
    at += followers;
    const bool shortest = followers == 1 ? character == 0 || character >= 0x80 : character >= 0x800;
    if (!shortest && !overlongAllowed) return false;
  }
  return true;
}

bool isClassName(std::string_view text, uint16_t major) {
  return text.starts_with('[') ? isFieldDescriptor(text, major) : isInternalName(text, major);
}

bool isFieldName(std::string_view text, uint16_t major) { return isName(text, InFieldName, major); }

bool isMethodName(std::string_view text, uint16_t major) {
  return text == "<init>" || text == "<clinit>" || isName(text, InMethodName, major);
}

bool isFieldDescriptor(std::string_view text, uint16_t major) { return skipFieldType(text, major) && text.empty(); }

std::optional<unsigned> parameterSlots(std::string_view text, uint16_t major) {
  if (!text.starts_with('(')) return std::nullopt;
  text.remove_prefix(1);
  unsigned slots = 0;
  while (!text.starts_with(')')) {
    slots += text.starts_with('J') || text.starts_with('D') ? 2 : 1;
    if (!skipFieldType(text, major)) return std::nullopt;
  }
  text.remove_prefix(1);
  if (text != "V" && !isFieldDescriptor(text, major)) return std::nullopt;
  return slots;
}

}  // namespace thresher
