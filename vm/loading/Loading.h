// Finding and defining classes (JVMS 5.3). A class leaves this folder with its supertypes loaded, its fields and vtable
// laid out, and its java.lang.Class made. Verifying and initialising it are for vm/linking.
//
// No lock of the VM's is held while a Java class loader runs. Threads may therefore define the same class at once, and
// the first to record it in its loader wins.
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
// No loader records it. Its name is `name`, a plus sign and its address; its class file keeps the original name.
Result<Class*> defineHiddenClass(Thread& thread, Class& lookup, std::string_view name, Bytes bytes,
                                 Object* protectionDomain, const HiddenClassOptions& options);

Result<Class*> arrayClassOf(Thread& thread, Class& component);

}  // namespace thresher
