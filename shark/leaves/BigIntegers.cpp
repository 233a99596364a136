// Long multiplication in the widest digits whose products the C++ compiler has a type for.
#include "shark/leaves/BigIntegers.h"

#include <algorithm>
#include <array>
#include <limits>
#include <memory_resource>
#include <vector>

#include "shark/leaves/Elements.h"
#include "shark/leaves/Leaves.h"

namespace thresher::shark {
namespace {

#ifdef __SIZEOF_INT128__
using Digit = uint64_t;
using TwoDigits = __uint128_t;
#else
using Digit = uint32_t;
using TwoDigits = uint64_t;
#endif

using Magnitude = Elements<uint32_t>;
using Digits = std::pmr::vector<Digit>;  // the least significant first

constexpr unsigned digitBits = std::numeric_limits<Digit>::digits;
constexpr size_t intsPerDigit = sizeof(Digit) / sizeof(uint32_t);

// Room on the stack for the usual sizes.
struct Scratch {
  std::array<std::byte, 2048> bytes;
  std::pmr::monotonic_buffer_resource memory{bytes.data(), bytes.size()};
};

Digits digitsOf(const Magnitude& ints, Scratch& scratch) {
  Digits digits((ints.size() + intsPerDigit - 1) / intsPerDigit, &scratch.memory);
  for (size_t i = 0; i < ints.size(); i++)
    digits[i / intsPerDigit] |= Digit{ints[ints.size() - 1 - i]} << (i % intsPerDigit * 32);
  return digits;
}

void storeDigits(const Digit* digits, const Magnitude& ints) {
  for (size_t i = 0; i < ints.size(); i++)
    ints[ints.size() - 1 - i] = static_cast<uint32_t>(digits[i / intsPerDigit] >> (i % intsPerDigit * 32));
}

// sum += digits * factor. Gives the carry.
Digit addMultiple(Digit* sum, const Digits& digits, Digit factor) {
  Digit carry = 0;
  for (const Digit digit : digits) {
    const TwoDigits column = (TwoDigits{digit} * factor) + *sum + carry;
    *sum++ = static_cast<Digit>(column);
    carry = static_cast<Digit>(column >> digitBits);
  }
  return carry;
}

Digits productOf(const Magnitude& x, const Magnitude& y, Scratch& scratch) {
  const Digits left = digitsOf(x, scratch);
  const Digits right = digitsOf(y, scratch);
  Digits product(left.size() + right.size(), &scratch.memory);
  for (size_t i = 0; i < left.size(); i++) product[i + right.size()] = addMultiple(&product[i], right, left[i]);
  return product;
}

// Gives the borrow.
Digit subtractDigits(Digit* from, const Digits& digits) {
  Digit borrow = 0;
  for (const Digit digit : digits) {
    const TwoDigits column = TwoDigits{*from} - digit - borrow;
    *from++ = static_cast<Digit>(column);
    borrow = static_cast<Digit>(column >> digitBits) & 1;
  }
  return borrow;
}

}  // namespace

int64_t multiplyMagnitudes(Array* x, int32_t xLength, Array* y, int32_t yLength, Array* product) {
  const Magnitude left(x, 0, xLength);
  const Magnitude right(y, 0, yLength);
  const Magnitude result(product, 0, int64_t{xLength} + yLength);
  if (left.empty() || right.empty() || !result) return Leaf::refused;
  Scratch scratch;
  storeDigits(productOf(left, right, scratch).data(), result);
  return 0;
}

int64_t squareMagnitude(Array* x, int32_t length, Array* product, int32_t productLength) {
  return productLength == int64_t{2} * length ? multiplyMagnitudes(x, length, x, length, product) : Leaf::refused;
}

int64_t montgomeryMultiply(Array* a, Array* b, Array* n, int32_t length, int64_t inverse, Array* product) {
  const Magnitude left(a, 0, length);
  const Magnitude right(b, 0, length);
  const Magnitude divisor(n, 0, length);
  const Magnitude result(product, 0, length);
  if (!left || !right || !divisor || result.empty() || length % intsPerDigit != 0) return Leaf::refused;
  Scratch scratch;
  const Digits modulus = digitsOf(divisor, scratch);
  Digits sum = productOf(left, right, scratch);

  // Each step adds the multiple of the modulus that clears one more of the low digits.
  Digit* const high = &sum[modulus.size()];
  Digit overflow = 0;
  for (size_t i = 0; i < modulus.size(); i++) {
    const TwoDigits column =
        TwoDigits{addMultiple(&sum[i], modulus, sum[i] * static_cast<Digit>(inverse))} + high[i] + overflow;
    high[i] = static_cast<Digit>(column);
    overflow = static_cast<Digit>(column >> digitBits);
  }
  while (overflow != 0 || !std::lexicographical_compare(sum.rbegin(), sum.rbegin() + std::ssize(modulus),
                                                        modulus.rbegin(), modulus.rend())) {
    overflow -= subtractDigits(high, modulus);
  }
  storeDigits(high, result);
  return 0;
}

int64_t montgomerySquare(Array* a, Array* n, int32_t length, int64_t inverse, Array* product) {
  return montgomeryMultiply(a, a, n, length, inverse, product);
}

}  // namespace thresher::shark
