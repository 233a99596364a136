// What Shark does to a graph before LLVM sees it: the things that need Java's rules or the interpreter's state.
// Each expects the blocks in order, with their dominators, and leaves a graph that the verifier accepts.
#pragma once

#include <string_view>

#include "shark/ir/Graph.h"
#include "shark/ir/VmQueries.h"
#include "vm/support/FunctionRef.h"
#include "vm/support/Optimizations.h"

namespace thresher::shark {

// Runs the passes below, and calls `after` with the name of each. Loops are left alone unless it `optimizes`.
void runPasses(Graph& graph, VmQueries& vm, const Optimizations& enabled, bool optimizes,
               FunctionRef<void(std::string_view)> after);

// Removes each test for stale code that could find nothing that the thread is able to know of.
void removeNeedlessStaleTests(Graph& graph);

// Folds, and removes needless phis and refinements, checks that cannot fail, paths that cannot be taken, and whatever
// is unused.
void simplify(Graph& graph, VmQueries& vm);

// Replaces objects that never leave the compiled code by their fields, and drops their locks. A path that was
// pruned is not in the graph, so an object that escapes only there is rebuilt by deoptimisation. True if any was.
bool removeAllocations(Graph& graph, const Optimizations& enabled);

// Allocates an object only on the paths where it escapes. True if that has left objects for removeAllocations.
bool sinkAllocations(Graph& graph, VmQueries& vm, const Optimizations& enabled);

// Marks each volatile store into an object that has not escaped yet. True if there was any.
bool markUnpublishedStores(Graph& graph, const Optimizations& enabled);

// Keeps vectors in registers where their boxes meet at phis or escape only rarely. True if that may have left boxes
// for removeAllocations.
bool unboxVectors(Graph& graph, VmQueries& vm);

// Gives one small loop a copy for each way of a branch on an invariant. False if there is no such loop.
bool unswitchLoop(Graph& graph, VmQueries& vm, const Optimizations& enabled);

// Moves invariant checks and loads out of loops, replaces range checks of induction variables by one guard before
// the loop, and has tight counted loops poll only every few thousand rounds.
void optimizeLoops(Graph& graph, VmQueries& vm, const Optimizations& enabled);

// For a debuggable VM: has the values of the states at calls and locks stored in the frame first. True if there are
// any.
bool storeHomes(Graph& graph);

}  // namespace thresher::shark
