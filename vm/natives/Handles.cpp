#include "vm/natives/Handles.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "vm/heap/Heap.h"
#include "vm/heap/Roots.h"
#include "vm/support/Fatal.h"

namespace thresher {
namespace {

constexpr uint32_t firstLocalCapacity = 64;

// The cells of global or of weak handles. They change under the collector's lock, and a free one is null.
class CellPool final : public heap::WeakTable {
 public:
  explicit CellPool(HandleKind kind) : kind_(kind) {
    if (kind == HandleKind::Weak) heap::addWeakTable(*this);
  }

  Handle take(Object* object) {
    if (object == nullptr) return nullptr;
    Object** cell = nullptr;
    heap::withoutCollection([&] {
      if (free_.empty()) grow();
      cell = free_.back();
      free_.pop_back();
      *cell = object;
    });
    return reinterpret_cast<Handle>(reinterpret_cast<uintptr_t>(cell) | static_cast<uintptr_t>(kind_));
  }

  void giveBack(Handle handle) {
    auto** cell = reinterpret_cast<Object**>(reinterpret_cast<uintptr_t>(handle) & ~handleTagMask);
    heap::withoutCollection([&] {
      // A global handle that is deleted twice must not be handed out twice.
      if (std::exchange(*cell, nullptr) != nullptr || kind_ == HandleKind::Weak) free_.push_back(cell);
    });
  }

  void sweep() override {
    for (Chunk* chunk : chunks_) {
      for (Object*& cell : *chunk) {
        if (!heap::isLive(cell)) cell = nullptr;
      }
    }
  }

 private:
  using Chunk = std::array<Object*, 256>;

  void grow() {
    auto* chunk = kind_ == HandleKind::Weak ? new Chunk() : static_cast<Chunk*>(heap::allocateRoots(sizeof(Chunk)));
    chunks_.push_back(chunk);
    for (Object*& cell : *chunk) free_.push_back(&cell);
  }

  HandleKind kind_;
  std::vector<Chunk*> chunks_;
  std::vector<Object**> free_;
};

template <HandleKind kind>
CellPool& pool() {
  static CellPool& cells = *new CellPool(kind);
  return cells;
}

void growLocals(Thread& thread) {
  if (thread.localCapacity >= UINT32_MAX >> (handleTagBits + 1)) fatal("a thread has too many JNI local references");
  const uint32_t capacity = std::max(firstLocalCapacity, 2 * thread.localCapacity);
  heap::withoutCollection([&] {
    void* grown = std::realloc(static_cast<void*>(thread.locals), capacity * sizeof(Object*));
    if (grown == nullptr) fatal("no native memory for {} JNI local references", capacity);
    thread.locals = static_cast<Object**>(grown);
    thread.localCapacity = capacity;
  });
}

void deleteLocal(Thread& thread, uintptr_t index) {
  if (index >= thread.localCount) return;
  thread.locals[index] = nullptr;
  // A loop that deletes what it makes stays in place.
  while (thread.localCount > 0 && thread.locals[thread.localCount - 1] == nullptr) thread.localCount--;
}

}  // namespace

Handle newLocalHandle(Thread& thread, Object* object) {
  if (object == nullptr) return nullptr;
  if (thread.localCount == thread.localCapacity) growLocals(thread);
  // The count comes first: the collector must see the slot by the time that it alone holds the object.
  const uintptr_t index = thread.localCount++;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread.locals[index] = object;
  return reinterpret_cast<Handle>(index << handleTagBits | static_cast<uintptr_t>(HandleKind::Local));
}

Handle newGlobalHandle(Object* object) { return pool<HandleKind::Global>().take(object); }

Handle newWeakHandle(Object* object) { return pool<HandleKind::Weak>().take(object); }

void deleteHandle(Thread& thread, Handle handle) {
  switch (kindOf(handle)) {
    case HandleKind::Argument: return;
    case HandleKind::Local: return deleteLocal(thread, reinterpret_cast<uintptr_t>(handle) >> handleTagBits);
    case HandleKind::Global: return pool<HandleKind::Global>().giveBack(handle);
    case HandleKind::Weak: return pool<HandleKind::Weak>().giveBack(handle);
  }
}

}  // namespace thresher
