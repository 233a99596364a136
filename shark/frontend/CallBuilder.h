// Turns a call into nodes. It finds the callee from what is known of the receiver, or speculates on the profile, and
// then uses an intrinsic, inlines the body, or adds a Call.
#pragma once

#include <optional>

#include "shark/builder/GuardedBuilder.h"
#include "shark/inlining/CallTree.h"
#include "shark/inlining/InliningPolicy.h"
#include "vm/leaves/Leaves.h"

namespace thresher::shark {

class CallBuilder : public GuardedBuilder {
 protected:
  CallBuilder(Graph& graph, Oracle& oracle, const Strategy& strategy, CallTree& calls, Bodies& bodies)
      : GuardedBuilder(graph, oracle, strategy), dice(strategy.stressSeed), bodies(bodies), calls_(calls) {}
  ~CallBuilder() = default;

  // For the current invoke instruction, which has no `facts` if it is unresolved. Gives its result, or null if it has
  // none or does not return.
  Node* invoke(const std::optional<CallFacts>& facts, const Signature& signature, Arguments arguments);

  // Adds the scope's bytecode to the graph. Gives its result, with the path going on after its return.
  virtual Node* parseScope(Scope& scope, const Arguments& arguments) = 0;

  // Whether the code for the current instruction updates the profile.
  [[nodiscard]] bool profiles() const { return strategy.counts && current->caller == nullptr; }

  // None unless the value is known to be one of the Vector API's boxes, of that class.
  Ref vectorClassOf(Node* value);

  [[nodiscard]] size_t inlinedNodes() const;

  StressDice dice;
  Bodies& bodies;

 private:
  void profileReceiver(Node* receiver);
  Node* callUnresolved(const Instruction& instruction, const Signature& signature, Arguments arguments);

  // Dispatch.cpp
  void dropImpossibleClasses(ReceiverProfile& profile, Node* receiver);
  Node* dispatch(const MethodFacts& declared, const Arguments& arguments, Ref mustBe, ReceiverProfile profile);
  Node* dispatchByProfile(const MethodFacts& declared, const Arguments& arguments, Ref mustBe,
                          const ReceiverProfile& profile);
  // The method that every receiver selects, by the classes that are linked so far.
  std::optional<MethodFacts> onlyTargetOf(const MethodFacts& declared, Node* receiver);
  void predictSpecies(const MethodFacts& declared, const Arguments& arguments);
  Node* selectAtRunTime(const MethodFacts& declared, Node* receiver);
  void requireReceiver(Node* receiver, Ref mustBe);

  // Contexts.cpp
  [[nodiscard]] uint32_t context() const;
  ReceiverProfile profileInContext(Node* receiver, ReceiverProfile shared);

  void checkReceiver(Node* receiver, const MethodFacts& callee);
  Node* callDirect(Ref callee, const Arguments& arguments);
  Node* callWithoutInlining(const MethodFacts& callee, const Arguments& arguments);
  // Nothing if the call is left as it is. These are in LeafCalls.cpp.
  std::optional<Node*> callLeaf(const MethodFacts& callee, const Arguments& arguments);
  Node* callPlainLeaf(const Leaf& leaf, const MethodFacts& callee, const Arguments& arguments);
  Node* compareStrings(const Leaf& leaf, const MethodFacts& callee, const Arguments& arguments);
  Node* callFramedLeaf(const Leaf& leaf, const MethodFacts& callee, const Arguments& arguments);
  void keepConstructed(const MethodFacts& callee, const Arguments& arguments);
  Node* callLinker(const MethodFacts& linker, Arguments arguments);
  Node* call(Node* code, const MethodFacts& callee, const Arguments& arguments);
  Node* call(Node* code, const Signature& signature, const Arguments& arguments, std::optional<Ref> holder = {});
  TypeFact declaredResult();

  // Inlining.cpp
  [[nodiscard]] bool handlesVectors(const MethodFacts& callee, const Arguments& arguments) const;
  [[nodiscard]] CallTree::Key keyOf(const MethodFacts& callee, bool isHead = false) const;
  CallSite siteOf(const MethodFacts& callee, const Arguments& arguments, double share);
  Inlining inliningOf(const MethodFacts& callee, const Arguments& arguments, double share = 1);
  bool inlines(const MethodFacts& callee, const Arguments& arguments, double share = 1) {
    return inliningOf(callee, arguments, share) != Inlining::No;
  }
  Node* inlineBody(const MethodFacts& callee, const Arguments& arguments, Inlining why);
  std::optional<Node*> inlineHead(const MethodFacts& callee, const Arguments& arguments);
  Node* inlineScope(Scope& scope, const Arguments& arguments, Inlining why);

  CallTree& calls_;
  size_t rootNodes_ = 0;     // up to the root's latest call that was inlined
  size_t inlinedNodes_ = 0;  // in the root's calls that have been parsed
};

}  // namespace thresher::shark
