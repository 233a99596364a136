#include "shark/backend/DeadSlots.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetFrameLowering.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Instructions.h>

#include "shark/backend/CallSites.h"

namespace thresher::shark {
namespace {

struct SlotEvent {
  enum class Kind : uint8_t { Spill, Reload, UseOfAlloca, Safepoint };

  Kind kind;
  int slot = 0;
  std::optional<uint32_t> site = std::nullopt;
};

using SlotEvents = std::vector<std::vector<SlotEvent>>;  // by block

// LLVM may join the loads of neighbouring arguments into one, which names only the first.
bool readsOnlyItsSlot(const llvm::MachineInstr& instruction, int64_t slotBytes) {
  if (!instruction.mayLoad() || instruction.mayStore() || !instruction.hasOneMemOperand()) return false;
  const llvm::LocationSize size = instruction.memoperands().front()->getSize();
  return size.hasValue() && !size.isScalable() && std::cmp_less_equal(size.getValue().getFixedValue(), slotBytes);
}

// Slots are numbered from the function's lowest frame index.
SlotEvents findEvents(const llvm::MachineFunction& function, llvm::BitVector& keptEverywhere) {
  using enum SlotEvent::Kind;
  const llvm::MachineFrameInfo& frame = function.getFrameInfo();
  SlotEvents events(function.getNumBlockIDs());
  for (const llvm::MachineBasicBlock& block : function) {
    std::vector<SlotEvent>& list = events[block.getNumber()];
    for (const llvm::MachineInstr& instruction : block.instrs()) {
      // A call may read its target from a slot. That is before it is under way.
      for (const llvm::MachineOperand& operand : instruction.operands()) {
        if (!operand.isFI()) continue;
        const int index = operand.getIndex();
        const int slot = index - frame.getObjectIndexBegin();
        if (index < 0 && !readsOnlyItsSlot(instruction, frame.getObjectSize(index)))
          keptEverywhere.set(0, frame.getNumFixedObjects());
        if (keptEverywhere[slot]) continue;
        if (index >= 0 && !frame.isSpillSlotObjectIndex(index)) {
          list.push_back({UseOfAlloca, slot});
        } else if (instruction.mayLoad() || instruction.isCall()) {
          list.push_back({Reload, slot});
        } else if (instruction.mayStore()) {
          list.push_back({Spill, slot});
        } else {
          keptEverywhere.set(slot);
        }
      }
      if (isSafepoint(instruction)) list.push_back({.kind = Safepoint, .site = siteOf(instruction)});
    }
  }
  return events;
}

// Solves a problem of data flow whose meet is union, and then shows each safepoint the set that reaches it.
// `neighbours` gives the blocks that flow into one, and `transfer` takes a set through a block.
template <class Order, class Neighbours, class Transfer>
void flow(const Order& order, size_t blocks, unsigned slots, Neighbours neighbours, Transfer transfer) {
  std::vector<llvm::BitVector> results(blocks);
  llvm::BitVector set(slots);
  const auto visit = [&](const llvm::MachineBasicBlock& block, bool isFinal) {
    set.reset();
    for (const llvm::MachineBasicBlock* each : neighbours(block)) set |= results[each->getNumber()];
    transfer(block, set, isFinal);
    llvm::BitVector& result = results[block.getNumber()];
    const bool grew = set.test(result);
    if (grew) result = set;
    return grew;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const llvm::MachineBasicBlock* block : order) changed |= visit(*block, false);
  }
  for (const llvm::MachineBasicBlock* block : order) visit(*block, true);
}

// The bytes between the lowest slot and the outgoing arguments that only align the stack pointer.
int64_t paddingBelow(const llvm::MachineFunction& function, int lowest) {
  const llvm::TargetSubtargetInfo& target = function.getSubtarget();
  const llvm::TargetFrameLowering& lowering = *target.getFrameLowering();
  if (!lowering.hasReservedCallFrame(function)) return 0;
  llvm::Register base;
  const int64_t offset = lowering.getFrameIndexReferencePreferSP(function, lowest, base, true).getFixed();
  if (base != target.getTargetLowering()->getStackPointerRegisterToSaveRestore()) return 0;
  const int64_t gap = offset - static_cast<int64_t>(function.getFrameInfo().getMaxCallFrameSize());
  // A larger gap is the target's own, as the area in which a callee saves registers on s390x.
  return gap > 0 && std::cmp_less(gap, lowering.getStackAlign().value()) ? gap : 0;
}

struct Extent {
  int64_t start;
  int64_t end;
  int slot;
};

std::vector<Extent> extentsOf(const llvm::MachineFrameInfo& frame) {
  std::vector<Extent> extents;
  for (int slot = frame.getObjectIndexBegin(); slot < frame.getObjectIndexEnd(); slot++) {
    if (frame.isDeadObjectIndex(slot)) continue;
    // A slot whose size depends on the processor's vectors has no constant offset.
    if (frame.getStackID(slot) != 0 || frame.isVariableSizedObjectIndex(slot)) return {};
    extents.push_back({frame.getObjectOffset(slot), frame.getObjectOffset(slot) + frame.getObjectSize(slot), slot});
  }
  std::ranges::sort(extents, {}, &Extent::start);
  return extents;
}

// In a realigned frame, the distance between an argument and a local differs from call to call.
bool lieAtFixedDistance(const llvm::MachineFunction& function, int slot, int other) {
  const auto originOf = [&](int index) {
    llvm::Register base;
    const llvm::StackOffset offset =
        function.getSubtarget().getFrameLowering()->getFrameIndexReferencePreferSP(function, index, base, true);
    return std::pair(base, offset.getFixed() - function.getFrameInfo().getObjectOffset(index));
  };
  return !function.getSubtarget().getRegisterInfo()->hasStackRealignment(function) && originOf(slot) == originOf(other);
}

}  // namespace

