#include "shark/driver/Installation.h"

#include <fmt/core.h>

#include "shark/host/Placement.h"
#include "shark/support/Description.h"
#include "shark/support/Helpers.h"
#include "vm/code/MachineCode.h"
#include "vm/code/Observers.h"
#include "vm/safepoints/Safepoints.h"

namespace thresher::shark {

uint64_t nextCompilationNumber() {
  static std::atomic<uint64_t> last{0};
  return ++last;
}

std::string nameOf(const Task& task) {
  return task.loop ? fmt::format("{}%{}", task.method->qualifiedName(), *task.loop) : task.method->qualifiedName();
}

std::string installProduct(const Task& task, uint64_t number, Product product, const Oracle& oracle) {
  Method& method = *task.method;
  Placement placed;
  whileBlocked([&] { placed = place(product.image); });
  if (placed.entry == nullptr) return placed.error;
  auto description = std::make_unique<Description>(Identity{number, &method, task.loop, task.tier}, *task.entryPoint);
  description->machineCode = placed.memory;
  description->frameMap = product.image.frameMap;
  description->positions.reserve(product.positions.size());
  for (const Position& position : product.positions)
    description->positions.push_back({&oracle.method(position.method), position.bci, position.caller});
  description->exits = std::move(product.exits);
  description->weakReferents = oracle.weakReferents();
  std::vector<void*> slots{helperTable()};
  slots.reserve(1 + product.loaded.size() + oracle.slots().size());
  for (const Ref ref : product.loaded) slots.push_back(oracle.slots()[static_cast<size_t>(ref)]);
  description->firstRef = static_cast<uint32_t>(slots.size());
  slots.insert(slots.end(), oracle.slots().begin(), oracle.slots().end());
  whileBlocked([&] {
    publishMachineCode(placed.memory);
    for (CodeObserver* observer : codeObservers) {
      observer->placed({method, nameOf(task), task.tier == Tier::Optimized, placed.memory, placed.entry,
                        placed.memory.subspan(product.image.unwindOffset, product.image.unwindSize)});
    }
  });

  CompiledCode* code =
      CompiledCode::create(reinterpret_cast<Entry>(placed.entry), method, std::move(description), slots);
  if (code == nullptr) return {};
  code->linksFrame = product.linksFrame;
  History& history = History::of(method);
  if (!task.loop && task.tier == Tier::Optimized)
    history.compiledSize.store(product.nodeCount, std::memory_order_relaxed);
  if (Code* old = task.entrySlot().load(std::memory_order_acquire); old != nullptr && old != &method.interpreted)
    static_cast<CompiledCode*>(old)->revoke();
  history.heat.store(0, std::memory_order_relaxed);
  task.entryPoint->nextRecall.store(0, std::memory_order_relaxed);
  code->install(task.entrySlot());
  return {};
}

}  // namespace thresher::shark
