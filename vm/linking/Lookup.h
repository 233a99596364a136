// Searching a class and its supertypes for a member (JVMS 5.4.3.2 to 5.4.3.4). Nothing here checks access, raises or
// runs Java. Each function gives null if there is no such member.
#pragma once

#include <vector>

#include "vm/objects/Class.h"

namespace thresher {

Field* lookupField(Class& type, const Symbol* name, const Symbol* descriptor);
// Its second step.
Field* lookupInInterfaces(const Class& type, const Symbol* name, const Symbol* descriptor);

// As method resolution does for a class, and as interface method resolution does for an interface.
Method* lookupMethod(const Class& type, const Symbol* name, const Symbol* descriptor);

// The declaration, if `name` is that of a signature-polymorphic method (JVMS 2.9.3). `descriptor` may be null.
Method* lookupPolymorphic(const Class& type, const Symbol* name, const Symbol* descriptor);
bool isPolymorphic(const Method& method);

// Those of the maximally specific superinterface methods that are not abstract.
std::vector<Method*> defaultMethods(const Class& type, const Symbol* name, const Symbol* descriptor);

}  // namespace thresher