DeadSlots::DeadSlots(const llvm::MachineFunction& function)
    : firstSlot_(function.getFrameInfo().getObjectIndexBegin()) {
  using enum SlotEvent::Kind;
  const llvm::MachineFrameInfo& frame = function.getFrameInfo();
  const unsigned slots = frame.getNumObjects();
  keptEverywhere_.resize(slots);
  arguments_.resize(slots);
  for (int slot = firstSlot_; slot < 0; slot++) {
    const bool isArgument = !frame.isDeadObjectIndex(slot) && !frame.isSpillSlotObjectIndex(slot) &&
                            frame.isImmutableObjectIndex(slot) && frame.getObjectOffset(slot) >= 0;
    arguments_[slot - firstSlot_] = isArgument;
  }
  for (int slot = 0; slot < frame.getObjectIndexEnd(); slot++) {
    if (frame.isDeadObjectIndex(slot) || frame.isSpillSlotObjectIndex(slot)) continue;
    const llvm::AllocaInst* alloca = frame.getObjectAllocation(slot);
    if (alloca != nullptr && alloca->getName() == frameRecordName) record_ = slot;
    // In a large frame, one alloca may be addressed through the index of another.
    if (slot == record_ || frame.getUseLocalStackAllocationBlock()) keptEverywhere_.set(slot - firstSlot_);
  }
  if (!record_) return;

  const SlotEvents events = findEvents(function, keptEverywhere_);
  const auto step = [&](const SlotEvent& event, SlotEvent::Kind starts, llvm::BitVector& set, bool isFinal) {
    if (event.kind == starts) set.set(event.slot);
    if (event.kind == Spill) set.reset(event.slot);
    if (event.kind == Safepoint && isFinal) (event.site ? kept_[*event.site] : keptEverywhere_) |= set;
  };
  const llvm::ReversePostOrderTraversal<const llvm::MachineFunction*> order(&function);
  flow(
      llvm::reverse(order), events.size(), slots, [](const auto& block) { return block.successors(); },
      [&](const auto& block, llvm::BitVector& live, bool isFinal) {
        for (const SlotEvent& event : llvm::reverse(events[block.getNumber()])) step(event, Reload, live, isFinal);
      });
  const auto usesAlloca = [](const auto& list) { return std::ranges::count(list, UseOfAlloca, &SlotEvent::kind) != 0; };
  if (llvm::none_of(events, usesAlloca)) return;
  flow(
      order, events.size(), slots, [](const auto& block) { return block.predecessors(); },
      [&](const auto& block, llvm::BitVector& used, bool isFinal) {
        for (const SlotEvent& event : events[block.getNumber()]) step(event, UseOfAlloca, used, isFinal);
      });
}

