// Finds a field or a method of one class by name and descriptor, in constant time however many there are.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include "vm/support/FixedArray.h"
#include "vm/support/Symbol.h"

namespace thresher {

inline uint32_t memberHash(const Symbol* name, const Symbol* descriptor) {
  return (name->hash() * 31) + descriptor->hash();
}

// `members` is always the same list of FieldInfo or MethodInfo.
class MemberIndex {
 public:
  template <class Info>
  void build(const FixedArray<Info>& members) {
    if (members.size() <= mostWithoutTable) return;
    table_ = FixedArray<uint16_t>(std::bit_ceil(members.size() * 2));
    std::ranges::fill(table_, vacant);
    for (size_t i = 0; i < members.size(); i++) {
      size_t at = memberHash(members[i].name, members[i].descriptor);
      while (table_[at & mask()] != vacant) at++;
      table_[at & mask()] = static_cast<uint16_t>(i);
    }
  }

  template <class Info>
  std::optional<uint16_t> find(const FixedArray<Info>& members, const Symbol* name, const Symbol* descriptor) const {
    const auto matches = [&](const Info& member) { return member.name == name && member.descriptor == descriptor; };
    if (table_.empty()) {
      const Info* found = std::ranges::find_if(members, matches);
      return found == members.end() ? std::nullopt : std::optional<uint16_t>(found - members.begin());
    }
    for (size_t at = memberHash(name, descriptor); table_[at & mask()] != vacant; at++) {
      const uint16_t i = table_[at & mask()];
      if (matches(members[i])) return i;
    }
    return std::nullopt;
  }

 private:
  static constexpr size_t mostWithoutTable = 4;
  static constexpr uint16_t vacant = UINT16_MAX;  // a class has at most 65535 members of a kind

  [[nodiscard]] size_t mask() const { return table_.size() - 1; }

  FixedArray<uint16_t> table_;
};

}  // namespace thresher
