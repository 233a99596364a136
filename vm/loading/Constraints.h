// Loading constraints (JVMS 5.3.4). Loaders that must agree on a name share one Constraint, which knows who defined
// the class that any of them has loaded. It refers to no loader strongly, so unloading needs no help.
#pragma once

#include <optional>
#include <string_view>

#include "vm/loading/Loader.h"
#include "vm/objects/Class.h"
#include "vm/support/Result.h"

namespace thresher {

// Makes the loaders agree on every class that a field or method descriptor names, or gives the first that they cannot.
std::optional<std::string_view> constrainLoaders(Loader& one, Loader& other, const Symbol* descriptor);
// Whether both have loaded the same class for each of those names, so that no constraint is needed.
bool loadersAlreadyAgree(Loader& one, Loader& other, const Symbol* descriptor);

// JVMS 5.4.2, for what the class overrides of its superclass. The constraints for its own interfaces, and for the
// boot loader's, are imposed when a method is selected.
Result<void> constrainOverrides(Thread& thread, Class& type);

// Records that `loader` has defined or initiated `type`, unless it has another class of that name: returns the one
// that it now has. Raises LinkageError if that would break a constraint.
Result<Class*> recordClass(Thread& thread, Loader& loader, Class& type);

}  // namespace thresher
