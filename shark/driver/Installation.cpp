#include "shark/driver/Installation.h"

#include <fmt/core.h>

#include "shark/driver/Shark.h"
#include "shark/host/Placement.h"
#include "shark/support/Description.h"
#include "shark/support/Helpers.h"
#include "vm/code/MachineCode.h"
#include "vm/code/Observers.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Clock.h"

namespace thresher::shark {

namespace {
std::atomic<uint64_t> lastNumber{0};
}

uint64_t nextCompilationNumber() { return ++lastNumber; }
uint64_t installedCodeCount() { return lastNumber; }

std::string nameOf(const Task& task) {
  return task.loop ? fmt::format("{}%{}", task.method->qualifiedName(), *task.loop) : task.method->qualifiedName();
}

std::string InstallationBatch::add(const Task& task, uint64_t number, CompiledMethod compiled, const Oracle& oracle) {
  Method& method = *task.method;
  Placement placed;
  whileBlocked([&] { placed = place(compiled.image); });
  if (placed.entry == nullptr) return placed.error;
  auto description = std::make_unique<Description>(Identity{number, &method, task.loop, task.tier, compiled.isDraft},
                                                   *task.entryPoint);
  description->machineCode = placed.memory;
  description->frameMap = compiled.image.frameMap;
  description->positions.reserve(compiled.positions.size());
  for (const Position& position : compiled.positions)
    description->positions.push_back({&oracle.method(position.method), position.bci, position.caller});
  description->exits = std::move(compiled.exits);
  description->weakReferents = oracle.weakReferents();
  description->assumptions = oracle.assumptions();
  std::vector<void*> slots{helperTable()};
  slots.reserve(1 + compiled.loaded.size() + oracle.slots().size());
  for (const auto& [ref, isCompressed] : compiled.loaded) {
    void* address = oracle.slots()[static_cast<size_t>(ref)];
    slots.push_back(isCompressed != 0 ? fromSlot<void*>(compress(address)) : address);
  }
  const size_t firstRef = slots.size();
  slots.insert(slots.end(), oracle.slots().begin(), oracle.slots().end());
  whileBlocked([&] {
    flushMachineCode(placed.memory);
    for (CodeObserver* observer : codeObservers) {
      observer->placed({method, nameOf(task), task.tier == Tier::Optimized, placed.memory, placed.entry,
                        placed.memory.subspan(compiled.image.unwindOffset, compiled.image.unwindSize)});
    }
  });

  CompiledCode* code =
      CompiledCode::create(reinterpret_cast<Entry>(placed.entry), method, std::move(description), slots);
  if (code == nullptr) return {};
  code->linksFrame = compiled.linksFrame;
  code->description->refs = {code->slots() + firstRef, oracle.slots().size()};
  ready_.push_back({task, code});
  return {};
}

void InstallationBatch::install() {
  if (!ready_.empty()) whileBlocked([] { publishMachineCode(); });
  for (const auto& [task, code] : ready_) {
    History& history = History::of(*task.method);
    if (Code* old = task.entrySlot().load(std::memory_order_acquire);
        old != nullptr && old != &task.method->interpreted)
      static_cast<CompiledCode*>(old)->revoke();
    history.hotness.store(0, std::memory_order_relaxed);
    history.hotSince.store(monotonicNanos(), std::memory_order_relaxed);
    task.entryPoint->nextLookup.store(0, std::memory_order_relaxed);
    code->install(task.entrySlot());
  }
  ready_.clear();
}

}  // namespace thresher::shark
