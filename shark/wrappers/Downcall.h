// The code that calls a C function directly for java.lang.foreign. It does what zero/ForeignCall does.
#pragma once

#include "shark/builder/Builder.h"
#include "vm/linking/Foreign.h"

namespace thresher::shark {

// Any other downcall goes through libffi, as in Zero.
bool canCallDirectly(const ForeignShape& shape);

// Ends the builder's block with the method's return.
void buildDowncall(Builder& builder, const ForeignShape& shape, const Signature& signature,
                   const std::vector<Node*>& parameters);

}  // namespace thresher::shark
