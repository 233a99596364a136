#include "vm/library/DaemonThreads.h"

#include "vm/allocation/Allocation.h"
#include "vm/allocation/Strings.h"
#include "vm/objects/Library.h"
#include "vm/threads/Call.h"
#include "vm/threads/Threads.h"

namespace thresher {
namespace {

constexpr int32_t daemonPriority = 9;

}  // namespace

Result<void> addToGroup(Thread& thread, Object& object) {
  if (library::ThreadGroup_add == nullptr) return {};
  return call(thread, *library::ThreadGroup_add, library::Thread_group.get(object), &object);
}

Result<void> startDaemonThread(Thread& starter, std::string_view name, void (*body)(Thread&), bool isHidden) {
  Object* group = library::Thread_group.get(*starter.platform->object);
  while (Object* parent = library::ThreadGroup_parent.get(*group)) group = parent;
  Object* object = TRY(allocateInstance(starter, *library::Thread_class));
  TRY(call(starter, *library::Thread_createNamed, object, group, TRY(newString(starter, name))));
  library::Thread_daemon.set(*object, true);
  library::Thread_priority.set(*object, daemonPriority);
  if (!isHidden) TRY(addToGroup(starter, *object));
  return startThread(starter, *object, body, isHidden);
}

}  // namespace thresher
