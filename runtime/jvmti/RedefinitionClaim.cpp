#include "runtime/jvmti/RedefinitionClaim.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <unordered_map>

#include "vm/safepoints/Safepoints.h"

namespace thresher::jvmti {
namespace {

std::mutex claimsLock;
auto& claimEnded = *new std::condition_variable;
auto& claimants = *new std::unordered_map<const Class*, const Thread*>;

}  // namespace

RedefinitionClaim::RedefinitionClaim(const Thread& thread, std::span<const ClassSource> sources) {
  const auto isFree = [&](const ClassSource& source) {
    const auto found = claimants.find(source.redefined);
    return found == claimants.end() || found->second == &thread;
  };
  whileBlocked([&] {
    std::unique_lock guard(claimsLock);
    claimEnded.wait(guard, [&] { return std::ranges::all_of(sources, isFree); });
    for (const ClassSource& source : sources) {
      if (claimants.try_emplace(source.redefined, &thread).second) claimed_.push_back(source.redefined);
    }
  });
}

RedefinitionClaim::~RedefinitionClaim() {
  const std::scoped_lock guard(claimsLock);
  for (const Class* type : claimed_) claimants.erase(type);
  claimEnded.notify_all();
}

}  // namespace thresher::jvmti
