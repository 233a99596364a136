// The graphs of native methods, which call the C function directly in place of libffi. They do what zero/NativeCall and
// zero/ForeignCall do.
//
// The thread is in the safe state during the call, so each reference that C receives is first stored in the frame,
// where the collector finds it.
#pragma once

#include "shark/ir/Graph.h"
#include "shark/oracle/Oracle.h"

namespace thresher::shark {

// Builds the graph of the oracle's root method.
void buildNativeWrapper(Graph& graph, Oracle& oracle);

}  // namespace thresher::shark
