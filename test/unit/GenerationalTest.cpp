#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include "test/unit/Catch.h"
#include "vm/generational/Allocator.h"
#include "vm/generational/BlockPool.h"
#include "vm/generational/Marks.h"
#include "vm/generational/Policy.h"
#include "vm/objects/FreeLists.h"
#include "vm/support/Settings.h"

namespace thresher::generational {
namespace {

TEST_CASE("A size class is the smallest that holds the size") {
  for (size_t bytes = 1; bytes <= largestSharedCell; bytes++) {
    const size_t sizeClass = sizeclass::of(bytes);
    REQUIRE((sizeclass::bytes(sizeClass) >= bytes && sizeclass::bytes(sizeClass - 1) < bytes));
  }
}

TEST_CASE("The gaps of a span are its runs of unmarked cells") {
  constexpr uintptr_t span = 64 * blockBytes;
  constexpr size_t spanBytes = 4 * blockBytes;
  std::mt19937 random(GENERATE(1, 2, 3));
  for (size_t sizeClass = 1; sizeClass <= sizeclass::of(FreeLists::largestCell); sizeClass++) {
    const size_t cellBytes = sizeclass::bytes(sizeClass);
    const uintptr_t start =
        span + (cellBytes < Marks::bytesPerWord ? 0 : random() % (1 + (spanBytes % cellBytes / lineBytes)) * lineBytes);
    const uintptr_t end = start + (spanBytes / cellBytes * cellBytes);
    std::vector<Marks::Word> table(spanBytes / Marks::heapBytesPerTableByte / sizeof(Marks::Word));
    const Marks marks(reinterpret_cast<uintptr_t>(table.data()), span, random() % 2);
    const size_t tenthsMarked = random() % 11;
    std::vector<std::pair<uintptr_t, uintptr_t>> expected;
    for (uintptr_t cell = start; cell < end; cell += cellBytes) {
      if (random() % 10 < tenthsMarked) {
        marks.set(cell, false);
      } else if (!expected.empty() && expected.back().second == cell) {
        expected.back().second += cellBytes;
      } else {
        expected.emplace_back(cell, cell + cellBytes);
      }
    }
    decltype(expected) found;
    marks.forEachGap(start, end, cellBytes, [&](uintptr_t from, uintptr_t to) { found.emplace_back(from, to); });
    REQUIRE(found == expected);
    const size_t freeEnds = (marks.test(start) ? 0 : 1) + (marks.test(end - cellBytes) ? 0 : 1);
    REQUIRE(marks.countRuns(span, span + spanBytes, cellBytes) ==
            (cellBytes < Marks::bytesPerWord ? expected.size() + 1 - freeEnds : marks.count(span, span + spanBytes)));
  }
}

TEST_CASE("No word of text or common float points into a small heap") {
  Space space(64 << 20);
  REQUIRE(space.grow(1));
  CHECK(space.startOf(0) > uintptr_t{1} << 31);
}

TEST_CASE("A packed span knows where each of its marked cells ends") {
  Space space(64 << 20);
  REQUIRE(space.grow(1));
  const uintptr_t start = space.startOf(0);
  const uintptr_t end = start + blockBytes;
  const Span span{.first = 0, .length = 1, .cellBytes = cellAlignment};
  space.factsAt(start) = {CellKind::Object, BlockFacts::packed};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): so that a failure repeats
  for (int layout = 0; layout < 200; layout++) {
    const size_t longest = layout % 2 == 0 ? 3 : sizeclass::linear;
    std::vector<uintptr_t> owners;  // of each word, or 0
    for (uintptr_t cell = start; cell < end;) {
      const size_t words = std::min<size_t>(1 + (random() % longest), (end - cell) / cellAlignment);
      const bool lives = random() % 3 != 0;
      if (lives) space.old.set(cell, false);
      owners.insert(owners.end(), words, lives ? cell : 0);
      cell += words * cellAlignment;
      space.lastWords.set(cell - cellAlignment, false);
    }
    REQUIRE(space.lastWords.keepCellsOf(space.old, start, end) == owners.size() - std::ranges::count(owners, 0));
    REQUIRE(space.lastWords.count(start, end) == space.old.count(start, end));
    for (size_t word = 0; word < owners.size(); word++) {
      const uintptr_t found = space.cellAround(span, start + (word * cellAlignment) + (random() % cellAlignment));
      REQUIRE((space.old.test(found) ? found : 0) == owners[word]);
    }
    space.old.clear(start, end);
    space.lastWords.clear(start, end);
  }
}

TEST_CASE("A busy list has long spans unless the heap is tight, and a mark in any of their blocks keeps them") {
  const bool isTight = GENERATE(false, true);
  constexpr size_t cellBytes = 32;
  constexpr size_t index = FreeLists::indexFor(CellKind::Plain, cellBytes);
  Space space(64 << 20);
  Allocator allocator(space);
  allocator.sweepYoung(isTight ? 0 : 1 << 20);
  FreeLists lists;
  const auto takeSpan = [&] {
    REQUIRE(allocator.fill(lists, index, UINT64_MAX));
    return space.spanAround(lists.each[index].head);
  };
  CHECK(takeSpan()->length == 1);
  for (int refill = 0; refill < 100; refill++) takeSpan();
  const Span& span = *takeSpan();
  CHECK((span.length == 1) == isTight);

  const uintptr_t last = space.startOf(span) + span.bytes() - cellBytes;
  space.old.set(last, false);
  space.mayHaveMarks(last) = true;
  // The second time, the span is young again, and nothing new is marked in it.
  for (int collection = 0; collection < 2; collection++) {
    allocator.sweepYoung(0);
    CHECK(allocator.usage().old == cellBytes);
    CHECK(allocator.usage().occupied == span.bytes());
    lists = {};
    CHECK(takeSpan() == &span);
  }
}

TEST_CASE("The old generation is traced once its dead cells have cost enough gaps") {
  settings.maxHeapSize = 1 << 30;
  Policy policy;
  for (int pause = 0; pause < 100; pause++) policy.noteGaps(50'000);
  CHECK_FALSE(policy.wantsWholeTrace({}));
  for (int pause = 0; pause < 10; pause++) policy.noteGaps(80'000);
  CHECK(policy.wantsWholeTrace({}));
  policy.afterWholeTrace({});
  policy.noteGaps(80'000);
  CHECK_FALSE(policy.wantsWholeTrace({}));
}

TEST_CASE("The pool gives each block once, and knows which are not zero") {
  Space space(64 << 20);
  BlockPool pool(space);
  std::mt19937 random(GENERATE(1, 2));
  std::vector<std::pair<BlockIndex, size_t>> held;
  const auto firstByteOf = [&](size_t block) -> char& { return *reinterpret_cast<char*>(space.startOf(block)); };
  constexpr char inUse = 1;
  constexpr char usedBefore = 2;
  size_t blocks = 0;
  for (int step = 0; step < 2000; step++) {
    if (step % 100 == 0) pool.shrinkTo(random() % (pool.residentBytes() + 1));
    if (held.size() > random() % 100) {
      std::swap(held[random() % held.size()], held.back());
      const auto [first, length] = held.back();
      held.pop_back();
      for (size_t i = 0; i < length; i++) firstByteOf(first + i) = usedBefore;
      pool.give(first, length);
      blocks -= length;
      continue;
    }
    const size_t length = 1 + (random() % (random() % 4 == 0 ? 40 : 3));
    const BlockPool::Run run = pool.take(length);
    REQUIRE(run.first != noBlock);
    for (size_t i = 0; i < length; i++) {
      const char was = std::exchange(firstByteOf(run.first + i), inUse);
      REQUIRE((was == 0 || (was == usedBefore && i < run.dirty)));
    }
    held.emplace_back(run.first, length);
    blocks += length;
    REQUIRE(pool.occupiedBytes() == blocks * blockBytes);
  }
}

}  // namespace
}  // namespace thresher::generational
