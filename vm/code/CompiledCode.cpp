#include "vm/code/CompiledCode.h"

#include <algorithm>
#include <utility>

#include "vm/code/MachineCode.h"
#include "vm/heap/Heap.h"
#include "vm/objects/Class.h"

namespace thresher {
namespace {

// A buffer does not start its cell. So a frame keeps it, but not the entry slot of a method that is a scanned cell.
constexpr size_t offsetInCell = cellAlignment;

const void* cellOf(const CompiledCode* buffer) { return reinterpret_cast<const char*>(buffer) - offsetInCell; }

}  // namespace

// All compiled code. Installed code lives while all its weak referents do.
class CodeTable final : public heap::WeakTable {
 public:
  static CodeTable& instance() {
    static CodeTable* const table = [] {
      auto* created = new CodeTable;
      heap::addWeakTable(*created);
      return created;
    }();
    return *table;
  }

  void add(CompiledCode& buffer) {
    CodeDescription& code = *buffer.description;
    code.buffer_ = &buffer;
    heap::withoutCollection([&] {
      code.next_ = std::exchange(live_, &code);
      heap::tenure(cellOf(&buffer));
    });
  }

  static void install(CodeDescription& code, std::atomic<Code*>& entrySlot) {
    heap::withoutCollection([&] {
      if (!recordAssumptions(*code.buffer_, code.assumptions)) return;
      code.entrySlot_ = &entrySlot;
      code.replaced_ = entrySlot.exchange(code.buffer_, std::memory_order_release);
    });
  }

  static bool revoke(CodeDescription& code) {
    bool wasInstalled = false;
    heap::withoutCollection([&] { wasInstalled = uninstall(code); });
    return wasInstalled;
  }

  void forEach(FunctionRef<void(CompiledCode&)> visit) const {
    heap::withoutCollection([&] {
      for (const CodeDescription* code = live_; code != nullptr; code = code->next_) visit(*code->buffer_);
    });
  }

  bool trace() override {
    bool traced = false;
    for (const CodeDescription* code = live_; code != nullptr; code = code->next_) {
      if (code->entrySlot_ == nullptr || heap::isLive(cellOf(code->buffer_))) continue;
      if (!std::ranges::all_of(code->weakReferents, heap::isLive)) continue;
      heap::traceFrom(cellOf(code->buffer_));
      traced = true;
    }
    return traced;
  }

  void sweep() override {
    for (CodeDescription** link = &live_; *link != nullptr;) {
      CodeDescription& code = **link;
      if (heap::isLive(cellOf(code.buffer_))) {
        link = &code.next_;
        continue;
      }
      uninstall(code);
      forgetAssumptions(*code.buffer_, code.assumptions);
      *link = std::exchange(code.next_, dead_);
      dead_ = &code;
    }
  }

  void sweepYoung() override {}

  // A thread stops only where a frame record holds its code, so no thread is inside code that was found dead.
  void release() override {
    CodeDescription* dead = nullptr;
    heap::withoutCollection([&] { dead = std::exchange(dead_, nullptr); });
    while (dead != nullptr) delete std::exchange(dead, dead->next_);
  }

 private:
  static bool uninstall(CodeDescription& code) {
    if (code.entrySlot_ == nullptr) return false;
    std::exchange(code.entrySlot_, nullptr)->store(code.replaced_, std::memory_order_release);
    return true;
  }

  CodeDescription* live_ = nullptr;
  CodeDescription* dead_ = nullptr;
};

CodeDescription::~CodeDescription() { freeMachineCode(machineCode); }

CompiledCode* CompiledCode::create(Entry entry, Method& method, std::unique_ptr<CodeDescription> description,
                                   std::span<void* const> slots) {
  void* cell = heap::allocateCell(offsetInCell + sizeof(CompiledCode) + slots.size_bytes(), CellKind::Scanned);
  if (cell == nullptr) return nullptr;
  auto* code = new (static_cast<char*>(cell) + offsetInCell) CompiledCode{{entry, &method}, description.release()};
  std::ranges::copy(slots, code->slots());
  CodeTable::instance().add(*code);
  return code;
}

void CompiledCode::install(std::atomic<Code*>& entrySlot) {
  CodeTable::install(*description, entrySlot);
  heap::keepAlive(this);
}

bool CompiledCode::revoke() {
  const bool wasInstalled = CodeTable::revoke(*description);
  heap::keepAlive(this);
  return wasInstalled;
}

void CompiledCode::invalidate() {
  std::atomic_ref(isStale).store(true, std::memory_order_relaxed);
  revoke();
}

void invalidateCodeOf(const std::unordered_set<const Method*>& methods, bool (*mayHaveIntrinsic)(const Method&)) {
  // An intrinsic leaves no position.
  std::unordered_set<const void*> replaceable;
  for (const Method* method : methods) {
    if (mayHaveIntrinsic(*method)) replaceable.insert(method);
  }
  CodeTable::instance().forEach([&](CompiledCode& code) {
    const CodeDescription& parts = *code.description;
    if (std::ranges::any_of(parts.positions, [&](const InlinedPosition& at) { return methods.contains(at.method); }) ||
        (!replaceable.empty() && std::ranges::any_of(parts.refs, [&](void* ref) { return replaceable.contains(ref); })))
      code.invalidate();
  });
}

CodeUsage codeUsage() {
  CodeUsage usage;
  CodeTable::instance().forEach(
      [&](const CompiledCode& code) { usage = {usage.count + 1, usage.bytes + code.description->machineCode.size()}; });
  return usage;
}

void invalidateAllCode() {
  CodeTable::instance().forEach([](CompiledCode& code) { code.invalidate(); });
}

void renameInStaleCode(const std::unordered_map<const Method*, Method*>& obsolete) {
  const auto rename = [&](auto*& method) {
    const auto found = obsolete.find(static_cast<const Method*>(method));
    if (found != obsolete.end()) method = found->second;
  };
  CodeTable::instance().forEach([&](CompiledCode& code) {
    if (!code.isStale) return;
    for (InlinedPosition& position : code.description->positions) rename(position.method);
    std::ranges::for_each(code.description->refs, rename);
  });
}

}  // namespace thresher
