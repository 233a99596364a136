#include "vm/objects/Method.h"

#include <fmt/core.h>

#include "vm/objects/Class.h"
#include "vm/objects/MemberIndex.h"
#include "vm/objects/Names.h"
#include "vm/support/Settings.h"

namespace thresher {

Method::Method(const MethodInfo& info)
    : interpreted{interpreterEntry, this},
      info(&info),
      name(info.name),
      descriptor(info.descriptor),
      signature(&Signature::of(info.descriptor, (info.access & acc::Static) == 0)),
      access(info.access),
      selectorBucket(memberHash(name, descriptor) % Class::selectorBuckets) {}

Method::~Method() {
  delete translation.load();
  delete history.load();
  delete profile.load();
}

bool Method::isHidden() const { return (hasHint(hint::Hidden) || holder->isHidden) && !settings.showHiddenFrames; }

std::string Method::qualifiedName() const { return fmt::format("{}::{}", holder->externalName(), name->text()); }

std::string Method::externalName() const { return externalMethodName(holder, name, descriptor); }

}  // namespace thresher
