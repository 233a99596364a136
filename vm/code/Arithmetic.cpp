#include "vm/code/Arithmetic.h"

#include <algorithm>
#include <bit>

namespace thresher::java {

double floatingRemainder(double a, double b) {
  constexpr int fractionBits = 52;
  constexpr int spareBits = 11;  // above a significand
  constexpr int notFinite = 0x7ff;
  constexpr uint64_t hiddenBit = uint64_t{1} << fractionBits;
  const auto exponentOf = [](double x) {
    return static_cast<int>(std::bit_cast<uint64_t>(x) >> fractionBits) & notFinite;
  };
  const auto significandOf = [](double x) { return (std::bit_cast<uint64_t>(x) % hiddenBit) + hiddenBit; };
  const int exponent = exponentOf(b);
  // With a tiny divisor, the result may be subnormal.
  if (exponent <= fractionBits || exponent == notFinite || exponentOf(a) == notFinite) return std::fmod(a, b);
  int distance = exponentOf(a) - exponent;
  if (distance < 0) return a;
  uint64_t rest = significandOf(a);
  do {
    rest = (rest << std::min(distance, spareBits)) % significandOf(b);
    distance -= spareBits;
  } while (distance > 0);
  const auto ulp = std::bit_cast<double>(static_cast<uint64_t>(exponent - fractionBits) << fractionBits);
  return std::copysign(static_cast<double>(static_cast<int64_t>(rest)) * ulp, a);
}

}  // namespace thresher::java
