#include "runtime/foreign/Linker.h"

#include "runtime/bridge/Bridge.h"
#include "runtime/bridge/Builtin.h"
#include "runtime/bridge/Deferred.h"
#include "runtime/invoke/MemberNames.h"
#include "runtime/jni/JavaVm.h"
#include "vm/linking/ForeignAbi.h"
#include "vm/support/Fatal.h"
#include "zero/ForeignCall.h"

namespace thresher {
namespace {

// VMStorage.type. That of placeholders follows that of the stack, which is the ABI's to say.
constexpr int8_t integerKind = 0;
constexpr int8_t vectorKind = 1;
constexpr std::array placeholders{ForeignShape::Function, ForeignShape::ResultBuffer, ForeignShape::ErrorBuffer};

// A ForeignShape::Role.
Result<char> roleOf(Thread& thread, const ForeignAbi& abi, Object* storage, bool isResult) {
  if (storage == nullptr) return ForeignShape::Offset;
  const int32_t index = TRY(deferred::Storage_index.get<int32_t>(thread, *storage));
  const int8_t kind = TRY(deferred::Storage_kind.get<int8_t>(thread, *storage));
  if (kind == integerKind) {
    if (!isResult && index == abi.vectorCountRegister) return ForeignShape::VectorCount;
    return index == abi.resultAddressRegister ? ForeignShape::ResultAddress : ForeignShape::Integer;
  }
  if (kind == vectorKind) {
    constexpr int16_t lowHalf = 1;
    const bool isSingle = isResult && abi.floats == ForeignAbi::Floats::Widened &&
                          TRY(deferred::Storage_mask.get<int16_t>(thread, *storage)) == lowHalf;
    return isSingle ? ForeignShape::Single : ForeignShape::Vector;
  }
  if (kind == abi.stackKind) return ForeignShape::Stack;
  if (kind == abi.stackKind + 1) return placeholders.at(index);
  return thread.raise(Error::UnsupportedOperation, "Thresher passes nothing in x87 registers");
}

Result<ForeignShape> shapeOf(Thread& thread, Array& parameters, Array& results) {
  const ForeignAbi* abi = ForeignAbi::own();
  if (abi == nullptr)
    return thread.raise(Error::UnsupportedOperation, "Thresher has no linker for {}", THRESHER_MULTIARCH);
  ForeignShape shape;
  for (Object* storage : parameters.references()) {
    const char role = TRY(roleOf(thread, *abi, storage, false));
    shape.parameters += role;
    if (!abi->firstRegisterOfArea || (role != ForeignShape::Integer && role != ForeignShape::Stack)) continue;
    const int32_t index = TRY(deferred::Storage_index.get<int32_t>(thread, *storage));
    shape.words.push_back(role == ForeignShape::Stack ? index / sizeof(Slot) : index - *abi->firstRegisterOfArea);
  }
  for (Object* storage : results.references()) shape.results += TRY(roleOf(thread, *abi, storage, true));
  return shape;
}

Result<int64_t> makeDowncall(Thread& thread, Object& type, Object& /*abi*/, Array& parameters, Array& results) {
  const ForeignShape shape = TRY(shapeOf(thread, parameters, results));
  return toSlot(&zero::downcallMethod(shape, Symbol::intern(descriptorOfType(type))));
}

// A downcall's method is permanent.
bool freeDowncall(Thread& /*thread*/) { return true; }

// A thread that C made is attached as a daemon, until it ends.
Thread& enterFromC() {
  if (Thread* thread = Thread::current()) return *thread;
  void* env = nullptr;
  if (javaVm.AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK) fatal("cannot attach a thread for an upcall");
  return threadOf(static_cast<JNIEnv*>(env));
}

Result<int64_t> makeUpcall(Thread& thread, Object& handle, Object& /*abi*/, Object& registers) {
  using namespace deferred;
  Array* parameters = TRY(Upcall_arguments.get<Array*>(thread, registers));
  const ForeignShape shape = TRY(shapeOf(thread, *parameters, *TRY(Upcall_results.get<Array*>(thread, registers))));
  const std::string descriptor = descriptorOfType(*TRY(MethodHandle_type.get<Object*>(thread, handle)));
  void* function = zero::makeUpcall(shape, Symbol::intern(descriptor), handle, enterFromC);
  if (function == nullptr) return thread.raise(Error::OutOfMemory, "Failed to allocate upcall stub");
  return toSlot(function);
}

bool freeUpcall(Thread& thread, int64_t address) { return zero::freeUpcall(thread, fromSlot<void*>(address)); }

}  // namespace

void addForeignBuiltins() {
  constexpr std::string_view entryPoint = "jdk/internal/foreign/abi/NativeEntryPoint";
  constexpr std::string_view linker = "jdk/internal/foreign/abi/UpcallLinker";
  constexpr std::string_view stubs = "jdk/internal/foreign/abi/UpcallStubs";
  for (const std::string_view holder : {entryPoint, linker, stubs}) builtin<doNothing>(holder, "registerNatives");
  builtin<makeDowncall>(entryPoint, "makeDowncallStub");
  builtin<freeDowncall>(entryPoint, "freeDowncallStub0");
  builtin<makeUpcall>(linker, "makeUpcallStub");
  builtin<freeUpcall>(stubs, "freeUpcallStub0");
}

JVM_EXPORT jboolean JVM_IsForeignLinkerSupported() { return ForeignAbi::own() != nullptr; }

}  // namespace thresher
