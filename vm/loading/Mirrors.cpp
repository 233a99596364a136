#include "vm/loading/Mirrors.h"

#include <algorithm>
#include <vector>

#include "vm/allocation/Allocation.h"
#include "vm/heap/Lifetime.h"
#include "vm/loading/Layout.h"
#include "vm/loading/Loading.h"
#include "vm/loading/Modules.h"
#include "vm/objects/ClassDetails.h"

namespace thresher {
namespace {

bool isBootstrapping = true;

// Those made before java.base was defined. Each is retained until the end, as a hidden one might not be.
std::vector<Class*>& earlyClasses() {
  static auto* classes = new std::vector<Class*>;
  return *classes;
}

uint16_t modifiersOf(const Class& type) {
  if (type.isArray()) {
    return (modifiersOf(type.innermostElement()) & (acc::Public | acc::Private | acc::Protected)) | acc::Abstract |
           acc::Final;
  }
  const InnerClass* entry = innerClassEntry(type, type);
  return (entry != nullptr ? entry->access : type.access) & ~(acc::Super | acc::Module);
}

Result<void> allocateMirror(Thread& thread, Class& type, Object* protectionDomain) {
  Object& mirror = *TRY(allocateOversized(thread, *library::Class_class, type.details->staticsEnd));
  library::Class_type.set(mirror, &type);
  library::Class_protectionDomain.set(mirror, protectionDomain);
  library::Class_classLoader.set(mirror, type.loader->object);
  library::Class_module.set(mirror, type.module->object);
  if (type.isArray()) library::Class_componentType.set(mirror, type.component->mirror);
  type.modifiers = modifiersOf(type);
  if (library::Class_modifiers.exists()) {
    library::Class_modifiers.set(mirror, type.modifiers);
    library::Class_primitive.set(mirror, type.isPrimitive());
  }
  type.lifetime->retain(&mirror);
  type.mirror = &mirror;
  return {};
}

}  // namespace

bool namesClass(const Class& from, uint16_t index, const Class& type) {
  return index != 0 &&
         (from.file->constants[index].symbol == type.name || (&from == &type && index == type.file->thisClass));
}

const InnerClass* innerClassEntry(const Class& from, const Class& type) {
  if (from.file == nullptr) return nullptr;
  const FixedArray<InnerClass>& entries = from.file->innerClasses;
  const auto found =
      std::ranges::find_if(entries, [&](const InnerClass& entry) { return namesClass(from, entry.inner, type); });
  return found == entries.end() ? nullptr : &*found;
}

Result<void> createMirror(Thread& thread, Class& type, Object* protectionDomain) {
  if (!isBootstrapping) {
    layOutStatics(type);
    TRY(allocateMirror(thread, type, protectionDomain));
  }
  if (!isJavaBaseDefined()) {
    Lifetime::permanent().retain(&type);
    const std::scoped_lock guard(classLock());
    earlyClasses().push_back(&type);
  }
  return {};
}

Result<void> createFirstMirrors(Thread& thread) {
  for (Class* type : earlyClasses()) layOutStatics(*type);
  library::findMembers();
  for (Class* type : earlyClasses()) TRY(allocateMirror(thread, *type, nullptr));
  isBootstrapping = false;
  return {};
}

void giveEarlyMirrorsTheirModule() {
  const std::scoped_lock guard(classLock());
  for (Class* type : std::exchange(earlyClasses(), {})) library::Class_module.set(*type->mirror, javaBase().object);
}

Result<Array*> arrayOfObjects(Thread& thread, Class& element, size_t length,
                              FunctionRef<Result<Object*>(size_t)> make) {
  Class& type = *TRY(arrayClassOf(thread, element));
  Array* array = TRY(allocateArray(thread, type, static_cast<int32_t>(length)));
  for (size_t i = 0; i < length; i++) {
    Object* made = TRY(make(i));
    array->referenceElement(i).store(made);
  }
  return array;
}

Result<Array*> arrayOfMirrors(Thread& thread, std::span<Class* const> types) {
  return arrayOfObjects(thread, *library::Class_class, types.size(), [&](size_t i) { return types[i]->mirror; });
}

}  // namespace thresher
