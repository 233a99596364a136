#include "vm/linking/FinalFields.h"

#include <algorithm>

#include "vm/classfile/Bytecodes.h"
#include "vm/objects/ClassDetails.h"

namespace thresher {
namespace {

bool writesFinalLate(Class& type, const ClassFile& file, const MethodInfo& method) {
  const Bytes code = method.code;
  const std::string_view name = method.name->text();
  for (uint32_t bci = 0; bci < code.size();) {
    const Instruction instruction(code, bci);
    bci = instruction.next();
    const bool isLate = instruction.bytecode() == Bytecode::putstatic
                            ? name != "<clinit>"
                            : instruction.bytecode() == Bytecode::putfield && type.isHidden && name != "<init>";
    if (!isLate) continue;
    // The instruction may name the field by way of a subclass.
    const auto member = file.member(instruction.index());
    const Field* field = type.findField(member.name, member.descriptor);
    if (field != nullptr && field->is(acc::Final)) return true;
  }
  return false;
}

bool writesFinalsLate(Class& type, const ClassFile& file) {
  return file.major < version::Java9 &&
         std::ranges::any_of(file.methods, [&](const MethodInfo& x) { return writesFinalLate(type, file, x); });
}

}  // namespace

bool reassignsFinals(Class& type) {
  std::atomic<int8_t>& known = type.details->reassignsFinals;
  if (known.load(std::memory_order_relaxed) < 0)
    known.store(writesFinalsLate(type, *type.file) ? 1 : 0, std::memory_order_relaxed);
  return known.load(std::memory_order_relaxed) != 0;
}

bool noteReassignedFinals(Class& type, const ClassFile& version) {
  if (reassignsFinals(type) || !writesFinalsLate(type, version)) return false;
  type.details->reassignsFinals.store(1, std::memory_order_relaxed);
  return true;
}

}  // namespace thresher
