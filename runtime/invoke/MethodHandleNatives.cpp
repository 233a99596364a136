#include "runtime/invoke/MethodHandleNatives.h"

#include <algorithm>

#include "runtime/bridge/Builtin.h"
#include "runtime/invoke/MemberNames.h"
#include "vm/code/Assumptions.h"
#include "vm/linking/Boxes.h"
#include "vm/linking/MethodHandles.h"
#include "vm/loading/Mirrors.h"

namespace thresher {
namespace {

void init(Thread& /*thread*/, Object& self, Object& reflected) { initMemberName(self, reflected); }

Result<Field*> resolvedField(Thread& thread, Object& self, bool isStatic) {
  Field* field = memberField(self);
  if (field == nullptr || field->is(acc::Static) != isStatic) {
    return thread.raise(Error::Internal, "{} field required", isStatic ? "static" : "non-static");
  }
  return field;
}

Result<int64_t> objectFieldOffset(Thread& thread, Object& self) {
  return TRY(resolvedField(thread, self, false))->offset;
}
Result<int64_t> staticFieldOffset(Thread& thread, Object& self) {
  return TRY(resolvedField(thread, self, true))->offset;
}
Result<Class*> staticFieldBase(Thread& thread, Object& self) { return TRY(resolvedField(thread, self, true))->holder; }

// For the library's assertions: a field's offset and class; or an index, negative for a direct call, and the member.
Result<Array*> getMemberVMInfo(Thread& thread, Object& self) {
  const Field* field = memberField(self);
  int64_t index = -1;
  if (field != nullptr) index = field->offset;
  if (memberDispatches(self)) index = std::max(memberMethod(self).vtableIndex, 0);
  return arrayOfObjects(thread, *library::Object_class, 2, [&](size_t i) -> Result<Object*> {
    if (i == 0) return box(thread, BasicType::Long, toSlot(index));
    return field != nullptr ? field->holder->mirror : &self;
  });
}

template <std::memory_order order>
void setCallSiteTarget(Thread& /*thread*/, Object& site, Object* target) {
  changeTarget(site, target, order);
}

// With assertions on, the library compares the constants that the VM names. It names none.
int32_t getNamedCon(Thread& /*thread*/) { return 0; }

// Only reflection and JNI reach the declarations themselves.
Result<void> invoke(Thread& thread) {
  return thread.raise(Error::UnsupportedOperation, "MethodHandle.invoke cannot be invoked reflectively");
}
Result<void> invokeExact(Thread& thread) {
  return thread.raise(Error::UnsupportedOperation, "MethodHandle.invokeExact cannot be invoked reflectively");
}

}  // namespace

void addMethodHandleBuiltins() {
  constexpr std::string_view natives = "java/lang/invoke/MethodHandleNatives";
  builtin<doNothing>(natives, "registerNatives");
  builtin<init>(natives, "init");
  builtin<expandMemberName>(natives, "expand");
  builtin<resolveMemberName>(natives, "resolve");
  builtin<objectFieldOffset>(natives, "objectFieldOffset");
  builtin<staticFieldOffset>(natives, "staticFieldOffset");
  builtin<staticFieldBase>(natives, "staticFieldBase");
  builtin<getMemberVMInfo>(natives, "getMemberVMInfo");
  builtin<setCallSiteTarget<std::memory_order_release>>(natives, "setCallSiteTargetNormal");
  builtin<setCallSiteTarget<std::memory_order_seq_cst>>(natives, "setCallSiteTargetVolatile");
  builtin<doNothing>(natives, "clearCallSiteContext");
  builtin<getNamedCon>(natives, "getNamedCon");
  builtin<invoke>("java/lang/invoke/MethodHandle", "invoke");
  builtin<invokeExact>("java/lang/invoke/MethodHandle", "invokeExact");
}

}  // namespace thresher
