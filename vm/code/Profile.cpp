#include "vm/code/Profile.h"

#include <algorithm>
#include <vector>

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
      for (ContextCounts* each = profile->firstContext(); each != nullptr; each = each->next) {
        each->latest.store(nullptr, std::memory_order_relaxed);
        forgetDeadClasses(each->samples);
      }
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

// Calls `visit` with the bci and the index of each instruction that has counts.
ProfileSize layOut(Bytes code, FunctionRef<void(uint16_t, uint16_t)> visit) {
  ProfileSize size;
  for (uint32_t bci = 0; bci < code.size();) {
    const Instruction instruction(code, bci);
    if (const uint16_t index = size.add(instruction); index != ProfileSize::none) visit(bci, index);
    bci = instruction.next();
  }
  return size;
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

uint16_t Profile::indexAt(uint32_t bci) const {
  std::call_once(hasSites_, [&] {
    std::vector<Site> sites;
    layOut(method_.code, [&](uint16_t at, uint16_t index) { sites.push_back({at, index}); });
    sites_ = FixedArray<Site>::copyOf(sites);
  });
  return std::ranges::lower_bound(sites_, bci, {}, &Site::bci)->index;
}

Profile::Profile(const MethodInfo& method, ProfileSize size)
    : branches(size.branches), types(size.types), method_(method), events_(method.code.size()) {
  if (recordsClasses()) ProfileTable::instance().add(*this);
}

Profile::~Profile() {
  if (recordsClasses()) ProfileTable::instance().remove(*this);
  for (const ContextCounts* each = firstContext(); each != nullptr;) delete std::exchange(each, each->next);
}

ContextCounts* Profile::findContext(uint32_t context) const {
  ContextCounts* each = firstContext();
  while (each != nullptr && each->context != context) each = each->next;
  return each;
}

ContextCounts& Profile::context(uint32_t context) {
  if (ContextCounts* existing = findContext(context)) return *existing;
  if (!recordsClasses()) ProfileTable::instance().add(*this);
  auto* created = new ContextCounts{.context = context, .next = firstContext()};
  contexts_.store(created, std::memory_order_release);
  return *created;
}

bool Profile::takeSamples() {
  bool tookAny = false;
  for (ContextCounts* each = firstContext(); each != nullptr; each = each->next) {
    if (Class* type = each->latest.load(std::memory_order_acquire)) {
      each->latest.store(nullptr, std::memory_order_relaxed);
      each->samples.record(*type);
      tookAny = true;
    }
  }
  return tookAny;
}

Profile& Profile::of(Method& method) {
  if (Profile* existing = find(method)) return *existing;
  return of(method, layOut(method.info->code, [](uint16_t /*bci*/, uint16_t /*index*/) {}));
}

Profile& Profile::of(Method& method, ProfileSize size) {
  if (Profile* existing = find(method)) return *existing;
  std::unique_ptr<Profile> created(new Profile(*method.info, size));
  Attachment* none = nullptr;
  return method.profile.compare_exchange_strong(none, created.get()) ? *created.release() : *find(method);
}

}  // namespace thresher
