#include "shark/driver/Recall.h"

#include <fmt/core.h>

#include <algorithm>

#include "shark/cache/Keys.h"
#include "shark/driver/Installation.h"
#include "shark/driver/OpenCache.h"
#include "shark/driver/Remote.h"
#include "shark/driver/Statistics.h"
#include "shark/store/Store.h"
#include "shark/support/Description.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

// Each that turns out wrong sends the method back to the interpreter.
constexpr uint32_t mostStrangersTried = 2;
// Enough to stop pruning the method's own branches. More would in the end leave a much-run program with no guesses.
constexpr uint32_t mostWrongGuessesInherited = 3;

void logOutcome(const Task& task, std::string_view outcome, std::string_view reason = {}) {
  if (!settings.printCache) return;
  logCache(fmt::format("{} ({}): {}{}{}", nameOf(task), task.tier == Tier::Quick ? "quick" : "optimised", outcome,
                       reason.empty() ? "" : ": ", reason));
}

// One that the VM made up has no bytes to be named by.
bool hasKey(const Method& method) {
  const std::vector<MethodInfo>& declared = method.holder->file->methods;
  return !declared.empty() && std::greater_equal()(method.info, declared.data()) &&
         std::less_equal()(method.info, &declared.back());
}

enum class Attempt : uint8_t { Installed, Parked, Spent };

// Gives its name among the spent entries.
uint64_t keep(const Task& task, std::string_view entry) {
  return cacheStore().add(keyOf(*task.method, task.loop, task.tier), hintOf(*task.method, task.loop), entry);
}

// The server may hold a copy of an entry that has been tried here.
uint64_t nameOfCopies(std::string_view entry) { return abridge(Hasher().add(entry).finish()); }

// A shared payload is this, then the entry.
std::string programPrefix() {
  static const uint64_t program = programHint();
  return fmt::format("{:016x}", program);
}

Attempt attempt(const Task& task, std::string entry, bool isStranger) {
  EntryReader reader(std::move(entry));
  const Record record = reader.readRecord();
  Oracle oracle(*task.method);
  if (const Verdict verdict = oracle.replay(record, settings.printCache); verdict.kind != Verdict::Yes) {
    logOutcome(task, verdict.kind == Verdict::No ? "not used" : "not yet", verdict.reason);
    return verdict.kind == Verdict::No ? Attempt::Spent : Attempt::Parked;
  }
  if (isStranger && !oracle.sharesHabits(record)) {
    logOutcome(task, "not used", "another program made it, for other receivers");
    return Attempt::Spent;
  }

  Product product = reader.readProduct();
  EntryPoint& entryPoint = *task.entryPoint;
  if (isStranger) {
    entryPoint.strangersTried++;
    product.wrongGuesses = 0;
    product.profile = copyProfile(*task.method);
    task.entryPoint->spentEntries.push_back(keep(task, encodeEntry(record, product)));
  } else {
    bequeath(*task.method, std::move(product.profile));
  }
  entryPoint.wrongGuesses[static_cast<size_t>(task.tier)].store(
      std::max(entryPoint.ownWrongGuesses[static_cast<size_t>(task.tier)],
               std::min(product.wrongGuesses, mostWrongGuessesInherited)),
      std::memory_order_relaxed);
  const Identity identity{nextCompilationNumber(), task.method, task.loop, task.tier};
  if (const std::string error = installProduct(task, identity.number, std::move(product), oracle); !error.empty()) {
    logOutcome(task, "not used", error);
    return Attempt::Spent;
  }
  identity.log("cached");
  countCacheHit();
  logOutcome(task, "used");
  return Attempt::Installed;
}

Attempt attemptStored(const Task& task, const Store::Candidate& candidate, bool isStranger) {
  std::optional<std::string> entry;
  whileBlocked([&] { entry = Store::read(candidate); });
  if (!entry) {
    logOutcome(task, "not used", "it is damaged");
    return Attempt::Spent;
  }
  const std::optional<uint64_t> copies = settings.server.empty() ? std::nullopt : std::optional(nameOfCopies(*entry));
  const Attempt outcome = attempt(task, std::move(*entry), isStranger);
  if (outcome == Attempt::Installed && !isStranger) cacheStore().noteUse(candidate);
  if (outcome != Attempt::Parked && copies) task.entryPoint->spentEntries.push_back(*copies);
  return outcome;
}

