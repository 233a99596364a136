// Boehm builds a free list from one block at a time, and each block costs it several cache misses. So a thread that
// allocates much requests its next list ahead, and a background thread builds it from many blocks.
#include <pthread.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "vm/heap/Collector.h"
#include "vm/safepoints/Event.h"
#include "vm/support/Settings.h"

namespace thresher::heap::refiller {
namespace {

constexpr size_t cacheLineBytes = 64;  // the usual; only a hint depends on it
// A request is for this fraction of the blocks that the list has used lately.
constexpr uint32_t usedPerOrdered = 4;
constexpr uint32_t smallestOrder = 16;
constexpr uint32_t largestOrder = 256;
// So that a list that is little used needs no new block after each collection.
constexpr size_t preservedCells = 32;

struct Order {
  FreeLists* lists;
  size_t index;
  FreeLists::Buffer* buffer;
  uint32_t blocks;
};

auto& orders = *new std::vector<Order>;  // changed under Boehm's lock
Event orderPlaced;

void*& linkOf(void* cell) { return *static_cast<void**>(cell); }

// Boehm mostly hands out the block above next. Its lines then arrive while Boehm waits for its own header.
void prefetchBlockAbove(const void* cell) {
  const char* above = static_cast<const char*>(cell) - (reinterpret_cast<uintptr_t>(cell) % blockBytes) + blockBytes;
  for (size_t offset = 0; offset < blockBytes; offset += cacheLineBytes) __builtin_prefetch(above + offset, 1);
}

// Boehm's lists run downwards. Turned round, neighbouring blocks make one stream for the processor to prefetch.
void* buildList(size_t index, uint64_t blocks) {
  const int kind = boehmKind(static_cast<CellKind>(index / FreeLists::perKind));
  const size_t size = FreeLists::cellBytes(index);
  retention::countTaken(index, blocks);
  void* list = nullptr;
  void** end = &list;
  for (; blocks > 0; blocks--) {
    void* cell = nullptr;
    GC_generic_malloc_many(size, kind, &cell);
    if (cell == nullptr) break;
    prefetchBlockAbove(cell);
    void** const newEnd = &linkOf(cell);
    void* reversed = nullptr;
    while (cell != nullptr) {
      // The next is mostly the neighbour below. Guessing so, no step waits for the load before it.
      char* run = static_cast<char*>(cell);
      for (; reinterpret_cast<uintptr_t>(run) - reinterpret_cast<uintptr_t>(linkOf(run)) == size; run -= size)
        linkOf(run) = std::exchange(reversed, run);
      cell = std::exchange(linkOf(run), std::exchange(reversed, run));
    }
    *std::exchange(end, newEnd) = reversed;
  }
  return list;
}

bool fillNextOrder(uint64_t room) {
  Order order{};
  withoutCollection([&] {
    if (orders.empty()) return;
    order = orders.front();
    orders.erase(orders.begin());
  });
  if (order.lists == nullptr) return false;
  void* list = buildList(order.index, std::min<uint64_t>(order.blocks, room / blockBytes / usedPerOrdered));
  order.buffer->ready.store(list, std::memory_order_release);
  order.buffer->ordered.store(false, std::memory_order_release);
  return true;
}

// This thread works only between collections, so it need not be a mutator.
void* supply(void* /*unused*/) {
  pthread_setname_np(pthread_self(), "GC-supplier");
  for (;;) {
    orderPlaced.take();
    for (bool more = true; more;) betweenCollections([&](uint64_t room) { more = fillNextOrder(room); });
  }
}

bool hasThread() {
  static const bool started = [] {
    pthread_t thread;
    return settings.processorCount > 1 && pthread_create(&thread, nullptr, supply, nullptr) == 0;
  }();
  return started;
}

uint32_t orderSize(uint32_t blocksUsed) { return std::min(blocksUsed / usedPerOrdered, largestOrder); }

}  // namespace

bool deliver(FreeLists& lists, size_t index) {
  FreeLists::Supply& supply = lists.supplies[index];
  const uint32_t used = supply.blocksUsed.load(std::memory_order_relaxed);
  const uint32_t blocks = orderSize(used);
  if (blocks < smallestOrder || !hasThread()) {
    supply.blocksUsed.store(used + 1, std::memory_order_relaxed);
    return false;
  }
  // The busiest lists empty about as fast as the refiller can wake and fill them, so they get a second buffer.
  const size_t buffersInUse = blocks == largestOrder ? supply.buffers.size() : 1;
  for (FreeLists::Buffer& buffer : std::span(supply.buffers).first(buffersInUse)) {
    if (buffer.ordered.load(std::memory_order_acquire)) continue;
    withoutCollection([&] {
      lists.heads[index] = buffer.ready.exchange(nullptr, std::memory_order_acquire);
      buffer.ordered.store(true, std::memory_order_relaxed);
      orders.push_back({&lists, index, &buffer, blocks});
    });
    orderPlaced.give();
    if (lists.heads[index] == nullptr) continue;
    supply.blocksUsed.store(used + blocks, std::memory_order_relaxed);
    return true;
  }
  return false;
}

void preserve(FreeLists& lists) {
  for (void* cell : lists.heads) {
    for (size_t count = 1; cell != nullptr; count++, cell = linkOf(cell)) {
      GC_set_mark_bit(cell);
      if (count == preservedCells) linkOf(cell) = nullptr;
    }
  }
  for (FreeLists::Supply& supply : lists.supplies) {
    for (FreeLists::Buffer& buffer : supply.buffers) buffer.ready.store(nullptr, std::memory_order_relaxed);
    supply.blocksUsed.store(supply.blocksUsed.load(std::memory_order_relaxed) / 2, std::memory_order_relaxed);
  }
}

void close(FreeLists& lists) {
  betweenCollections([&](uint64_t /*room*/) {
    withoutCollection([&] { std::erase_if(orders, [&](const Order& order) { return order.lists == &lists; }); });
    lists.heads = {};
    for (FreeLists::Supply& supply : lists.supplies) {
      for (FreeLists::Buffer& buffer : supply.buffers) {
        buffer.ready.store(nullptr, std::memory_order_relaxed);
        buffer.ordered.store(false, std::memory_order_relaxed);
      }
      supply.blocksUsed.store(0, std::memory_order_relaxed);
    }
  });
}

}  // namespace thresher::heap::refiller
