#include "shark/support/Description.h"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>

#include "vm/support/Print.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

const auto startTime = std::chrono::steady_clock::now();

}  // namespace

// In HotSpot's columns, with its numbers for the quick and the optimising tier, and 3 for a draft.
void Identity::log(std::string_view remark) const {
  if (!settings.printCompilation) return;
  const auto millis =
      std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - startTime).count();
  const bool isNative = method->is(acc::Native);
  const int optimizedLevel = isDraft ? 3 : 4;
  printTo(stdout, "{:7} {:4} {}{}{}{}{}  {}       {}{} ({}){}{}\n", millis, number, loop ? '%' : ' ',
          method->is(acc::Synchronized) ? 's' : ' ', method->info->handlers.empty() ? ' ' : '!',
          settings.backgroundCompilation ? ' ' : 'b', isNative ? 'n' : ' ',
          isNative ? 0 : (tier == Tier::Optimized ? optimizedLevel : 1), method->qualifiedName(),
          loop ? fmt::format(" @ {}", *loop) : "",
          isNative ? "native" : fmt::format("{} bytes", method->info->code.size()), remark.empty() ? "" : "   ",
          remark);
  std::fflush(stdout);
}

// A method is overridden only once, so that does not count towards giving up speculation.
void Description::noteFalseAssumption(CompiledCode& code, bool mayRecur) {
  revoke(code, mayRecur ? &entryPoint.failedSpeculations[static_cast<size_t>(identity.tier)] : nullptr);
}

void revoke(CompiledCode& code, std::atomic<uint32_t>* reason) {
  if (!code.revoke()) return;
  if (reason != nullptr) reason->fetch_add(1, std::memory_order_relaxed);
  History::of(*code.method).hotness.store(0, std::memory_order_relaxed);
  Description::of(code).entryPoint.nextLookup.store(0, std::memory_order_relaxed);
  History::of(*code.method).loopIterations.store(0, std::memory_order_relaxed);
  Description::of(code).identity.log("made not entrant");
}

}  // namespace thresher::shark
