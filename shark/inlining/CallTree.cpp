#include "shark/inlining/CallTree.h"

#include <algorithm>

namespace thresher::shark {
namespace {

constexpr double nodesOfCall = 4;  // with the tests that follow it
constexpr double priceStep = 1.25;
constexpr double priceStepOfSurveys = 6;

}  // namespace

std::optional<bool> CallTree::verdictOn(const Key& key) const {
  const auto found = sites_.find(key);
  if (isSurveying_ || found == sites_.end() || calls_[found->second].measure.frequency == 0) return std::nullopt;
  return calls_[found->second].isChosen;
}

CallTree::Site CallTree::enter(const Key& key) {
  const auto [entry, isNew] = sites_.try_emplace(key, static_cast<Site>(calls_.size()));
  if (isNew) calls_.push_back({.caller = key.caller});
  return entry->second;
}

// A block of an irreducible loop is parsed more than once.
void CallTree::leave(Site site, const Measure& measure) {
  if (!isSurveying_) return;
  Measure& sum = calls_[site].measure;
  sum = {sum.frequency + measure.frequency, sum.benefit + measure.benefit, sum.nodes + measure.nodes,
         measure.isOptional};
}

void CallTree::restart() {
  calls_.resize(1);
  sites_.clear();
  price_ *= priceStepOfSurveys;
}

void CallTree::weigh() {
  for (Call& call : calls_) call.ownNodes = static_cast<double>(call.measure.nodes) - nodesOfCall;
  for (size_t i = 1; i < calls_.size(); i++) calls_[calls_[i].caller].ownNodes -= calls_[i].ownNodes;

  std::vector<double> calleesNodes(calls_.size());
  for (size_t i = calls_.size(); i-- > 1;) {
    Call& call = calls_[i];
    const double nodes = call.ownNodes + calleesNodes[i];
    call.isExpected =
        !call.measure.isOptional || call.measure.benefit >= leastPrice_ * calls_[call.caller].measure.frequency * nodes;
    if (call.isExpected) calleesNodes[call.caller] += nodes;
  }
}

// Gives the nodes that are then inlined by choice.
double CallTree::chooseAt(double price) {
  std::vector<double> calleesLoss(calls_.size());
  for (size_t i = calls_.size(); i-- > 1;) {
    Call& call = calls_[i];
    const double ifInlined = (price * call.ownNodes) + calleesLoss[i];
    const double ifCalled = call.measure.benefit;
    call.isChosen = !call.measure.isOptional || ifInlined <= ifCalled;
    calleesLoss[call.caller] += (call.isChosen ? ifInlined : ifCalled) - (call.isExpected ? 0 : ifCalled);
  }
  double nodes = 0;
  std::vector<bool> isOptional(calls_.size());
  for (size_t i = 1; i < calls_.size(); i++) {
    Call& call = calls_[i];
    call.isChosen &= calls_[call.caller].isChosen;
    isOptional[i] = call.measure.isOptional || isOptional[call.caller];
    if (call.isChosen && isOptional[i]) nodes += std::max(call.ownNodes, 0.0);
  }
  return nodes;
}

void CallTree::choose(size_t budget) {
  constexpr double highestPrice = 1e12;
  isSurveying_ = false;
  weigh();
  while (chooseAt(price_) > static_cast<double>(budget) && price_ < highestPrice) price_ *= priceStep;
}

}  // namespace thresher::shark