FrameMap DeadSlots::mapOf(const llvm::MachineFunction& function) const {
  if (!record_ || kept_.empty()) return {};
  const llvm::MachineFrameInfo& frame = function.getFrameInfo();
  const std::vector<Extent> extents = extentsOf(frame);
  if (extents.empty()) return {};
  // The others came with the prologue, or belong to the caller.
  const auto isLocal = [&](const Extent& each) {
    return each.slot >= 0 && std::cmp_less(each.slot - firstSlot_, keptEverywhere_.size());
  };
  const auto isOwned = [&](const Extent& each) {
    if (each.slot >= 0 || each.slot < firstSlot_) return isLocal(each);
    return arguments_[each.slot - firstSlot_] && lieAtFixedDistance(function, each.slot, *record_);
  };

  const bool isByByte = llvm::any_of(extents, [](const Extent& each) { return each.end - each.start <= 2; });
  const int64_t unit = isByByte ? 1 : function.getDataLayout().getPointerSize();
  const int64_t origin = frame.getObjectOffset(*record_);
  const auto unitAt = [&](int64_t offset) { return llvm::divideFloorSigned(offset - origin, unit); };
  const Extent& lowest = *std::ranges::find_if(extents, isLocal);
  const Extent& highest = *std::find_if(extents.rbegin(), extents.rend(), isOwned);
  const int64_t start = lowest.start - (&lowest == &extents.front() ? paddingBelow(function, lowest.slot) : 0);
  const int64_t first = unitAt(start + unit - 1);
  const int64_t count = unitAt(highest.end) - first;
  const auto keep = [&](llvm::BitVector& dead, int64_t from, int64_t to) {
    from = std::clamp<int64_t>(unitAt(from) - first, 0, count);
    dead.reset(from, std::clamp<int64_t>(unitAt(to + unit - 1) - first, from, count));
  };

  llvm::BitVector locals(count, true);
  for (size_t i = 0; i < extents.size(); i++) {
    const Extent& each = extents[i];
    if (!isOwned(each)) keep(locals, each.start, each.end);
    // Only a gap between two locals is sure to be padding.
    if (i + 1 < extents.size() && !(isLocal(each) && isLocal(extents[i + 1])) && each.end < extents[i + 1].start)
      keep(locals, each.end, extents[i + 1].start);
  }

  const auto without = [&](llvm::BitVector units, const llvm::BitVector& slots) {
    for (const unsigned bit : slots.set_bits()) {
      const int slot = static_cast<int>(bit) + firstSlot_;
      if (frame.isDeadObjectIndex(slot)) continue;
      keep(units, frame.getObjectOffset(slot), frame.getObjectOffset(slot) + frame.getObjectSize(slot));
    }
    return units;
  };
  const llvm::BitVector mayBeDead = without(locals, keptEverywhere_);

  FrameMap map{isByByte, static_cast<int32_t>(first), static_cast<uint32_t>(count),
               std::vector(kept_.rbegin()->first + 1, FrameMap::noRow)};
  std::map<std::vector<uint8_t>, uint32_t> rows;
  for (const auto& [site, kept] : kept_) {
    const llvm::BitVector dead = site == exitSite ? locals : without(mayBeDead, kept);
    if (dead.none()) continue;
    std::vector<uint8_t> row(map.rowBytes());
    for (const unsigned index : dead.set_bits()) row[index / 8] |= 1U << (index % 8);
    const auto [known, isNew] = rows.try_emplace(row, map.bits.size());
    if (isNew) llvm::append_range(map.bits, row);
    map.rows[site] = known->second;
  }
  return rows.empty() ? FrameMap{} : map;
}

}  // namespace thresher::shark
