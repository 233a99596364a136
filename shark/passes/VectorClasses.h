// The nodes that put a vector in a box and take it out, for the front end and for unboxVectors.
#pragma once

#include "shark/ir/Graph.h"
#include "shark/ir/VmQueries.h"
#include "vm/support/FunctionRef.h"

namespace thresher::shark {

// A BoxVector. It always makes a new box if `original` is null.
Node boxing(Graph& graph, VmQueries& vm, const VectorClass& vectors, Node* vector, Node* original = nullptr,
            TypeFact fact = {});

// The vector in a box that is of the class. `add` puts a node in the graph.
Node* unbox(Graph& graph, VmQueries& vm, const VectorClass& vectors, Node* box, FunctionRef<Node*(Node)> add);

// Whether it is a BoxVector that has no original.
inline bool isNewBox(const Node& node) { return node.op == Op::BoxVector && node.inputs[1] == node.inputs[2]; }

}  // namespace thresher::shark
