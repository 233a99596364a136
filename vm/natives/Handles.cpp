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
      hasRecent_ = true;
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

  void forEach(FunctionRef<void(Object&)> visit) const {
    for (const Chunk* chunk : chunks_) {
      for (Object* object : *chunk) {
        if (object != nullptr) visit(*object);
      }
    }
  }

  [[nodiscard]] bool isInUse(Handle handle) const {
    auto** cell = reinterpret_cast<Object**>(reinterpret_cast<uintptr_t>(handle) & ~handleTagMask);
    const auto holds = [&](Chunk* chunk) {
      return !std::less()(cell, chunk->begin()) && std::less()(cell, chunk->end());
    };
    bool found = false;
    heap::withoutCollection([&] {
      found =
          std::ranges::any_of(chunks_, holds) && (*cell != nullptr || std::ranges::find(free_, cell) == free_.end());
    });
    return found;
  }

  void pinYoung() override {
    if (hasRecent_) forEach([](Object& object) { heap::pin(object); });
  }

  void sweep() override {
    for (Chunk* chunk : chunks_) {
      for (Object*& cell : *chunk) {
        if (!heap::isLive(cell)) cell = nullptr;
      }
    }
    hasRecent_ = false;
  }

  void sweepYoung() override {
    if (hasRecent_) sweep();
  }

 private:
  using Chunk = std::array<Object*, 256>;

  void grow() {
    auto* chunk = kind_ == HandleKind::Weak ? new Chunk() : static_cast<Chunk*>(heap::allocateRoots(sizeof(Chunk)));
    chunks_.push_back(chunk);
    for (Object*& cell : *chunk) free_.push_back(&cell);
  }

  HandleKind kind_;
  bool hasRecent_ = false;  // one has been taken since the last sweep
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
  void* grown = std::realloc(static_cast<void*>(thread.locals), capacity * sizeof(Object*));
  if (grown == nullptr) fatal("no native memory for {} JNI local references", capacity);
  thread.locals = static_cast<Object**>(grown);
  thread.localCapacity = capacity;
}

void deleteLocal(Thread& thread, uintptr_t index) {
  if (index >= thread.localCount || std::exchange(thread.locals[index], nullptr) == nullptr) return;
  std::vector<uint32_t>& deleted = thread.deletedLocals;
  if (index < thread.localFloor) {
    // An outer frame's slots stay before those of the frames inside it.
    const auto lower = std::find_if(deleted.rbegin(), deleted.rend(), [&](uint32_t other) { return other < index; });
    deleted.insert(lower.base(), index);
  } else {
    index + 1 == thread.localCount ? void(thread.localCount--) : deleted.push_back(index);
  }
}

uint32_t takeLocalSlot(Thread& thread) {
  // A native method may have returned without popping its frames.
  thread.localFloor = std::min(thread.localFloor, thread.localCount);
  for (std::vector<uint32_t>& deleted = thread.deletedLocals;
       !deleted.empty() && deleted.back() >= thread.localFloor;) {
    const uint32_t index = deleted.back();
    deleted.pop_back();
    if (index < thread.localCount) return index;  // or else its frame has ended
  }
  if (thread.localCount == thread.localCapacity) growLocals(thread);
  return thread.localCount++;
}

// Stands among the local references where a frame begins, and holds the floor of the one before. No object is odd.
Object* frameMarker(uint32_t floor) { return reinterpret_cast<Object*>(uintptr_t{floor} << 1 | 1); }

}  // namespace

Handle newLocalHandle(Thread& thread, Object* object) {
  if (object == nullptr) return nullptr;
  VM_CHECK(!thread.mutator.isSafe());
  const uintptr_t index = takeLocalSlot(thread);
  thread.locals[index] = object;
  return reinterpret_cast<Handle>(index << handleTagBits | static_cast<uintptr_t>(HandleKind::Local));
}

void pushLocalFrame(Thread& thread) {
  const uint32_t outerFloor = std::exchange(thread.localFloor, thread.localCount);
  const uint32_t index = takeLocalSlot(thread);
  thread.locals[index] = frameMarker(outerFloor);
  thread.localFloor = index + 1;
}

void popLocalFrame(Thread& thread) {
  for (uint32_t index = thread.localCount; index-- > 0;) {
    const auto bits = reinterpret_cast<uintptr_t>(thread.locals[index]);
    if (bits % 2 == 0) continue;
    thread.localCount = index;
    thread.localFloor = bits >> 1;
    return;
  }
}

Handle newGlobalHandle(Object* object) { return pool<HandleKind::Global>().take(object); }

Handle newWeakHandle(Object* object) { return pool<HandleKind::Weak>().take(object); }

void forEachGlobalReference(FunctionRef<void(Object&)> visit) { pool<HandleKind::Global>().forEach(visit); }

bool isInUse(Handle handle) {
  return (kindOf(handle) == HandleKind::Global ? pool<HandleKind::Global>() : pool<HandleKind::Weak>()).isInUse(handle);
}

void deleteHandle(Thread& thread, Handle handle) {
  switch (kindOf(handle)) {
    case HandleKind::Argument: return;
    case HandleKind::Local: return deleteLocal(thread, reinterpret_cast<uintptr_t>(handle) >> handleTagBits);
    case HandleKind::Global: return pool<HandleKind::Global>().giveBack(handle);
    case HandleKind::Weak: return pool<HandleKind::Weak>().giveBack(handle);
  }
}

}  // namespace thresher
