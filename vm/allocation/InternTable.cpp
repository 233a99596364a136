// String.intern: an open-addressed table that holds its strings weakly. It is used under the collector's lock, so a
// string that is found cannot be swept before the caller holds it.
#include <algorithm>
#include <bit>
#include <functional>
#include <utility>
#include <vector>

#include "vm/allocation/Strings.h"
#include "vm/heap/Heap.h"
#include "vm/objects/Library.h"

namespace thresher {
namespace {

std::string_view bytesOf(Object& string) {
  Array& value = *library::String_value.get(string);
  return {value.data<char>(), static_cast<size_t>(value.length())};
}

bool areEqual(Object& a, Object& b) {
  return library::String_coder.get(a) == library::String_coder.get(b) && bytesOf(a) == bytesOf(b);
}

class InternTable final : public heap::WeakTable {
 public:
  InternTable() { heap::addWeakTable(*this); }

  Object* intern(Object& string) {
    const auto hash = static_cast<uint32_t>(std::hash<std::string_view>()(bytesOf(string)));
    Object* found = nullptr;
    heap::withoutCollection([&] {
      if (2 * used_ >= entries_.size()) rebuild();
      Entry& entry = find(string, hash);
      if (!entry.used) {
        entry = {&string, hash, true};
        used_++;
        recent_.push_back(entry);
      }
      found = entry.string;
    });
    return found;
  }

  void pinYoung() override {
    for (const Entry& entry : recent_) heap::pin(*entry.string);
  }

  void sweep() override {
    for (Entry& entry : entries_) {
      if (entry.string != nullptr && !heap::isLive(entry.string)) entry.string = nullptr;
    }
    recent_.clear();
  }

  void sweepYoung() override {
    for (const Entry& added : std::exchange(recent_, {})) {
      if (!heap::isLive(added.string))
        probe(added.hash, [&](const Entry& entry) { return entry.string == added.string; }).string = nullptr;
    }
  }

 private:
  static constexpr size_t smallestSize = 4096;

  // One that is used and has no string is a tombstone.
  struct Entry {
    Object* string = nullptr;
    uint32_t hash = 0;
    bool used = false;
  };

  // The first entry for that hash that matches, or is unused.
  template <class Matches>
  Entry& probe(uint32_t hash, const Matches& matches) {
    for (size_t i = hash;; i++) {
      Entry& entry = entries_[i & (entries_.size() - 1)];
      if (!entry.used || matches(entry)) return entry;
    }
  }

  // The string's entry, or the unused one where it belongs.
  Entry& find(Object& string, uint32_t hash) {
    return probe(hash, [&](const Entry& entry) {
      return entry.hash == hash && entry.string != nullptr && areEqual(*entry.string, string);
    });
  }

  void rebuild() {
    std::vector<Entry> live = std::move(entries_);
    std::erase_if(live, [](const Entry& entry) { return entry.string == nullptr; });
    used_ = live.size();
    entries_ = std::vector<Entry>(std::bit_ceil(std::max(smallestSize, 3 * used_)));
    for (const Entry& entry : live) find(*entry.string, entry.hash) = entry;
  }

  std::vector<Entry> entries_;
  std::vector<Entry> recent_;  // copies of those added since the last sweep
  size_t used_ = 0;
};

}  // namespace

Object* internString(Object& string) {
  static InternTable& table = *new InternTable;
  return table.intern(string);
}

Result<Object*> internString(Thread& thread, std::string_view text) {
  return internString(*TRY(newString(thread, text)));
}

}  // namespace thresher
