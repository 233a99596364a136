// `(x * a + b) * c` is `x * (a * c) + b * c`, which does not wait for the first product. Successive steps of a
// congruential generator or of a hash then overlap. LLVM does this only where the first step has no other use.
#pragma once

#include "shark/builder/Builder.h"

namespace thresher::shark {

// Null unless one factor is an integer constant, and the other is a product by a constant, plus any constants.
Node* joinProducts(Builder& builder, Node* left, Node* right);

}  // namespace thresher::shark
