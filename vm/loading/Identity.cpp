#include "vm/loading/Identity.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "vm/heap/Heap.h"
#include "vm/heap/Lifetime.h"
#include "vm/loading/Loader.h"
#include "vm/objects/Bookkeeping.h"

namespace thresher {
namespace {

// Used under the collector's lock.
class Roll final : public heap::WeakTable {
 public:
  static Roll& instance() {
    static Roll* const roll = [] {
      auto* created = new Roll;
      heap::addWeakTable(*created);
      return created;
    }();
    return *roll;
  }

  [[nodiscard]] Class* find(uint64_t name, const Loader& preferred) const {
    constexpr size_t mostExamined = 16;
    const auto found = classes.find(name);
    if (found == classes.end()) return nullptr;
    const std::vector<Class*>& namesakes = found->second;
    Class* newest = nullptr;
    for (size_t age = 0; age < std::min(namesakes.size(), mostExamined); age++) {
      Class* type = namesakes[namesakes.size() - 1 - age];
      if (type != nullptr && type->loader == &preferred) return type;
      if (newest == nullptr) newest = type;
    }
    return newest;
  }

  void sweep() override {
    if (!Lifetime::anyDied()) return;
    hasGaps_ = true;
    for (auto& [name, namesakes] : classes)
      std::ranges::replace_if(namesakes, [](const Class* x) { return x != nullptr && !heap::isLive(x); }, nullptr);
  }

  void release() override {
    heap::withoutCollection([&] {
      if (!std::exchange(hasGaps_, false)) return;
      for (auto& [name, namesakes] : classes) std::erase(namesakes, nullptr);
      std::erase_if(classes, [](const auto& entry) { return entry.second.empty(); });
    });
  }

  std::unordered_map<uint64_t, std::vector<Class*>> classes;  // the oldest first

 private:
  bool hasGaps_ = false;
};

Digest digestOfFile(const ClassFile& file, bool isHidden) {
  const std::string_view bytes(reinterpret_cast<const char*>(file.bytes.data()), file.bytes.size());
  if (!isHidden) return Hasher().add(bytes).finish();
  const std::string_view name = file.name()->text();
  std::string constant{static_cast<char>(ConstantTag::Utf8), static_cast<char>(name.size() >> 8),
                       static_cast<char>(name.size())};
  const size_t start = bytes.find(constant.append(name));
  return Hasher()
      .add(bytes.substr(0, start))
      .add(name.substr(0, name.find_last_not_of("0123456789") + 1))
      .add(bytes.substr(start + constant.size()))
      .finish();
}

}  // namespace

const Digest& digestOf(const Class& type) {
  Class::Bookkeeping& books = *type.bookkeeping;
  if (!books.hasDigest.load(std::memory_order_acquire)) {
    const Digest digest = digestOfFile(*type.file, type.isHidden);
    const std::scoped_lock guard(classLock());
    if (!books.hasDigest.load(std::memory_order_relaxed)) books.digest = digest;
    books.hasDigest.store(true, std::memory_order_release);
  }
  return books.digest;
}

uint64_t nicknameOf(const Class& type) {
  return type.isHidden ? abridge(digestOf(type)) : std::hash<std::string_view>()(type.name->text());
}

void enroll(Class& type) {
  constexpr uint8_t mostTwins = 16;
  const uint64_t nickname = nicknameOf(type);
  Roll& roll = Roll::instance();
  heap::withoutCollection([&] {
    uint8_t twins = 0;
    for (; type.isHidden && twins < mostTwins; twins++) {
      const Class* twin = roll.find(nickname + twins, *type.loader);
      if (twin == nullptr || twin->loader != type.loader) break;
    }
    type.bookkeeping->earlierTwins.store(twins, std::memory_order_relaxed);
    roll.classes[nickname + twins].push_back(&type);
  });
}

uint64_t enrolledName(const Class& type) {
  return nicknameOf(type) + type.bookkeeping->earlierTwins.load(std::memory_order_relaxed);
}

Class* findEnrolled(uint64_t name, const Loader& preferred) {
  const Roll& roll = Roll::instance();
  Class* found = nullptr;
  heap::withoutCollection([&] { found = roll.find(name, preferred); });
  return found;
}

}  // namespace thresher
