#include "shark/oracle/Oracle.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "shark/oracle/History.h"
#include "vm/classes/Loading.h"
#include "vm/code/CompiledCode.h"
#include "vm/heap/Lifetime.h"
#include "vm/library/MathFunctions.h"
#include "vm/library/Values.h"
#include "vm/linking/Dispatch.h"
#include "vm/linking/MethodHandles.h"
#include "vm/threads/Thread.h"

namespace thresher::shark {
namespace {

bool hasNoSubtypes(const Class& type) {
  return type.isArray() ? hasNoSubtypes(*type.component) : type.isPrimitive() || type.is(acc::Final);
}

// Besides what even reflection must leave alone, the library's own classes that are written to be folded.
bool trustsFinals(const Class& holder) {
  if (holder.loader != &bootLoader()) return false;
  const std::string_view name = holder.name->text();
  return name.starts_with("java/lang/invoke/") || name.starts_with("sun/invoke/") ||
         (name.starts_with("java/util/concurrent/atomic/") && name.find("FieldUpdater$") != std::string_view::npos) ||
         (holder.packageName() == "java/lang" && holder.is(acc::Final) && &holder != library::Class_class);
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
  return field.isTrustedFinal() || trustsFinals(*holder) ? Final : Mutable;
}

}  // namespace

Layout hostLayout() {
  return {.wordSize = sizeof(void*),
          .threadStackLimit = offsetof(Thread, stackLimit),
          .threadException = offsetof(Thread, exception),
          .threadTopFrame = offsetof(Thread, topFrame),
          .threadThinLock = offsetof(Thread, thinLock),
          .threadFreeLists = offsetof(Thread, freeLists),
          .threadOverflow = offsetof(Thread, overflow),
          .objectLock = Object::lockOffset,
          .arrayLength = Array::lengthOffset,
          .arrayData = Array::dataOffset,
          .classSupertypes = offsetof(Class, supertypes),
          .classCrowdedSlots = offsetof(Class, crowdedSlots),
          .classSlot = offsetof(Class, slot),
          .classSelections = offsetof(Class, selections),
          .methodCode = offsetof(Method, code),
          .codeCountdown = offsetof(CompiledCode, countdown),
          .codeSlots = sizeof(CompiledCode),
          .granule = FreeLists::granule,
          .largestCell = FreeLists::largestCell};
}

Oracle::Oracle(Method& root) : slots_(1), entities_(1) {
  slots_.reserve(256);
  name(&root);
  if (root.holder->lifetime->isMortal()) weakReferents_.push_back(&root);
}

Ref Oracle::name(Kind kind, void* address) {
  if (address == nullptr) return Ref::None;
  const auto [entry, isNew] = refs_.try_emplace(address, static_cast<Ref>(slots_.size()));
  if (isNew) {
    slots_.push_back(address);
    entities_.push_back({kind, nullptr});
  }
  return entry->second;
}

template <class Answer>
Answer Oracle::record(std::string_view question, Ref subject, uint64_t operand, Answer answer) {
  record_.push_back({question, subject, operand, static_cast<uint64_t>(answer)});
  return answer;
}

Value Oracle::nameValue(std::string_view question, Ref subject, uint64_t operand, Slot bits, BasicType type) {
  if (type != BasicType::Reference) return {.bits = record(question, subject, operand, bits)};
  return {.object = record(question, subject, operand, name(fromSlot<Object*>(bits)))};
}

ClassFacts Oracle::classFacts(Ref ref) {
  const Class& known = type(ref);
  const bool inDisplay = known.slot < Class::displaySize && !(known.isArray() && known.slot == Class::arraySlot);
  const ClassFacts facts{
      known.isInterface(),
      known.isPrimitive(),
      known.isArray(),
      known.file != nullptr && !known.is(acc::Abstract | acc::Interface) && &known != library::Class_class,
      hasNoSubtypes(known),
      inDisplay,
      known.elementType,
      known.slot,
      known.isArray() ? FreeLists::indexFor(known.cellKind, 0) : known.freeList};
  record("layout", ref, known.name->hash(), uint64_t{known.access} << 32 | facts.slot << 16 | facts.freeList);
  return facts;
}

MethodFacts Oracle::methodFacts(Ref ref) {
  const Method& known = method(ref);
  Class& holder = *known.holder;
  record("vtableIndex", ref, 0, known.vtableIndex);
  return {ref,
          record("holder", ref, 0, name(&holder)),
          holder.file.get(),
          known.info,
          known.signature,
          holder.name->text(),
          holder.loader == &bootLoader(),
          known.linker,
          known.access,
          known.vtableIndex,
          known.selectorBucket};
}

bool Oracle::isInitialized(Ref ref) { return record("isInitialized", ref, 0, type(ref).isInitialized()); }

bool Oracle::isSubtype(Ref ref, Ref super) {
  return record("isSubtype", ref, static_cast<uint64_t>(super), type(ref).isSubtypeOf(type(super)));
}

bool Oracle::isThrowable(Ref ref) { return type(ref).isSubtypeOf(*library::Throwable_class); }
Ref Oracle::componentOf(Ref arrayType) { return record("component", arrayType, 0, name(type(arrayType).component)); }
Ref Oracle::arrayOf(Ref component) {
  return record("arrayOf", component, 0, name(type(component).arrayClass.load(std::memory_order_acquire)));
}
Ref Oracle::mirrorOf(Ref ref) { return record("mirror", ref, 0, name(type(ref).mirror)); }
Ref Oracle::classOf(Ref ref) { return record("classOf", ref, 0, name(&object(ref).type())); }

Ref Oracle::classBehind(Ref mirror) {
  const bool isMirror = &object(mirror).type() == library::Class_class;
  return record("classBehind", mirror, 0, name(isMirror ? &Class::ofMirror(object(mirror)) : nullptr));
}

Ref Oracle::primitiveArray(BasicType element) {
  return record("primitiveArray", Ref::None, static_cast<uint64_t>(element), name(&primitiveArrayClass(element)));
}

std::optional<BoxFacts> Oracle::boxFacts(Ref ref) {
  const Class& box = type(ref);
  if (&box != library::Integer_class && &box != library::Long_class && &box != library::Short_class &&
      &box != library::Character_class)
    return std::nullopt;
  const std::string_view boxName = box.name->text();
  const Symbol* holderName = Symbol::find(fmt::format("{}${}Cache", boxName, boxName.substr(boxName.rfind('/') + 1)));
  Class* holder = holderName == nullptr ? nullptr : findLoadedClass(bootLoader(), holderName);
  if (holder == nullptr || !holder->isInitialized()) return std::nullopt;
  const auto fieldOf = [](const Class& owner, std::string_view field) {
    return std::ranges::find(owner.fields, field, [](const Field& x) { return x.name()->text(); });
  };
  const Field& value = *fieldOf(box, "value");
  Array& cache = *holder->mirror->get<Array*>(fieldOf(*holder, "cache")->offset);
  const auto least = fromSlot<int32_t>(unbox(*cache.data<Object*>()[0]).value);
  return BoxFacts{value.offset, fieldAlias(value.name()->hash(), value.offset),
                  record("boxCache", ref, 0, name(static_cast<Object*>(&cache))), least};
}

Ref Oracle::declaredType(Ref from, std::string_view descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  Class* found = nullptr;
  if (descriptor[dimensions] != 'L') {
    found = &primitiveClass(basicTypeOf(descriptor[dimensions]));
  } else {
    const Symbol* symbol = Symbol::find(descriptor.substr(dimensions + 1, descriptor.size() - dimensions - 2));
    found = symbol == nullptr ? nullptr : findLoadedClass(*method(from).holder->loader, symbol);
    if (found != nullptr && found->isInterface()) found = nullptr;
  }
  for (size_t i = 0; i < dimensions && found != nullptr; i++) found = found->arrayClass.load(std::memory_order_acquire);
  if (found == nullptr || found == library::Object_class) return Ref::None;
  return record("declaredType", from, found->name->hash(), name(found));
}

Ref Oracle::classAt(Ref from, const Instruction& instruction) {
  Class* found = peekClass(*method(from).holder, instruction.index());
  if (found != nullptr && instruction.bytecode() == Bytecode::anewarray)
    found = found->arrayClass.load(std::memory_order_acquire);
  if (found != nullptr && instruction.bytecode() == Bytecode::new_ && found->is(acc::Abstract | acc::Interface))
    found = nullptr;
  return record("classAt", from, instruction.bci(), name(found));
}

Ref Oracle::caughtClass(Ref from, uint16_t index) {
  return record("caughtClass", from, index, name(peekClass(*method(from).holder, index)));
}

std::optional<Value> Oracle::constantAt(Ref from, uint16_t index, BasicType type) {
  const std::optional<Slot> bits = peekConstant(*method(from).holder, index);
  if (!bits) return std::nullopt;
  return nameValue("constantAt", from, index, *bits, type);
}

std::optional<FieldFacts> Oracle::fieldAt(Ref from, const Instruction& access) {
  const Field* field = peekField(method(from), access);
  if (field == nullptr) return std::nullopt;
  const FieldFacts facts{record("fieldHolder", from, access.bci(), name(field->holder)),
                         field->type,
                         field->offset,
                         fieldAlias(field->name()->hash(), field->offset),
                         field->is(acc::Volatile),
                         constancyOf(*field)};
  record("fieldAt", from, access.bci(), uint64_t{field->info->access} << 32 | field->offset);
  return facts;
}

std::optional<CallFacts> Oracle::callAt(Ref from, const Instruction& invoke) {
  const CallTarget* target = peekCall(method(from), invoke);
  if (target == nullptr) return std::nullopt;
  const uint32_t bci = invoke.bci();
  return CallFacts{record("calleeAt", from, bci, name(target->method)),
                   record("appendixAt", from, bci, name(target->appendix)),
                   record("receiverMustBe", from, bci, name(target->receiverMustBe)),
                   record("dispatchAt", from, bci, target->dispatch)};
}

Ref Oracle::select(Ref receiver, Ref resolved) {
  const bool applies = type(receiver).isSubtypeOf(*method(resolved).holder);
  Method* selected = applies ? peekSelection(type(receiver), method(resolved)) : nullptr;
  if (selected != nullptr && selected->is(acc::Abstract)) selected = nullptr;
  return record("select", receiver, static_cast<uint64_t>(resolved), name(selected));
}

Ref Oracle::linkerTarget(Linker linker, Ref operand) {
  Object* member = &object(operand);
  if (linker == Linker::InvokeBasic) member = library::LambdaForm_vmentry.get(*library::MethodHandle_form.get(*member));
  return record("linkerTarget", operand, 0, name(member == nullptr ? nullptr : &memberMethod(*member)));
}

Value Oracle::read(Ref ref, uint32_t offset, BasicType type) {
  return nameValue("read", ref, offset, loadValue(object(ref).address<void>(offset), type, true), type);
}

int32_t Oracle::lengthOf(Ref array) { return record("length", array, 0, static_cast<Array&>(object(array)).length()); }

Ref Oracle::function(const char* functionName, void* address) {
  const Ref ref = name(Kind::Function, address);
  entities_[static_cast<size_t>(ref)].functionName = functionName;
  return ref;
}

Ref Oracle::mathFunction(Ref ref) {
  return record("mathFunction", ref, 0,
                function(method(ref).name->cString(), reinterpret_cast<void*>(mathFunctionOf(method(ref)))));
}

Ref Oracle::builtinOf(Ref ref) {
  const Builtin builtin = method(ref).builtin.load(std::memory_order_acquire);
  return record("builtin", ref, 0, function(method(ref).name->cString(), reinterpret_cast<void*>(builtin)));
}

double Oracle::invocations(Ref ref) {
  const Profile* profile = method(ref).profile.load(std::memory_order_acquire);
  const int64_t compiled = profile != nullptr ? profile->compiledCalls.get() : 0;
  return std::max(1.0, static_cast<double>(History::invocations(method(ref)) + compiled));
}

Counters Oracle::callCounter() { return {function("calls", &Profile::of(method(root)).compiledCalls), 0}; }

Counters Oracle::branchCounters(uint32_t bci) {
  Profile& profile = Profile::of(method(root));
  return {function("branches", profile.branches.data()), int64_t{profile.indexAt(bci)} * int64_t{sizeof(BranchCounts)}};
}

Counters Oracle::typeCounters(uint32_t bci) {
  Profile& profile = Profile::of(method(root));
  return {function("receivers", profile.types.data()), int64_t{profile.indexAt(bci)} * int64_t{sizeof(TypeCounts)}};
}

uint32_t Oracle::compiledSize(Ref ref) { return History::of(method(ref)).compiledSize.load(std::memory_order_relaxed); }
bool Oracle::isOverridden(Ref ref) { return method(ref).isOverridden.load(std::memory_order_relaxed); }

std::span<const BranchCounts> Oracle::branchesAt(Ref ref, const Instruction& instruction) {
  const Profile* profile = method(ref).profile.load(std::memory_order_acquire);
  if (profile == nullptr) return {};
  return std::span(profile->branches).subspan(profile->indexAt(instruction.bci()), instruction.caseCount() + 1);
}

ReceiverProfile Oracle::receiversAt(Ref ref, uint32_t bci) {
  ReceiverProfile result;
  const Profile* profile = method(ref).profile.load(std::memory_order_acquire);
  if (profile == nullptr) return result;
  const TypeCounts& counts = profile->types[profile->indexAt(bci)];
  result.others = counts.others.get();
  for (unsigned i = 0; i < TypeCounts::width; i++) {
    Class* seen = counts.classes[i].load(std::memory_order_acquire);
    if (seen == nullptr) continue;
    const Ref seenRef = record("profiledClass", ref, uint64_t{seen->name->hash()} << 16 | bci, name(seen));
    result.classes.push_back({seenRef, std::max(1.0, static_cast<double>(counts.counts[i].get()))});
    if (seen->lifetime->isMortal()) weakReferents_.push_back(seen);
  }
  std::ranges::sort(result.classes, std::greater(), &ReceiverProfile::Entry::count);
  return result;
}

bool Oracle::happened(Ref ref, uint32_t bci, Profile::Event event) {
  const Profile* profile = method(ref).profile.load(std::memory_order_acquire);
  return profile != nullptr && (profile->eventsAt(bci) & event) != 0;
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

std::string Oracle::printRecord() const {
  std::string text;
  std::set<Exchange> seen;
  for (const Exchange& exchange : record_) {
    if (!seen.insert(exchange).second) continue;
    text += fmt::format("asked {}({}, {}) = {}\n", exchange.question, static_cast<uint32_t>(exchange.subject),
                        exchange.operand, exchange.answer);
  }
  return text;
}

}  // namespace thresher::shark
