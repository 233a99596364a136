#include "vm/loading/ClassList.h"

#include "vm/heap/Heap.h"
#include "vm/heap/Lifetime.h"
#include "vm/objects/Class.h"
#include "vm/support/Log.h"

namespace thresher {
namespace {

// Used under the collector's lock.
class ClassList final : public heap::WeakTable {
 public:
  static ClassList& instance() {
    static ClassList& list = *new ClassList;
    return list;
  }

  void sweep() override {
    if (!Lifetime::anyDied()) return;
    std::erase_if(classes, [](const Class* type) {
      if (heap::isLive(type)) return false;
      if (isLogged(Topic::ClassUnload) && !type->isArray())
        log(Topic::ClassUnload, "unloading class {} {:#018x}", type->externalName(), toSlot(type));
      return true;
    });
  }

  std::vector<Class*> classes;

 private:
  ClassList() { heap::addWeakTable(*this); }
};

}  // namespace

void addToClassList(Class& type) {
  ClassList& list = ClassList::instance();
  heap::withoutCollection([&] { list.classes.push_back(&type); });
}

RootVector<Class*> allClasses() {
  const ClassList& list = ClassList::instance();
  RootVector<Class*> copy;
  heap::withoutCollection([&] { copy.assign(list.classes.begin(), list.classes.end()); });
  return copy;
}

}  // namespace thresher
