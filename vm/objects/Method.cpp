#include "vm/objects/Method.h"

#include <fmt/core.h>

#include "vm/objects/Class.h"
#include "vm/objects/ClassDetails.h"
#include "vm/objects/ConstantPool.h"
#include "vm/objects/MemberIndex.h"
#include "vm/objects/Names.h"
#include "vm/support/Settings.h"

namespace thresher {

Method::Method(const MethodInfo& info)
    : interpreted{interpreterEntry, this},
      signature(&Signature::of(info.descriptor, (info.access & acc::Static) == 0)),
      info(&info),
      name(info.name),
      descriptor(info.descriptor),
      access(info.access),
      selectorBucket(memberHash(name, descriptor) % Class::selectorBuckets) {}

Method::~Method() {
  delete translation.load();
  delete history.load();
  delete profile.load();
}

const ClassFile& Method::file() const { return *pool->file; }

Declaration Method::declaration() const {
  if (isObsolete || slot == noSlot) return {file(), *info};
  return {*holder->file, holder->file->methods[slot]};
}

Method& Method::atRevision(uint32_t wanted) {
  if (wanted == revision) [[likely]]
    return *this;
  return **std::ranges::find_if(holder->details->extras().obsoleteMethods,
                                [&](const Method* each) { return each->slot == slot && each->revision == wanted; });
}

bool Method::isHidden() const { return (hasHint(hint::Hidden) || holder->isHidden) && !settings.showHiddenFrames; }

std::string Method::qualifiedName() const { return fmt::format("{}::{}", holder->externalName(), name->text()); }

std::string Method::externalName() const { return externalMethodName(holder, name, descriptor); }

}  // namespace thresher
