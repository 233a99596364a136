// Reading and writing local variables.
#include "runtime/jvmti/Debugging.h"
#include "runtime/jvmti/Functions.h"
#include "shark/support/CompiledLocals.h"
#include "vm/code/LocalTypes.h"
#include "vm/objects/Names.h"

namespace thresher::jvmti {
namespace {

bool hasSupertypeNamed(const Class& type, std::string_view descriptor) {
  if (type.isArray() && descriptor.starts_with('[')) return hasSupertypeNamed(*type.component, descriptor.substr(1));
  const auto matches = [&](const Class* each) { return descriptorOf(*each) == descriptor; };
  for (const Class* each = &type; each != nullptr; each = each->super) {
    if (matches(each)) return true;
  }
  return std::ranges::any_of(type.allInterfaces, matches);
}

struct Variable {
  bool hasTable = false;
  std::string_view descriptor;  // empty unless the table has it in scope
};

Variable findVariable(const JavaFrame& frame, jint slot) {
  const auto [file, info] = frame.method->declaration();
  Variable found;
  forEachLocalVariable(file, info, [&](const LocalVariable& each) {
    found.hasTable = true;
    if (each.slot == slot && frame.bci >= each.start && frame.bci - each.start <= each.length &&
        file.tagAt(each.descriptor) == ConstantTag::Utf8)
      found.descriptor = file.constants[each.descriptor].symbol->text();
  });
  return found;
}

// `written` is null for a read.
jvmtiError checkAccess(const JavaFrame& frame, jint slot, BasicType type, const Slot* written) {
  const Method& method = *frame.method;
  if (frame.bci < 0 || !showsLocals(*method.info) || (written != nullptr && !frame.canLeave))
    return JVMTI_ERROR_OPAQUE_FRAME;
  if (slot < 0 || slot + slotsOf(type) > method.info->maxLocals) return JVMTI_ERROR_INVALID_SLOT;
  const Variable variable = findVariable(frame, slot);
  if (variable.hasTable && variable.descriptor.empty()) return JVMTI_ERROR_INVALID_SLOT;

  const FlowMap flow(method.file(), *method.info);
  const LocalTypes types(method.file(), *method.info, *method.signature, flow);
  const BasicType held = types.before(frame.bci)[slot];
  if (held == BasicType::Void) return JVMTI_ERROR_INVALID_SLOT;
  if (held != type) return JVMTI_ERROR_TYPE_MISMATCH;
  // Without a table, a subroutine's return address cannot be told from an object.
  if (type == BasicType::Reference && !variable.hasTable && !types.map().returnPoints().empty())
    return JVMTI_ERROR_INVALID_SLOT;
  if (!frame.isInterpreted() && types.visibleBefore(frame.bci)[slot] != type) return JVMTI_ERROR_OPAQUE_FRAME;
  if (written != nullptr && type == BasicType::Reference && variable.hasTable &&
      !fitsDescriptor(fromSlot<Object*>(*written), variable.descriptor))
    return JVMTI_ERROR_TYPE_MISMATCH;
  return JVMTI_ERROR_NONE;
}

jvmtiError read(const JavaFrame& frame, jint slot, Slot& out) {
  if (frame.isInterpreted()) return give(out, frame.locals[slot]);
  const std::optional<Slot> value = shark::readLocal(*frame.record, frame.inlinedDepth, slot);
  return value ? give(out, *value) : JVMTI_ERROR_OPAQUE_FRAME;
}

jvmtiError withFrame(Call& call, JavaThread target, jint depth, FunctionRef<jvmtiError(const JavaFrame&)> action) {
  NEEDS(can_access_local_variables);
  if (depth < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return withPaused(call, target, [&](const Thread& thread) {
    const RootVector<JavaFrame> frames = framesOf(thread, size_t{1} + depth);
    return std::ssize(frames) <= depth ? JVMTI_ERROR_NO_MORE_FRAMES : action(frames.back());
  });
}

template <BasicType type, class T>
jvmtiError getLocal(Call& call, JavaThread target, jint depth, jint slot, T& out) {
  Slot value = 0;
  const jvmtiError error = withFrame(call, target, depth, [&](const JavaFrame& frame) {
    const jvmtiError refusal = checkAccess(frame, slot, type, nullptr);
    return refusal != JVMTI_ERROR_NONE ? refusal : read(frame, slot, value);
  });
  out = jni::toJni<T>(envOf(call.thread), value);
  return error;
}

template <BasicType type, class T>
jvmtiError setLocal(Call& call, JavaThread target, jint depth, jint slot, T given) {
  const Slot value = toSlot(given);
  return withFrame(call, target, depth, [&](const JavaFrame& frame) {
    if (const jvmtiError refusal = checkAccess(frame, slot, type, &value)) return refusal;
    if (frame.isInterpreted()) return give(frame.locals[slot], value);
    return shark::writeLocal(*frame.record, frame.inlinedDepth, slot, value) ? JVMTI_ERROR_NONE
                                                                             : JVMTI_ERROR_OPAQUE_FRAME;
  });
}

jvmtiError getReceiver(Call& call, JavaThread target, jint depth, jobject& out) {
  Slot value = 0;
  const jvmtiError error = withFrame(call, target, depth, [&](const JavaFrame& frame) {
    if (frame.method->is(acc::Static)) return JVMTI_ERROR_INVALID_SLOT;
    if (frame.bci < 0 && frame.isInterpreted())
      return give(value, static_cast<InterpretedFrame*>(frame.record)->registers[0]);
    const jvmtiError refusal = checkAccess(frame, 0, BasicType::Reference, nullptr);
    return refusal != JVMTI_ERROR_NONE ? refusal : read(frame, 0, value);
  });
  out = call.local(fromSlot<Object*>(value));
  return error;
}

}  // namespace

bool fitsDescriptor(Object* object, std::string_view descriptor) {
  return object == nullptr || hasSupertypeNamed(object->type(), descriptor);
}

void addLocalFunctions(jvmtiInterface_1& table) {
  using enum BasicType;
  bind<getLocal<Reference, jobject>>(table.GetLocalObject);
  bind<getLocal<Int, jint>>(table.GetLocalInt);
  bind<getLocal<Long, jlong>>(table.GetLocalLong);
  bind<getLocal<Float, jfloat>>(table.GetLocalFloat);
  bind<getLocal<Double, jdouble>>(table.GetLocalDouble);
  bind<setLocal<Reference, Object*>>(table.SetLocalObject);
  bind<setLocal<Int, jint>>(table.SetLocalInt);
  bind<setLocal<Long, jlong>>(table.SetLocalLong);
  bind<setLocal<Float, jfloat>>(table.SetLocalFloat);
  bind<setLocal<Double, jdouble>>(table.SetLocalDouble);
  bind<getReceiver>(table.GetLocalInstance);
}

}  // namespace thresher::jvmti
