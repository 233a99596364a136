// The VM's side of a class loader.
#pragma once

#include "vm/support/Result.h"

namespace thresher {

class Loader;
class Object;
class Thread;

Loader& bootLoader();
// Of a java.lang.ClassLoader; null is the boot loader.
Result<Loader*> loaderOf(Thread& thread, Object* classLoader);
// Null for the boot loader.
Object* loaderObject(const Loader& loader);

}  // namespace thresher
