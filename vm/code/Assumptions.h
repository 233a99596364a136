// What compiled code takes for granted and does not test: that no linked class overrides a method, or that a call site
// has a certain target. Whoever makes that false also makes the code stale, before anything can show the change.
#pragma once

#include <atomic>
#include <span>

#include "vm/objects/Class.h"

namespace thresher {

struct CompiledCode;

struct Assumption {
  static Assumption notOverridden(Method& method) { return {&method, nullptr}; }
  static Assumption hasTarget(Object& site, Object& target) { return {&site, &target}; }

  [[nodiscard]] bool holds() const;
  bool operator==(const Assumption&) const = default;

  void* subject;
  Object* target;  // the code's slots keep both in place
};

// The collector's lock is held in these two. The first changes nothing if an assumption has already become false.
[[nodiscard]] bool recordAssumptions(CompiledCode& code, std::span<const Assumption> assumptions);
void forgetAssumptions(CompiledCode& code, std::span<const Assumption> assumptions);

// These may stop the world. The first is for a class that is about to be linked, and so has no instance yet.
void noteOverrides(Class& type);
void changeTarget(Object& site, Object* target, std::memory_order order);

}  // namespace thresher
