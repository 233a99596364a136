// Virtual and interface calls: finding their targets from what is known of the receiver, or from the profile.
#include <algorithm>
#include <functional>

#include "shark/frontend/CallBuilder.h"

namespace thresher::shark {
namespace {

struct Target {
  Ref method;
  Ref type;  // the commonest that selects it
  double count;
  bool isShared = false;  // others do too
};

// The commonest first.
std::vector<Target> targetsOf(Oracle& oracle, const ReceiverProfile& profile, Ref declared, Ref mustBe) {
  std::vector<Target> targets;
  for (const auto& [type, count] : profile.classes) {
    const Ref selected = oracle.select(type, declared);
    if (selected == Ref::None || (mustBe != Ref::None && !oracle.isSubtype(type, mustBe))) continue;
    if (const auto same = std::ranges::find(targets, selected, &Target::method); same != targets.end()) {
      *same = {selected, same->type, same->count + count, true};
    } else {
      targets.push_back({selected, type, count});
    }
  }
  std::ranges::sort(targets, std::greater(), &Target::count);
  return targets;
}

}  // namespace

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

std::optional<MethodFacts> CallBuilder::onlyTargetOf(const MethodFacts& declared, Node* receiver) {
  const Ref bound = factOf(receiver).type;
  Ref selected = bound != Ref::None ? oracle.select(bound, declared.ref) : Ref::None;
  if (selected == Ref::None) selected = declared.ref;
  const MethodFacts target = oracle.methodFacts(selected);
  const bool isInVtable = target.vtableIndex != Method::noVtableIndex && !oracle.classFacts(target.holder).isInterface;
  return isInVtable && !target.is(acc::Abstract) && !oracle.isOverridden(selected) ? std::optional(target)
                                                                                   : std::nullopt;
}

// Where a method is shared with other callers, its profile may hold classes that cannot come here.
void CallBuilder::dropImpossibleClasses(ReceiverProfile& profile, Node* receiver) {
  if (const Ref bound = factOf(receiver).type; bound != Ref::None)
    std::erase_if(profile.classes, [&](const auto& entry) { return !oracle.isSubtype(entry.type, bound); });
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
  dropImpossibleClasses(profile, receiver);

  const bool isMonomorphic = profile.classes.size() == 1 && profile.others == 0;
  if (const std::optional<MethodFacts> only = strategy.assumes ? onlyTargetOf(declared, receiver) : std::nullopt) {
    // A test of the class pays if the callee is inlined, and may call methods of its own that are overridden.
    const bool wantsClass = isMonomorphic && only->info->code.size() > accessorSize &&
                            oracle.hasSubclasses(only->holder) && inlines(*only, arguments);
    if (!wantsClass && oracle.assumeNotOverridden(only->ref)) {
      requireReceiver(receiver, mustBe);
      // The code was not stale when it was given its arguments.
      if (unrefined(receiver)->op != Op::Parameter) requireAssumptions();
      return callDirect(only->ref, arguments);
    }
  }
  // One comparison of the vtable entry serves every class that inherits the method.
  if (declared.vtableIndex != Method::noVtableIndex && !isMonomorphic && !declared.is(acc::Abstract) &&
      !oracle.isOverridden(declared.ref) && strategy.speculates && inlines(declared, arguments)) {
    requireReceiver(receiver, mustBe);
    guard(equal(selectAtRunTime(declared, receiver), graph.known(declared.ref)));
    return callDirect(declared.ref, arguments);
  }

  // Quick code goes on recording any others.
  if (strategy.counts && !isMonomorphic) profile = {};
  return dispatchByProfile(declared, arguments, mustBe, profileInContext(receiver, std::move(profile)));
}

// Inlines the targets that are worth it, each behind a test, and calls whichever other one is selected.
Node* CallBuilder::dispatchByProfile(const MethodFacts& declared, const Arguments& arguments, Ref mustBe,
                                     const ReceiverProfile& profile) {
  Node* receiver = arguments[0];
  Node* selection = nullptr;
  const auto select = [&] {
    if (selection == nullptr) requireReceiver(receiver, mustBe);
    return selection = selection != nullptr ? selection : selectAtRunTime(declared, receiver);
  };
  double remaining = profile.total();
  const bool isComplete = remaining >= matureCount && profile.classes.size() <= ReceiverProfile::mostGuarded &&
                          !profile.isSample && strategy.speculates && strategy.prunesRoot;

  PendingPaths results;
  for (const auto& [selected, type, count, isShared] : targetsOf(oracle, profile, declared.ref, mustBe)) {
    if (!deservesTypeTest(count, remaining, profile.others != 0)) continue;
    const MethodFacts callee = oracle.methodFacts(selected);
    // The quick tier speculates even where it will not inline, since a failure is cheaper to learn of there.
    if (!strategy.counts && !callee.is(acc::Native) && !inlines(callee, arguments, count / remaining)) continue;

    // From here on the code relies on the answers.
    oracle.speculateOn(method(), current->bci, type);
    oracle.select(type, declared.ref);
    if (mustBe != Ref::None) oracle.isSubtype(type, mustBe);
    // Classes that the profile could not record may well inherit the method too.
    const bool testsMethod = isShared || (profile.others != 0 && callee.holder != type);
    const Condition matches =
        testsMethod ? equal(select(), graph.known(selected)) : equal(classOf(receiver), graph.known(type));
    Path rest;
    if (count == remaining && isComplete) {
      guard(matches);
    } else {
      std::tie(path, rest) = branch(matches, count / (remaining + 0.1));
    }
    if (testsMethod) declare(receiver, verifiedClass(oracle.methodFacts(selected).holder));
    Node* result = callDirect(selected, arguments);
    results.take(*this, {result});
    path = std::move(rest);
    remaining -= count;
  }
  if (isLive()) {
    Node* result = call(select(), declared, arguments);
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

}  // namespace thresher::shark
