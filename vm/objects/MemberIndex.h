// Finds a field or a method of one class by name and descriptor, in constant time however many there are.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "vm/support/Symbol.h"

namespace thresher {

inline uint32_t memberHash(const Symbol* name, const Symbol* descriptor) {
  return (name->hash() * 31) + descriptor->hash();
}

// `members` is always the same list of FieldInfo or MethodInfo.
class MemberIndex {
 public:
  template <class Info>
  void build(const std::vector<Info>& members) {
    if (members.empty()) return;
    table_.assign(std::bit_ceil(members.size() * 2), vacant);
    for (size_t i = 0; i < members.size(); i++) {
      size_t at = memberHash(members[i].name, members[i].descriptor);
      while (table_[at & mask()] != vacant) at++;
      table_[at & mask()] = static_cast<uint16_t>(i);
    }
  }

  template <class Info>
  std::optional<uint16_t> find(const std::vector<Info>& members, const Symbol* name, const Symbol* descriptor) const {
    if (table_.empty()) return std::nullopt;
    for (size_t at = memberHash(name, descriptor); table_[at & mask()] != vacant; at++) {
      const uint16_t i = table_[at & mask()];
      if (members[i].name == name && members[i].descriptor == descriptor) return i;
    }
    return std::nullopt;
  }

 private:
  static constexpr uint16_t vacant = UINT16_MAX;  // a class has at most 65535 members of a kind

  [[nodiscard]] size_t mask() const { return table_.size() - 1; }

  std::vector<uint16_t> table_;
};

}  // namespace thresher
