#include "shark/oracle/Oracle.h"

#include <fmt/core.h>

#include <algorithm>

#include "shark/oracle/History.h"
#include "shark/oracle/VaryingFields.h"
#include "shark/snippets/DefinedSnippet.h"
#include "vm/code/CompiledCode.h"
#include "vm/library/MathFunctions.h"
#include "vm/linking/Boxes.h"
#include "vm/linking/Dispatch.h"
#include "vm/linking/EarlyResolution.h"
#include "vm/linking/FinalFields.h"
#include "vm/linking/MethodHandles.h"
#include "vm/loading/ClassDigests.h"
#include "vm/loading/Loading.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/threads/Thread.h"

namespace thresher::shark {
namespace {

// String and the boxes, among others.
bool isValueLike(const Class& holder) {
  return holder.loader == &bootLoader() && holder.packageName() == "java/lang" && holder.is(acc::Final) &&
         &holder != library::Class_class;
}

// Besides what even reflection must leave alone, the library's own classes that are written to be folded.
bool trustsFinals(const Class& holder) {
  if (holder.loader != &bootLoader()) return false;
  const std::string_view name = holder.name->text();
  return name.starts_with("java/lang/invoke/") || name.starts_with("sun/invoke/") ||
         name.starts_with("jdk/internal/foreign/") || name.starts_with("jdk/internal/reflect/") ||
         name.starts_with(vectorPackage) ||
         (name.starts_with("java/util/concurrent/atomic/") && name.find("FieldUpdater$") != std::string_view::npos) ||
         isValueLike(holder);
}

FieldFacts::Constancy constancyOf(const Field& field) {
  using enum FieldFacts::Constancy;
  const Class* holder = field.holder;
  if (!field.is(acc::Static)) {
    if (holder == library::CallSite_class && field.offset == library::CallSite_target.offset) return CallSiteTarget;
    if (holder == library::Reference_class && field.offset == library::Reference_referent.offset) return Watched;
    if (field.name()->text() == "state" && holder->name->text() == "jdk/internal/foreign/SharedScope") return Watched;
  }
  if ((field.info->hints & hint::Stable) != 0) return Stable;
  // JLS 17.5.4 lets System's streams change.
  if (!field.is(acc::Final) || holder == library::System_class) return Mutable;
  return (field.isTrustedFinal() || trustsFinals(*holder)) && !reassignsFinals(*field.holder) ? Final : Mutable;
}

// Closing a shared arena waits for each thread to reach a poll, and no longer: its state must be read again after one.
Alias aliasOf(const Field& field) {
  const bool isSessionState =
      field.name()->text() == "state" && field.holder->name->text() == "jdk/internal/foreign/MemorySessionImpl";
  return isSessionState ? Alias::Thread : fieldAlias(field.name()->hash(), field.offset);
}

}  // namespace

ClassFacts Oracle::classFacts(Ref ref) {
  const Class& known = type(ref);
  const bool inDisplay = known.slot < Class::displaySize && !(known.isArray() && known.slot == Class::arraySlot);
  const ClassFacts facts{
      known.isInterface(),
      known.isPrimitive(),
      known.isArray(),
      known.file != nullptr && !known.is(acc::Abstract | acc::Interface) && &known != library::Class_class,
      known.hasNoSubtypes(),
      inDisplay,
      known.hasFinalizer,
      known.locksItself,
      known.isCloneable(),
      known.elementType,
      known.slot,
      known.isArray() ? FreeLists::indexFor(known.cellKind, 0) : known.freeList};
  uint64_t bits = uint64_t{facts.slot} << 24 | uint64_t{facts.freeList} << 8 | static_cast<uint8_t>(facts.elementType);
  for (const bool fact :
       {facts.isInterface, facts.isPrimitive, facts.isArray, facts.isInstantiable, facts.hasNoSubtypes,
        facts.slotDecides, facts.hasFinalizer, facts.locksItself, facts.isCloneable})
    bits = bits << 1 | uint64_t{fact};
  answer({Question::ClassFacts, ref}, bits);
  return facts;
}

MethodFacts Oracle::methodFacts(Ref ref) {
  const Method& known = method(ref);
  Class& holder = *known.holder;
  const bool isBoot = holder.loader == &bootLoader();
  const bool isOriginal = holder.loader->isPrivileged() && !known.pool->isFromAgent && !known.isWatched;
  const uint64_t bits = uint64_t{known.name->hash()} << 32 | uint32_t(known.vtableIndex) << 3 |
                        unsigned{holder.isHidden} << 2 | unsigned{known.isWatched} << 1 | unsigned{isOriginal};
  const Answer given = answer({Question::MethodFacts, ref}, bits, {&holder});
  if (given.isNew) {
    fullDigest_.add(known.name->text())
        .add(known.descriptor->text())
        .add(known.access)
        .add(known.linker)
        .add(known.selectorBucket);
    fullDigest_.add(known.info->hints).add(isBoot).add(isBoot && !holder.isHidden ? holder.name->text() : "");
  }
  return {ref,
          given.named[0],
          &known.file(),
          known.info,
          known.signature,
          holder.name->text(),
          isBoot,
          known.linker,
          known.access,
          known.vtableIndex,
          known.selectorBucket,
          !holder.isHidden,
          known.isWatched,
          isOriginal};
}

void Oracle::readBody(Ref ref) {
  if (!records_) return pollSafepoint();
  const Method& known = method(ref);
  const Digest& digest = digestOf(*known.pool);
  const auto index = static_cast<uint64_t>(known.slot);
  if (answer({Question::Body, ref}, truncatedDigest(digest) + index).isNew) fullDigest_.add(digest);
}

bool Oracle::catchesAt(Ref ref, int32_t bci) {
  const auto covers = [&](const ExceptionHandler& handler) { return handler.start <= bci && bci < handler.end; };
  return method(ref).is(acc::Synchronized) || std::ranges::any_of(method(ref).info->handlers, covers);
}

bool Oracle::isInitialized(Ref ref) {
  if (!type(ref).isInitialized()) return false;
  answer({Question::IsInitialized, ref}, 0);
  return true;
}

bool Oracle::isSubtype(Ref ref, Ref super) {
  const bool holds = type(ref).isSubtypeOf(type(super));
  if (isReproducible(super)) answer({Question::IsSubtype, ref, 0, static_cast<uint32_t>(super)}, uint64_t{holds});
  return holds;
}

bool Oracle::isThrowable(Ref ref) { return type(ref).isSubtypeOf(*library::Throwable_class); }
Ref Oracle::componentOf(Ref ref) { return answer({Question::Component, ref}, 0, {type(ref).component}).named[0]; }
Ref Oracle::arrayOf(Ref component) {
  return answerIfAny({Question::ArrayOf, component}, type(component).arrayClass.load(std::memory_order_acquire));
}
Ref Oracle::mirrorOf(Ref ref) { return answerIfAny({Question::Mirror, ref}, type(ref).mirror); }
Ref Oracle::classOf(Ref ref) { return answerIfAny({Question::ClassOf, ref}, &object(ref).type()); }

Ref Oracle::classBehind(Ref mirror) {
  const bool isMirror = &object(mirror).type() == library::Class_class;
  return answer({Question::ClassBehind, mirror}, 0, {isMirror ? &Class::ofMirror(object(mirror)) : nullptr}).named[0];
}

Ref Oracle::plainArray(BasicType element) {
  const Class& component = element == BasicType::Reference ? *library::Object_class : primitiveClass(element);
  return answerIfAny({Question::PlainArray, root, static_cast<uint32_t>(element)}, component.arrayClass.load());
}

std::optional<BoxFacts> Oracle::boxFacts(Ref ref) {
  const Class& box = type(ref);
  if (&box != library::Integer_class && &box != library::Long_class && &box != library::Short_class &&
      &box != library::Character_class)
    return std::nullopt;
  const std::string_view boxName = box.name->text();
  SymbolOwner symbols;
  const Symbol* holderName = symbols.find(fmt::format("{}${}Cache", boxName, boxName.substr(boxName.rfind('/') + 1)));
  Class* holder = holderName == nullptr ? nullptr : findLoadedClass(bootLoader(), holderName);
  if (holder == nullptr || !holder->isInitialized()) return std::nullopt;
  const auto fieldOf = [](const Class& owner, std::string_view field) {
    return std::ranges::find(owner.fields, field, [](const Field& x) { return x.name()->text(); });
  };
  const Field& value = *fieldOf(box, "value");
  Array& cache = *holder->mirror->get<Array*>(fieldOf(*holder, "cache")->offset);
  const auto least = fromSlot<int32_t>(unbox(*cache.references()[0]).value);
  const Answer given =
      answer({Question::Box, ref}, uint64_t{value.offset} << 32 | uint32_t(least), {static_cast<Object*>(&cache)});
  return BoxFacts{value.offset, fieldAlias(value.name()->hash(), value.offset), given.named[0], least};
}

Ref Oracle::declaredType(Ref from, std::string_view descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  Class* found = nullptr;
  if (descriptor[dimensions] != 'L') {
    found = &primitiveClass(basicTypeOf(descriptor[dimensions]));
  } else {
    SymbolOwner symbols;
    const Symbol* symbol = symbols.find(descriptor.substr(dimensions + 1, descriptor.size() - dimensions - 2));
    found = symbol == nullptr ? nullptr : findClassEarly(*method(from).holder->loader, symbol);
    if (found != nullptr && found->isInterface()) found = nullptr;
  }
  for (size_t i = 0; i < dimensions && found != nullptr; i++) found = found->arrayClass.load(std::memory_order_acquire);
  if (found == nullptr || found == library::Object_class) return Ref::None;
  if (!records_ || expected_ != nullptr) return answerIfAny({Question::DeclaredType, from}, found);
  std::vector<std::string>& texts = record_.texts;
  const auto index = static_cast<uint32_t>(std::ranges::find(texts, descriptor) - texts.begin());
  if (index == texts.size()) texts.emplace_back(descriptor);
  return answerIfAny({Question::DeclaredType, from, index}, found);
}

bool Oracle::resolvesEarly(Ref ref) const {
  return expected_ != nullptr || History::of(method(ref)).hasCachedProfile();
}

Ref Oracle::classAt(Ref from, const Instruction& instruction) {
  if (resolvesEarly(from)) resolveConstantEarly(*method(from).pool, instruction.index());
  Class* found = peekClass(*method(from).pool, instruction.index());
  if (found != nullptr && instruction.bytecode() == Bytecode::anewarray)
    found = found->arrayClass.load(std::memory_order_acquire);
  if (found != nullptr && instruction.bytecode() == Bytecode::new_ && found->is(acc::Abstract | acc::Interface))
    found = nullptr;
  return answerIfAny({Question::ClassAt, from, instruction.bci()}, found);
}

Ref Oracle::caughtClass(Ref from, uint16_t index) {
  if (resolvesEarly(from)) resolveConstantEarly(*method(from).pool, index);
  return answerIfAny({Question::CaughtClass, from, index}, peekClass(*method(from).pool, index));
}

Value Oracle::answerValue(const Asked& asked, Slot bits) {
  if (static_cast<BasicType>(asked.other) == BasicType::Reference)
    return {.object = answer(asked, 0, {fromSlot<Object*>(bits)}).named[0]};
  answer(asked, bits);
  return {.bits = bits};
}

std::optional<Value> Oracle::constantAt(Ref from, uint16_t index, BasicType type) {
  if (resolvesEarly(from)) resolveConstantEarly(*method(from).pool, index);
  const std::optional<Slot> bits = peekConstant(*method(from).pool, index);
  if (!bits) return std::nullopt;
  return answerValue({Question::ConstantAt, from, index, static_cast<uint32_t>(type)}, *bits);
}

std::optional<FieldFacts> Oracle::fieldAt(Ref from, const Instruction& access) {
  if (resolvesEarly(from)) resolveFieldEarly(method(from), access);
  const Field* field = peekField(method(from), access);
  if (field == nullptr) return std::nullopt;
  const FieldFacts::Constancy constancy = constancyOf(*field);
  const bool isTrustedFinal = field->is(acc::Final) && !field->is(acc::Static) &&
                              (field->isTrustedFinal() || isValueLike(*field->holder)) &&
                              !reassignsFinals(*field->holder);
  const uint64_t bits = uint64_t{isTrustedFinal} << 56 | static_cast<uint64_t>(constancy) << 48 |
                        uint64_t{field->info->access} << 32 | field->offset;
  return FieldFacts{answer({Question::FieldAt, from, access.bci()}, bits, {field->holder}).named[0],
                    field->type,
                    field->offset,
                    aliasOf(*field),
                    field->is(acc::Volatile),
                    constancy,
                    isTrustedFinal};
}

std::optional<CallFacts> Oracle::callAt(Ref from, const Instruction& invoke) {
  if (resolvesEarly(from)) resolveCallEarly(method(from), invoke);
  const CallTarget* target = peekCall(method(from), invoke);
  if (target == nullptr) return std::nullopt;
  const auto [callee, appendix, mustBe] =
      answer({Question::CallAt, from, invoke.bci()}, static_cast<uint64_t>(target->dispatch),
             {target->method, target->appendix, target->receiverMustBe})
          .named;
  return CallFacts{callee, appendix, mustBe, target->dispatch};
}

Ref Oracle::select(Ref receiver, Ref resolved) {
  const bool applies = type(receiver).isSubtypeOf(*method(resolved).holder);
  Method* selected = applies ? peekSelection(type(receiver), method(resolved)) : nullptr;
  if (selected != nullptr && selected->is(acc::Abstract)) selected = nullptr;
  return answerIfAny({Question::Select, receiver, 0, static_cast<uint32_t>(resolved)}, selected);
}

void Oracle::assume(Assumption assumption) {
  if (std::ranges::find(assumptions_, assumption) == assumptions_.end()) assumptions_.push_back(assumption);
}

bool Oracle::assumeNotOverridden(Ref ref) {
  const bool holds = !isOverridden(ref);
  if (holds || expected_ != nullptr) answer({Question::NotOverridden, ref}, uint64_t{holds});
  if (holds) assume(Assumption::notOverridden(method(ref)));
  return holds;
}

Ref Oracle::assumeTarget(Ref site) {
  Object* target = library::CallSite_target.slot(object(site)).load(std::memory_order_acquire);
  if (target != nullptr) assume(Assumption::hasTarget(object(site), *target));
  return answerIfAny({Question::SiteTarget, site}, target);
}

Ref Oracle::linkerTarget(Linker linker, Ref operand) {
  Object* member = &object(operand);
  if (linker == Linker::InvokeBasic) member = library::LambdaForm_vmentry.get(*library::MethodHandle_form.get(*member));
  if (member == nullptr) return Ref::None;
  // The library gives a hot method handle a customised form. Until it has, the answer differs from the recorded one,
  // but may still come to match it.
  Method& target = memberMethod(*member);
  const uint64_t form = linker == Linker::InvokeBasic ? classHashOf(*target.holder) : 0;
  return answer({Question::LinkerTarget, operand, static_cast<uint32_t>(linker)}, form, {&target}).named[0];
}

std::optional<Value> Oracle::readFinal(Ref ref, uint32_t offset, BasicType type) {
  const Slot bits = loadValue(object(ref).address<void>(offset), type, true);
  if (type != BasicType::Reference && &object(ref).type() == library::Class_class) {
    const Class& holder = Class::ofMirror(object(ref));
    if (expected_ == nullptr && varies(holder, offset)) return std::nullopt;
    if (expected_ != nullptr && expected_->bits != bits && type != BasicType::Boolean) noteVarying(holder, offset);
  }
  return answerValue({Question::Final, ref, offset, static_cast<uint32_t>(type)}, bits);
}

std::optional<Value> Oracle::readStable(Ref ref, uint32_t offset, BasicType type) {
  const Slot bits = loadValue(object(ref).address<void>(offset), type, true);
  if (bits == 0) return std::nullopt;
  // Code that guards on a call site's target must not keep it once the site has another.
  if (offset == library::CallSite_target.offset && object(ref).type().isSubtypeOf(*library::CallSite_class))
    weakReferents_.push_back(fromSlot<Object*>(bits));
  return answerValue({Question::Stable, ref, offset, static_cast<uint32_t>(type)}, bits);
}

int32_t Oracle::lengthOf(Ref array) {
  const int32_t length = static_cast<Array&>(object(array)).length();
  answer({Question::Length, array}, length);
  return length;
}

Ref Oracle::mathFunction(Ref ref) {
  const Found found(method(ref).name->cString(), reinterpret_cast<void*>(mathFunctionOf(method(ref))));
  return answerIfAny({Question::MathFunction, ref}, found);
}

Ref Oracle::builtinOf(Ref ref) {
  const Builtin builtin = method(ref).builtin.load(std::memory_order_acquire);
  return answer({Question::Builtin, ref}, 0, {{method(ref).name->cString(), reinterpret_cast<void*>(builtin)}})
      .named[0];
}

const DefinedSnippet* Oracle::snippetOf(Ref ref) {
  const DefinedSnippet* defined = DefinedSnippet::of(method(ref));
  if (defined != nullptr && answer({Question::Snippet, ref}, truncatedDigest(defined->digest)).isNew)
    fullDigest_.add(defined->digest);
  return defined;
}

std::string Oracle::describe(Ref ref) const {
  if (ref == Ref::None) return "-";
  const Entity& entity = entities_[static_cast<size_t>(ref)];
  switch (entity.kind) {
    case Kind::Class: return type(ref).externalName();
    case Kind::Method: return method(ref).qualifiedName();
    case Kind::Object: return "a " + object(ref).type().externalName();
    default: return entity.functionName;
  }
}

}  // namespace thresher::shark
