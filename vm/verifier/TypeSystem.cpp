#include "vm/verifier/TypeSystem.h"

#include "vm/classfile/Descriptor.h"

namespace thresher::verifier {
namespace {

const TypeSystem::Known& knownTypes() {
  const auto named = [](std::string_view name) { return Type(Symbol::intern(name)); };
  static const TypeSystem::Known known{
      .object = named("java/lang/Object"),
      .string = named("java/lang/String"),
      .type = named("java/lang/Class"),
      .throwable = named("java/lang/Throwable"),
      .methodHandle = named("java/lang/invoke/MethodHandle"),
      .methodType = named("java/lang/invoke/MethodType"),
      .cloneable = named("java/lang/Cloneable"),
      .serializable = named("java/io/Serializable"),
      .constructor = Symbol::intern("<init>"),
  };
  return known;
}

}  // namespace

TypeSystem::TypeSystem(const ClassFile& file, const Symbol* name, Hierarchy& hierarchy)
    : known(knownTypes()), self(name), file_(file), hierarchy_(hierarchy), descriptors_(file.constants.size()) {
  types_.reserve(file.constants.size());
}

Type TypeSystem::typeOf(std::string_view descriptor) {
  if (descriptor.front() == 'L') return named(descriptor.substr(1, descriptor.size() - 2));
  return descriptor.front() == '[' ? named(descriptor) : Type::of(descriptor.front());
}

Type TypeSystem::arrayOf(Type component) {
  const std::string name(component.name()->text());
  const std::string descriptor = component.isArray() ? '[' + name : "[L" + name + ';';
  if (component != self || named(name) == self) return named(descriptor);
  if (arrayOfHidden_ == Type::Top) arrayOfHidden_ = Type(Symbol::unlisted(descriptor, unlisted_));
  return arrayOfHidden_;
}

// The types differ.
bool TypeSystem::isSubtype(Type from, Type to) {
  if (!to.isNamed()) return false;
  if (!from.isNamed()) return from == Type::Null;
  if (from.isArray() && to.isArray()) {
    std::string_view source = from.component();
    std::string_view target = to.component();
    while (source.front() == '[' && target.front() == '[') {
      source.remove_prefix(1);
      target.remove_prefix(1);
    }
    if (source.size() == 1 || target.size() == 1) return false;
    from = from == arrayOfHidden_ ? self : typeOf(source);
    to = typeOf(target);
  }
  if (to == known.object) return true;
  if (to.isArray()) return false;
  // Any object passes for any interface: invokeinterface checks when it runs.
  if (answer(hierarchy_.isInterface(to.name()))) {
    return !from.isArray() || to == known.cloneable || to == known.serializable;
  }
  return !from.isArray() && answer(hierarchy_.isSubclass(from.name(), to.name()));
}

bool TypeSystem::isSelfOrSubclass(Type type) { return type != known.object && isAssignable(type, self); }

TypeSystem::MemberType TypeSystem::typeOfMember(uint16_t index) {
  const uint16_t text = file_.constants[file_.constants[index].second].second;
  Range& range = descriptors_[text];
  if (range.end == 0) {
    range.start = static_cast<uint32_t>(types_.size());
    std::string_view descriptor = file_.constants[text].symbol->text();
    if (descriptor.front() == '(') {
      descriptor = forEachParameter(descriptor, [this](std::string_view each) { types_.push_back(typeOf(each)); });
    }
    types_.push_back(descriptor == "V" ? Type::Top : typeOf(descriptor));
    range.end = static_cast<uint32_t>(types_.size());
  }
  return {std::span(types_).subspan(range.start, range.end - range.start - 1), types_[range.end - 1]};
}

}  // namespace thresher::verifier
