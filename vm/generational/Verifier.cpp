#include "vm/generational/Verifier.h"

#include "vm/heap/Collector.h"
#include "vm/objects/Class.h"
#include "vm/objects/Library.h"
#include "vm/support/Fatal.h"

namespace thresher::generational {
namespace {

void forEachReferenceOffset(Object& object, FunctionRef<void(size_t)> visit) {
  const Class& type = object.type();
  if (type.elementType == BasicType::Reference) {
    const size_t length = static_cast<Array&>(object).length();
    for (size_t index = 0; index < length; index++) visit(Array::dataOffset + (index * referenceSize()));
    return;
  }
  const auto visitDeclared = [&](const Class& holder, bool statics) {
    for (const Field& field : holder.fields) {
      if (field.type == BasicType::Reference && field.is(acc::Static) == statics) visit(field.offset);
    }
  };
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) visitDeclared(*holder, false);
  if (&type != library::Class_class) return;
  for (const library::InjectedField& field : library::injectedFields()) {
    if (field.isReference && *field.holder == &type) visit(*field.offset);
  }
  if (library::Class_type.get(object) != nullptr) visitDeclared(Class::ofMirror(object), true);
}

// Gives each reference in an old object to `faultOf`, which says what is wrong with it, if anything.
void checkReferences(const Space& space, Allocator& allocator,
                     FunctionRef<const char*(uintptr_t holder, size_t offset, uintptr_t target)> faultOf) {
  allocator.forEachOldCell([&](uintptr_t cell, size_t bytes) {
    if (space.kindAt(cell) == CellKind::Scanned) return;
    auto& object = *reinterpret_cast<Object*>(cell);
    const auto type = reinterpret_cast<uintptr_t>(object.typeIfObject());
    if (type == 0 || (space.contains(type) && space.findCell(type) != type))
      fatal("heap verification: the cell at {:#x} has no class", cell);
    if (space.kindAt(cell) != CellKind::Plain && !object.lockWord().isOld())
      fatal("heap verification: the old object at {:#x} passes for young", cell);
    forEachReferenceOffset(object, [&](size_t offset) {
      const auto target = reinterpret_cast<uintptr_t>(object.referenceAt(offset).load());
      const char* fault = nullptr;
      if (offset >= bytes || space.kindAt(cell) == CellKind::Plain) {
        fault = "is not where the collector looks";
      } else if (target != 0) {
        fault = space.findCell(target) != target ? "points at no object" : faultOf(cell, offset, target);
      }
      if (fault != nullptr) {
        fatal("heap verification: the reference at offset {} of the {} at {:#x} {}: {:#x}", offset,
              object.type().externalName(), cell, fault, target);
      }
    });
  });
}

}  // namespace

void verifyBeforeCollection(const Space& space, Allocator& allocator) {
  checkReferences(space, allocator, [&](uintptr_t holder, size_t offset, uintptr_t target) {
    const bool isInstance = !reinterpret_cast<Object*>(holder)->type().isArray();
    const bool isDirty = *Space::cardOf(holder + offset) != 0 || (isInstance && *Space::cardOf(holder) != 0);
    return space.old.test(target) || isDirty ? nullptr : "is to a young object, and its card is clean";
  });
}

void verifyAfterCollection(const Space& space, Allocator& allocator) {
  checkReferences(space, allocator, [&](uintptr_t /*holder*/, size_t /*offset*/, uintptr_t target) {
    return space.old.test(target) ? nullptr : "is to an object that was not marked";
  });
  heap::lifetimes::forEachHeld([&](const void* held) {
    const auto cell = reinterpret_cast<uintptr_t>(held);
    if (space.contains(cell) && !space.old.test(cell))
      fatal("heap verification: the cell at {:#x}, which a class loader holds, was not marked", cell);
  });
}

}  // namespace thresher::generational
