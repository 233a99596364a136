// Fields, arrays, allocation, type tests and monitors.
#include "shark/builder/Convention.h"
#include "shark/frontend/Parser.h"

namespace thresher::shark {

void Parser::parseObjectInstruction(const Instruction& instruction) {
  using enum Bytecode;
  const Bytecode bytecode = instruction.bytecode();
  if (inRange(bytecode, getstatic, putfield)) return parseField(instruction);
  if (inRange(bytecode, new_, anewarray) || bytecode == multianewarray) return parseNew(instruction);
  if (bytecode == checkcast || bytecode == instanceof) return parseTypeTest(instruction);

  Node* object = Parser::pop(Type::Reference);
  requireNonNull(object);
  if (bytecode == arraylength) {
    declare(object, Ref::None, Elements::Any);
    push(lengthOf(object));
  } else if (bytecode == athrow) {
    if (strategy.reportsExceptions) return deoptimize(Profile::Threw);
    store(pendingException(), object);
    throwPending();
  } else if (bytecode == monitorenter) {
    lock(object);
  } else {
    require({add({.op = Op::Unlock, .type = Type::Bool, .inputs = {object}})}, Failure::NotOwner);
  }
}

Place Parser::checkedElement(BasicType type) {
  Node* index = pop(Type::Int);
  Node* array = pop(Type::Reference);
  requireNonNull(array);
  declare(array, Ref::None, elementsOf(type));
  Node* length = lengthOf(array);
  const Condition inRange = below(index, length);
  require(inRange, Failure::IndexOutOfBounds, index, length);
  return element(array, index, proofOf(inRange), type);
}

void Parser::parseArrayLoad(BasicType type) {
  Place place = checkedElement(type);
  if (!isLive()) return;
  const auto stable = stableDimensions_.find(place.base->known);
  if (stable != stableDimensions_.end() && place.index->isConstant()) {
    if (Node* value = foldStable(stable->first, static_cast<uint32_t>(place.offset), type, stable->second - 1))
      return push(value);
  }
  TypeFact fact;
  if (const Ref arrayType = factOf(place.base).type; type == BasicType::Reference && arrayType != Ref::None) {
    fact.type = oracle.componentOf(arrayType);
    fact.exact = fact.type != Ref::None && oracle.hasNoSubtypes(fact.type);
    if (fact.type != Ref::None) place.holder = arrayType;
  }
  push(load(place, fact));
}

// Most arrays are of the very class that is declared for them. The value's own class then often shows that it fits.
void Parser::predictArrayClass(Node* array) {
  const TypeFact fact = factOf(array);
  if (fact.exact || !strategy.enabled.typeProfile || !maySpeculate()) return;
  const Ref objects = oracle.plainArray(BasicType::Reference);
  const bool isTyped = happened(Profile::TypedArray);
  const bool isDeclaredTyped = fact.type != Ref::None && fact.type != objects && oracle.isSubtype(fact.type, objects);
  if (isTyped && !isDeclaredTyped) return;
  guard(equal(classOf(array), graph.known(isDeclaredTyped ? fact.type : objects)), Profile::SpeculationFailed);
}

void Parser::parseArrayStore(BasicType type) {
  Node* value = pop(typeOf(type));
  const Place place = checkedElement(type);
  if (type == BasicType::Reference && value != null()) {
    predictArrayClass(place.base);
    const TypeFact array = factOf(place.base);
    // Only an array's class has a component, so the load must not move above the proof of that.
    const Ref objects = oracle.plainArray(BasicType::Reference);
    declare(place.base, objects);
    Node* arrayClass = classOf(place.base, objects);
    Node* component =
        array.exact && oracle.classFacts(array.type).isArray
            ? graph.known(oracle.componentOf(array.type))
            : loadAddress(raw(arrayClass, offsetof(Class, component), BasicType::Reference, Alias::Immutable));
    require(isInstance(value, component, true), Failure::ArrayStore, value);
  } else if (type == BasicType::Byte && !value->isConstant(0) && !value->isConstant(1)) {
    // bastore serves boolean arrays too, and keeps one bit for them.
    Node* booleans = graph.known(oracle.plainArray(BasicType::Boolean));
    Node* mask = add({.op = Op::Select,
                      .type = Type::Int,
                      .inputs = {equal(classOf(place.base), booleans).test, intConstant(1), intConstant(-1)}});
    value = narrow(mask->isConstant(-1) ? value : operation(Op::And, value, mask), type);
  } else if (typeOf(type) == Type::Int) {
    value = narrow(value, type);
  }
  store(place, value);
}

// Null while the value is still zero.
Node* Parser::foldStable(Ref object, uint32_t offset, BasicType type, size_t dimensions) {
  const std::optional<Value> value = oracle.readStable(object, offset, type);
  if (!value) return nullptr;
  if (dimensions > 0) stableDimensions_[value->object] = dimensions;
  return constant(*value, type);
}

Node* Parser::readField(Place place, const FieldFacts& field, std::string_view descriptor) {
  using enum FieldFacts::Constancy;
  // A constant of another class can come here behind a cast that is not resolved yet.
  const Ref object = isLive() && isProven(oracle, place.base, {place.holder}) ? place.base->known : Ref::None;
  if (object != Ref::None && field.constancy == Final) {
    if (const std::optional<Value> value = oracle.readFinal(object, field.offset, field.type))
      return constant(*value, field.type);
  }
  if (object != Ref::None && field.constancy == Stable) {
    if (Node* value = foldStable(object, field.offset, field.type, descriptor.find_first_not_of('['))) return value;
  }
  const bool isTarget = object != Ref::None && field.constancy == CallSiteTarget && strategy.speculates;
  // A site that keeps changing is tested instead.
  if (isTarget && strategy.assumes && strategy.prunesRoot) {
    if (const Ref target = oracle.assumeTarget(object); target != Ref::None) {
      requireAssumptions();
      return constant({.object = target}, BasicType::Reference);
    }
  }
  // Another thread's change need show only once this one has synchronised, or gone round a loop.
  if (Node* known = isTarget ? recall(place, Type::Reference) : nullptr) return known;
  Place repeated = place;
  repeated.isFinal = field.isTrustedFinal;
  for (const Scope* scope = current; scope != nullptr; scope = scope->caller)
    repeated.isFinal &= scope->constructs == nullptr;
  if (!field.isVolatile && (field.constancy == Watched || field.constancy == CallSiteTarget))
    repeated.ordering = Ordering::Opaque;
  Node* value = load(repeated, declaredFact(oracle, method(), descriptor));
  // Every call site shares this bytecode, so a failure is counted against the compiled method alone.
  Node* target = isTarget ? foldStable(object, field.offset, field.type, 0) : nullptr;
  if (target == nullptr) return value;
  guard(equal(value, target));
  if (isLive()) remember(place, target);
  return target;
}

void Parser::parseField(const Instruction& instruction) {
  const Bytecode bytecode = instruction.bytecode();
  const bool isStatic = bytecode <= Bytecode::putstatic;
  const std::string_view descriptor = current->method.file->member(instruction.index()).descriptor->text();
  const BasicType type = basicTypeOf(descriptor[0]);
  const std::optional<FieldFacts> field = oracle.fieldAt(method(), instruction);
  if (!field && leavesUnresolved()) return;
  if (!field || (isStatic && !oracle.isInitialized(field->holder))) return parseUnresolvedField(instruction, type);

  const bool writes = bytecode == Bytecode::putstatic || bytecode == Bytecode::putfield;
  Node* value = writes ? pop(typeOf(type)) : nullptr;
  Node* base = isStatic ? mirrorOf(field->holder) : pop(Type::Reference);
  requireNonNull(base);
  const Ref holder = isStatic ? base->fact.type : field->holder;
  declare(base, holder);
  const Place place = Builder::field(base, holder, field->offset, type, field->alias,
                                     field->isVolatile ? Ordering::Sequential : Ordering::Plain);
  if (!writes) return push(readField(place, *field, descriptor));
  store(place, value->type == Type::Int ? narrow(value, type) : value);
}

// It may turn out to be volatile.
void Parser::parseUnresolvedField(const Instruction& instruction, BasicType type) {
  const Bytecode bytecode = instruction.bytecode();
  const bool isStatic = bytecode <= Bytecode::putstatic;
  Node* value = bytecode == Bytecode::putstatic || bytecode == Bytecode::putfield ? pop(typeOf(type)) : nullptr;
  Node* base = isStatic ? null() : pop(Type::Reference);
  Node* offset = callFallibleHelper(Helper::ResolveField, {}, Type::Long);
  if (!isStatic) requireNonNull(base);
  const Place place = unchecked(base, 0, offset, type, Ordering::Sequential);
  if (value == nullptr) return push(load(place));
  store(place, value->type == Type::Int ? narrow(value, type) : value);
}

// Undefined, with the path ended, if the instruction is left to the interpreter.
Node* Parser::classOperand(const Instruction& instruction) {
  const Ref type = oracle.classAt(method(), instruction);
  if (type != Ref::None && (instruction.bytecode() != Bytecode::new_ || oracle.isInitialized(type)))
    return graph.known(type);
  if (type == Ref::None) leavesUnresolved();
  return callFallibleHelper(Helper::ResolveClass, {}, Type::Address);
}

// At the start of Object's constructor.
void Parser::registerFinalizer(Node* object) {
  if (!isLive()) return;
  current->block = current->map.blocks().front();
  const TypeFact fact = factOf(object);
  if (fact.exact) {
    if (oracle.classFacts(fact.type).hasFinalizer) callFallibleHelper(Helper::RegisterFinalizer, {object});
    return;
  }
  Node* flag = load(raw(classOf(object), offsetof(Class, hasFinalizer), BasicType::Boolean, Alias::Immutable));
  auto [lacksOne, hasOne] = branch(equal(flag, intConstant(0)), 0.9999);
  PendingPaths ways;
  path = std::move(hasOne);
  callFallibleHelper(Helper::RegisterFinalizer, {object});
  ways.take(*this, {});
  path = std::move(lacksOne);
  ways.take(*this, {});
  merge(std::move(ways.paths), ways.values);
}

// Null unless it has a few rows, whose allocations can then be inline.
Node* Parser::newSmallMatrix(Node* type, const Arguments& lengths) {
  constexpr int64_t mostRows = 4;
  const int64_t rows = lengths[0]->isConstant() ? lengths[0]->bits : 0;
  if (!strategy.optimizes || !strategy.enabled.intrinsics || type->op != Op::Known || lengths.size() != 2 || rows < 1 ||
      rows > mostRows || !isLive() || catches())
    return nullptr;
  Node* matrix = newArray(type, lengths[0]);
  for (int32_t index = 0; index < rows; index++) {
    Node* row = newArray(graph.known(oracle.componentOf(type->known)), lengths[1]);
    const Condition inRange = below(intConstant(index), lengthOf(matrix));
    store(element(matrix, intConstant(index), proofOf(inRange), BasicType::Reference), row);
  }
  return matrix;
}

void Parser::parseNew(const Instruction& instruction) {
  if (instruction.bytecode() == Bytecode::newarray) {
    return push(newArray(graph.known(oracle.plainArray(static_cast<BasicType>(instruction.value()))), pop(Type::Int)));
  }
  Node* type = classOperand(instruction);
  if (instruction.bytecode() == Bytecode::anewarray) return push(newArray(type, pop(Type::Int)));

  const TypeFact fact{type->known, type->op == Op::Known, true};
  if (instruction.bytecode() == Bytecode::multianewarray) {
    Arguments lengths(instruction.value());
    for (size_t i = lengths.size(); i-- > 0;) lengths[i] = pop(Type::Int);
    if (Node* matrix = newSmallMatrix(type, lengths)) return push(matrix);
    Node* spilled = add({.op = Op::Spill, .type = Type::Address, .inputs = lengths});
    return push(callFallibleHelper(Helper::NewMultiArray, {type, spilled, intConstant(instruction.value())},
                                   Type::Reference, fact));
  }
  push(fact.exact ? newInstance(fact.type) : callFallibleHelper(Helper::New, {type}, Type::Reference, fact));
}

// Comparing the class is quicker than the test, and decides later tests and calls too, whatever their own profiles.
void Parser::predictOperand(Node* object, Ref wanted) {
  const TypeFact fact = factOf(object);
  if (!strategy.enabled.typeProfile || !strategy.speculates || !strategy.prunesRoot || fact.exact || object == null())
    return;
  const bool isDecided = fact.type != Ref::None && oracle.isSubtype(fact.type, wanted);
  if (isDecided || oracle.hasNoSubtypes(wanted)) return;
  const Ref seen = oracle.onlyOperandAt(method(), current->bci, matureCount);
  if (seen == Ref::None || (fact.type != Ref::None && !oracle.isSubtype(seen, fact.type))) return;
  oracle.speculateOn(method(), current->bci, seen);
  guard(!isNull(object));
  if (isLive()) guard(equal(classOf(object), graph.known(seen)));
}

void Parser::parseTypeTest(const Instruction& instruction) {
  const bool casts = instruction.bytecode() == Bytecode::checkcast;
  Node* object = pop(Type::Reference);
  // Null passes a cast without resolving its class (JVMS 6.5).
  PendingPaths results;
  if (const Ref wanted = oracle.classAt(method(), instruction); wanted != Ref::None) {
    predictOperand(object, wanted);
    if (!isLive()) return;
  } else {
    auto [isAbsent, isPresent] = branch(isNull(object), -1);
    path = std::move(isAbsent);
    results.take(*this, {casts ? object : intConstant(0)});
    path = std::move(isPresent);
  }
  Node* type = classOperand(instruction);
  const Condition passes = isInstance(object, type, casts);
  if (casts) require(passes, Failure::ClassCast, object, type);
  Node* result = casts ? object : asInt(passes);
  results.take(*this, {result});
  if (!results.paths.empty()) push(merge(std::move(results.paths), results.values)[0]);
}

}  // namespace thresher::shark
