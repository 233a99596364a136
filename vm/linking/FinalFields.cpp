#include "vm/linking/FinalFields.h"

#include <algorithm>

#include "vm/classfile/Bytecodes.h"
#include "vm/objects/ClassDetails.h"

namespace thresher {
namespace {

bool writesFinalLate(Class& type, const Method& method) {
  const Bytes code = method.info->code;
  for (uint32_t bci = 0; bci < code.size();) {
    const Instruction instruction(code, bci);
    bci = instruction.next();
    const bool isLate = instruction.bytecode() == Bytecode::putstatic
                            ? !method.isClassInitializer()
                            : instruction.bytecode() == Bytecode::putfield && type.isHidden && !method.isConstructor();
    if (!isLate) continue;
    // The instruction may name the field by way of a subclass.
    const auto member = method.file().member(instruction.index());
    const Field* field = type.findField(member.name, member.descriptor);
    if (field != nullptr && field->is(acc::Final)) return true;
  }
  return false;
}

}  // namespace

bool reassignsFinals(Class& type) {
  if (type.file->major >= version::Java9) return false;
  std::atomic<int8_t>& known = type.details->reassignsFinals;
  if (known.load(std::memory_order_relaxed) < 0) {
    const bool does = std::ranges::any_of(type.methods, [&](const Method* x) { return writesFinalLate(type, *x); });
    known.store(does ? 1 : 0, std::memory_order_relaxed);
  }
  return known.load(std::memory_order_relaxed) != 0;
}

}  // namespace thresher
