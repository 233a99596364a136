// What the interpreter and quickly compiled code saw a method do, for the compiler to speculate on. Threads update it
// without locks: a lost count costs nothing, since every speculation is guarded. It holds classes weakly.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "vm/classfile/Bytecodes.h"
#include "vm/objects/Method.h"
#include "vm/support/FixedArray.h"

namespace thresher {

class Counter {
 public:
  void increment() { count_.store(get() + 1, std::memory_order_relaxed); }
  void reset(uint32_t count = 0) { count_.store(count, std::memory_order_relaxed); }
  [[nodiscard]] uint32_t get() const { return count_.load(std::memory_order_relaxed); }

 private:
  std::atomic<uint32_t> count_{0};
};

// A switch has one for each case, then one for its default, and uses only `taken`.
struct BranchCounts {
  Counter taken;
  Counter notTaken;
};

// The receivers of a call, or the operands of a type test. Null counts among the others.
struct TypeCounts {
  static constexpr unsigned width = 4;
  static constexpr uint32_t reviewInterval = 128;

  void record(Class& type) {
    for (unsigned i = 0; i < width; i++) {
      Class* known = classes[i].load(std::memory_order_relaxed);
      if (known != &type && known != nullptr) continue;
      if (known == nullptr) classes[i].store(&type, std::memory_order_release);
      counts[i].increment();
      return;
    }
    others.increment();
    if (others.get() % reviewInterval == 0) [[unlikely]]
      review(type);
  }
  // The first classes seen need not be the common ones, so a rare one is replaced by a sample of the others.
  void review(Class& sample);

  std::array<std::atomic<Class*>, width> classes{};
  std::array<Counter, width> counts;
  Counter others;
};

// The receivers of one call in a method that is inlined into the profile's own. The callee's profile mixes those of all
// its callers. Code only stores each receiver's class in `latest`, and Profile::takeSamples counts that now and then.
struct ContextCounts {
  uint32_t context;  // a hash of the calls that lead there
  ContextCounts* next;
  std::atomic<Class*> latest{nullptr};
  TypeCounts samples;
};

// Instructions have their counts in the order of the bytecode, whether they can be reached or not.
struct ProfileSize {
  static constexpr uint16_t none = UINT16_MAX;

  // Gives the index of the next instruction's counts, among the branches' or among the types', if it has any.
  uint16_t add(const Instruction& instruction) {
    using enum Bytecode;
    const Bytecode bytecode = instruction.bytecode();
    if (instruction.isConditionalBranch() || instruction.isSwitch())
      return std::exchange(branches, branches + instruction.caseCount() + 1);
    const bool hasTypes =
        bytecode == invokevirtual || bytecode == invokeinterface || bytecode == checkcast || bytecode == instanceof;
    return hasTypes ? types++ : none;
  }

  uint16_t branches = 0;
  uint16_t types = 0;
};

class Profile final : public Attachment {
 public:
  // Rare things that happened at a bci.
  enum Event : uint8_t {
    Threw = 1,              // the instruction itself raised an exception
    Caught = 2,             // a handler that starts here ran
    SpeculationFailed = 4,  // a guard on this instruction failed, for a reason that the counts do not show
    HoistFailed = 8,        // a check hoisted out of the loop that starts here did not hold
    RanLong = 16,           // that loop had more rounds than may pass without a poll
    TypedArray = 32,        // an aastore's array was not an Object[]
    WasUnresolved = 64,     // compiled code left for the interpreter to resolve the operand
  };

  // The method's profile, made on first use. The method has bytecode.
  static Profile& of(Method& method);
  static Profile& of(Method& method, ProfileSize size);
  // Null if the method has none yet.
  static Profile* find(const Method& method) {
    return static_cast<Profile*>(method.profile.load(std::memory_order_acquire));
  }
  ~Profile() override;

  // The index, in `branches` or `types`, of the counts of the instruction at `bci`.
  [[nodiscard]] uint16_t indexAt(uint32_t bci) const;

  void note(uint32_t bci, Event event) {
    if ((eventsAt(bci) & event) == 0) events_[bci].fetch_or(event, std::memory_order_relaxed);
  }
  [[nodiscard]] uint8_t eventsAt(uint32_t bci) const { return events_[bci].load(std::memory_order_relaxed); }

  // Null if there is none.
  [[nodiscard]] ContextCounts* findContext(uint32_t context) const;
  // Made on first use, by one thread at a time.
  ContextCounts& context(uint32_t context);
  // False if there were none to take.
  bool takeSamples();

  FixedArray<BranchCounts> branches;
  FixedArray<TypeCounts> types;
  Counter compiledCalls;

 private:
  friend class ProfileTable;

  struct Site {
    uint16_t bci;
    uint16_t index;
  };

  Profile(const MethodInfo& method, ProfileSize size);

  [[nodiscard]] ContextCounts* firstContext() const { return contexts_.load(std::memory_order_acquire); }
  [[nodiscard]] bool recordsClasses() const { return !types.empty() || firstContext() != nullptr; }

  uint32_t placeInTable_ = 0;
  std::atomic<ContextCounts*> contexts_{nullptr};
  const MethodInfo& method_;
  // Only the compiler asks for these.
  mutable std::once_flag hasSites_;
  mutable FixedArray<Site> sites_;
  FixedArray<std::atomic<uint8_t>> events_;
};

}  // namespace thresher
