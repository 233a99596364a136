// A snippet as a function, for the interpreter and for handles that are not constant. It has the type of any compiled
// method. Its first word points to slots: those of the result, then those of each argument. A vector has one for each
// lane, and anything else, void too, has one.
#pragma once

#include <cstddef>
#include <string_view>

#include "shark/ir/Graph.h"

namespace thresher::shark {

// For some letters of a signature.
size_t slotsFor(std::string_view letters);

// A function with more than one copy is not for running: it shows whether the snippet can be inlined twice.
void buildStandAlone(Graph& graph, const Snippet& snippet, unsigned copies);

}  // namespace thresher::shark
