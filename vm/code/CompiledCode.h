// Machine code holds no address. All that it needs from this process is in the slots of its code buffer, a cell of
// the heap that it receives as its `Code*` argument and records in its frame. So the collector sees what running
// code refers to, and the machine code is freed some time after the buffer dies.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "vm/code/Assumptions.h"
#include "vm/code/FrameMap.h"
#include "vm/objects/Code.h"

namespace thresher {

// A place in the bytecode, and the call that it was inlined into.
struct InlinedPosition {
  static constexpr int32_t outermost = -1;

  Method* method;
  int32_t bci;
  int32_t caller;  // an index into the same list
};

// What the VM needs to know of a piece of compiled code. The compiler derives from it.
struct CodeDescription {
  virtual ~CodeDescription();
  // Before the code is invalidated for it, with the world stopped.
  virtual void noteFalseAssumption(CompiledCode& code, bool mayRecur) = 0;

  std::span<uint8_t> machineCode;          // from allocateMachineCode
  std::vector<InlinedPosition> positions;  // by placeOfCall
  FrameMap frameMap;
  std::span<void*> refs;  // in the code buffer: all that the compilation was told of, and that its exits name
  // Cells that the code must not keep alive. It is uninstalled when any of them is otherwise dead.
  std::vector<const void*> weakReferents;
  std::vector<Assumption> assumptions;

 private:
  friend class CodeTable;
  CompiledCode* buffer_ = nullptr;
  std::atomic<Code*>* entrySlot_ = nullptr;  // null unless installed
  Code* replaced_ = nullptr;
  CodeDescription* next_ = nullptr;
};

struct CompiledCode : Code {
  CodeDescription* description;
  std::atomic<int32_t> countdown{0};  // of calls and iterations, if the code counts them

  bool linksFrame = false;  // for its whole run; otherwise each call and helper links one for it

  // It has inlined a body that has changed since, one of its assumptions is false, or a debugger wants its frames. The
  // code tests this at each poll, and where shark/passes/Freshness.cpp says.
  bool isStale = false;

  void** slots() { return reinterpret_cast<void**>(this + 1); }

  // Null if the heap is full.
  static CompiledCode* create(Entry entry, Method& method, std::unique_ptr<CodeDescription> description,
                              std::span<void* const> slots);

  // Stores this in `entrySlot`, which lives as long as the method and holds no compiled code. It does nothing if one of
  // the code's assumptions is false by now.
  void install(std::atomic<Code*>& entrySlot);
  // Puts back what the entry slot held. Frames that run the code go on doing so. False if it was not installed.
  bool revoke();
  // Revokes it, and has its frames leave for the interpreter. The world is stopped, or the caller has such a frame.
  void invalidate();
};

struct CodeUsage {
  uint64_t count = 0;
  uint64_t bytes = 0;
};
// Of the machine code that is in use.
CodeUsage codeUsage();

// These are for changeBodies, with the world stopped.
// Invalidates the code that has the bytecode of any of the methods, or an intrinsic in its place.
void invalidateCodeOf(const std::unordered_set<const Method*>& methods, bool (*mayHaveIntrinsic)(const Method&));
void invalidateAllCode();
// Stale code then names the second method of each pair for its frames of the first.
void renameInStaleCode(const std::unordered_map<const Method*, Method*>& obsolete);

}  // namespace thresher
