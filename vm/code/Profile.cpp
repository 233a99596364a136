#include "vm/code/Profile.h"

#include <algorithm>
#include <vector>

#include "vm/classfile/Bytecodes.h"
#include "vm/heap/Heap.h"
#include "vm/heap/Lifetime.h"

namespace thresher {

// Every profile that records classes, so that it can forget those that are unloaded.
class ProfileTable final : public heap::WeakTable {
 public:
  static ProfileTable& instance() {
    static ProfileTable* const table = [] {
      auto* created = new ProfileTable;
      heap::addWeakTable(*created);
      return created;
    }();
    return *table;
  }

  void add(Profile& profile) {
    heap::withoutCollection([&] {
      profile.placeInTable_ = profiles_.size();
      profiles_.push_back(&profile);
    });
  }

  void remove(Profile& profile) {
    heap::withoutCollection([&] {
      profiles_.back()->placeInTable_ = profile.placeInTable_;
      profiles_[profile.placeInTable_] = profiles_.back();
      profiles_.pop_back();
    });
  }

  void sweep() override {
    if (!Lifetime::anyDied()) return;
    for (Profile* profile : profiles_) {
      for (TypeCounts& site : profile->types) forgetDeadClasses(site);
    }
  }

 private:
  // An unloaded class is counted among the others: the site is likely to see its like again.
  static void forgetDeadClasses(TypeCounts& site) {
    for (unsigned i = 0; i < TypeCounts::width; i++) {
      const Class* type = site.classes[i].load(std::memory_order_relaxed);
      if (type == nullptr || heap::isLive(type)) continue;
      site.classes[i].store(nullptr, std::memory_order_relaxed);
      site.counts[i].reset();
      site.others.increment();
    }
  }

  std::vector<Profile*> profiles_;
};

namespace {

bool recordsTypes(Bytecode bytecode) {
  using enum Bytecode;
  return bytecode == invokevirtual || bytecode == invokeinterface || bytecode == checkcast || bytecode == instanceof;
}

}  // namespace

void TypeCounts::review(Class& sample) {
  constexpr uint32_t rarity = 8;
  const auto rarest = std::ranges::min_element(counts, {}, &Counter::get);
  if (rarest->get() >= others.get() / rarity) return;
  classes[rarest - counts.begin()].store(&sample, std::memory_order_release);
  // The new class starts from zero, so the other counts are scaled down to match.
  for (Counter& count : counts) count.reset(count.get() / rarity);
  others.reset(others.get() / rarity);
}

ProfileLayout::ProfileLayout(Bytes code) {
  std::vector<Site> sites;
  for (uint32_t bci = 0; bci < code.size();) {
    const Instruction instruction(code, bci);
    if (instruction.isConditionalBranch() || instruction.isSwitch()) {
      sites.push_back({static_cast<uint16_t>(bci), branchCount});
      branchCount += instruction.caseCount() + 1;
    } else if (recordsTypes(instruction.bytecode())) {
      sites.push_back({static_cast<uint16_t>(bci), typeCount++});
    }
    bci = instruction.next();
  }
  sites_ = FixedArray<Site>::copyOf(sites);
}

uint16_t ProfileLayout::indexAt(uint32_t bci) const {
  return std::ranges::lower_bound(sites_, bci, {}, &Site::bci)->index;
}

Profile::Profile(Bytes code) : layout_(code), events_(code.size()) {
  branches = FixedArray<BranchCounts>(layout_.branchCount);
  types = FixedArray<TypeCounts>(layout_.typeCount);
  if (!types.empty()) ProfileTable::instance().add(*this);
}

Profile::~Profile() {
  if (!types.empty()) ProfileTable::instance().remove(*this);
}

Profile& Profile::of(Method& method) {
  if (Profile* existing = find(method)) return *existing;
  std::unique_ptr<Profile> created(new Profile(method.info->code));
  Attachment* none = nullptr;
  return method.profile.compare_exchange_strong(none, created.get()) ? *created.release() : *find(method);
}

}  // namespace thresher
