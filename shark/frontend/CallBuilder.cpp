#include "shark/frontend/CallBuilder.h"

#include <algorithm>

#include "shark/builder/Convention.h"
#include "shark/frontend/Frontend.h"
#include "shark/intrinsics/Intrinsics.h"
#include "shark/intrinsics/SnippetCalls.h"
#include "vm/classfile/Descriptor.h"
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
  return declaredFact(oracle, method(), resultOf(descriptor));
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

Ref CallBuilder::vectorClassOf(Node* value) {
  if (!strategy.enabled.vectorApi || value->type != Type::Reference) return Ref::None;
  const TypeFact fact = factOf(value);
  return fact.exact && fact.nonNull && oracle.vectorFacts(fact.type) ? fact.type : Ref::None;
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
  if (const Inlining why = inliningOf(callee, arguments); why != Inlining::No) {
    Node* result = inlineBody(callee, arguments, why);
    keepConstructed(callee, arguments);
    return result;
  }
  if (const std::optional<Node*> result = inlineHead(callee, arguments)) return *result;
  return callWithoutInlining(callee, arguments);
}

Node* CallBuilder::callWithoutInlining(const MethodFacts& callee, const Arguments& arguments) {
  // The code calls itself directly.
  if (callee.ref == Oracle::root) strategy.assumes ? requireAssumptions() : requireFreshBody(callee);
  Node* result = call(graph.known(callee.ref), callee, arguments);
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

}  // namespace thresher::shark
