#include "shark/oracle/CachedProfile.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "shark/oracle/History.h"
#include "vm/code/Profile.h"
#include "vm/loading/ClassDigests.h"

namespace thresher::shark {
namespace {

// Profiles pass from run to run, so their counts are scaled down before they can wrap.
constexpr uint32_t largestCopiedCount = 1 << 26;

std::mutex cachedProfileLock;

uint32_t shrinkageOf(const Profile& profile, int64_t invocations) {
  auto largest = static_cast<uint64_t>(std::max<int64_t>(invocations, 0));
  for (const BranchCounts& counts : profile.branches)
    largest = std::max<uint64_t>({largest, counts.taken.get(), counts.notTaken.get()});
  return static_cast<uint32_t>(largest / largestCopiedCount) + 1;
}

void increase(Counter& counter, uint32_t amount) { counter.reset(counter.get() + amount); }

void addReceiver(TypeCounts& site, Class& type, uint32_t count) {
  for (unsigned i = 0; i < TypeCounts::width; i++) {
    Class* known = nullptr;
    if (site.classes[i].compare_exchange_strong(known, &type) || known == &type) return increase(site.counts[i], count);
  }
  increase(site.others, count);
}

}  // namespace

ProfileCopy copyProfile(Method& method) {
  if (method.info->code.empty()) return {};
  const Profile& profile = Profile::of(method);
  const int64_t invocations = History::allInvocations(method);
  const uint32_t shrinkage = shrinkageOf(profile, invocations);
  ProfileCopy copy;
  const auto add = [&](uint64_t count) { copy.push_back(static_cast<uint32_t>((count + shrinkage - 1) / shrinkage)); };
  add(std::max<int64_t>(invocations, 0));
  for (const BranchCounts& counts : profile.branches) {
    add(counts.taken.get());
    add(counts.notTaken.get());
  }
  for (const TypeCounts& site : profile.types) {
    add(site.others.get());
    for (unsigned i = 0; i < TypeCounts::width; i++) {
      const Class* seen = site.classes[i].load(std::memory_order_acquire);
      add(seen == nullptr ? 0 : site.counts[i].get());
      if (copy.back() == 0) continue;
      const uint64_t name = portableIdOf(*seen);
      copy.insert(copy.end(), {static_cast<uint32_t>(name >> 32), static_cast<uint32_t>(name)});
    }
  }
  for (uint32_t bci = 0; bci < method.info->code.size(); bci++) {
    if (const uint8_t events = profile.eventsAt(bci); events != 0) copy.push_back(bci << 8 | events);
  }
  return copy;
}

void offerCachedProfile(Method& method, ProfileCopy profile) {
  History& history = History::of(method);
  const std::scoped_lock guard(cachedProfileLock);
  if (profile.empty() ||
      history.cachedProfileState.load(std::memory_order_relaxed) == History::CachedProfileState::Merged)
    return;
  history.cachedProfile = std::move(profile);
  history.cachedProfileState.store(History::CachedProfileState::Offered, std::memory_order_relaxed);
}

void mergeCachedProfile(Method& method) {
  History& history = History::of(method);
  if (history.cachedProfileState.load(std::memory_order_relaxed) != History::CachedProfileState::Offered) return;
  Profile& profile = Profile::of(method);
  const std::scoped_lock guard(cachedProfileLock);
  const ProfileCopy copy = std::exchange(history.cachedProfile, {});
  if (copy.empty()) return;
  auto next = copy.begin();
  increase(profile.compiledCalls, *next++);
  for (BranchCounts& counts : profile.branches) {
    increase(counts.taken, *next++);
    increase(counts.notTaken, *next++);
  }
  for (TypeCounts& site : profile.types) {
    increase(site.others, *next++);
    for (unsigned i = 0; i < TypeCounts::width; i++) {
      const uint32_t count = *next++;
      if (count == 0) continue;
      const uint64_t name = uint64_t{next[0]} << 32 | next[1];
      next += 2;
      if (Class* type = findByPortableId(name, *method.holder->loader)) addReceiver(site, *type, count);
    }
  }
  for (; next != copy.end(); ++next) profile.note(*next >> 8, static_cast<Profile::Event>(*next & 0xFF));
  history.cachedProfileState.store(History::CachedProfileState::Merged, std::memory_order_relaxed);
}

}  // namespace thresher::shark
