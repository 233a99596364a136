// jdk.internal.misc.Unsafe. A base does not move while it is held, so a base and an offset are simply an address, and a
// null base is 0.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/bridge/Builtin.h"
#include "runtime/natives/Natives.h"
#include "runtime/reflection/Members.h"
#include "runtime/reflection/Reflection.h"
#include "vm/allocation/Allocation.h"
#include "vm/linking/Initialization.h"
#include "vm/loading/Loading.h"
#include "vm/objects/Library.h"
#include "vm/objects/Names.h"
#include "vm/objects/StringContents.h"
#include "vm/support/WholeMoves.h"

namespace thresher {
namespace {

constexpr std::string_view unsafe = "jdk/internal/misc/Unsafe";

// The receiver, which no method needs.
using Self = Object*;

// A boolean in memory may be any byte.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

// Plain accesses need not be aligned. Those that are must be whole, and memcpy may go byte by byte.
template <class T>
T loadPlain(char* place) {
  if (reinterpret_cast<uintptr_t>(place) % sizeof(T) == 0)
    return std::atomic_ref(*reinterpret_cast<T*>(place)).load(std::memory_order_relaxed);
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <class T>
void storePlain(char* place, T value) {
  if (reinterpret_cast<uintptr_t>(place) % sizeof(T) == 0)
    std::atomic_ref(*reinterpret_cast<T*>(place)).store(value, std::memory_order_relaxed);
  else
    std::memcpy(place, &value, sizeof value);
}

template <class T>
T get(Thread& /*thread*/, Self /*self*/, Object* base, int64_t offset) {
  if constexpr (isReference<T>)
    return ReferenceSlot(addressOf(base, offset)).load();
  else
    return static_cast<T>(loadPlain<Stored<T>>(addressOf(base, offset)));
}

template <class T>
void put(Thread& /*thread*/, Self /*self*/, Object* base, int64_t offset, T value) {
  if constexpr (isReference<T>)
    ReferenceSlot(addressOf(base, offset)).store(value);
  else
    storePlain(addressOf(base, offset), value);
}

template <class T>
std::atomic_ref<Stored<T>> atomicAt(Object* base, int64_t offset) {
  return std::atomic_ref<Stored<T>>(*addressOf<Stored<T>>(base, offset));
}

template <class T>
T getVolatile(Thread& /*thread*/, Self /*self*/, Object* base, int64_t offset) {
  if constexpr (isReference<T>)
    return ReferenceSlot(addressOf(base, offset)).load(std::memory_order_seq_cst);
  else
    return static_cast<T>(atomicAt<T>(base, offset).load());
}

template <class T>
void putVolatile(Thread& /*thread*/, Self /*self*/, Object* base, int64_t offset, T value) {
  if constexpr (isReference<T>)
    ReferenceSlot(addressOf(base, offset)).store(value, std::memory_order_seq_cst);
  else
    atomicAt<T>(base, offset).store(value);
}

template <class T>
T compareAndExchange(Thread& thread, Self self, Object* base, int64_t offset, T expected, T value) {
  // One that fails is a volatile load. On POWER clang's has no barrier before it.
  if (const T current = getVolatile<T>(thread, self, base, offset); current != expected) return current;
  if constexpr (isReference<T>) {
    return ReferenceSlot(addressOf(base, offset)).compareAndExchange(expected, value);
  } else {
    atomicAt<T>(base, offset).compare_exchange_strong(expected, value);
    return expected;
  }
}

template <class T>
bool compareAndSet(Thread& thread, Self self, Object* base, int64_t offset, T expected, T value) {
  return compareAndExchange(thread, self, base, offset, expected, value) == expected;
}

template <std::memory_order order>
void fence(Thread& /*thread*/, Self /*self*/) {
  std::atomic_thread_fence(order);
}

int64_t reallocateMemory(Thread& /*thread*/, Self /*self*/, int64_t address, int64_t bytes) {
  return toSlot(std::realloc(addressOf(nullptr, address), bytes));
}
int64_t allocateMemory(Thread& thread, Self self, int64_t bytes) { return reallocateMemory(thread, self, 0, bytes); }
void freeMemory(Thread& /*thread*/, Self /*self*/, int64_t address) { std::free(addressOf(nullptr, address)); }

void setMemory(Thread& /*thread*/, Self /*self*/, Object* base, int64_t offset, int64_t bytes, int8_t value) {
  fillWhole(addressOf(base, offset), value, bytes);
}

void copyMemory(Thread& /*thread*/, Self /*self*/, Object* from, int64_t fromOffset, Object* to, int64_t toOffset,
                int64_t bytes) {
  moveWhole(addressOf(to, toOffset), addressOf(from, fromOffset), bytes);
}

uint16_t swapBytes(uint16_t value) { return __builtin_bswap16(value); }
uint32_t swapBytes(uint32_t value) { return __builtin_bswap32(value); }
uint64_t swapBytes(uint64_t value) { return __builtin_bswap64(value); }

// Each element is stored once, so another thread never sees one that is not swapped yet.
template <class T>
void moveSwapping(char* to, char* from, size_t bytes) {
  const bool goesUp = reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from) >= bytes;
  for (size_t done = 0; done + sizeof(T) <= bytes; done += sizeof(T)) {
    const size_t at = goesUp ? done : bytes - done - sizeof(T);
    storePlain(to + at, swapBytes(loadPlain<T>(from + at)));
  }
}

void copySwapMemory(Thread& /*thread*/, Self /*self*/, Object* from, int64_t fromOffset, Object* to, int64_t toOffset,
                    int64_t bytes, int64_t size) {
  auto* move = size == 2 ? moveSwapping<uint16_t> : size == 4 ? moveSwapping<uint32_t> : moveSwapping<uint64_t>;
  move(addressOf(to, toOffset), addressOf(from, fromOffset), bytes);
}

template <bool isStatic>
Result<Field*> fieldOfKind(Thread& thread, Object& reflected) {
  Field& field = fieldOfReflected(reflected);
  if (field.is(acc::Static) != isStatic) return thread.raise(Error::IllegalArgument);
  return &field;
}

template <bool isStatic>
Result<int64_t> fieldOffset(Thread& thread, Self /*self*/, Object& reflected) {
  return TRY(fieldOfKind<isStatic>(thread, reflected))->offset;
}

Result<Object*> staticFieldBase(Thread& thread, Self /*self*/, Object& reflected) {
  return TRY(fieldOfKind<true>(thread, reflected))->holder->mirror;
}

Result<int64_t> namedFieldOffset(Thread& thread, Self /*self*/, Class& type, Object& name) {
  const std::string text = toUtf8(name);
  for (const Field& field : type.fields) {
    if (field.name()->text() == text) return field.offset;
  }
  return thread.raiseMessage(Error::Internal, text);
}

Result<int32_t> arrayIndexScale(Thread& thread, Self /*self*/, Class& type) {
  if (!type.isArray()) return thread.raise(Error::IllegalArgument, "{} is not an array class", type.externalName());
  return sizeInHeap(type.elementType);
}

Result<int32_t> arrayBaseOffset(Thread& thread, Self self, Class& type) {
  TRY(arrayIndexScale(thread, self, type));
  return Array::dataOffset;
}

bool shouldBeInitialized(Thread& /*thread*/, Self /*self*/, Class& type) { return !type.isInitialized(); }
Result<void> ensureInitialized(Thread& thread, Self /*self*/, Class& type) { return initializeClass(thread, type); }
Result<Object*> allocate(Thread& thread, Self /*self*/, Class& type) { return allocateUnconstructed(thread, type); }
Result<void> throwException(Thread& thread, Self /*self*/, Object& throwable) { return thread.raise(throwable); }
Object* objectAt(Thread& /*thread*/, Self /*self*/, int64_t address) { return *addressOf<Object*>(nullptr, address); }

Result<Class*> define(Thread& thread, Self /*self*/, Object* name, Array& bytes, int32_t offset, int32_t length,
                      Object* loader, Object* protectionDomain) {
  if (offset < 0 || length < 0 || offset > bytes.length() - length) return thread.raise(Error::ArrayIndexOutOfBounds);
  return defineClass(thread, *TRY(loaderOf(thread, loader)), name == nullptr ? "" : withSlashes(toUtf8(*name)),
                     bytes.elements<uint8_t>().subspan(offset, length), protectionDomain, {});
}

int32_t loadAverage(Thread& /*thread*/, Self /*self*/, Array& averages, int32_t count) {
  return getloadavg(averages.data<double>(), std::min(count, averages.length()));
}

}  // namespace

void addUnsafeBuiltins() {
#define ACCESSORS(Name, T)                                 \
  builtin<get<T>>(unsafe, "get" #Name);                    \
  builtin<put<T>>(unsafe, "put" #Name);                    \
  builtin<getVolatile<T>>(unsafe, "get" #Name "Volatile"); \
  builtin<putVolatile<T>>(unsafe, "put" #Name "Volatile");
#define ATOMICS(Name, T)                                    \
  ACCESSORS(Name, T)                                        \
  builtin<compareAndSet<T>>(unsafe, "compareAndSet" #Name); \
  builtin<compareAndExchange<T>>(unsafe, "compareAndExchange" #Name);
  ACCESSORS(Boolean, bool)
  ACCESSORS(Byte, int8_t)
  ACCESSORS(Char, uint16_t)
  ACCESSORS(Short, int16_t)
  ACCESSORS(Float, float)
  ACCESSORS(Double, double)
  ATOMICS(Int, int32_t)
  ATOMICS(Long, int64_t)
  ATOMICS(Reference, Object*)
#undef ATOMICS
#undef ACCESSORS
  builtin<doNothing>(unsafe, "registerNatives");
  builtin<fence<std::memory_order_acquire>>(unsafe, "loadFence");
  builtin<fence<std::memory_order_release>>(unsafe, "storeFence");
  builtin<fence<std::memory_order_seq_cst>>(unsafe, "fullFence");
  builtin<allocateMemory>(unsafe, "allocateMemory0");
  builtin<reallocateMemory>(unsafe, "reallocateMemory0");
  builtin<freeMemory>(unsafe, "freeMemory0");
  builtin<setMemory>(unsafe, "setMemory0");
  builtin<copyMemory>(unsafe, "copyMemory0");
  builtin<copySwapMemory>(unsafe, "copySwapMemory0");
  builtin<fieldOffset<false>>(unsafe, "objectFieldOffset0");
  builtin<namedFieldOffset>(unsafe, "objectFieldOffset1");
  builtin<fieldOffset<true>>(unsafe, "staticFieldOffset0");
  builtin<staticFieldBase>(unsafe, "staticFieldBase0");
  builtin<arrayBaseOffset>(unsafe, "arrayBaseOffset0");
  builtin<arrayIndexScale>(unsafe, "arrayIndexScale0");
  builtin<shouldBeInitialized>(unsafe, "shouldBeInitialized0");
  builtin<ensureInitialized>(unsafe, "ensureClassInitialized0");
  builtin<allocate>(unsafe, "allocateInstance");
  builtin<throwException>(unsafe, "throwException");
  builtin<objectAt>(unsafe, "getUncompressedObject");
  builtin<define>(unsafe, "defineClass0");
  builtin<loadAverage>(unsafe, "getLoadAverage0");
}

}  // namespace thresher
