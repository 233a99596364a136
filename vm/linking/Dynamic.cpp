#include "vm/linking/Dynamic.h"

#include "vm/allocation/Allocation.h"
#include "vm/allocation/Strings.h"
#include "vm/classfile/Descriptor.h"
#include "vm/linking/Boxes.h"
#include "vm/linking/Initialization.h"
#include "vm/linking/Linkage.h"
#include "vm/linking/Lookup.h"
#include "vm/linking/MethodHandles.h"
#include "vm/loading/Access.h"
#include "vm/loading/Loading.h"
#include "vm/loading/Mirrors.h"
#include "vm/threads/Call.h"
#include "vm/threads/Thread.h"

namespace thresher {
namespace {

template <class... Arguments>
Result<Object*> askLibrary(Thread& thread, Method& method, Arguments... arguments) {
  TRY(initializeClass(thread, *method.holder));
  return call<Object*>(thread, method, arguments...);
}

// The library returns the adapter's MemberName, and leaves the appendix in an array that it is given last.
template <class... Arguments>
Result<CallTarget> askForAdapter(Thread& thread, Method& method, Arguments... arguments) {
  Class& objectArray = *TRY(arrayClassOf(thread, *library::Object_class));
  Array* appendix = TRY(allocateArray(thread, objectArray, 1));
  Method& adapter = memberMethod(*TRY(askLibrary(thread, method, arguments..., appendix)));
  TRY(initializeClass(thread, *adapter.holder));
  return CallTarget{&adapter, appendix->references()[0]};
}

Result<Class*> resolveType(Thread& thread, Class& from, std::string_view descriptor) {
  Class* type = TRY(loadType(thread, *from.loader, descriptor));
  TRY(checkPackageAccess(thread, *from.loader, *type, from.protectionDomain()));
  TRY(checkClassAccess(thread, from, *type));
  return type;
}

BasicType typeOfConstant(const ClassFile& file, uint16_t index) {
  switch (file.constants[index].tag) {
    case ConstantTag::Integer: return BasicType::Int;
    case ConstantTag::Float: return BasicType::Float;
    case ConstantTag::Long: return BasicType::Long;
    case ConstantTag::Double: return BasicType::Double;
    case ConstantTag::Dynamic: return basicTypeOf(file.member(index).descriptor->text().front());
    default: return BasicType::Reference;
  }
}

// In the library's form: null for none, a lone argument as itself unless that would be ambiguous, or an Object[].
Result<Object*> staticArguments(Thread& thread, ConstantPool& pool, std::span<const uint16_t> indices) {
  if (indices.empty()) return nullptr;
  Array* all = TRY(arrayOfObjects(thread, *library::Object_class, indices.size(), [&](size_t i) -> Result<Object*> {
    const Slot value = TRY(resolveConstant(thread, pool, indices[i]));
    return box(thread, typeOfConstant(*pool.file, indices[i]), value);
  }));
  Object* first = all->references()[0];
  return indices.size() == 1 && first != nullptr && !first->type().isArray() ? first : all;
}

struct Bootstrap {
  Object* handle;
  Object* name;
  Object* type;
  Object* arguments;
};

Result<Bootstrap> resolveBootstrap(Thread& thread, ConstantPool& pool, uint16_t index) {
  // A dynamic constant may be among its own arguments.
  TRY(thread.checkStack());
  const Constant& constant = pool.file->constants[index];
  const BootstrapMethod& method = pool.file->bootstrapMethods[constant.first];
  const auto [name, descriptor] = pool.file->member(index);
  Bootstrap bootstrap{};
  bootstrap.handle = fromSlot<Object*>(TRY(resolveConstant(thread, pool, method.handle)));
  bootstrap.name = TRY(internString(thread, name->text()));
  bootstrap.type = constant.tag == ConstantTag::Dynamic
                       ? TRY(resolveType(thread, pool.holder, descriptor->text()))->mirror
                       : TRY(linkMethodType(thread, pool.holder, descriptor));
  bootstrap.arguments = TRY(staticArguments(thread, pool, method.arguments));
  return bootstrap;
}

}  // namespace

Result<Object*> linkMethodType(Thread& thread, Class& from, const Symbol* descriptor) {
  std::vector<std::string_view> parameters;
  const std::string_view result =
      forEachParameter(descriptor->text(), [&](std::string_view type) { parameters.push_back(type); });
  Array* mirrors =
      TRY(arrayOfObjects(thread, *library::Class_class, parameters.size(), [&](size_t i) -> Result<Object*> {
        return TRY(resolveType(thread, from, parameters[i]))->mirror;
      }));
  Object* resultMirror = TRY(resolveType(thread, from, result))->mirror;
  return askLibrary(thread, *library::MethodHandleNatives_findMethodHandleType, resultMirror, mirrors);
}

Result<Object*> linkMethodHandle(Thread& thread, ConstantPool& pool, uint16_t index) {
  const Constant& handle = pool.file->constants[index];
  const Constant& member = pool.file->constants[handle.second];
  const auto [name, descriptor] = pool.file->member(handle.second);
  const bool isField = member.tag == ConstantTag::Fieldref;
  Class* owner =
      TRY(isField ? resolveClass(thread, pool, member.first) : resolveMethodOwner(thread, pool, handle.second));
  Object* type = isField ? TRY(resolveType(thread, pool.holder, descriptor->text()))->mirror
                         : TRY(linkMethodType(thread, pool.holder, descriptor));
  // The library would report every failure to link as one of access. It makes arrays' constructors itself.
  const auto kind = static_cast<RefKind>(handle.first);
  const bool makesArray = owner->isArray() && kind == RefKind::NewInvokeSpecial;
  if (!isField && !makesArray && lookupPolymorphic(*owner, name, descriptor) == nullptr) {
    TRY(linkCall(thread, {*owner, name, descriptor, &pool.holder}, instructionFor(kind)));
  }
  Object* nameString = TRY(internString(thread, name->text()));
  return askLibrary(thread, *library::MethodHandleNatives_linkMethodHandleConstant, pool.holder.mirror, handle.first,
                    owner->mirror, nameString, type);
}

Result<Slot> linkDynamicConstant(Thread& thread, ConstantPool& pool, uint16_t index) {
  const Bootstrap bootstrap = TRY(resolveBootstrap(thread, pool, index));
  const auto ask = [&](Method& method, auto... place) {
    return askLibrary(thread, method, place..., bootstrap.handle, bootstrap.name, bootstrap.type, bootstrap.arguments);
  };
  Method* withIndex = library::MethodHandleNatives_linkDynamicConstantAt;
  Object* value =
      TRY(withIndex != nullptr ? ask(*withIndex, pool.holder.mirror, index)
                               : ask(*library::MethodHandleNatives_linkDynamicConstant, pool.holder.mirror));
  // The library has converted it to the constant's type.
  return typeOfConstant(*pool.file, index) == BasicType::Reference ? toSlot(value) : unbox(*value).value;
}

Result<CallTarget> linkCallSite(Thread& thread, ConstantPool& pool, uint16_t index) {
  const Bootstrap bootstrap = TRY(resolveBootstrap(thread, pool, index));
  const auto ask = [&](Method& method, auto... place) {
    return askForAdapter(thread, method, place..., bootstrap.handle, bootstrap.name, bootstrap.type,
                         bootstrap.arguments);
  };
  Method* withIndex = library::MethodHandleNatives_linkCallSiteAt;
  return withIndex != nullptr ? ask(*withIndex, pool.holder.mirror, index)
                              : ask(*library::MethodHandleNatives_linkCallSite, pool.holder.mirror);
}

Result<CallTarget> linkAdapter(Thread& thread, Class& from, const Method& declaration, const Symbol* descriptor) {
  if (declaration.is(acc::Static))
    return thread.raise(Error::Linkage, "{} is not supported", declaration.qualifiedName());
  Object* type = TRY(linkMethodType(thread, from, descriptor));
  Object* name = TRY(internString(thread, declaration.name->text()));
  return askForAdapter(thread, *library::MethodHandleNatives_linkMethod, from.mirror, RefKind::InvokeVirtual,
                       declaration.holder->mirror, name, type);
}

}  // namespace thresher
