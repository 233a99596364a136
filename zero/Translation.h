// The form that Zero runs: operations on registers, each starting with the address of its handler.
//
// A frame's registers are the method's locals, then the ZeroFrame itself, then the operand stack. The arguments of
// a call are at the top of the caller's operand stack, and become the callee's first locals where they stand.
//
// An operation is rewritten in place once its operand is resolved. Nothing orders another thread's reading of the
// new handler and of the operand, so every handler takes a zero operand to mean "not resolved yet".
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <forward_list>
#include <map>
#include <memory>
#include <vector>

#include "vm/code/Profile.h"
#include "vm/objects/Method.h"
#include "vm/objects/Object.h"
#include "vm/support/FixedArray.h"
#include "vm/threads/Frame.h"
#include "zero/Opcodes.h"

namespace thresher::zero {

// By Opcode; set by install().
inline const void* const* handlers = nullptr;

struct Operation {
  uint16_t bci = 0;  // first: see Frame::position
  uint16_t a = 0;
  uint16_t b = 0;
  uint16_t c = 0;
  const void* handler = nullptr;
  struct Pair {
    int32_t x;
    int32_t y;
  };
  union {
    Slot bits = 0;
    void* pointer;
    Pair pair;
  };

  void become(Opcode opcode) {
    std::atomic_ref(handler).store(handlers[static_cast<size_t>(opcode)], std::memory_order_relaxed);
  }
  bool is(Opcode opcode) {
    return std::atomic_ref(handler).load(std::memory_order_relaxed) == handlers[static_cast<size_t>(opcode)];
  }
  // It may stand for "the class is initialised", and so orders more than what is read through it.
  template <class T>
  T* resolved() {
    return static_cast<T*>(std::atomic_ref(pointer).load(std::memory_order_acquire));
  }
  void resolve(const void* operand) {
    std::atomic_ref(pointer).store(const_cast<void*>(operand), std::memory_order_release);
  }
  int32_t fieldOffset() { return std::atomic_ref(pair.x).load(std::memory_order_relaxed); }
  Operation* jumpTarget() { return reinterpret_cast<Operation*>(reinterpret_cast<char*>(this) + pair.x); }
};

struct SwitchTable {
  std::vector<int32_t> keys;        // ascending
  std::vector<Operation*> targets;  // then the default
};

// At one operation.
struct DeadRegisters {
  std::vector<uint16_t> always;
  std::vector<uint16_t> unread;  // locals that hold a reference which the method will not read again
};

struct Translation final : Attachment {
  struct Label {
    uint16_t bci;
    uint16_t stackDepth;
    uint32_t operation;
  };

  ~Translation() override { delete plain.load(std::memory_order_acquire); }

  // Null unless every operand is in its own register at that bci.
  [[nodiscard]] const Label* labelAt(uint32_t bci) const;
  Operation* operationAt(uint32_t bci) { return &operations[labelAt(bci)->operation]; }
  // In a plain translation: the operation that makes the call at that bci.
  Operation* callAt(uint32_t bci) { return operationAt(bci) + (isWatched ? 1 : 0); }

  // Most methods run only a few times. So one that has no loop counts where nobody looks, until it is given a profile.
  [[nodiscard]] bool awaitsProfile() const;
  void countInProfileOf(Method& method);
  [[nodiscard]] BranchCounts* branches() const { return branchCounts.load(std::memory_order_acquire); }
  [[nodiscard]] TypeCounts* types() const { return typeCounts.load(std::memory_order_acquire); }

  FixedArray<Operation> operations;
  uint32_t localCount = 0;
  uint32_t registerCount = 0;
  std::atomic<BranchCounts*> branchCounts{nullptr};
  std::atomic<TypeCounts*> typeCounts{nullptr};
  FixedArray<Label> labels;
  std::forward_list<SwitchTable> switches;
  std::unique_ptr<Attachment> nativeCall;
  // A slower form with a label at every instruction, made if compiled code ever hands a frame back.
  std::atomic<Translation*> plain{nullptr};
  ProfileSize profileSize;
  bool hasLoop = false;
  bool isPlain = false;
  bool isWatched = false;       // as the plain one is in a debuggable VM
  bool isTrapped = false;       // its operations are no longer rewritten
  bool checksMonitors = false;  // see UnstructuredLocking.h
  // Where collections have found a frame. Null until one does.
  std::unique_ptr<std::map<const Operation*, DeadRegisters>> deadRegisters;
};

struct ZeroFrame : InterpretedFrame {
  Translation* translation;
  Object* lock;  // what a synchronized method holds, or null

  // Exactly its words: the collector would scan any padding, which is never written.
  static constexpr uint32_t slots = 6 * sizeof(void*) / sizeof(Slot);
  Slot* operandStack() { return reinterpret_cast<Slot*>(this) + slots; }
  [[nodiscard]] Operation* operation() const { return reinterpret_cast<Operation*>(position); }
};
static_assert(sizeof(ZeroFrame) == ZeroFrame::slots * sizeof(Slot));

}  // namespace thresher::zero
