// A loaded class, interface, array class or primitive type. All but its state, its caches and its constant pool's
// resolutions is fixed when it is defined. Compiled code reads the public fields directly.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "vm/objects/Field.h"
#include "vm/objects/FreeLists.h"
#include "vm/objects/Library.h"
#include "vm/objects/Method.h"
#include "vm/objects/Object.h"
#include "vm/objects/ReferenceMap.h"
#include "vm/support/FixedArray.h"

namespace thresher {

class Lifetime;
class Loader;
struct ConstantPool;
struct Module;

enum class ClassState : uint8_t { Loaded, Linked, BeingInitialized, Erroneous, Initialized };
enum class ReferenceKind : uint8_t { None, Soft, Weak, Final, Phantom };

// An entry of a class's interface-method cache: the method that the class runs for `key`. Immutable once published.
struct Selection {
  const Method* key;
  Method* target;
  const Selection* next;
};

// A Lifetime allocates it, with the vtable after it.
class Class {
 public:
  // A subtype test is one comparison, in a display that interfaces share. Every type has a slot, and stands in that
  // slot of its subtypes' `supertypes`. A class less than displaySize deep has its depth as its slot. Object[] has 1,
  // and other array classes have arraySlot. Interfaces and deeper classes share the remaining slots, by the hash of
  // their names. Where two supertypes collide, the slot's bit in `overflowedSlots` is set, and a mismatch there needs a
  // search.
  static constexpr unsigned displaySize = 8;
  static constexpr unsigned arraySlot = 2;
  static constexpr unsigned supertypeSlots = 32;
  static constexpr unsigned selectorBuckets = 32;

  Class();
  explicit Class(std::shared_ptr<const ClassFile> parsed);
  Class(const Class&) = delete;
  Class& operator=(const Class&) = delete;
  ~Class();

  [[nodiscard]] bool is(uint16_t flags) const { return (access & flags) != 0; }
  [[nodiscard]] bool isInterface() const { return is(acc::Interface); }
  [[nodiscard]] bool isArray() const { return component != nullptr; }
  [[nodiscard]] bool isPrimitive() const { return basicType != BasicType::Reference; }
  [[nodiscard]] bool hasNoSubtypes() const {
    return isArray() ? component->hasNoSubtypes() : isPrimitive() || is(acc::Final);
  }
  [[nodiscard]] bool isRecord() const;
  [[nodiscard]] bool isCloneable() const {
    return isSubtypeOf(*library::Cloneable_class) && cellKind != CellKind::Reference;
  }
  [[nodiscard]] bool isInitialized() const { return state.load(std::memory_order_acquire) == ClassState::Initialized; }

  [[nodiscard]] bool isSubtypeOf(const Class& other) const {
    return supertypes[other.slot] == &other || ((overflowedSlots >> other.slot & 1) != 0 && searchSupertypes(other));
  }
  [[nodiscard]] bool searchSupertypes(const Class& other) const;

  // In `displacedInterfaces`, which is not empty: the interface's place, or the null where it would go.
  [[nodiscard]] size_t placeOfDisplaced(const Class& interface) const;

  Method** vtable() { return reinterpret_cast<Method**>(this + 1); }

  // Declared here, not inherited. Null if there is none.
  [[nodiscard]] Method* findMethod(const Symbol* name, const Symbol* descriptor) const;
  [[nodiscard]] Method* findMethod(std::string_view name, std::string_view descriptor) const;
  Field* findField(const Symbol* name, const Symbol* descriptor);
  // The first of that name, whatever its type.
  Field* findField(std::string_view name);

  // As Class.getName: "java.lang.String", "[I", "Main$$Lambda$1/0x1234".
  [[nodiscard]] std::string externalName() const;
  // "java/lang", or empty; of an array's element type.
  [[nodiscard]] std::string_view packageName() const;
  [[nodiscard]] bool inSamePackageAs(const Class& other) const;

  // The class itself, unless it is an array class: then its component's.
  [[nodiscard]] const Class& innermostElement() const;
  [[nodiscard]] Object* protectionDomain() const;
  // Arrays and primitives have none.
  [[nodiscard]] Attributes attributes() const;

  // The class behind a java.lang.Class object.
  static Class& ofMirror(Object& mirror) { return *static_cast<Class*>(library::Class_type.get(mirror)); }

  std::array<const Class*, supertypeSlots> supertypes{};
  uint32_t overflowedSlots = 0;
  uint32_t slot = 0;
  uint32_t instanceSize = 0;             // bytes, not rounded
  uint16_t freeList = FreeLists::none;   // of instances; none too if they have a finalizer
  CellKind cellKind = CellKind::Object;  // of instances or arrays; never Plain if the class can be unloaded
  std::atomic<ClassState> state{ClassState::Loaded};
  // Those whose slots hold others, in a hash table that is at most a quarter full.
  FixedArray<const Class*> displacedInterfaces;
  ReferenceMap references;
  Object* mirror = nullptr;    // it holds the static fields
  Class* component = nullptr;  // of an array class
  Class* super = nullptr;      // Object for interfaces and arrays; null for primitives
  uint16_t access = 0;
  BasicType basicType = BasicType::Reference;  // how a variable of this type is held
  BasicType elementType = BasicType::Void;     // Void unless this is an array class
  ReferenceKind referenceKind = ReferenceKind::None;
  bool isHidden = false;
  bool hasFinalizer = false;
  bool locksItself = false;     // it has or inherits a synchronized instance method
  bool isContinuation = false;  // jdk.internal.vm.Continuation, or a subclass
  uint32_t vtableLength = 0;
  uint16_t modifiers = 0;                  // as Class.getModifiers; set with the mirror
  std::atomic<bool> hasSubclasses{false};  // that are linked

  const Symbol* name = nullptr;  // "java/lang/String", "[I", "int"
  Loader* loader = nullptr;      // the defining one
  Lifetime* lifetime = nullptr;
  Module* module = nullptr;
  // The newest version; null for arrays and primitives. A redefinition can come at any poll, so whoever holds an
  // index across one holds its pool too.
  const ClassFile* file = nullptr;
  std::unique_ptr<ConstantPool> pool;
  FixedArray<Class*> interfaces;     // direct
  FixedArray<Class*> allInterfaces;  // each once, and after those that it extends
  FixedArray<Field> fields;          // in the file's order
  FixedArray<Method*> methods;       // in the file's order
  std::atomic<Class*> arrayClass{nullptr};

  // Chains that end in a sentinel whose key is null, so a bucket is never null. See linking/Dispatch.h.
  std::array<std::atomic<const Selection*>, selectorBuckets> selections;

  // What only loading, linking and initialisation need.
  struct Details;
  std::unique_ptr<Details> details;
};

// By BasicType. They are made at boot.
inline std::array<Class*, static_cast<size_t>(BasicType::Void) + 1> primitiveClasses{};

inline Class& primitiveClass(BasicType type) { return *primitiveClasses[static_cast<size_t>(type)]; }
inline Class& primitiveArrayClass(BasicType element) {
  return *primitiveClass(element).arrayClass.load(std::memory_order_relaxed);
}

struct ClassCounts {
  uint64_t loaded;
  uint64_t unloaded;
  // Of their files.
  uint64_t loadedBytes;
  uint64_t unloadedBytes;
};
ClassCounts classCounts();

}  // namespace thresher
