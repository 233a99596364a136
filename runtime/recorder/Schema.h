// The types of a recording, as the JDK describes them, and the encoding of their values. Layouts differ from release to
// release, so a value names its fields: those that its type lacks are dropped, and those that it omits are zero.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "vm/classfile/ClassFile.h"
#include "vm/support/FunctionRef.h"

namespace thresher::recorder {

using Buffer = std::string;

// Seven bits to a byte, the lowest first, and eight in the ninth.
void putNumber(Buffer& out, uint64_t value);
// From modified UTF-8.
void putText(Buffer& out, std::string_view text);
// Puts the size before an event's body. The size takes four bytes, and counts them.
void putEvent(Buffer& out, std::string_view body);
constexpr size_t eventSizeBytes = 4;

struct Member;
using Record = std::vector<Member>;

struct Member {
  template <std::integral T>
  Member(std::string_view name, T number) : name(name), value(static_cast<int64_t>(number)) {}
  Member(std::string_view name, float number) : name(name), value(number) {}
  Member(std::string_view name, std::string_view text) : name(name), value(std::string(text)) {}
  // The elements of an array, or one structure.
  Member(std::string_view name, std::vector<Record> parts) : name(name), value(std::move(parts)) {}

  std::string_view name;
  std::variant<int64_t, float, std::string, std::vector<Record>> value;
};

class Schema {
 public:
  struct Field {
    std::string name;
    uint64_t type;
    bool isConstant;  // it holds a key into its type's pool
    bool isArray;
  };
  struct Type {
    uint64_t id;
    std::string name;
    std::vector<Field> fields;
  };
  // Gives the key of a constant whose type has one field, a string.
  using Intern = FunctionRef<uint64_t(const Type&, std::string_view)>;

  Schema() = default;
  explicit Schema(Bytes descriptor);

  // Null if this release has none.
  [[nodiscard]] const Type* find(std::string_view name) const;
  [[nodiscard]] const Type* find(uint64_t id) const;
  void encode(Buffer& out, const Type& type, const Record& record, Intern intern) const;

 private:
  void encodeField(Buffer& out, const Field& field, const Member* member, Intern intern) const;

  std::unordered_map<uint64_t, Type> types_;
  std::map<std::string, uint64_t, std::less<>> ids_;
};

}  // namespace thresher::recorder
