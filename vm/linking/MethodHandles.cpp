#include "vm/linking/MethodHandles.h"

#include <map>

#include "vm/classfile/Descriptor.h"
#include "vm/loading/Loader.h"
#include "vm/objects/Class.h"

namespace thresher {
namespace {

Linker linkerNamed(std::string_view name) {
  if (name == "invokeBasic") return Linker::InvokeBasic;
  if (name == "linkToStatic") return Linker::ToStatic;
  if (name == "linkToSpecial") return Linker::ToSpecial;
  if (name == "linkToVirtual") return Linker::ToVirtual;
  if (name == "linkToInterface") return Linker::ToInterface;
  if (name == "linkToNative" && library::NativeEntryPoint_class != nullptr) return Linker::ToNative;
  return Linker::None;
}

std::string_view eraseType(std::string_view type) {
  switch (basicTypeOf(type.front())) {
    case BasicType::Reference: return "Ljava/lang/Object;";
    case BasicType::Boolean:
    case BasicType::Char:
    case BasicType::Byte:
    case BasicType::Short: return "I";
    default: return type;
  }
}

const Symbol* eraseDescriptor(const Symbol* descriptor) {
  std::string erased = "(";
  const std::string_view result =
      forEachParameter(descriptor->text(), [&](std::string_view type) { erased += eraseType(type); });
  return Symbol::intern(erased.append(")").append(eraseType(result)));
}

struct Primitive {
  Primitive(const Method& declaration, const Symbol* descriptor, Linker linker)
      : info{.name = declaration.name,
             .descriptor = descriptor,
             .access =
                 static_cast<uint16_t>(acc::Native | acc::Final | acc::Synthetic | (declaration.access & acc::Static)),
             .hints = hint::Hidden},
        method(info) {
    info.maxLocals = method.signature->slotCount;
    method.holder = declaration.holder;
    method.pool = declaration.pool;
    method.linker = linker;
  }

  MethodInfo info;
  Method method;
};

}  // namespace

Method* linkerPrimitive(const Method& declaration, const Symbol* descriptor) {
  const Linker linker = linkerNamed(declaration.name->text());
  if (linker == Linker::None) return nullptr;
  const Symbol* erased = eraseDescriptor(descriptor);
  static auto* primitives = new std::map<std::pair<Linker, const Symbol*>, Primitive>;
  const std::scoped_lock guard(classLock());
  return &primitives->try_emplace({linker, erased}, declaration, erased, linker).first->second.method;
}

}  // namespace thresher
