#include "shark/oracle/Varying.h"

#include <mutex>
#include <set>
#include <utility>

#include "vm/loading/Identity.h"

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
  const uint64_t nickname = nicknameOf(holder);
  const std::scoped_lock guard(varyingFields().lock);
  return varyingFields().fields.contains({nickname, offset});
}

void noteVarying(const Class& holder, uint32_t offset) {
  const uint64_t nickname = nicknameOf(holder);
  const std::scoped_lock guard(varyingFields().lock);
  varyingFields().fields.emplace(nickname, offset);
}

}  // namespace thresher::shark
