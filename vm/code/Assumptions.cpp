#include "vm/code/Assumptions.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "vm/code/CompiledCode.h"
#include "vm/heap/Heap.h"
#include "vm/safepoints/Safepoints.h"

namespace thresher {
namespace {

// By subject. Under the collector's lock. Code that has been replaced stays here, since frames may still run it.
auto& dependents = *new std::unordered_map<const void*, std::unordered_set<CompiledCode*>>;

// An entry goes only with the world stopped, so a thread that finds none need not wait for another that did.
// `change` is made when no code that could miss it can run, nor be recorded.
void invalidateDependents(std::span<const void* const> subjects, bool mayChangeAgain, FunctionRef<void()> change) {
  bool hasAny = false;
  heap::withoutCollection([&] {
    hasAny = std::ranges::any_of(subjects, [](const void* subject) { return dependents.contains(subject); });
    if (!hasAny) change();
  });
  if (!hasAny) return;
  const auto invalidate = [&] {
    for (const void* subject : subjects) {
      const auto entry = dependents.extract(subject);
      if (entry.empty()) continue;
      for (CompiledCode* code : entry.mapped()) {  // NOLINT(bugprone-nondeterministic-pointer-iteration-order)
        code->description->noteFalseAssumption(*code, mayChangeAgain);
        code->invalidate();
      }
    }
    change();
  };
  stopTheWorld([&] { heap::withoutCollection(invalidate); }, "Deoptimize");
}

}  // namespace

bool Assumption::holds() const {
  if (target == nullptr) return !static_cast<Method*>(subject)->isOverridden.load(std::memory_order_relaxed);
  return library::CallSite_target.get(*static_cast<Object*>(subject)) == target;
}

bool recordAssumptions(CompiledCode& code, std::span<const Assumption> assumptions) {
  if (!std::ranges::all_of(assumptions, &Assumption::holds)) return false;
  for (const Assumption& each : assumptions) dependents[each.subject].insert(&code);
  return true;
}

void forgetAssumptions(CompiledCode& code, std::span<const Assumption> assumptions) {
  for (const Assumption& each : assumptions) {
    const auto entry = dependents.find(each.subject);
    if (entry != dependents.end() && entry->second.erase(&code) != 0 && entry->second.empty()) dependents.erase(entry);
  }
}

void noteOverrides(Class& type) {
  if (type.super == nullptr || type.isInterface() || type.isArray()) return;
  type.super->hasSubclasses.store(true, std::memory_order_relaxed);
  std::vector<const void*> overridden;
  for (uint32_t index = 0; index < type.super->vtableLength; index++) {
    Method* inherited = type.super->vtable()[index];
    if (inherited == type.vtable()[index]) continue;
    inherited->isOverridden.store(true, std::memory_order_relaxed);
    overridden.push_back(inherited);
  }
  if (!overridden.empty()) invalidateDependents(overridden, false, [] {});
}

void changeTarget(Object& site, Object* target, std::memory_order order) {
  invalidateDependents(std::array<const void*, 1>{&site}, true,
                       [&] { library::CallSite_target.slot(site).store(target, order); });
}

}  // namespace thresher
