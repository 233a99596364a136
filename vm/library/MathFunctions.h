// The methods of java.lang.Math that the C library computes within Java's error bounds. Both engines call the same
// function, so a result does not change when its method becomes hot.
#pragma once

namespace thresher {

class Method;

// A function of one argument ignores the second.
using MathFunction = double (*)(double, double);

// Null for any other method.
MathFunction mathFunctionOf(const Method& method);

}  // namespace thresher
