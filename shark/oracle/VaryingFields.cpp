#include "shark/oracle/VaryingFields.h"

#include <mutex>
#include <set>
#include <utility>

#include "vm/loading/ClassDigests.h"

namespace thresher::shark {
namespace {

struct VaryingFields {
  std::mutex lock;
  std::set<std::pair<uint64_t, uint32_t>> fields;
};

VaryingFields& varyingFields() {
  static auto* const instance = new VaryingFields;
  return *instance;
}

}  // namespace

bool varies(const Class& holder, uint32_t offset) {
  // Its numbers are the salt of Set.of and Map.of.
  if (holder.name->text() == "java/util/ImmutableCollections") return true;
  const uint64_t hash = classHashOf(holder);
  const std::scoped_lock guard(varyingFields().lock);
  return varyingFields().fields.contains({hash, offset});
}

void noteVarying(const Class& holder, uint32_t offset) {
  const uint64_t hash = classHashOf(holder);
  const std::scoped_lock guard(varyingFields().lock);
  varyingFields().fields.emplace(hash, offset);
}

}  // namespace thresher::shark
