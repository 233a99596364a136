#include "vm/loading/ClassDigests.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "vm/heap/Heap.h"
#include "vm/heap/Lifetime.h"
#include "vm/loading/Loader.h"
#include "vm/objects/ClassDetails.h"
#include "vm/support/Bits.h"

namespace thresher {
namespace {

// Used under the collector's lock.
class ClassIndex final : public heap::WeakTable {
 public:
  static ClassIndex& instance() {
    static ClassIndex* const index = [] {
      auto* created = new ClassIndex;
      heap::addWeakTable(*created);
      return created;
    }();
    return *index;
  }

  [[nodiscard]] Class* find(uint64_t name, const Loader& preferred) const {
    constexpr size_t mostExamined = 16;
    const auto found = classes.find(name);
    if (found == classes.end()) return nullptr;
    const std::vector<Class*>& candidates = found->second;
    Class* newest = nullptr;
    for (size_t age = 0; age < std::min(candidates.size(), mostExamined); age++) {
      Class* type = candidates[candidates.size() - 1 - age];
      if (type != nullptr && type->loader == &preferred) return type;
      if (newest == nullptr) newest = type;
    }
    return newest;
  }

  void sweep() override {
    if (!Lifetime::anyDied()) return;
    hasGaps_ = true;
    for (auto& [name, candidates] : classes)
      std::ranges::replace_if(candidates, [](const Class* x) { return x != nullptr && !heap::isLive(x); }, nullptr);
  }

  void release() override {
    heap::withoutCollection([&] {
      if (!std::exchange(hasGaps_, false)) return;
      for (auto& [name, candidates] : classes) std::erase(candidates, nullptr);
      std::erase_if(classes, [](const auto& entry) { return entry.second.empty(); });
    });
  }

  std::unordered_map<uint64_t, std::vector<Class*>> classes;  // the oldest first

 private:
  bool hasGaps_ = false;
};

Digest digestOfFile(const ClassFile& file, bool isHidden) {
  const std::vector<uint8_t> whole = file.bytes();
  const std::string_view bytes(reinterpret_cast<const char*>(whole.data()), whole.size());
  if (!isHidden) return Hasher().add(bytes).finish();
  const std::string_view name = file.name()->text();
  std::string constant{static_cast<char>(ConstantTag::Utf8)};
  putBigEndian(constant, name.size(), 2);
  const size_t start = bytes.find(constant.append(name));
  return Hasher()
      .add(bytes.substr(0, start))
      .add(name.substr(0, name.find_last_not_of("0123456789") + 1))
      .add(bytes.substr(start + constant.size()))
      .finish();
}

}  // namespace

const Digest& digestOf(ConstantPool& version) {
  if (!version.hasDigest.load(std::memory_order_acquire)) {
    const Digest digest = digestOfFile(*version.file, version.holder.isHidden);
    const std::scoped_lock guard(classLock());
    if (!version.hasDigest.load(std::memory_order_relaxed)) version.digest = digest;
    version.hasDigest.store(true, std::memory_order_release);
  }
  return version.digest;
}

uint64_t classHashOf(const Class& type) {
  return type.isHidden ? truncatedDigest(digestOf(*type.pool)) : std::hash<std::string_view>()(type.name->text());
}

void addToClassIndex(Class& type) {
  constexpr uint8_t mostDuplicates = 16;
  const uint64_t hash = classHashOf(type);
  ClassIndex& index = ClassIndex::instance();
  heap::withoutCollection([&] {
    uint8_t duplicates = 0;
    for (; type.isHidden && duplicates < mostDuplicates; duplicates++) {
      const Class* duplicate = index.find(hash + duplicates, *type.loader);
      if (duplicate == nullptr || duplicate->loader != type.loader) break;
    }
    type.details->duplicateNumber.store(duplicates, std::memory_order_relaxed);
    index.classes[hash + duplicates].push_back(&type);
  });
}

uint64_t portableIdOf(const Class& type) {
  return classHashOf(type) + type.details->duplicateNumber.load(std::memory_order_relaxed);
}

Class* findByPortableId(uint64_t name, const Loader& preferred) {
  const ClassIndex& index = ClassIndex::instance();
  Class* found = nullptr;
  heap::withoutCollection([&] { found = index.find(name, preferred); });
  return found;
}

}  // namespace thresher
