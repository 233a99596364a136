#include "vm/code/MonitorCounts.h"

#include <algorithm>
#include <optional>

namespace thresher {
namespace {

// But for an exception that another thread sends.
bool mayThrow(Bytecode bytecode) {
  using enum Bytecode;
  return inRange(bytecode, ldc, ldc2_w) || inRange(bytecode, iaload, saload) || inRange(bytecode, iastore, sastore) ||
         bytecode == idiv || bytecode == ldiv || bytecode == irem || bytecode == lrem ||
         inRange(bytecode, getstatic, monitorexit) || bytecode == multianewarray;
}

bool usesMonitors(const MethodInfo& method) {
  const auto isMonitorOpcode = [](uint8_t byte) {
    return inRange(static_cast<Bytecode>(byte), Bytecode::monitorenter, Bytecode::monitorexit);
  };
  // This is quicker than decoding, but an operand may look the same.
  if (std::ranges::none_of(method.code, isMonitorOpcode)) return false;
  for (uint32_t bci = 0; bci < method.code.size(); bci = Instruction(method.code, bci).next()) {
    if (isMonitorOpcode(method.code[bci])) return true;
  }
  return false;
}

}  // namespace

std::vector<int> countMonitors(const MethodInfo& method, const BlockMap& map, bool exitsMayThrow) {
  std::vector<int> before(method.code.size());
  std::vector<std::optional<int>> onEntry(map.blocks().size());
  std::vector<const BytecodeBlock*> pending;
  bool isStructured = true;
  const auto reach = [&](const BytecodeBlock* block, int held) {
    if (block != nullptr && !onEntry[block->order]) {
      onEntry[block->order] = held;
      pending.push_back(block);
    }
    isStructured &= held >= 0 && (block != nullptr ? onEntry[block->order] : 0) == held;
  };
  for (reach(map.blocks().front(), 0); !pending.empty();) {
    const BytecodeBlock& block = *pending.back();
    pending.pop_back();
    int held = onEntry[block.order].value_or(0);
    if (block.tests != nullptr && block.tests->catchType != 0) reach(block.onException, held);
    for (uint32_t bci = block.start; bci < block.end;) {
      const Instruction instruction(method.code, bci);
      const Bytecode bytecode = instruction.bytecode();
      before[bci] = held;
      if (mayThrow(bytecode) && (exitsMayThrow || bytecode != Bytecode::monitorexit)) reach(block.onException, held);
      if (inRange(bytecode, Bytecode::ireturn, Bytecode::return_)) reach(nullptr, held);
      held += bytecode == Bytecode::monitorenter ? 1 : (bytecode == Bytecode::monitorexit ? -1 : 0);
      bci = instruction.next();
    }
    for (const BytecodeBlock* next : block.successors) reach(next, held);
  }
  return isStructured ? before : std::vector<int>{};
}

bool hasUnstructuredLocking(const ClassFile& file, const MethodInfo& method) {
  if (!usesMonitors(method)) return false;
  const FlowMap flow(file, method);
  return flow.isConsistent() && countMonitors(method, BlockMap(method, flow, 0)).empty();
}

}  // namespace thresher
