#include "vm/objects/Module.h"

namespace thresher {

// Pruning whenever the set has doubled keeps it in proportion to its live members.
void IdentitySet::add(const Identity& identity) {
  members_.insert(identity);
  if (members_.size() <= 2 * sizeAfterPruning_) return;
  std::erase_if(members_, [](const auto& member) { return member.expired(); });
  sizeAfterPruning_ = members_.size();
}

}  // namespace thresher
