// What Shark remembers of a method between compilations. Java threads update the counts without locks.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "shark/oracle/CachedProfile.h"
#include "vm/code/Profile.h"
#include "vm/objects/Method.h"

namespace thresher::shark {

enum class Tier : uint8_t { Quick, Optimized };

// A method's start, or one of its loops.
struct EntryPoint {
  enum class State : uint8_t { Idle, Queued, Refused };
  std::atomic<State> state{State::Idle};
  std::atomic<Code*> code{nullptr};  // a loop's; the start's is Method::code
  // How often its code was revoked: for failed speculation, by tier, and for having been compiled before its operands
  // were resolved.
  std::array<std::atomic<uint32_t>, 2> failedSpeculations{};
  std::atomic<uint32_t> earlyCompilations{0};

  // Whether the cache may have code for it that is still to be tried, and the method's hotness at the next look-up.
  enum class CacheStatus : uint8_t { Unknown, Some, None };
  std::atomic<CacheStatus> cacheStatus{CacheStatus::Unknown};
  std::atomic<uint64_t> nextLookup{0};
  std::array<std::atomic<bool>, 2> hasPendingEntry{};  // by tier: an entry needs what is not loaded or resolved yet
  // These belong to whoever has made it Queued.
  std::vector<uint64_t> triedEntries;  // of the cache: used once, or never to be
  uint32_t otherProgramsTried = 0;     // entries that other programs made
  uint8_t draftsForSamples = 0;
  std::array<uint32_t, 2> ownFailedSpeculations{};  // as the last compilation in this process found them
};

class History final : public Attachment {
 public:
  // Most methods are called only a few times. The first report of one grants this many calls, and makes no history.
  static constexpr int32_t unrecordedCalls = 3;

  static bool hasRun(const Method& method) { return method.translation.load(std::memory_order_relaxed) != nullptr; }

  explicit History(int32_t granted) : callsGranted(granted), lastStep(granted + 1) {}

  static History& of(Method& method) {
    Attachment* existing = method.history.load(std::memory_order_acquire);
    if (existing == nullptr) {
      auto created = std::make_unique<History>(hasRun(method) ? unrecordedCalls : 0);
      if (method.history.compare_exchange_strong(existing, created.get())) return *created.release();
    }
    return *static_cast<History*>(existing);
  }

  EntryPoint& loopAt(uint32_t bci) {
    const std::scoped_lock guard(lock_);
    return loops_[bci];
  }

  // How often the interpreter has entered the method since the VM booted.
  static int64_t invocations(Method& method) {
    return of(method).callsGranted.load(std::memory_order_relaxed) -
           method.callCountdown.load(std::memory_order_relaxed);
  }

  // With those that compiled code counted.
  static int64_t allInvocations(Method& method) {
    const Profile* profile = Profile::find(method);
    return invocations(method) + (profile != nullptr ? profile->compiledCalls.get() : 0);
  }

  [[nodiscard]] bool hasCachedProfile() const {
    return cachedProfileState.load(std::memory_order_relaxed) != CachedProfileState::None;
  }

  std::atomic<int64_t> callsGranted;  // the sum of the countdowns
  std::atomic<int32_t> lastStep;      // the latest of them
  std::atomic<uint64_t> hotness{0};   // calls, and loop iterations at a discount, since it last changed tier
  std::atomic<int64_t> hotSince{0};   // by monotonicNanos, when its latest code was installed
  // Loop iterations since the invocation count last changed, and that count.
  std::atomic<uint64_t> loopIterations{0};
  std::atomic<int64_t> loopInvocation{0};
  EntryPoint start;

  // See CachedProfile.h.
  enum class CachedProfileState : uint8_t { None, Offered, Merged };
  std::atomic<CachedProfileState> cachedProfileState{CachedProfileState::None};
  ProfileCopy cachedProfile;

 private:
  std::mutex lock_;
  std::map<uint32_t, EntryPoint> loops_;
};

}  // namespace thresher::shark
