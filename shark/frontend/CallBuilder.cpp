#include "shark/frontend/CallBuilder.h"

#include <algorithm>

#include "shark/builder/Convention.h"
#include "shark/frontend/Frontend.h"
#include "shark/intrinsics/Intrinsics.h"
#include "shark/intrinsics/SnippetCalls.h"
#include "vm/linking/Execution.h"
#include "vm/objects/Library.h"

namespace thresher::shark {
namespace {

void recordReceiver(TypeCounts* counts, Class* type) { counts->record(*type); }

}  // namespace

Node* CallBuilder::invoke(const std::optional<CallFacts>& facts, const Signature& signature, Arguments arguments) {
  const Instruction instruction = this->instruction();
  const bool onReceiver = hasReceiver(instruction.bytecode());
  Node* result = nullptr;
  const MethodFacts callee = oracle.methodFacts(facts ? facts->method : Oracle::root);
  if (!facts || (callee.is(acc::Static) && !oracle.isInitialized(callee.holder))) {
    Node* receiver = onReceiver ? arguments[0] : nullptr;
    result = callUnresolved(instruction, signature, std::move(arguments));
    // It may be a constructor: see keepConstructed.
    if (instruction.bytecode() == Bytecode::invokespecial) add({.op = Op::KeepAlive, .inputs = {receiver}});
  } else {
    if (onReceiver) checkReceiver(arguments[0], callee);
    if (facts->appendix != Ref::None) arguments.push_back(constant({.object = facts->appendix}, BasicType::Reference));
    if (facts->dispatch == CallTarget::Dispatch::Direct) {
      if (onReceiver) requireReceiver(arguments[0], facts->receiverMustBe);
      result = callDirect(callee.ref, arguments);
    } else {
      const ReceiverProfile profile =
          strategy.enabled.typeProfile ? oracle.receiversAt(method(), instruction.bci()) : ReceiverProfile{};
      // A single class gets a guard, and the interpreter will record any other.
      if (profiles() && (profile.classes.size() != 1 || !strategy.prunesRoot)) profileReceiver(arguments[0]);
      result = dispatch(callee, arguments, facts->receiverMustBe, profile);
    }
  }
  if (!isLive() || signature.result == BasicType::Void) return nullptr;
  // The call may be one inside an inlined callee, with a cast since: the declared type holds only from here on.
  if (result->op == Op::Call && factOf(result).type == Ref::None) declare(result, declaredResult().type);
  return result;
}

TypeFact CallBuilder::declaredResult() {
  const std::string_view descriptor = current->method.file->member(instruction().index()).descriptor->text();
  return declaredFact(oracle, method(), descriptor.substr(descriptor.rfind(')') + 1));
}

void CallBuilder::checkReceiver(Node* receiver, const MethodFacts& callee) {
  requireNonNull(receiver);
  if (!callee.is(acc::Static)) declare(receiver, verifiedClass(callee.holder));
}

void CallBuilder::profileReceiver(Node* receiver) {
  const Counters counters = oracle.typeCounters(current->bci);
  Node* counts = add(
      {.op = Op::RawAddress, .type = Type::Address, .inputs = {graph.known(counters.base)}, .offset = counters.offset});
  callFunction(Op::CallLeaf, oracle.function("recordReceiver", reinterpret_cast<void*>(recordReceiver)),
               {counts, classOf(receiver)}, Type::Void, Alias::Thread);
}

// A callee that takes no appendix does not notice one after its arguments.
Node* CallBuilder::callUnresolved(const Instruction& instruction, const Signature& signature, Arguments arguments) {
  const ClassFile& file = *current->method.file;
  const bool onReceiver = hasReceiver(instruction.bytecode());
  Node* callee = callFallibleHelper(Helper::ResolveCallee, {onReceiver ? arguments[0] : null()}, Type::Address);
  const bool mayHaveAppendix =
      instruction.bytecode() == Bytecode::invokedynamic ||
      file.constants[file.constants[instruction.index()].first].symbol->text().starts_with("java/lang/invoke/");
  std::vector<BasicType> parameters = signature.parameters;
  if (mayHaveAppendix) {
    arguments.push_back(callHelper(Helper::ResolveAppendix, {}, Type::Reference));
    parameters.push_back(BasicType::Reference);
  }
  return call(callee, Signature::of(parameters, signature.result), arguments);
}

void CallBuilder::requireReceiver(Node* receiver, Ref mustBe) {
  if (mustBe != Ref::None) require(isInstance(receiver, graph.known(mustBe), false), Failure::WrongReceiver, receiver);
}

Node* CallBuilder::selectAtRunTime(const MethodFacts& declared, Node* receiver) {
  if (declared.vtableIndex != Method::noVtableIndex) {
    const Ref holder = verifiedClass(declared.holder);
    const auto offset = static_cast<int64_t>(sizeof(Class) + (declared.vtableIndex * sizeof(Method*)));
    return add({.op = Op::VirtualMethod,
                .type = Type::Address,
                .inputs = {classOf(receiver, holder)},
                .holder = holder,
                .offset = offset});
  }
  return addFallible({.op = Op::SelectMethod,
                      .type = Type::Address,
                      .inputs = {classOf(receiver), graph.known(declared.ref)},
                      .bucket = declared.selectorBucket},
                     Helper::SelectMethod);
}

Node* CallBuilder::dispatch(const MethodFacts& declared, const Arguments& arguments, Ref mustBe,
                            ReceiverProfile profile) {
  Node* receiver = arguments[0];
  if (profile.classes.size() != 1) predictSpecies(declared, arguments);
  if (const TypeFact fact = factOf(receiver); fact.exact) {
    if (const Ref selected = oracle.select(fact.type, declared.ref); selected != Ref::None) {
      requireReceiver(receiver, mustBe);
      return callDirect(selected, arguments);
    }
  }
  // Where a method is shared with other callers, its profile may hold classes that cannot come here.
  if (const Ref bound = factOf(receiver).type; bound != Ref::None) {
    std::erase_if(profile.classes, [&](const auto& entry) { return !oracle.isSubtype(entry.type, bound); });
  }

  // One comparison of the vtable entry serves every class that inherits the method.
  const bool isMonomorphic = profile.classes.size() == 1 && profile.others == 0;
  if (declared.vtableIndex != Method::noVtableIndex && !isMonomorphic && !declared.is(acc::Abstract) &&
      !oracle.isOverridden(declared.ref) && strategy.speculates && inlines(declared, arguments)) {
    requireReceiver(receiver, mustBe);
    guard(equal(selectAtRunTime(declared, receiver), graph.known(declared.ref)));
    return callDirect(declared.ref, arguments);
  }

  PendingPaths results;
  dispatchByClass(declared, arguments, mustBe, profile, results);
  if (isLive()) {
    requireReceiver(receiver, mustBe);
    Node* result = call(selectAtRunTime(declared, receiver), declared, arguments);
    results.take(*this, {result});
  }
  return results.paths.empty() ? nullptr : merge(std::move(results.paths), results.values)[0];
}

// The library's methods serve every species, so their profiles are mixed. But two vectors of one operation must be of
// the same class.
void CallBuilder::predictSpecies(const MethodFacts& declared, const Arguments& arguments) {
  if (!declared.className.starts_with(vectorPackage) || factOf(arguments[0]).exact || !maySpeculate()) return;
  for (Node* other : arguments) {
    const Ref type = vectorClassOf(other);
    if (type != Ref::None && oracle.isSubtype(type, declared.holder))
      return guard(isInstance(arguments[0], graph.known(type), false), Profile::SpeculationFailed);
  }
}

Ref CallBuilder::vectorClassOf(Node* value) {
  if (!strategy.enabled.vectorApi || value->type != Type::Reference) return Ref::None;
  const TypeFact fact = factOf(value);
  return fact.exact && fact.nonNull && oracle.vectorFacts(fact.type) ? fact.type : Ref::None;
}

// What VectorSupport's own methods do, if they are not replaced, is too long to inline. So is making an exception.
bool CallBuilder::handlesVectors(const MethodFacts& callee, const Arguments& arguments) const {
  const std::string_view descriptor = callee.info->descriptor->text();
  if (!strategy.enabled.vectorApi || callee.className == "jdk/internal/vm/vector/VectorSupport" ||
      descriptor.ends_with("Exception;"))
    return false;
  return callee.className.starts_with(vectorPackage) || descriptor.find(vectorPackage) != std::string_view::npos ||
         (current->method.className.starts_with(vectorPackage) && callee.className == "java/util/Objects") ||
         std::ranges::any_of(arguments, [](const Node* x) { return x->op == Op::BoxVector; });
}

// Inlines for the classes that are worth it. The path goes on with those that are left, if any may be.
void CallBuilder::dispatchByClass(const MethodFacts& declared, const Arguments& arguments, Ref mustBe,
                                  const ReceiverProfile& profile, PendingPaths& results) {
  double total = profile.others;
  for (const auto& entry : profile.classes) total += entry.count;
  double remaining = total;
  for (const auto& [type, count] : profile.classes) {
    const Ref selected = oracle.select(type, declared.ref);
    if (selected == Ref::None || (mustBe != Ref::None && !oracle.isSubtype(type, mustBe))) continue;
    if (!deservesTypeTest(count, total, profile.others)) continue;
    const MethodFacts callee = oracle.methodFacts(selected);
    // The quick tier speculates even where it will not inline, since a failure is cheaper to learn of there.
    const bool speculatesAnyway = strategy.counts && profile.others == 0;
    if (!speculatesAnyway && !callee.is(acc::Native) && !inlines(callee, arguments, count / remaining)) continue;

    // From here on the code relies on the answers.
    oracle.speculateOn(method(), current->bci, type);
    oracle.select(type, declared.ref);
    if (mustBe != Ref::None) oracle.isSubtype(type, mustBe);
    const Condition matches = equal(classOf(arguments[0]), graph.known(type));
    Path rest;
    if (count == remaining && total >= matureCount && strategy.speculates && strategy.prunesRoot) {
      guard(matches);
    } else {
      std::tie(path, rest) = branch(matches, count / (remaining + 0.1));
    }
    Node* result = callDirect(selected, arguments);
    results.take(*this, {result});
    path = std::move(rest);
    remaining -= count;
  }
}

Node* CallBuilder::callDirect(Ref ref, const Arguments& arguments) {
  if (!isLive()) return nullptr;
  const MethodFacts callee = oracle.methodFacts(ref);
  if (callee.linker != Linker::None) return callLinker(callee, arguments);
  if (callee.isOriginal && strategy.enabled.intrinsics) {
    if (const Replacement result = applyIntrinsic(*this, callee, arguments)) return *result;
  }
  if (callee.isOriginal && strategy.enabled.leaves) {
    if (const std::optional<Node*> result = callLeaf(callee, arguments)) return *result;
  }
  if (callee.is(acc::Native) && callee.className.starts_with("thresher/snippets/") && strategy.inlinesSnippets) {
    if (const Replacement result = inlineSnippet(*this, callee, arguments)) return *result;
  }
  if (inlines(callee, arguments)) {
    requireFreshBody(callee);
    if (!isLive()) return nullptr;
    Scope scope(current, callee, 0, strategy.isDebuggable);
    scope.callerPosition = position;
    scope.depth = current->depth + (callee.hasHint(hint::LambdaForm | hint::ForceInline) ? 0 : 1);
    // The callee's counts describe only its own branches, so the frequency after the call is the caller's again.
    const double frequency = path.frequency;
    Node* result = parseScope(scope, arguments);
    path.frequency = frequency;
    keepConstructed(callee, arguments);
    return result;
  }
  if (ref == Oracle::root) requireFreshBody(callee);  // the code calls itself directly
  Node* result = call(graph.known(ref), callee, arguments);
  keepConstructed(callee, arguments);
  return result;
}

// JLS 12.6: no object is finalized before its constructor ends.
void CallBuilder::keepConstructed(const MethodFacts& callee, const Arguments& arguments) {
  if (isLive() && callee.name() == "<init>" && oracle.classFacts(callee.holder).hasFinalizer)
    add({.op = Op::KeepAlive, .inputs = {arguments[0]}});
}

Node* CallBuilder::callLinker(const MethodFacts& linker, Arguments arguments) {
  const bool isBasic = linker.linker == Linker::InvokeBasic;
  const bool selects = linker.linker == Linker::ToVirtual || linker.linker == Linker::ToInterface;
  Node* operand = isBasic ? arguments.front() : arguments.back();
  if (linker.linker == Linker::ToNative) {
    arguments.pop_back();
    Node* address =
        load(unchecked(operand, library::NativeEntryPoint_downcallStubAddress.offset, nullptr, BasicType::Long));
    const std::vector<BasicType>& all = linker.signature->parameters;
    return call(reinterpret(address, Type::Address),
                Signature::of({all.begin(), all.end() - 1}, linker.signature->result), arguments);
  }
  const Ref target = operand->op == Op::Known ? oracle.linkerTarget(linker.linker, operand->known) : Ref::None;
  if (target == Ref::None && selects) return call(graph.known(linker.ref), *linker.signature, arguments);

  std::vector<BasicType> parameters = linker.signature->parameters;
  if (!isBasic) {
    arguments.pop_back();
    parameters.pop_back();
    if (linker.linker != Linker::ToStatic) requireNonNull(arguments[0]);
  }
  if (target != Ref::None) {
    const MethodFacts callee = oracle.methodFacts(target);
    if (!callee.is(acc::Static)) checkReceiver(arguments[0], callee);
    const bool dispatches =
        selects && !callee.is(acc::Private) &&
        (callee.vtableIndex != Method::noVtableIndex || oracle.classFacts(callee.holder).isInterface);
    return dispatches ? dispatch(callee, arguments, Ref::None, {}) : callDirect(target, arguments);
  }
  const auto pointerAt = [&](uint32_t offset) { return unchecked(operand, offset, nullptr, BasicType::Reference); };
  if (isBasic) {
    operand = load(pointerAt(library::MethodHandle_form.offset));
    operand = load(pointerAt(library::LambdaForm_vmentry.offset));
  }
  return call(loadAddress(pointerAt(library::MemberName_target.offset)),
              Signature::of(parameters, linker.signature->result), arguments);
}

// `code` is the callee, or a method that overrides it.
Node* CallBuilder::call(Node* code, const MethodFacts& callee, const Arguments& arguments) {
  return call(code, *callee.signature, arguments,
              callee.is(acc::Static) ? std::nullopt : std::optional(verifiedClass(callee.holder)));
}

// With a `holder`, the first argument is the receiver.
Node* CallBuilder::call(Node* code, const Signature& signature, const Arguments& arguments, std::optional<Ref> holder) {
  if (!isLive()) return nullptr;
  graph.callsPerRun += path.frequency;
  Node* result = add({.op = Op::Call,
                      .type = typeOf(signature.result),
                      .inputs = callOperands(*this, code, signature, arguments),
                      .fact = signature.result == BasicType::Reference ? declaredResult() : TypeFact{},
                      .holder = holder.value_or(Ref::None),
                      .onReceiver = holder.has_value(),
                      .recursive = code->known == Oracle::root && !strategy.loop});
  leaveIfWanted(result);
  requireNoException();
  return signature.result == BasicType::Void ? nullptr : result;
}

// `share` is the part of the current path's frequency that would reach the callee.
bool CallBuilder::inlines(const MethodFacts& callee, const Arguments& arguments, double share) {
  if (callee.is(acc::Native | acc::Abstract) || callee.isWatched) return false;
  CallSite site{.calleeSize = callee.info->code.size(),
                .hints = callee.info->hints,
                .compiledSize = callee.ref == Oracle::root ? 0 : oracle.compiledSize(callee.ref),
                .constructsThrowable = callee.name() == "<init>" && oracle.isThrowable(callee.holder),
                .hasConstantArgument = std::ranges::any_of(arguments, [](const Node* x) { return x->op == Op::Known; }),
                .handlesVectors = handlesVectors(callee, arguments),
                .nesting = 0,
                .depth = current->depth,
                .frequency = path.frequency * share,
                .count = path.frequency * share / current->frequencyOfOneCount,
                .graphSize = graph.cost()};
  for (const Scope* scope = current; scope != nullptr; scope = scope->caller) {
    site.nesting++;
    if (scope->method.ref == callee.ref) site.recursion++;
  }
  return shouldInline(site, strategy, dice) && isCompilable(callee);
}

}  // namespace thresher::shark
