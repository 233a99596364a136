#include "vm/stacks/PackedWords.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace thresher {
namespace {

constexpr size_t groupLength = std::numeric_limits<uintptr_t>::digits;

template <class Visit>
void forEachGroup(PackedWords::Words first, PackedWords::Words second, Visit visit) {
  for (const PackedWords::Words words : {first, second}) {
    for (size_t at = 0; at < words.size(); at += groupLength)
      visit(words.subspan(at, std::min(groupLength, words.size() - at)));
  }
}

}  // namespace

PackedWords::PackedWords(Words first, Words second) {
  size_t length = 1;
  forEachGroup(first, second, [&](Words group) { length += 1 + group.size() - std::ranges::count(group, 0); });
  data_ = std::make_unique_for_overwrite<uintptr_t[]>(length);
  uintptr_t* next = data_.get();
  *next++ = length;
  forEachGroup(first, second, [&](Words group) {
    uintptr_t& mask = *next++ = 0;
    for (size_t i = 0; i < group.size(); i++) {
      if (group[i] == 0) continue;
      mask |= uintptr_t{1} << i;
      *next++ = group[i];
    }
  });
}

void PackedWords::unpack(Words first, Words second) const {
  const uintptr_t* next = data_.get() + 1;
  forEachGroup(first, second, [&](Words group) {
    for (uintptr_t mask = *next++; mask != 0; mask &= mask - 1) group[std::countr_zero(mask)] = *next++;
  });
}

}  // namespace thresher
