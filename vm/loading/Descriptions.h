// How HotSpot's error messages describe a loader, and the module and loader that a class is in.
#pragma once

#include <string>

#include "vm/loading/Loader.h"
#include "vm/objects/Class.h"

namespace thresher {

// "'app'", "'bootstrap'", "my.Loader @1b6d3586"
std::string describeLoader(const Loader& loader);
// "Main is in unnamed module of loader 'app'"
std::string describePlace(const Class& type);
// "A and B are in module m of loader 'app'", or the place of each.
std::string describePlaces(const Class& one, const Class& other);
// For classes of two loaders that disagree: each place, with ", parent loader 'app'".
std::string describePlacesWithParents(const Class& one, const Class& other);

}  // namespace thresher
