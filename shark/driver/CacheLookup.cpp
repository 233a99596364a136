#include "shark/driver/CacheLookup.h"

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

// Each such entry whose speculation fails sends the method back to the interpreter.
constexpr uint32_t mostOtherProgramsTried = 2;
// The count of failures carries over from run to run. This many stop the pruning of the method's own branches; more
// would in the end leave a much-run program with no speculation.
constexpr uint32_t mostCachedFailures = 3;

void logOutcome(const Task& task, std::string_view outcome, std::string_view reason = {}) {
  if (!settings.printCache) return;
  logCache(fmt::format("{} ({}): {}{}{}", nameOf(task), task.tier == Tier::Quick ? "quick" : "optimised", outcome,
                       reason.empty() ? "" : ": ", reason));
}

// A method that the VM has generated has no class file to take a key from.
bool hasKey(const Method& method) { return method.slot != Method::noSlot; }

enum class Attempt : uint8_t { Installed, Pending, Rejected };

// Stores the entry, and gives its id for EntryPoint::triedEntries.
uint64_t keep(const Task& task, std::string_view entry) {
  return cacheStore().add(keyOf(*task.method, task.loop, task.tier), hintOf(*task.method, task.loop), entry);
}

// The server may hold a copy of an entry that has been tried here.
uint64_t nameOfCopies(std::string_view entry) { return truncatedDigest(Hasher().add(entry).finish()); }

// A shared payload is this, then the entry.
std::string programPrefix() {
  static const uint64_t program = programHint();
  return fmt::format("{:016x}", program);
}

Attempt attempt(InstallationBatch& batch, const Task& task, std::string entry, bool isFromOtherProgram) {
  EntryReader reader(std::move(entry));
  const Record record = reader.readRecord();
  Oracle oracle(*task.method, /*records=*/true);
  if (const Verdict verdict = oracle.replay(record, settings.printCache); verdict.kind != Verdict::Yes) {
    logOutcome(task, verdict.kind == Verdict::No ? "not used" : "not yet", verdict.reason);
    return verdict.kind == Verdict::No ? Attempt::Rejected : Attempt::Pending;
  }
  if (isFromOtherProgram && !oracle.hasSameReceivers(record)) {
    logOutcome(task, "not used", "another program made it, for other receivers");
    return Attempt::Rejected;
  }

  CompiledMethod compiled = reader.readMethod();
  if (compiled.isDraft && task.replacesDraft) {
    logOutcome(task, "not used", "it is a draft too");
    return Attempt::Rejected;
  }
  EntryPoint& entryPoint = *task.entryPoint;
  if (isFromOtherProgram) {
    entryPoint.otherProgramsTried++;
    compiled.failedSpeculations = 0;
    compiled.profile = copyProfile(*task.method);
    for (auto& [method, profile] : compiled.inlinedProfiles) profile = copyProfile(oracle.method(method));
    task.entryPoint->triedEntries.push_back(keep(task, encodeEntry(record, compiled)));
  } else {
    offerCachedProfile(*task.method, std::move(compiled.profile));
    for (auto& [method, profile] : compiled.inlinedProfiles)
      offerCachedProfile(oracle.method(method), std::move(profile));
  }
  entryPoint.failedSpeculations[static_cast<size_t>(task.tier)].store(
      std::max(entryPoint.ownFailedSpeculations[static_cast<size_t>(task.tier)],
               std::min(compiled.failedSpeculations, mostCachedFailures)),
      std::memory_order_relaxed);
  const Identity identity{nextCompilationNumber(), task.method, task.loop, task.tier, compiled.isDraft};
  if (const std::string error = batch.add(task, identity.number, std::move(compiled), oracle); !error.empty()) {
    logOutcome(task, "not used", error);
    return Attempt::Rejected;
  }
  identity.log("cached");
  countCacheHit();
  logOutcome(task, "used");
  return Attempt::Installed;
}

Attempt attemptStored(InstallationBatch& batch, const Task& task, const Store::Candidate& candidate,
                      bool isFromOtherProgram) {
  std::optional<std::string> entry;
  whileBlocked([&] { entry = Store::read(candidate); });
  if (!entry) {
    logOutcome(task, "not used", "it is damaged");
    return Attempt::Rejected;
  }
  const std::optional<uint64_t> copies = settings.server.empty() ? std::nullopt : std::optional(nameOfCopies(*entry));
  const Attempt outcome = attempt(batch, task, std::move(*entry), isFromOtherProgram);
  if (outcome == Attempt::Installed && !isFromOtherProgram) cacheStore().noteUse(candidate);
  if (outcome != Attempt::Pending && copies) task.entryPoint->triedEntries.push_back(*copies);
  return outcome;
}

