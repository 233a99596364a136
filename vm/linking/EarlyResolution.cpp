#include "vm/linking/EarlyResolution.h"

#include <algorithm>
#include <atomic>

#include "vm/allocation/Strings.h"
#include "vm/heap/Heap.h"
#include "vm/heap/Lifetime.h"
#include "vm/linking/Linkage.h"
#include "vm/linking/Lookup.h"
#include "vm/linking/MemberAccess.h"
#include "vm/linking/Resolution.h"
#include "vm/loading/Access.h"
#include "vm/loading/Constraints.h"
#include "vm/loading/Loading.h"
#include "vm/objects/ClassDetails.h"

namespace thresher {
namespace {

Class* resolveClassEarly(ConstantPool& pool, uint16_t index) {
  if (Class* type = peekClass(pool, index)) return type;
  if (pool.holder.loader != &bootLoader() && hasSecurityManager()) return nullptr;
  Class* type = findClassEarly(*pool.holder.loader, pool.file->constants[index].symbol);
  if (type == nullptr || !canAccessClass(pool.holder, *type)) return nullptr;
  rememberOutcome(pool, index, type);
  return peekClass(pool, index);
}

// Null if the heap is full.
Object* newAsciiString(std::string_view text) {
  const auto allocate = [](const Class& type, size_t bytes) {
    void* cell = heap::allocateCell(bytes, type.cellKind);
    return cell == nullptr ? nullptr : Object::inCell(cell, type);
  };
  auto* value = static_cast<Array*>(allocate(primitiveArrayClass(BasicType::Byte), Array::dataOffset + text.size()));
  Object* string = allocate(*library::String_class, library::String_class->instanceSize);
  if (value == nullptr || string == nullptr) return nullptr;
  value->set(Array::lengthOffset, static_cast<int32_t>(text.size()));
  std::ranges::copy(text, value->data<char>());
  library::String_value.set(*string, value);
  std::atomic_thread_fence(std::memory_order_release);
  return string;
}

const Class* findNestHostEarly(Class& type) {
  if (const Class* known = type.details->nestHost.load(std::memory_order_acquire)) return known;
  if (type.file->nestHost == 0) return &type;
  const Class* host = resolveClassEarly(*type.pool, type.file->nestHost);
  return host != nullptr && listsAsNestMember(*host, type) ? host : nullptr;
}

bool isSureToLink(Class& from, const Class& referenced, Class& holder, uint16_t access, const Symbol* descriptor) {
  if (!canAccessOutsideNest(from, referenced, holder, access)) {
    const Class* host = (access & acc::Private) != 0 ? findNestHostEarly(from) : nullptr;
    if (host == nullptr || host != findNestHostEarly(holder)) return false;
  }
  return loadersAlreadyAgree(*from.loader, *holder.loader, descriptor);
}

}  // namespace

Class* findClassEarly(Loader& loader, const Symbol* name) {
  if (Class* type = findLoadedClass(loader, name)) return type;
  const bool isBuiltIn = loader.kind == Loader::Kind::Platform || loader.kind == Loader::Kind::Application;
  const bool isLibrarys = name->text().starts_with("java/") || name->text().starts_with("[Ljava/");
  return isBuiltIn && isLibrarys ? findLoadedClass(bootLoader(), name) : nullptr;
}

void resolveConstantEarly(ConstantPool& pool, uint16_t index) {
  const Constant& constant = pool.file->constants[index];
  if (constant.tag == ConstantTag::Class) resolveClassEarly(pool, index);
  if (constant.tag != ConstantTag::String || peekConstant(pool, index)) return;
  const std::string_view text = constant.symbol->text();
  if (std::ranges::any_of(text, [](char each) { return static_cast<uint8_t>(each) >= 0x80; })) return;
  if (Object* fresh = newAsciiString(text)) {
    const Object* string = internString(*fresh);
    pool.holder.lifetime->retain(string);
    rememberOutcome(pool, index, string);
  }
}

void resolveFieldEarly(Method& from, const Instruction& access) {
  if (peekField(from, access) != nullptr) return;
  Class& user = *from.holder;
  Class* referenced = resolveClassEarly(*from.pool, from.file().constants[access.index()].first);
  if (referenced == nullptr) return;
  const auto [name, descriptor] = from.file().member(access.index());
  const Field* field = lookupField(*referenced, name, descriptor);
  if (field != nullptr && isSureToLink(user, *referenced, *field->holder, field->info->access, descriptor))
    rememberOutcome(*from.pool, access.index(), field);
}

void resolveCallEarly(Method& from, const Instruction& invoke) {
  const Bytecode bytecode = invoke.bytecode();
  if (bytecode == Bytecode::invokedynamic || peekCall(from, invoke) != nullptr) return;
  Class& user = *from.holder;
  const Constant& constant = from.file().constants[invoke.index()];
  Class* referenced = resolveClassEarly(*from.pool, constant.first);
  if (referenced == nullptr || referenced->isInterface() != (constant.tag == ConstantTag::InterfaceMethodref)) return;
  if (bytecode == (referenced->isInterface() ? Bytecode::invokevirtual : Bytecode::invokeinterface)) return;

  const auto [name, descriptor] = from.file().member(invoke.index());
  if (lookupPolymorphic(*referenced, name, descriptor) != nullptr) return;
  Method* method = lookupMethod(*referenced, name, descriptor);
  if (method == nullptr || method->is(acc::Static) != (bytecode == Bytecode::invokestatic) ||
      method->holder->state.load(std::memory_order_acquire) == ClassState::Loaded ||
      !isSureToLink(user, *referenced, *method->holder, method->access, descriptor))
    return;
  if (bytecode != Bytecode::invokespecial) return rememberCall(from, invoke, targetOf(*method, *referenced, bytecode));

  const bool selectsItself = method->isConstructor()
                                 ? method->holder == referenced
                                 : !user.isInterface() && (referenced == &user || referenced == user.super) &&
                                       !method->is(acc::Abstract) && !method->holder->isInterface();
  if (selectsItself) rememberCall(from, invoke, {method});
}

}  // namespace thresher
