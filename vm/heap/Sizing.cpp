// When to collect, and when the heap is full. Boehm decides neither: it only hands out blocks. The limit applies to
// the blocks in use and not to address space, so a large array never fails for want of a gap.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <mutex>

#include "vm/heap/Collector.h"
#include "vm/heap/DeadStack.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Bits.h"
#include "vm/support/Clock.h"
#include "vm/support/Fatal.h"
#include "vm/support/Pages.h"
#include "vm/support/Settings.h"

namespace thresher::heap {
namespace {

constexpr uint64_t megabyte = uint64_t{1} << 20;
// Allocation between two collections is smallestBudget, or a multiple of what survived. While collecting takes more
// than its share of the time, the multiple grows.
constexpr uint64_t leastPerLiveByte = 2;
constexpr uint64_t mostPerLiveByte = 8;
constexpr uint64_t largestExtraBudget = 144 * megabyte;
constexpr double runningPerPause = 16;
constexpr double leastDensity = 0.2;
constexpr uint64_t emergencyBytes = megabyte;
// Cells up to this size share a block.
constexpr size_t largestSharedCell = 2048;
constexpr size_t smallestReservation = 4 * megabyte;
constexpr uint64_t stepsPerHeap = 16;
// The heap counts as full after this many collections in a row have each gained less than this part of it.
constexpr unsigned maxFutileCollections = 4;
constexpr uint64_t futileFraction = 128;
constexpr size_t ownFrameBytes = 1024;  // between a request and the stop
constexpr size_t boehmFrameBytes = size_t{16} << 10;
constexpr int64_t softMillisPerFreeMegabyte = 1000;

uint64_t limit;
uint64_t startNanos;
thread_local bool isEmergency = false;
std::atomic<uint64_t> slowAllocations{0};
std::atomic<bool> isInBoehm{false};

// Held to collect or reserve, and to change what follows.
Mutex collecting;
std::atomic<uint64_t> threshold{0};         // of GC_get_bytes_since_gc
std::atomic<uint64_t> ceiling{UINT64_MAX};  // of occupiedBytes
Statistics history{};                       // but for usedBytes and keptBytes
uint64_t survivingBytes = 0;
uint64_t reservedBytes = 0;  // since the last collection: Boehm counts them as allocated
unsigned futileCollections = 0;

uint64_t minus(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

// In whole blocks. Racy, unless `collecting` is held.
uint64_t occupiedBytes() {
  const size_t size = GC_get_heap_size();
  return minus(size, GC_get_free_bytes());
}

uint64_t usedBytes() { return minus(occupiedBytes(), retention::idleBytes()); }

// Grows the heap in one untouched piece, with huge pages. Allocating the piece is the only way to learn its address.
void reserve(uint64_t bytes) {
  if (bytes < smallestReservation || bytes > SIZE_MAX / 2) return;
  void* piece = GC_malloc_atomic_ignore_off_page(bytes);
  if (piece == nullptr) return;
  preferHugePages(piece, bytes);
  retention::addPiece(piece, bytes);
  GC_free(piece);
  reservedBytes += bytes;
  threshold += bytes;
}

// Boehm touches all of its heap in time, so any size beyond `bytes` would become resident for nothing.
void growTo(uint64_t bytes) {
  const uint64_t lacking = minus(bytes, uint64_t{GC_get_heap_size()} + GC_get_unmapped_bytes());
  if (lacking == 0) return;
  const size_t step = alignUp(std::max(lacking, bytes / stepsPerHeap), smallestReservation);
  // Boehm prefers a free piece of just the size asked for, which is the new one.
  if (GC_expand_hp(step) != 0) reserve(step);
}

// `wished` is how much allocation between collections would keep the pauses to their share of the time. `density`
// estimates how full the surviving blocks are, since Boehm does not count live bytes.
void planNextCollection(uint64_t wished, double density) {
  survivingBytes = usedBytes();
  const auto live = static_cast<uint64_t>(density * static_cast<double>(survivingBytes));
  const uint64_t extra = std::min(wished, mostPerLiveByte * survivingBytes);
  const uint64_t budget =
      std::max({smallestBudget, leastPerLiveByte * live, extra, minus(settings.initialHeapSize, survivingBytes)});
  const uint64_t room = std::min(budget, minus(limit, survivingBytes));
  reservedBytes = 0;
  threshold = budget;
  history.committedBytes = std::min(limit, survivingBytes + room);
  growTo(history.committedBytes);
}

void logCollection(const char* cause) {
  const std::string line =
      fmt::format("[{:.3f}s][info][gc] GC({}) Pause Full ({}) {}M->{}M({}M) {:.3f}ms\n",
                  static_cast<double>(history.lastCollectionNanoTime - startNanos) / 1e9, history.collections, cause,
                  history.usedBeforeLast / megabyte, history.usedAfterLast / megabyte,
                  history.committedBytes / megabyte, static_cast<double>(history.lastCollectionNanos) / 1e6);
  std::fputs(line.c_str(), stdout);
  std::fflush(stdout);
}

enum class Effort : uint8_t {
  Least,  // frames are scanned as they are
  Usual,
  Most,  // soft references are cleared, and so are locals that will not be read
};
enum class DeadBlocks : uint8_t { Free, MayKeep };

void collectWhileSafe(const char* cause, Effort effort, DeadBlocks dead) {
  const uint64_t start = monotonicNanos();
  const uint64_t occupied = occupiedBytes();
  const uint64_t used = usedBytes();
  history.usedBeforeLast = std::min(used, limit);
  history.peakUsedBytes = std::max(history.peakUsedBytes, history.usedBeforeLast);
  const auto freeMegabytes = static_cast<int64_t>(minus(limit, survivingBytes) / megabyte);
  references::setSoftLifespan(effort == Effort::Most ? -1 : freeMegabytes * softMillisPerFreeMegabyte);
  const uint64_t allocated = minus(GC_get_bytes_since_gc(), reservedBytes);
  const uint64_t recycled = minus(allocated, minus(used, survivingBytes));
  const double density =
      std::max(leastDensity, 1 - (static_cast<double>(recycled) / static_cast<double>(survivingBytes + 1)));
  const double bytesPerNano =
      static_cast<double>(allocated) / static_cast<double>(start - history.lastCollectionNanoTime + 1);
  retention::plan(dead == DeadBlocks::MayKeep);
  stopTheWorld([&] {
    if (effort != Effort::Least) clearDeadRoots(effort == Effort::Most ? KeptLocals::Live : KeptLocals::All);
    isInBoehm.store(true, std::memory_order_relaxed);
    wipeStackBelow<boehmFrameBytes>();  // Boehm scans some of its own frames
    GC_enable();
    GC_gcollect();
    GC_disable();
    isInBoehm.store(false, std::memory_order_relaxed);
  });
  const double wished = bytesPerNano * runningPerPause * static_cast<double>(monotonicNanos() - start);
  planNextCollection(static_cast<uint64_t>(std::min<double>(wished, largestExtraBudget)), density);
  // Kept blocks serve only their own lists. If the program turns to others, a collection frees them before the heap
  // grows.
  ceiling = retention::idleBytes() == 0 ? UINT64_MAX : std::max(history.committedBytes, occupied);
  requestRelease();

  history.usedAfterLast = std::min(survivingBytes, limit);
  history.lastCollectionNanoTime = monotonicNanos();
  history.lastCollectionNanos = history.lastCollectionNanoTime - start;
  history.collectionNanos += history.lastCollectionNanos;
  if (settings.verboseGc) logCollection(cause);
  history.collections++;
}

// A safe thread's newer frames are not scanned, so the sizes that these compute cannot pass for references.
void runCollection(const char* cause, Effort effort, DeadBlocks dead = DeadBlocks::Free) {
  whileBlocked([&] { collectWhileSafe(cause, effort, dead); });
}

bool isCollectionDue() {
  return GC_get_bytes_since_gc() >= threshold.load(std::memory_order_relaxed) ||
         occupiedBytes() > ceiling.load(std::memory_order_relaxed);
}

bool isNearlyFull() { return minus(limit, survivingBytes) < limit / futileFraction; }

// A request for one cell of `bytes`, or a list of them, which `take` stores in `place`.
struct Request {
  size_t bytes;
  void*& place;
  FunctionRef<void()> take;

  // Whether small cells need a new block is known only after allocating them. If that went past the limit, they are
  // dropped.
  [[nodiscard]] bool tryWithin(uint64_t allowed) const {
    const uint64_t before = occupiedBytes();
    if (bytes > largestSharedCell && before + bytes > allowed) return false;
    take();
    if (bytes <= largestSharedCell && occupiedBytes() > std::max(allowed, before)) {
      place = nullptr;
      threshold = 0;  // or the next attempt would be served from the rest of that block
    }
    return place != nullptr;
  }

  // `collecting` is held.
  [[nodiscard]] bool tryGrowing() const {
    if (GC_get_free_bytes() < bytes && occupiedBytes() + bytes <= limit) reserve(bytes);
    return tryWithin(limit);
  }
};

[[gnu::noinline]] bool collectAndSatisfy(const Request& request) {
  const std::scoped_lock lock(collecting);
  if (!isCollectionDue() && request.tryGrowing()) return true;

  const bool gainedLittle = minus(GC_get_bytes_since_gc(), reservedBytes) < limit / futileFraction;
  // Kept blocks count against the limit.
  const bool isRoomy = occupiedBytes() + request.bytes <= limit / 2;
  runCollection("Allocation Failure", Effort::Usual, isRoomy ? DeadBlocks::MayKeep : DeadBlocks::Free);
  futileCollections = gainedLittle && isNearlyFull() ? futileCollections + 1 : 0;
  const bool thrashing = futileCollections > maxFutileCollections;
  if (!thrashing && request.tryGrowing()) return true;

  runCollection("Last Resort", Effort::Most);
  if (thrashing) futileCollections = 0;
  return !(thrashing && isNearlyFull()) && request.tryGrowing();
}

void collectIfStressed() {
  if (settings.collectEvery == 0 || ++slowAllocations % settings.collectEvery != 0) [[likely]]
    return;
  const std::scoped_lock lock(collecting);
  runCollection("Stress", Effort::Usual);
}

bool satisfy(const Request& request) {
  VM_CHECK(Mutator::current() == nullptr || !Mutator::current()->isSafe());
  if (isEmergency) return request.tryWithin(limit + emergencyBytes);
  if (request.bytes > limit) return false;
  collectIfStressed();
  if (request.bytes < smallestReservation && !isCollectionDue() && request.tryWithin(limit)) return true;
  wipeStackBelow<ownFrameBytes>();
  return collectAndSatisfy(request);
}

// It collects often enough that only live cells take the heap far past its limit.
bool satisfyPastLimit(const Request& request) {
  collectIfStressed();
  const std::scoped_lock lock(collecting);
  if (isCollectionDue() || occupiedBytes() > std::max(limit, survivingBytes) + emergencyBytes)
    runCollection("Allocation Failure", Effort::Usual);
  if (request.tryWithin(UINT64_MAX)) return true;
  runCollection("Last Resort", Effort::Most);
  return request.tryWithin(UINT64_MAX);
}

void* allocateCellBy(bool (*policy)(const Request&), size_t bytes, CellKind kind) {
  const size_t size = kind == CellKind::Reference ? references::cellSize(bytes) : bytes;
  void* cell = nullptr;
  if (!policy({size, cell, [&] { cell = GC_generic_malloc(size, boehmKind(kind)); }})) return nullptr;
  if (kind == CellKind::Reference) references::stampNewCell(cell);
  return cell;
}

}  // namespace

void startSizing() {
  limit = std::min<uint64_t>(settings.maxHeapSize == 0 ? SIZE_MAX : settings.maxHeapSize, SIZE_MAX / 2);
  history.lastCollectionNanoTime = startNanos = monotonicNanos();
  planNextCollection(0, 1);
}

void betweenCollections(FunctionRef<void(uint64_t room)> action) {
  const std::scoped_lock lock(collecting);
  action(isCollectionDue() ? 0 : minus(limit, occupiedBytes()));
}

void* allocateCell(size_t bytes, CellKind kind) { return allocateCellBy(satisfy, bytes, kind); }

void* allocateCellPastLimit(size_t bytes, CellKind kind) {
  void* cell = allocateCellBy(satisfyPastLimit, bytes, kind);
  if (cell == nullptr) fatal("no native memory for an object of {} bytes that a running method needs", bytes);
  return cell;
}

bool refill(FreeLists& lists, size_t bytes, CellKind kind) {
  const size_t index = FreeLists::indexFor(kind, bytes);
  if (refiller::deliver(lists, index)) return true;
  retention::countTaken(index, 1);
  void*& head = lists.heads[index];
  return satisfy(
      {bytes, head, [&] { GC_generic_malloc_many(alignUp(bytes, FreeLists::granule), boehmKind(kind), &head); }});
}

EmergencyAllocation::EmergencyAllocation() { isEmergency = true; }
EmergencyAllocation::~EmergencyAllocation() { isEmergency = false; }
bool EmergencyAllocation::isActive() { return isEmergency; }

void collect() {
  const std::scoped_lock lock(collecting);
  runCollection("System.gc()", Effort::Usual);
}

void collectForInspection() {
  const std::scoped_lock lock(collecting);
  runCollection("Heap Inspection", Effort::Least);
}

bool isCollecting() { return isInBoehm.load(std::memory_order_relaxed); }

Statistics statistics() {
  const std::scoped_lock lock(collecting);
  Statistics now = history;
  now.usedBytes = std::min(usedBytes(), limit);
  now.keptBytes = retention::idleBytes();
  now.committedBytes = std::max(now.committedBytes, now.usedBytes);
  now.peakUsedBytes = std::max(now.peakUsedBytes, now.usedBytes);
  return now;
}

void resetPeak() {
  const std::scoped_lock lock(collecting);
  history.peakUsedBytes = 0;
}

}  // namespace thresher::heap
