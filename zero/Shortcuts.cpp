#include "zero/Shortcuts.h"

#include "vm/leaves/Leaves.h"
#include "vm/loading/Loader.h"
#include "vm/objects/Class.h"
#include "vm/objects/ConstantPool.h"
#include "vm/support/Settings.h"
#include "vm/threads/Thread.h"
#include "zero/Translation.h"

namespace thresher::zero {
namespace {

void setShortcut(Method& method, Shortcut shortcut) {
  method.shortcut.store(std::bit_cast<uint32_t>(shortcut), std::memory_order_relaxed);
}

// aload_0, getfield, return. The access has been resolved, to a field that is not volatile.
bool returnsField(const Method& method, Operation& first) {
  const Bytes code = method.info->code;
  const BasicType type = method.signature->result;
  return code.size() == 5 && static_cast<Bytecode>(code[0]) == Bytecode::aload_0 &&
         static_cast<Bytecode>(code[1]) == Bytecode::getfield &&
         inRange(static_cast<Bytecode>(code[4]), Bytecode::ireturn, Bytecode::areturn) &&
         first.is(accessorsOf(type).get) && first.c == static_cast<uint16_t>(type) && first.fieldOffset() != 0;
}

}  // namespace

[[gnu::noinline]] bool adoptLeaf(Method& method) {
  if (method.translation.load(std::memory_order_relaxed) != nullptr || !settings.optimizations.leaves) return false;
  const Leaf* leaf = findLeaf(method.file(), *method.info);
  if (leaf == nullptr || !method.holder->loader->isPrivileged() ||
      method.leaf.exchange(leaf, std::memory_order_release) != nullptr)
    return false;
  setShortcut(method, {Shortcut::Leaf});
  return true;
}

[[gnu::noinline]] Slot callLeaf(Thread& thread, const Method& method, const Slot* arguments) {
  const Leaf* leaf = method.leaf.load(std::memory_order_acquire);
  // An agent may have given the method another body, and a debugger may want to see its instructions.
  if (leaf == nullptr || method.pool->isFromAgent || method.isWatched ||
      thread.isWatched.load(std::memory_order_relaxed))
    return toSlot(Leaf::refused);
  const Slot result = leaf->call(thread, arguments);
  return result == leaf->refusal ? toSlot(Leaf::refused) : result;
}

void adoptShortcut(Method& method) {
  if (method.info->code.size() > 5 || Shortcut::of(method).kind != Shortcut::None || settings.isDebuggable ||
      !settings.optimizations.inlining)
    return;
  Operation& first = static_cast<Translation*>(method.translation.load(std::memory_order_acquire))->operations[0];
  if (first.is(Opcode::Return) && method.signature->result == BasicType::Void) {
    setShortcut(method, {Shortcut::Empty});
  } else if (first.is(Opcode::Construct) && method.info->code.size() == 1) {
    setShortcut(method, {Shortcut::Constructor});
  } else if (returnsField(method, first) && first.fieldOffset() <= UINT16_MAX) {
    setShortcut(method, {Shortcut::Getter, method.signature->result, static_cast<uint16_t>(first.fieldOffset())});
  }
}

}  // namespace thresher::zero