// The newest version is tried first, since its profile includes what made the others fail.
Attempt attemptVersions(InstallationBatch& batch, const Task& task, bool ofOtherPrograms) {
  std::vector<uint64_t>& tried = task.entryPoint->triedEntries;
  Attempt best = Attempt::Rejected;
  for (const Store::Candidate& candidate :
       cacheStore().find(keyOf(*task.method, task.loop, task.tier), ofOtherPrograms)) {
    if (std::ranges::find(tried, candidate.row.created) != tried.end()) continue;
    const Attempt outcome = attemptStored(batch, task, candidate, ofOtherPrograms);
    if (outcome != Attempt::Pending) tried.push_back(candidate.row.created);
    best = std::min(best, outcome);
    if (best == Attempt::Installed) break;
  }
  if (!ofOtherPrograms)
    task.entryPoint->hasPendingEntry[static_cast<size_t>(task.tier)].store(best == Attempt::Pending,
                                                                           std::memory_order_relaxed);
  return best;
}

// What is used joins the local cache.
bool attemptShared(InstallationBatch& batch, const Task& task, const std::string& entry, bool isFromOtherProgram) {
  std::vector<uint64_t>& tried = task.entryPoint->triedEntries;
  const uint64_t name = nameOfCopies(entry);
  if (std::ranges::find(tried, name) != tried.end()) return false;
  if (isFromOtherProgram && task.entryPoint->otherProgramsTried >= mostOtherProgramsTried) return false;
  logOutcome(task, "fetched from the server");
  const Attempt outcome = attempt(batch, task, entry, isFromOtherProgram);
  if (outcome != Attempt::Pending) tried.push_back(name);
  if (outcome == Attempt::Installed && !isFromOtherProgram) tried.push_back(keep(task, entry));
  return outcome == Attempt::Installed;
}

bool findSharedCode(InstallationBatch& batch, const Task& task) {
  if (settings.server.empty()) return false;
  const std::string program = programPrefix();
  const std::vector<std::string> payloads = fetchShared(keyOf(*task.method, task.loop, task.tier));
  for (const bool ofOtherPrograms : {false, true}) {
    for (const std::string& payload : payloads) {
      if (payload.starts_with(program) != ofOtherPrograms &&
          attemptShared(batch, task, payload.substr(program.size()), ofOtherPrograms))
        return true;
    }
  }
  return false;
}

}  // namespace

bool mayBeCached(const Task& task) {
  return isCacheOpen() && hasKey(*task.method) && cacheStore().mayHold(hintOf(*task.method, task.loop));
}

bool findCachedCode(const Task& task, bool isDue, InstallationBatch& batch) {
  if (!isCacheOpen() || !hasKey(*task.method)) return false;
  EntryPoint& entryPoint = *task.entryPoint;
  Attempt best = attemptVersions(batch, task.optimizing(), false);
  if (best != Attempt::Installed && task.tier == Tier::Quick)
    best = std::min(best, attemptVersions(batch, task, false));
  // A quick version may be left for when the optimised one is revoked.
  if (best == Attempt::Rejected && task.isInterpreted())
    entryPoint.cacheStatus.store(EntryPoint::CacheStatus::None, std::memory_order_relaxed);
  if (best == Attempt::Installed || !isDue) return best == Attempt::Installed;
  if (entryPoint.otherProgramsTried < mostOtherProgramsTried &&
      attemptVersions(batch, task, true) == Attempt::Installed)
    return true;
  if (findSharedCode(batch, task.optimizing())) return true;
  if (task.tier == Tier::Quick && findSharedCode(batch, task)) return true;
  logOutcome(task, "compiled", "no entry fits");
  return false;
}

void addToCache(const Task& task, const Record& record, const CompiledMethod& compiled) {
  if (!hasKey(*task.method)) return;
  const std::string entry = encodeEntry(record, compiled);
  task.entryPoint->triedEntries.push_back(keep(task, entry));
  if (settings.server.empty()) return;
  task.entryPoint->triedEntries.push_back(nameOfCopies(entry));
  share(keyOf(*task.method, task.loop, task.tier), programPrefix() + entry);
}

}  // namespace thresher::shark
