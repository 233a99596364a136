// All the classes that are loaded, array classes too, for tools. The list holds them weakly.
#pragma once

#include "vm/heap/Roots.h"

namespace thresher {

class Class;

void addToClassList(Class& type);
// In the order of their definition.
RootVector<Class*> allClasses();

}  // namespace thresher
