// The leaves for BigInteger's inner loops. A magnitude is the first ints of an array, the most significant first.
#pragma once

#include <cstdint>

#include "vm/objects/Object.h"

namespace thresher::shark {

int64_t multiplyMagnitudes(Array* x, int32_t xLength, Array* y, int32_t yLength, Array* product);
int64_t squareMagnitude(Array* x, int32_t length, Array* product, int32_t productLength);
// a * b / 2^(32 * length), modulo n. `inverse` is -1 / n, modulo 2^64. The product may be an operand.
int64_t montgomeryMultiply(Array* a, Array* b, Array* n, int32_t length, int64_t inverse, Array* product);
int64_t montgomerySquare(Array* a, Array* n, int32_t length, int64_t inverse, Array* product);

}  // namespace thresher::shark
