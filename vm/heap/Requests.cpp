// What happens when an allocation leaves the inline path: which collections it tries, and when the heap is full.
#include <atomic>
#include <mutex>
#include <utility>

#include <algorithm>
#include "vm/heap/Collector.h"
#include "vm/heap/DeadStack.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Bits.h"
#include "vm/support/Fatal.h"
#include "vm/support/Settings.h"

namespace thresher::heap {
namespace {

constexpr uint64_t emergencyBytes = megabyte;
// A quick collection is worth trying in a full heap if this part of it is young.
constexpr uint64_t worthwhileFraction = 32;
// The heap counts as full after this many collections in a row have each gained less than this part of it.
constexpr unsigned maxFutileCollections = 4;
constexpr uint64_t futileFraction = 128;
constexpr uint64_t overdraftFraction = 8;
constexpr size_t ownFrameBytes = 1024;  // between a request and the stop

thread_local bool isEmergency = false;
std::atomic<uint64_t> slowAllocations{0};

// Held to collect, and to change what follows.
Mutex collecting;
// Old cells do not move, so a few live ones can hold many blocks. Rather than fail while half of it is free, the heap
// may then occupy this much past its limit. It also borrows a nursery against the room that only survivors can take.
std::atomic<uint64_t> overdraft{0};
uint64_t allocatedSinceWhole = 0;
unsigned futileCollections = 0;

uint64_t allowance() { return heapLimit() + overdraft.load(std::memory_order_relaxed); }

// A safe thread's newer frames are not scanned, so the sizes that this computes cannot pass for references.
bool runCollection(Effort effort, const char* cause) {
  bool wasWhole = false;
  whileBlocked([&] {
    allocatedSinceWhole += collector().usage().young;
    wasWhole = collector().collect(effort, cause);
    if (collector().usage().occupied < heapLimit() - (heapLimit() / overdraftFraction)) overdraft = 0;
  });
  return wasWhole;
}

// One cell of `bytes`, or a list of them.
struct Request {
  size_t bytes;
  FunctionRef<bool(uint64_t limit)> tryWithin;
};

bool isNearlyFull() { return minus(allowance(), collector().usage().occupied) < heapLimit() / futileFraction; }

[[gnu::noinline]] bool tryOverdraft(const Request& request) {
  const Usage usage = collector().usage();
  const uint64_t most = heapLimit() / overdraftFraction;
  if (usage.used() + request.bytes <= heapLimit() / 2) {
    overdraft = minus(usage.occupied + request.bytes + most, heapLimit());
  } else if (const uint64_t room = std::min(collector().bytesForSurvivorsOnly(), most);
             request.bytes <= FreeLists::largestCell && room >= heapLimit() / worthwhileFraction) {
    overdraft = std::max(overdraft.load(), room);
  }
  return request.tryWithin(allowance());
}

[[gnu::noinline]] bool collectAndSatisfy(const Request& request) {
  constexpr const char* cause = "Allocation Failure";
  const std::scoped_lock lock(collecting);
  const bool isDue = collector().isDue(request.bytes);
  if (!isDue && request.tryWithin(allowance())) return true;

  bool wasWhole = false;
  if (isDue || collector().usage().young >= heapLimit() / worthwhileFraction) {
    wasWhole = runCollection(Effort::Quick, cause);
    if (!wasWhole && request.tryWithin(allowance())) return true;
  }
  if (!wasWhole) runCollection(Effort::Whole, cause);
  const bool gainedLittle = std::exchange(allocatedSinceWhole, 0) < heapLimit() / futileFraction;
  futileCollections = gainedLittle && isNearlyFull() ? futileCollections + 1 : 0;
  const bool thrashing = futileCollections > maxFutileCollections;
  if (!thrashing && request.tryWithin(allowance())) return true;

  runCollection(Effort::Most, "Last Resort");
  if (thrashing) futileCollections = 0;
  return (!(thrashing && isNearlyFull()) && request.tryWithin(allowance())) || tryOverdraft(request);
}

void collectIfStressed() {
  if (settings.collectEvery == 0 || ++slowAllocations % settings.collectEvery != 0) [[likely]]
    return;
  const std::scoped_lock lock(collecting);
  runCollection(Effort::Quick, "Stress");
}

bool satisfy(const Request& request) {
  VM_CHECK(Mutator::current() == nullptr || !Mutator::current()->isSafe());
  if (isEmergency) return request.tryWithin(allowance() + emergencyBytes);
  if (request.bytes > heapLimit()) return false;
  collectIfStressed();
  if (!collector().isDue(request.bytes) && request.tryWithin(allowance())) return true;
  wipeStackBelow<ownFrameBytes>();
  return collectAndSatisfy(request);
}

// It collects often enough that only live cells take the heap far past its limit.
bool satisfyPastLimit(const Request& request) {
  collectIfStressed();
  const std::scoped_lock lock(collecting);
  const Usage usage = collector().usage();
  if (collector().isDue(request.bytes) || (usage.occupied > allowance() && usage.young > emergencyBytes))
    runCollection(usage.occupied > allowance() ? Effort::Whole : Effort::Quick, "Allocation Failure");
  if (request.tryWithin(UINT64_MAX)) return true;
  runCollection(Effort::Most, "Last Resort");
  return request.tryWithin(UINT64_MAX);
}

void* allocateCellBy(bool (*policy)(const Request&), size_t bytes, CellKind kind) {
  void* cell = nullptr;
  policy({bytes, [&](uint64_t limit) { return (cell = collector().takeCell(bytes, kind, limit)) != nullptr; }});
  return cell;
}

}  // namespace

void* allocateCell(size_t bytes, CellKind kind) { return allocateCellBy(satisfy, bytes, kind); }

void* allocateCell(FreeLists& lists, size_t bytes, CellKind kind) {
  const size_t index = FreeLists::indexFor(kind, bytes);
  if (index == FreeLists::none) {
    void* cell = allocateCell(bytes, kind);
    if (cell != nullptr) lists.takenBytes += alignUp(bytes, cellAlignment);
    return cell;
  }
  satisfy({bytes, [&](uint64_t limit) { return collector().fill(lists, index, limit); }});
  return lists.pop(index);
}

void* allocateCellPastLimit(size_t bytes, CellKind kind) {
  void* cell = allocateCellBy(satisfyPastLimit, bytes, kind);
  if (cell == nullptr) fatal("no native memory for an object of {} bytes that a running method needs", bytes);
  return cell;
}

void* takeCell(size_t bytes, CellKind kind) { return collector().takeCell(bytes, kind, UINT64_MAX); }

EmergencyAllocation::EmergencyAllocation() { isEmergency = true; }
EmergencyAllocation::~EmergencyAllocation() { isEmergency = false; }
bool EmergencyAllocation::isActive() { return isEmergency; }

void collect(const char* cause) {
  const std::scoped_lock lock(collecting);
  runCollection(Effort::Whole, cause);
}

void collectForInspection(Effort effort, const char* cause, FunctionRef<void()> action) {
  const std::scoped_lock lock(collecting);
  inspection = &action;
  runCollection(effort, cause);
  inspection = nullptr;
}

}  // namespace thresher::heap
