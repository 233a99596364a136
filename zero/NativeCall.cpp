#include "zero/NativeCall.h"

#include <alloca.h>

#include <cfenv>

#include "vm/natives/Binding.h"
#include "vm/natives/Handles.h"
#include "vm/objects/Class.h"
#include "vm/support/Fatal.h"

namespace thresher::zero {
namespace {

// libffi reads each argument at its own width, and widens a narrow integral result to ffi_arg.
union NativeValue {
  int64_t wide;
  ffi_arg widened;
  float single;
  void* pointer;
};

ffi_type* ffiTypeOf(BasicType type) {
  switch (type) {
    case BasicType::Boolean: return &ffi_type_uint8;
    case BasicType::Byte: return &ffi_type_sint8;
    case BasicType::Char: return &ffi_type_uint16;
    case BasicType::Short: return &ffi_type_sint16;
    case BasicType::Int: return &ffi_type_sint32;
    case BasicType::Long: return &ffi_type_sint64;
    case BasicType::Float: return &ffi_type_float;
    case BasicType::Double: return &ffi_type_double;
    case BasicType::Reference: return &ffi_type_pointer;
    default: return &ffi_type_void;
  }
}

Slot resultOf(Thread& thread, BasicType type, const NativeValue& value) {
  switch (type) {
    case BasicType::Boolean: return toSlot(static_cast<uint8_t>(value.widened) != 0);
    case BasicType::Byte: return toSlot(static_cast<int8_t>(value.widened));
    case BasicType::Char: return toSlot(static_cast<uint16_t>(value.widened));
    case BasicType::Short: return toSlot(static_cast<int16_t>(value.widened));
    case BasicType::Int: return toSlot(static_cast<int32_t>(value.widened));
    case BasicType::Float: return toSlot(value.single);
    // With an exception pending, a native method may return anything.
    case BasicType::Reference: return thread.exception != nullptr ? 0 : toSlot(decodeHandle(thread, value.pointer));
    default: return toSlot(value.wide);
  }
}

}  // namespace

NativeCall::NativeCall(Method& method) : method_(method), types_(method.is(acc::Static) ? 2 : 1, &ffi_type_pointer) {
  loadsLibraries_ = loadsLibraries(method.holder->name->text(), method.name->text());
  collects_ = method.holder->name->text() == "java/lang/Runtime" && method.name->text() == "gc";
  for (const BasicType type : method.signature->parameters) types_.push_back(ffiTypeOf(type));
  const ffi_status status = ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, static_cast<unsigned>(types_.size()),
                                         ffiTypeOf(method.signature->result), types_.data());
  VM_CHECK(status == FFI_OK);
}

Slot NativeCall::call(Thread& thread, const Slot* locals) {
  // As at a JNI call, so that a program does not go on for long after a fault in a mapping.
  if (!thread.checkRequests().ok()) return 0;
  while (true) {
    if (const Builtin builtin = method_.builtin.load(std::memory_order_acquire)) return builtin(thread, locals);
    if (void* function = method_.nativeFunction.load(std::memory_order_acquire))
      return callJni(thread, function, locals);
    if (!bindNative(thread, method_).ok()) return 0;
  }
}

Slot NativeCall::callJni(Thread& thread, void* function, const Slot* locals) {
  if (!thread.checkStack().ok()) return 0;
  auto* values = static_cast<NativeValue*>(alloca(types_.size() * sizeof(NativeValue)));
  auto** addresses = static_cast<void**>(alloca(types_.size() * sizeof(void*)));
  for (size_t i = 0; i < types_.size(); i++) addresses[i] = &values[i];
  (values++)->pointer = thread.platform;
  if (method_.is(acc::Static)) (values++)->pointer = method_.holder->mirror;
  for (const BasicType type : method_.signature->parameters) {
    type == BasicType::Reference ? void((values++)->pointer = fromSlot<void*>(*locals))
                                 : storeValue(values++, type, *locals);
    locals += slotsOf(type);
  }

  const uint32_t localCount = thread.localCount;
  NativeValue result{};
  thread.callNative([&] {
    std::fenv_t environment{};
    if (loadsLibraries_) std::fegetenv(&environment);
    ffi_call(&interface_, reinterpret_cast<void (*)()>(function), &result, addresses);
    if (loadsLibraries_) std::fesetenv(&environment);
  });
  const Slot slot = resultOf(thread, method_.signature->result, result);
  thread.localCount = localCount;
  thread.uncheckedJniCall = nullptr;
  return slot;
}

}  // namespace thresher::zero
