#include "vm/loading/Layout.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <unordered_set>

#include "vm/heap/Lifetime.h"
#include "vm/loading/Loader.h"
#include "vm/objects/ClassDetails.h"
#include "vm/support/Settings.h"

namespace thresher {
namespace {

// Hands out naturally aligned room, from a gap if one is large enough.
struct Packer {
  uint32_t place(uint32_t size) {
    for (size_t order = std::countr_zero(size); order < gaps.size(); order++) {
      if (gaps[order] == 0) continue;
      const uint32_t offset = std::exchange(gaps[order], 0);
      leave(offset + size, offset + (1U << order));
      return offset;
    }
    const auto offset = static_cast<uint32_t>(alignUp(end, size));
    leave(end, offset);
    end = offset + size;
    return offset;
  }

  void leave(uint32_t from, uint32_t to) {
    for (; from < to; from += 1U << std::countr_zero(from)) gaps[std::countr_zero(from)] = from;
  }

  // The largest first, so that the small ones fill what those leave.
  void placeAll(std::span<Field> fields, bool statics) {
    for (const uint32_t size : {8, 4, 2, 1}) {
      for (Field& field : fields) {
        if (field.is(acc::Static) == statics && sizeInHeap(field.type) == size) field.offset = place(size);
      }
    }
  }

  uint32_t end;
  Gaps gaps;
};

// A ReferenceMap while it can still grow.
struct References {
  void add(uint32_t offset) {
    const size_t slot = offset / referenceSize();
    if (slot < std::numeric_limits<decltype(slots)>::digits) {
      slots |= uint64_t{1} << slot;
    } else {
      beyondSlots.push_back(offset);
    }
  }

