// A class's java.lang.Class object, which holds its static fields after its own. The first classes are loaded before
// java.lang.Class can be instantiated, and many more before java.base has an object: their mirrors are finished later.
#pragma once

#include <span>

#include "vm/objects/Class.h"
#include "vm/support/FunctionRef.h"
#include "vm/support/Result.h"

namespace thresher {

// Whether the constant of `from` has the name of `type`. A hidden class has a name only in its own this_class.
bool namesClass(const Class& from, uint16_t index, const Class& type);
// What the InnerClasses attribute of `from` says of `type`, or null.
const InnerClass* innerClassEntry(const Class& from, const Class& type);

// During bootstrap, only notes that the class needs one.
Result<void> createMirror(Thread& thread, Class& type, Object* protectionDomain = nullptr);

// Ends bootstrap: lays out the statics of the classes so far, finds the library's members, and makes the mirrors.
Result<void> createFirstMirrors(Thread& thread);
void giveEarlyMirrorsTheirModule();

// An array of `element`, filled with what `make` gives for each index.
Result<Array*> arrayOfObjects(Thread& thread, Class& element, size_t length, FunctionRef<Result<Object*>(size_t)> make);
// A Class[].
Result<Array*> arrayOfMirrors(Thread& thread, std::span<Class* const> types);

}  // namespace thresher
