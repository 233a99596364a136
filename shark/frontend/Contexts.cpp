// Receiver profiles by calling context. A call in a shared method, such as that of hashCode in HashMap, has had every
// class, though each caller may pass only one. So a draft samples such a call wherever it has inlined it, and the code
// that replaces the draft goes by those samples.
#include "shark/frontend/CallBuilder.h"
#include "vm/loading/ClassDigests.h"

namespace thresher::shark {

// It is the same in each run, since a draft may come from the cache.
uint32_t CallBuilder::context() const {
  Hasher hasher;
  for (const Scope* scope = current; scope != nullptr; scope = scope->caller) {
    const Method& method = oracle.method(scope->method.ref);
    hasher.add(classHashOf(*method.holder)).add(method.slot).add(scope->bci);
  }
  return static_cast<uint32_t>(truncatedDigest(hasher.finish()));
}

ReceiverProfile CallBuilder::profileInContext(Node* receiver, ReceiverProfile shared) {
  const bool isMixed = shared.others != 0 || shared.classes.size() > ReceiverProfile::mostGuarded;
  if (!isMixed || !isLive() || current->caller == nullptr || !strategy.optimizes || !strategy.enabled.contextProfile)
    return shared;
  const uint32_t key = context();
  std::optional<ReceiverProfile> own = oracle.receiversIn(key);
  if (own) {
    dropImpossibleClasses(*own, receiver);
    if (own->total() >= (strategy.stressSeed != 0 ? 1 : matureCount)) return std::move(*own);
  }
  // One that the draft had, and took no samples of, does not run here.
  if (!own || !strategy.replacesDraft) graph.unsampledCallsPerRun += path.frequency;
  if (strategy.samples && !calls_.isSurveying()) {
    add({.op = Op::Sample, .inputs = {graph.known(oracle.latestReceiverIn(key)), classOf(receiver)}});
    // Samples are taken as the count runs down, so those of a loop come from any of its rounds.
    if (path.frequency > 1) add({.op = Op::Count});
  }
  return shared;
}

}  // namespace thresher::shark