  uint64_t slots = 0;
  std::vector<uint32_t> beyondSlots;
  std::vector<uint32_t> addresses;
};

// All their holders are loaded during bootstrap.
void placeInjectedFields(const Class& type, Packer& packer, References& references) {
  if (library::Object_class != nullptr && library::Object_class->mirror != nullptr) return;
  const auto known = std::ranges::find(library::knownClasses(), type.name->text(), &library::KnownClass::name);
  if (known == library::knownClasses().end()) return;
  for (const library::InjectedField& field : library::injectedFields()) {
    if (field.holder != known->place) continue;
    *field.offset = packer.place(field.isReference ? referenceSize() : sizeof(void*));
    field.isReference ? references.add(*field.offset) : references.addresses.push_back(*field.offset);
  }
}

ReferenceKind referenceKindOf(const Class& type) {
  if (type.super == nullptr) return ReferenceKind::None;
  if (type.super->name->text() != "java/lang/ref/Reference") return type.super->referenceKind;
  const std::string_view name = type.name->text();
  if (name == "java/lang/ref/SoftReference") return ReferenceKind::Soft;
  if (name == "java/lang/ref/FinalReference") return ReferenceKind::Final;
  if (name == "java/lang/ref/PhantomReference") return ReferenceKind::Phantom;
  return ReferenceKind::Weak;
}

bool needsFinalization(const Class& type) {
  if (!settings.finalization) return false;
  static const Symbol* const name = Symbol::intern("finalize");
  static const Symbol* const descriptor = Symbol::intern("()V");
  const Method* finalize = type.findMethod(name, descriptor);
  if (finalize == nullptr || finalize->is(acc::Static)) return type.super != nullptr && type.super->hasFinalizer;
  return finalize->info->code.size() != 1;  // a lone `return`
}

// One that already stands in the slot keeps it.
void addSupertype(Class& type, const Class& supertype) {
  const Class*& entry = type.supertypes[supertype.slot];
  if (entry == nullptr) entry = &supertype;
  if (entry != &supertype) type.overflowedSlots |= 1U << supertype.slot;
}

uint32_t slotFor(const Class& type) {
  if (type.isArray()) return type.component == library::Object_class ? 1 : Class::arraySlot;
  if (type.super == nullptr) return 0;
  if (!type.isInterface() && type.super->slot + 1 < Class::displaySize) return type.super->slot + 1;
  return Class::displaySize + (type.file->name()->hash() % (Class::supertypeSlots - Class::displaySize));
}

void collectInterfaces(Class& type) {
  std::vector<Class*> all;
  if (type.super != nullptr) all.assign(type.super->allInterfaces.begin(), type.super->allInterfaces.end());
  // A long list is worth a set.
  constexpr size_t longList = 64;
  std::unordered_set<const Class*> seen;
  const auto add = [&](Class* interface) {
    if (all.size() >= longList && seen.empty()) seen.insert(all.begin(), all.end());
    if (seen.empty() ? std::ranges::find(all, interface) == all.end() : seen.insert(interface).second) {
      all.push_back(interface);
    }
  };
  for (Class* direct : type.interfaces) {
    std::ranges::for_each(direct->allInterfaces, add);
    add(direct);
  }
  type.allInterfaces = FixedArray<Class*>::copyOf(all);
}

bool canBeOverridden(const Method& method) { return !method.is(acc::Static | acc::Private) && !method.isConstructor(); }
bool isPackagePrivate(const Method& method) { return !method.is(acc::Public | acc::Protected); }

// JVMS 5.4.5: a method overrides what it can see, and all that those override. It takes over each one's entry, and
// shares the index of one whose overriders are all its own too.
// Before version 51, HotSpot looks only at the method that the superclass has in an entry.
void overrideInherited(Class* super, const Package& package, uint16_t major, Method& method, VtablePlan& plan) {
  std::vector<const Package*> bridgedPackages;
  for (Class* ancestor = super; ancestor != nullptr; ancestor = ancestor->super) {
    Method* inherited = ancestor->findMethod(method.name, method.descriptor);
    if (inherited == nullptr || !canBeOverridden(*inherited)) continue;
    const Package* home = ancestor->details->package;
    const bool isBridged = std::ranges::find(bridgedPackages, home) != bridgedPackages.end();
    if (isPackagePrivate(*inherited) && home != &package && !isBridged) continue;
    if (inherited->is(acc::Final)) {
      plan.overriddenFinal = inherited;
      return;
    }
    const Method& present = *super->vtable()[inherited->vtableIndex];
    if (major < version::Java7 && isPackagePrivate(present) && present.holder->details->package != &package) continue;
    plan.entries[inherited->vtableIndex] = &method;
    if (!isPackagePrivate(method) || (isPackagePrivate(*inherited) && home == &package)) {
      if (method.vtableIndex == Method::noVtableIndex) method.vtableIndex = inherited->vtableIndex;
    }
    if (method.is(acc::Final)) method.vtableIndex = inherited->vtableIndex;
    if (home != &package && !isBridged) bridgedPackages.push_back(home);
  }
}

}  // namespace

void layOutInstances(Class& type) {
  Class::Details& details = *type.details;
  References references;
  Packer packer{static_cast<uint32_t>(Object::headerSize()), {}};
  if (type.super != nullptr) {
    packer = {type.super->instanceSize, type.super->details->gaps};
    const ReferenceMap& inherited = type.super->references;
    references = {inherited.slots,
                  {inherited.beyondSlots.begin(), inherited.beyondSlots.end()},
                  {inherited.addresses.begin(), inherited.addresses.end()}};
  }
  type.fields = FixedArray<Field>(type.file->fields.size());
  std::ranges::transform(type.file->fields, type.fields.begin(), [&](const FieldInfo& info) {
    return Field{&type, &info, 0, basicTypeOf(info.descriptor->text().front())};
  });
  placeInjectedFields(type, packer, references);
  packer.placeAll(type.fields, false);
  for (const Field& field : type.fields) {
    if (field.type == BasicType::Reference && !field.is(acc::Static)) references.add(field.offset);
  }
  ReferenceMap& map = type.references;
  map = {.slots = references.slots,
         .beyondSlots = FixedArray<uint32_t>::copyOf(references.beyondSlots),
         .addresses = FixedArray<uint32_t>::copyOf(references.addresses)};
  type.instanceSize = packer.end;
  details.gaps = packer.gaps;

  type.referenceKind = referenceKindOf(type);
  type.hasFinalizer = needsFinalization(type);
  type.locksItself =
      (type.super != nullptr && type.super->locksItself) || std::ranges::any_of(type.methods, [](const Method* method) {
        return method->is(acc::Synchronized) && !method->is(acc::Static);
      });
  if (type.super != nullptr) {
    const auto is = [&](std::string_view name) {
      return type.loader == library::Object_class->loader && type.name->text() == name;
    };
    type.isContinuation = type.super->isContinuation || is("jdk/internal/vm/Continuation");
    map.isPinned = type.super->references.isPinned || !map.addresses.empty() || is("java/lang/Thread") ||
                   is("java/lang/Thread$FieldHolder");
  }
  if (type.referenceKind != ReferenceKind::None || !map.beyondSlots.empty() || !map.addresses.empty())
    map.shape = ReferenceMap::Shape::Other;
  if (type.referenceKind != ReferenceKind::None) {
    type.cellKind = CellKind::Reference;
  } else if (map.slots == 0 && map.shape == ReferenceMap::Shape::Small && !type.lifetime->isUnloadable()) {
    type.cellKind = CellKind::Plain;
  }
  if (!type.hasFinalizer && !type.isContinuation) type.freeList = FreeLists::indexFor(type.cellKind, type.instanceSize);
}

void layOutStatics(Class& type) {
  Packer packer{library::Class_class->instanceSize, {}};
  packer.placeAll(type.fields, true);
  std::vector<uint32_t> references;
  for (const Field& field : type.fields) {
    if (field.type == BasicType::Reference && field.is(acc::Static)) references.push_back(field.offset);
  }
  type.references.statics = FixedArray<uint32_t>::copyOf(references);
  type.details->staticsEnd = packer.end;
}

void layOutSupertypes(Class& type) {
  collectInterfaces(type);
  type.slot = slotFor(type);
  addSupertype(type, type);
  uint32_t& height = type.details->height;
  if (type.super != nullptr) {
    type.overflowedSlots |= type.super->overflowedSlots;
    for (const Class* inherited : type.super->supertypes) {
      if (inherited != nullptr) addSupertype(type, *inherited);
    }
    height = type.super->details->height + 1;
  }
  std::vector<const Class*> displaced;
  for (const Class* interface : type.allInterfaces) {
    addSupertype(type, *interface);
    height = std::max(height, interface->details->height + 1);
    if (type.supertypes[interface->slot] != interface) displaced.push_back(interface);
  }
  if (!displaced.empty()) type.displacedInterfaces = FixedArray<const Class*>(std::bit_ceil(4 * displaced.size()));
  for (const Class* interface : displaced) type.displacedInterfaces[type.placeOfDisplaced(*interface)] = interface;
  if (type.isArray() && !type.component->isPrimitive() && type.component != library::Object_class) {
    addSupertype(type, *library::Object_class->arrayClass.load());
    type.overflowedSlots |= 1U << Class::arraySlot;
  }
}

VtablePlan planForInterface(const Class& object, std::span<Method* const> methods) {
  VtablePlan plan;
  for (const Method* method : methods) {
    Method* inherited = canBeOverridden(*method) ? object.findMethod(method->name, method->descriptor) : nullptr;
    if (inherited != nullptr && canBeOverridden(*inherited) && inherited->is(acc::Final))
      plan.overriddenFinal = inherited;
  }
  return plan;
}

VtablePlan planVtable(Class* super, const Package& package, uint16_t major, std::span<Method* const> methods) {
  VtablePlan plan;
  plan.entries.reserve((super != nullptr ? super->vtableLength : 0) + methods.size());
  if (super != nullptr) plan.entries.assign(super->vtable(), super->vtable() + super->vtableLength);
  for (Method* method : methods) {
    if (!canBeOverridden(*method) || method->isClassInitializer()) continue;
    overrideInherited(super, package, major, *method, plan);
    if (method->vtableIndex == Method::noVtableIndex && !method->is(acc::Final)) {
      method->vtableIndex = static_cast<int32_t>(plan.entries.size());
      plan.entries.push_back(method);
    }
  }
  return plan;
}

}  // namespace thresher
