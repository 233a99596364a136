// An environment's tags of objects. The table holds the objects weakly.
#pragma once

#include <jni.h>

#include <unordered_map>
#include <vector>

#include "vm/heap/Heap.h"

namespace thresher {
class Object;
}

namespace thresher::jvmti {

struct Environment;

// Each function takes the collector's lock, which the caller may hold.
class TagTable final : public heap::WeakTable {
 public:
  explicit TagTable(const Environment& owner) : owner_(owner) {}

  // 0 is no tag.
  [[nodiscard]] jlong get(Object* object) const;
  void set(Object& object, jlong tag);
  void clear();
  void forEach(FunctionRef<void(Object&, jlong)> visit) const;
  // Of the objects that have died since the last call, while the environment wanted to know.
  std::vector<jlong> takeFreed();

  void pinYoung() override;
  void sweep() override;
  void sweepYoung() override;

 private:
  void bury(jlong tag);

  const Environment& owner_;
  bool isKnownToCollector_ = false;
  std::unordered_map<Object*, jlong> tags_;
  std::vector<Object*> recent_;  // tagged since the last sweep
  std::vector<jlong> freed_;
};

}  // namespace thresher::jvmti
