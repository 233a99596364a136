#include "runtime/reflection/Conversion.h"

#include "vm/code/Arithmetic.h"
#include "vm/linking/Boxes.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

// The descriptors of the types that `type` widens to.
std::string_view widerThan(BasicType type) {
  switch (type) {
    case BasicType::Byte: return "SIJFD";
    case BasicType::Short:
    case BasicType::Char: return "IJFD";
    case BasicType::Int: return "JFD";
    case BasicType::Long: return "FD";
    case BasicType::Float: return "D";
    default: return "";
  }
}

}  // namespace

Result<Slot> widen(Thread& thread, Slot value, BasicType from, BasicType to) {
  if (from == to) return value;
  if (widerThan(from).find(descriptorLetter(to)) == std::string_view::npos) {
    return thread.raise(Error::IllegalArgument, "argument type mismatch");
  }
  if (from == BasicType::Float) return toSlot<double>(fromSlot<float>(value));
  const int64_t integer = from == BasicType::Long ? fromSlot<int64_t>(value) : fromSlot<int32_t>(value);
  if (to == BasicType::Float) return toSlot(java::convert<float>(integer));
  if (to == BasicType::Double) return toSlot(static_cast<double>(integer));
  return toSlot(integer);
}

Result<Slot> unboxAndWiden(Thread& thread, Object* box, BasicType to) {
  if (box == nullptr) return thread.raise(Error::IllegalArgument);
  const Unboxed unboxed = unbox(*box);
  return widen(thread, unboxed.value, unboxed.type, to);
}

}  // namespace thresher
