#include "zero/ForeignCall.h"

#include <alloca.h>
#include <ffi.h>

#include <cerrno>
#include <cstring>
#include <map>
#include <mutex>

#include "vm/linking/ForeignAbi.h"
#include "vm/linking/MethodHandles.h"
#include "vm/natives/Handles.h"
#include "vm/objects/Class.h"
#include "vm/support/Fatal.h"
#include "vm/threads/Call.h"
#include "vm/threads/Thread.h"

namespace thresher::zero {
namespace {

Slot floatFromVector(Slot bits) {
  switch (ForeignAbi::own()->floats) {
    case ForeignAbi::Floats::High: return bits >> 32;
    case ForeignAbi::Floats::Widened: return toSlot(static_cast<float>(fromSlot<double>(bits)));
    default: return bits;
  }
}

Slot floatToVector(Slot value) {
  switch (ForeignAbi::own()->floats) {
    case ForeignAbi::Floats::Boxed: return value | (~Slot{0} << 32);
    case ForeignAbi::Floats::High: return value << 32;
    case ForeignAbi::Floats::Widened: return toSlot(double{fromSlot<float>(value)});
    default: return value;
  }
}

// Only as many of a register's bits mean anything as the type has.
Slot fromRegister(BasicType type, bool isVector, Slot bits) {
  switch (type) {
    case BasicType::Float: return isVector ? floatFromVector(bits) : bits;
    case BasicType::Boolean: return toSlot(static_cast<uint8_t>(bits) != 0);
    case BasicType::Byte: return toSlot(static_cast<int8_t>(bits));
    case BasicType::Char: return toSlot(static_cast<uint16_t>(bits));
    case BasicType::Short: return toSlot(static_cast<int16_t>(bits));
    default: return bits;
  }
}

Slot toRegister(BasicType type, bool isVector, Slot value) {
  if (type == BasicType::Float) return isVector ? floatToVector(value) : value;
  const bool isInt = slotsOf(type) == 1 && type != BasicType::Reference;
  return isInt ? toSlot(int64_t{fromSlot<int32_t>(value)}) : value;
}

// A shape as libffi knows it. Every value is the bits of a Slot.
struct ForeignInterface {
  ForeignInterface(const ForeignShape& shape, const Symbol* descriptor)
      : shape(shape), signature(Signature::of(descriptor, false)), arguments(shape.arguments()) {
    const auto ffiType = [](BasicType type) {
      if (type == BasicType::Void) return &ffi_type_void;
      return type == BasicType::Double ? &ffi_type_double : &ffi_type_sint64;
    };
    for (const ForeignShape::Argument& argument : arguments) types.push_back(ffiType(argument.type));
    for (size_t i = 0; i < shape.results.size(); i++) members.push_back(ffiType(shape.resultType(i)));
    // Any structure that is too large for registers will do: libffi only passes its address on.
    if (shape.find(ForeignShape::ResultAddress)) members.assign(3, &ffi_type_sint64);
    ffi_type* result = members.size() > 1 ? &structure : ffiType(shape.resultType(0));
    members.push_back(nullptr);
    structure.elements = members.data();
    VM_CHECK(ffi_prep_cif(&cif, FFI_DEFAULT_ABI, static_cast<unsigned>(types.size()), result, types.data()) == FFI_OK);
  }
  ForeignInterface(const ForeignInterface&) = delete;
  ForeignInterface& operator=(const ForeignInterface&) = delete;

  [[nodiscard]] bool givesVector() const { return shape.resultType(0) == BasicType::Double; }

  ForeignShape shape;
  const Signature& signature;
  std::vector<ForeignShape::Argument> arguments;
  std::vector<ffi_type*> types;
  std::vector<ffi_type*> members;
  ffi_type structure{.type = FFI_TYPE_STRUCT};
  ffi_cif cif{.abi = FFI_DEFAULT_ABI};
};

struct Downcall : MethodInfo {
  Downcall(const ForeignShape& shape, const Symbol* name, const Symbol* descriptor)
      : MethodInfo{.name = name,
                   .descriptor = descriptor,
                   .access = acc::Native | acc::Static | acc::Final | acc::Synthetic,
                   .hints = hint::Hidden},
        interface(shape, descriptor),
        method(*this) {
    maxLocals = method.signature->slotCount;
    method.holder = library::MethodHandle_class;
    method.pool = method.holder->pool.get();
    method.builtin = run;
  }

  static Slot run(Thread& thread, const Slot* locals) {
    if (!thread.checkStack().ok()) return 0;
    return static_cast<const Downcall*>(thread.topFrame->code->method->info)->call(thread, locals);
  }

  Slot call(Thread& thread, const Slot* locals) const {
    const ForeignShape& shape = interface.shape;
    const std::vector<BasicType>& types = interface.signature.parameters;
    auto* values = static_cast<Slot*>(alloca(types.size() * sizeof(Slot)));
    for (size_t i = 0; i < types.size(); locals += slotsOf(types[i++])) {
      values[i] = toRegister(types[i], shape.parameters[i] == ForeignShape::Vector, *locals);
      if (shape.parameters[i] == ForeignShape::Offset) values[i - 1] += values[i];
    }
    Slot filler = 0;
    auto** addresses = static_cast<void**>(alloca((interface.arguments.size() + 1) * sizeof(void*)));
    for (size_t i = 0; const auto& [type, parameter] : interface.arguments)
      addresses[i++] = parameter ? &values[*parameter] : &filler;

    std::array<Slot, ForeignShape::mostResults> results{};
    const std::optional<size_t> resultAddress = shape.find(ForeignShape::ResultAddress);
    void* result = resultAddress ? fromSlot<void*>(values[*resultAddress]) : results.data();
    const std::optional<size_t> errorBuffer = shape.find(ForeignShape::ErrorBuffer);
    const Slot function = values[shape.parameters.find(ForeignShape::Function)];
    thread.callNative([&] {
      ffi_call(&interface.cif, reinterpret_cast<void (*)()>(static_cast<uintptr_t>(function)), result, addresses);
      if (errorBuffer) std::memcpy(fromSlot<void*>(values[*errorBuffer]), &errno, sizeof(int));
    });
    if (const std::optional<size_t> buffer = shape.find(ForeignShape::ResultBuffer)) {
      // Only little-endian ABIs have one, so the library finds a narrow value at the start of its word.
      for (size_t i = 0; i < shape.results.size(); i++) {
        if (shape.results[i] == ForeignShape::Single) results[i] = floatFromVector(results[i]);
        std::memcpy(fromSlot<char*>(values[*buffer]) + shape.offsetOfResult(i), &results[i], sizeof(Slot));
      }
    }
    return fromRegister(interface.signature.result, interface.givesVector(), results[0]);
  }

