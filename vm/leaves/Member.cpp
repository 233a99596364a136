#include "vm/leaves/Member.h"

#include "vm/loading/Loader.h"

namespace thresher::leaves {

const Field* Member::search(const Class& type) {
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    if (holder->name->text() != className_ || !holder->loader->isPrivileged()) continue;
    for (const Field& field : holder->fields) {
      if (field.name()->text() != name_ || field.descriptor()->text() != descriptor_ || field.is(acc::Static)) continue;
      field_.store(&field, std::memory_order_release);
      return &field;
    }
  }
  return nullptr;
}

}  // namespace thresher::leaves
