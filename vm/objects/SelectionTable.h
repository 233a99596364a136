// The selections for which a class's buckets have no room. Readers take no lock: a slot changes once, from null, and an
// outgrown table stays readable.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "vm/objects/Class.h"
#include "vm/objects/MemberIndex.h"

namespace thresher {

class SelectionTable {
 public:
  [[nodiscard]] Method* find(const Method& key) const {
    const Slots* slots = current_.load(std::memory_order_acquire);
    const Selection* found = slots == nullptr ? nullptr : probe(*slots, key).second;
    return found == nullptr ? nullptr : found->target;
  }

  // The caller holds classLock(). The selection lasts as long as the table, and is not in it yet.
  void add(const Selection& selection) {
    if (generations_.empty() || 2 * count_ >= generations_.back()->size()) grow();
    insert(*generations_.back(), selection);
    count_++;
  }

 private:
  using Slots = std::vector<std::atomic<const Selection*>>;
  static constexpr size_t firstSize = 64;

  // The place of the key's selection, or of the null where it would go.
  static std::pair<size_t, const Selection*> probe(const Slots& slots, const Method& key) {
    for (size_t at = memberHash(key.name, key.descriptor) ^ key.holder->name->hash();; at++) {
      const Selection* selection = slots[at % slots.size()].load(std::memory_order_acquire);
      if (selection == nullptr || selection->key == &key) return {at % slots.size(), selection};
    }
  }

  static void insert(Slots& slots, const Selection& selection) {
    slots[probe(slots, *selection.key).first].store(&selection, std::memory_order_release);
  }

  void grow() {
    auto larger = std::make_unique<Slots>(generations_.empty() ? firstSize : 2 * generations_.back()->size());
    for (size_t i = 0; !generations_.empty() && i < generations_.back()->size(); i++) {
      if (const Selection* selection = (*generations_.back())[i]) insert(*larger, *selection);
    }
    current_.store(generations_.emplace_back(std::move(larger)).get(), std::memory_order_release);
  }

  std::atomic<const Slots*> current_{nullptr};
  std::vector<std::unique_ptr<Slots>> generations_;
  size_t count_ = 0;
};

}  // namespace thresher
