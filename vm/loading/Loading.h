// Finding and defining classes (JVMS 5.3), and making them ready to run (5.4, 5.5).
#pragma once

#include <string_view>

#include "vm/loading/Loader.h"
#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

// Once the boot path is open: loads the library's well-known classes, finds their fields and makes the first mirrors.
// Calls heap::enableReferences. Runs no Java. The main thread is attached, and has no Thread object yet.
Result<void> bootstrapClasses(Thread& thread);

// `name` is internal, and may be an array's. Raises NoClassDefFoundError if there is no such class.
Result<Class*> loadClass(Thread& thread, Loader& loader, const Symbol* name);
// The same, but a loader's ClassNotFoundException stays as it is, and null means that there is no such class.
Result<Class*> findClass(Thread& thread, Loader& loader, std::string_view name);
Result<Class*> loadBootClass(Thread& thread, std::string_view name);
// The class of a field descriptor, or of "V".
Result<Class*> loadType(Thread& thread, Loader& loader, std::string_view descriptor);
// Null unless the loader is already recorded as having loaded it. Runs no Java.
Class* findLoadedClass(Loader& loader, const Symbol* name);

// JNI's DefineClass. `name` may be empty.
Result<Class*> defineClass(Thread& thread, Loader& loader, std::string_view name, Bytes bytes, Object* protectionDomain,
                           std::string_view source);

struct HiddenClassOptions {
  Class* nestHost = nullptr;  // null: it is its own
  bool isStrong = false;      // it lives as long as its loader
  bool isPrivileged = false;
  Object* classData = nullptr;
};
// No loader records it. Its name is `name`, a plus sign and its address; its file still has the name it came with.
Result<Class*> defineHiddenClass(Thread& thread, Class& lookup, std::string_view name, Bytes bytes,
                                 Object* protectionDomain, const HiddenClassOptions& options);

Result<Class*> arrayClassOf(Thread& thread, Class& component);

}  // namespace thresher