// The newest version has learnt from the failures of the others.
Attempt attemptVersions(const Task& task, bool ofStrangers) {
  std::vector<uint64_t>& spent = task.entryPoint->spentEntries;
  Attempt best = Attempt::Spent;
  for (const Store::Candidate& candidate : cacheStore().find(keyOf(*task.method, task.loop, task.tier), ofStrangers)) {
    if (std::ranges::find(spent, candidate.row.born) != spent.end()) continue;
    const Attempt outcome = attemptStored(task, candidate, ofStrangers);
    if (outcome != Attempt::Parked) spent.push_back(candidate.row.born);
    best = std::min(best, outcome);
    if (best == Attempt::Installed) break;
  }
  if (!ofStrangers)
    task.entryPoint->isParked[static_cast<size_t>(task.tier)].store(best == Attempt::Parked, std::memory_order_relaxed);
  return best;
}

// What is used joins the local cache.
bool attemptShared(const Task& task, const std::string& entry, bool isStranger) {
  std::vector<uint64_t>& spent = task.entryPoint->spentEntries;
  const uint64_t name = nameOfCopies(entry);
  if (std::ranges::find(spent, name) != spent.end()) return false;
  if (isStranger && task.entryPoint->strangersTried >= mostStrangersTried) return false;
  logOutcome(task, "fetched from the server");
  const Attempt outcome = attempt(task, entry, isStranger);
  if (outcome != Attempt::Parked) spent.push_back(name);
  if (outcome == Attempt::Installed && !isStranger) spent.push_back(keep(task, entry));
  return outcome == Attempt::Installed;
}

bool recallShared(const Task& task) {
  if (settings.server.empty()) return false;
  const std::string program = programPrefix();
  const std::vector<std::string> payloads = fetchShared(keyOf(*task.method, task.loop, task.tier));
  for (const bool ofStrangers : {false, true}) {
    for (const std::string& payload : payloads) {
      if (payload.starts_with(program) != ofStrangers &&
          attemptShared(task, payload.substr(program.size()), ofStrangers))
        return true;
    }
  }
  return false;
}

}  // namespace

bool mayBeCached(const Task& task) {
  return isCacheOpen() && hasKey(*task.method) && cacheStore().mayHold(hintOf(*task.method, task.loop));
}

bool recall(const Task& task, bool isDue) {
  if (!isCacheOpen() || !hasKey(*task.method)) return false;
  EntryPoint& entryPoint = *task.entryPoint;
  Attempt best = attemptVersions({task.method, &entryPoint, Tier::Optimized, task.loop}, false);
  if (best != Attempt::Installed && task.tier == Tier::Quick) best = std::min(best, attemptVersions(task, false));
  // A quick version may be left for when the optimised one is revoked.
  if (best == Attempt::Spent && task.isInterpreted())
    entryPoint.prospect.store(EntryPoint::Prospect::None, std::memory_order_relaxed);
  if (best == Attempt::Installed || !isDue) return best == Attempt::Installed;
  if (entryPoint.strangersTried < mostStrangersTried && attemptVersions(task, true) == Attempt::Installed) return true;
  if (recallShared({task.method, &entryPoint, Tier::Optimized, task.loop})) return true;
  if (task.tier == Tier::Quick && recallShared(task)) return true;
  logOutcome(task, "compiled", "no entry fits");
  return false;
}

void remember(const Task& task, const Record& record, const Product& product) {
  if (!hasKey(*task.method)) return;
  const std::string entry = encodeEntry(record, product);
  task.entryPoint->spentEntries.push_back(keep(task, entry));
  if (settings.server.empty()) return;
  task.entryPoint->spentEntries.push_back(nameOfCopies(entry));
  share(keyOf(*task.method, task.loop, task.tier), programPrefix() + entry);
}

}  // namespace thresher::shark
