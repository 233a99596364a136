// Describes a call to the inlining policy, and inlines it.
#include <algorithm>

#include "shark/frontend/CallBuilder.h"
#include "shark/frontend/Frontend.h"
#include "shark/frontend/Head.h"

namespace thresher::shark {
namespace {

bool isNewObject(const Node* value) {
  return value != nullptr && (value->op == Op::New || value->op == Op::NewArray || value->op == Op::Box);
}

}  // namespace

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

size_t CallBuilder::inlinedNodes() const {
  return current == nullptr || current->caller == nullptr ? inlinedNodes_ : graph.cost() - rootNodes_;
}

CallTree::Key CallBuilder::keyOf(const MethodFacts& callee, bool isHead) const {
  return {current->site, current->bci, reinterpret_cast<uintptr_t>(callee.info), isHead};
}

// `share` is the part of the current path's frequency that would reach the callee.
CallSite CallBuilder::siteOf(const MethodFacts& callee, const Arguments& arguments, double share) {
  const auto countArguments = [&](auto test) { return static_cast<size_t>(std::ranges::count_if(arguments, test)); };
  CallSite site{.calleeSize = callee.info->code.size(),
                .hints = callee.info->hints,
                .constructsThrowable = callee.name() == "<init>" && oracle.isThrowable(callee.holder),
                .constantArguments = countArguments([](const Node* x) { return x->isConstant(); }),
                .knownObjects = countArguments([](const Node* x) { return x->op == Op::Known; }),
                .newObjects = countArguments(isNewObject),
                .handlesVectors = handlesVectors(callee, arguments),
                .nesting = 0,
                .depth = current->depth,
                .frequency = path.frequency * share,
                .count = path.frequency * share / current->frequencyOfOneCount,
                .inlinedNodes = inlinedNodes(),
                .price = calls_.price(),
                .isSurveyed = calls_.isSurveying(),
                .verdict = calls_.verdictOn(keyOf(callee))};
  for (const Scope* scope = current; scope != nullptr; scope = scope->caller) {
    site.nesting++;
    if (scope->method.ref == callee.ref) site.recursion++;
  }
  return site;
}

Inlining CallBuilder::inliningOf(const MethodFacts& callee, const Arguments& arguments, double share) {
  if (callee.is(acc::Native | acc::Abstract) || callee.isWatched) return Inlining::No;
  const Inlining why = shark::inliningOf(siteOf(callee, arguments, share), strategy, dice);
  return why != Inlining::No && isCompilable(callee) ? why : Inlining::No;
}

Node* CallBuilder::inlineBody(const MethodFacts& callee, const Arguments& arguments, Inlining why) {
  Scope scope(current, callee, bodies.of(callee, 0));
  return inlineScope(scope, arguments, why);
}

std::optional<Node*> CallBuilder::inlineHead(const MethodFacts& callee, const Arguments& arguments) {
  if (callee.is(acc::Native | acc::Abstract | acc::Synchronized) || callee.isWatched || callee.name() == "<init>")
    return std::nullopt;
  const CallSite site = siteOf(callee, arguments, 1);
  if (!mayInlineHead(site, strategy)) return std::nullopt;
  const Head head(oracle, callee);
  if (head.isWholeMethod() || !isHeadWorthwhile(site, head.share(), head.instructions(), dice) || !isCompilable(callee))
    return std::nullopt;

  Scope scope(current, callee, bodies.of(callee, 0));
  scope.head = &head;
  PendingPaths results;
  Node* result = inlineScope(scope, arguments, Inlining::Always);
  path.frequency *= head.share();
  results.take(*this, {result});
  if (!scope.departures.paths.empty()) {
    merge(std::move(scope.departures.paths), scope.departures.values);
    path.frequency = site.frequency * (1 - head.share());
    result = callWithoutInlining(callee, arguments);
    results.take(*this, {result});
  }
  return results.paths.empty() ? nullptr : merge(std::move(results.paths), results.values)[0];
}

Node* CallBuilder::inlineScope(Scope& scope, const Arguments& arguments, Inlining why) {
  const MethodFacts& callee = scope.method;
  CallSite site = siteOf(callee, arguments, 1);
  const size_t before = graph.cost();
  const size_t firstNode = graph.nodeCount();
  requireFreshBody(callee);
  if (!isLive()) return nullptr;
  if (current->caller == nullptr) rootNodes_ = before - inlinedNodes_;
  scope.callerPosition = position;
  scope.site = calls_.enter(keyOf(callee, scope.head != nullptr));
  scope.depth = current->depth + (callee.hasHint(hint::LambdaForm | hint::ForceInline) ? 0 : 1);
  Node* result = parseScope(scope, arguments);
  // The callee's counts describe only its own branches, so the frequency after the call is the caller's again.
  path.frequency = site.frequency;

  if (isNewObject(result) && result->id >= firstNode) site.newObjects++;
  calls_.leave(scope.site, {site.frequency, site.benefit(), graph.cost() - before, why == Inlining::ByChoice});
  if (current->caller == nullptr) inlinedNodes_ = graph.cost() - rootNodes_;
  return result;
}

}  // namespace thresher::shark
