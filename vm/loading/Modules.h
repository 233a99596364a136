// Defining modules and their packages (JVMS 5.3.6).
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "vm/objects/Module.h"
#include "vm/support/Result.h"

namespace thresher {

class Thread;

Module& javaBase();
// Until it is, every class belongs to java.base and no mirror has a module.
bool isJavaBaseDefined();

// Of a java.lang.Module; null if that is named and has not been defined.
Result<Module*> moduleOf(Thread& thread, Object& module);

// Fills in all of `module` but its `loader`, `object` and `name`, which `object` supplies. Package names are internal.
Result<void> defineModule(Thread& thread, Object& object, Module module, std::span<const std::string> packages);

// The package of that name, which is made, in the loader's unnamed module, if no named one has it.
// The text of `name` is immortal.
Package& packageIn(Loader& loader, std::string_view name);

}  // namespace thresher