  mutable ForeignInterface interface;
  Method method;
};

struct Upcall {
  static void run(ffi_cif* /*cif*/, void* result, void** arguments, void* self) {
    const auto& upcall = *static_cast<const Upcall*>(self);
    Thread& thread = upcall.enter();
    thread.mutator.callFromNative([&] { upcall.call(thread, static_cast<Slot*>(result), arguments); });
  }

  // The Java side may free this very upcall, so nothing of it is used afterwards. Its interface is permanent.
  void call(Thread& thread, Slot* results, void** arguments) const {
    const std::vector<BasicType>& types = interface.signature.parameters;
    const BasicType resultType = interface.signature.result;
    const ForeignShape& shape = interface.shape;
    const bool givesVector = interface.givesVector();
    const std::span slots(static_cast<Slot*>(alloca((types.size() + 1) * sizeof(Slot))), types.size() + 1);
    Object& target = *decodeHandle(thread, handle);
    slots[0] = toSlot(&target);
    for (const auto& [type, parameter] : interface.arguments) {
      const Slot bits = *static_cast<const Slot*>(*arguments++);
      if (parameter) slots[1 + *parameter] = fromRegister(types[*parameter], type == BasicType::Double, bits);
    }
    // The ones box a float that the library stores in half a word.
    alignas(16) std::array<Slot, 2 * ForeignShape::mostResults> buffer{};
    buffer.fill(~Slot{0});
    const std::optional<size_t> bufferParameter = shape.find(ForeignShape::ResultBuffer);
    if (const std::optional<size_t> address = shape.find(ForeignShape::ResultAddress))
      slots[1 + *address] = toSlot(results);
    if (bufferParameter) slots[1 + *bufferParameter] = toSlot(buffer.data());

    // A native method may have raised one before it came here.
    Object* const pending = std::exchange(thread.exception, nullptr);
    // The library ends the VM for what the target throws. C has no way to hear of anything else either.
    const Result<Slot> result = callMethod(thread, invokeBasicTarget(target), slots);
    if (!result.ok()) fatal("{} in an upcall", thread.exception->type().externalName());
    thread.exception = pending;
    if (bufferParameter) {
      for (size_t i = 0; i < shape.results.size(); i++) {
        const Slot bits = buffer[shape.offsetOfResult(i) / sizeof(Slot)];
        results[i] = shape.results[i] == ForeignShape::Single ? floatToVector(bits) : bits;
      }
    } else if (resultType != BasicType::Void) {
      results[0] = toRegister(resultType, givesVector, result.value());
    }
  }

  const ForeignInterface& interface;
  Thread& (*enter)();
  Handle handle;
  ffi_closure* closure;
};

struct ForeignTables {
  using Key = std::pair<const Symbol*, const Symbol*>;

  std::mutex mutex;
  std::map<Key, Downcall> downcalls;
  std::map<Key, ForeignInterface> upcallInterfaces;
  std::map<void*, Upcall> upcalls;
};

ForeignTables& foreignTables() {
  static auto& tables = *new ForeignTables;
  return tables;
}

}  // namespace

Method& downcallMethod(const ForeignShape& shape, const Symbol* descriptor) {
  const Symbol* name = Symbol::intern(shape.name());
  ForeignTables& tables = foreignTables();
  const std::scoped_lock guard(tables.mutex);
  return tables.downcalls.try_emplace({name, descriptor}, shape, name, descriptor).first->second.method;
}

void* makeUpcall(const ForeignShape& shape, const Symbol* descriptor, Object& handle, Thread& (*enter)()) {
  void* function = nullptr;
  auto* closure = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &function));
  if (closure == nullptr) return nullptr;
  Handle global = newGlobalHandle(&handle);
  const ForeignTables::Key key{Symbol::intern(shape.name()), descriptor};
  ForeignTables& tables = foreignTables();
  const std::scoped_lock guard(tables.mutex);
  ForeignInterface& interface = tables.upcallInterfaces.try_emplace(key, shape, descriptor).first->second;
  Upcall& upcall = tables.upcalls.emplace(function, Upcall{interface, enter, global, closure}).first->second;
  VM_CHECK(ffi_prep_closure_loc(closure, &interface.cif, Upcall::run, &upcall, function) == FFI_OK);
  return function;
}

bool freeUpcall(Thread& thread, void* function) {
  ForeignTables& tables = foreignTables();
  std::unique_lock guard(tables.mutex);
  const auto entry = tables.upcalls.extract(function);
  guard.unlock();
  if (entry.empty()) return false;
  deleteHandle(thread, entry.mapped().handle);
  ffi_closure_free(entry.mapped().closure);
  return true;
}

}  // namespace thresher::zero
