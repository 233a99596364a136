// Where things are in a class and its instances: fields, the table of supertypes, and the vtable.
#pragma once

#include <span>
#include <vector>

#include "vm/objects/Class.h"

namespace thresher {

struct Package;

// Makes `fields`, and decides the size and the kind of instances' cells.
void layOutInstances(Class& type);
// Needs java.lang.Class to be loaded.
void layOutStatics(Class& type);

// Fills `allInterfaces`, `slot` and `supertypes` from `super`, `interfaces` and `component`.
void layOutSupertypes(Class& type);

struct VtablePlan {
  std::vector<Method*> entries;
  const Method* overriddenFinal = nullptr;  // if not null, the class is not to be defined
};
// Gives `methods`, which a new class of `package` declares, their vtable indices.
VtablePlan planVtable(Class* super, const Package& package, uint16_t major, std::span<Method* const> methods);
// It has no entries, but must leave the final methods of Object alone.
VtablePlan planForInterface(const Class& object, std::span<Method* const> methods);

}  // namespace thresher
