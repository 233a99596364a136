// Java's arithmetic where C++'s differs or is undefined, for the interpreter and the compiler's folding.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace thresher::java {

template <class T>
constexpr auto wrapping(T value) {
  if constexpr (std::integral<T>) {
    return static_cast<std::make_unsigned_t<T>>(value);
  } else {
    return value;
  }
}

template <class T>
constexpr T add(T a, T b) {
  return static_cast<T>(wrapping(a) + wrapping(b));
}
template <class T>
constexpr T subtract(T a, T b) {
  return static_cast<T>(wrapping(a) - wrapping(b));
}
template <class T>
constexpr T multiply(T a, T b) {
  return static_cast<T>(wrapping(a) * wrapping(b));
}
template <class T>
constexpr T negate(T a) {
  return static_cast<T>(-wrapping(a));
}

// As fmod, which in older C libraries takes a step for each bit of the quotient. The remainder of two floats is exact
// in either precision.
double floatingRemainder(double a, double b);

// An integral divisor is not zero.
template <class T>
constexpr T divide(T a, T b) {
  return std::integral<T> && b == -1 ? negate(a) : a / b;
}
template <class T>
T remainder(T a, T b) {
  if constexpr (std::integral<T>) {
    return b == -1 ? 0 : a % b;
  } else {
    return static_cast<T>(floatingRemainder(a, b));
  }
}

template <class T>
constexpr T bitAnd(T a, T b) {
  return a & b;
}
template <class T>
constexpr T bitOr(T a, T b) {
  return a | b;
}
template <class T>
constexpr T bitXor(T a, T b) {
  return a ^ b;
}

template <class T>
constexpr T shiftMask = (8 * sizeof(T)) - 1;
template <class T>
constexpr T shiftLeft(T a, T count) {
  return static_cast<T>(wrapping(a) << (count & shiftMask<T>));
}
template <class T>
constexpr T shiftRight(T a, T count) {
  return a >> (count & shiftMask<T>);
}
template <class T>
constexpr T shiftRightUnsigned(T a, T count) {
  return static_cast<T>(wrapping(a) >> (count & shiftMask<T>));
}

// lcmp, and the floating-point comparisons, which give `unordered` for NaN.
template <class T>
constexpr int32_t compare(T a, T b, int32_t unordered = 0) {
  if (a < b) return -1;
  if (a > b) return 1;
  return a == b ? 0 : unordered;
}

// A long that a double holds exactly, and that is nearest to the same float: the 11 bits that might not fit only say
// whether any was set. qemu converts POWER's longs to floats by way of a double, which would round twice.
constexpr int64_t withStickyBit(int64_t value) {
  constexpr int64_t low = 0x7ff;
  const bool fits = (wrapping(value) + (uint64_t{1} << 53)) >> 54 == 0;
  return fits ? value : (value | ((value & low) + low)) & ~low;
}

// A Java cast: from floating point to an integer it saturates, and NaN becomes zero.
template <class To, class From>
constexpr To convert(From value) {
  if constexpr (std::floating_point<From> && std::integral<To>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<From>(Limits::min())) return Limits::min();
    if (value >= static_cast<From>(Limits::max())) return Limits::max();
  }
  if constexpr (std::same_as<From, int64_t> && std::same_as<To, float>) value = withStickyBit(value);
  return static_cast<To>(value);
}

}  // namespace thresher::java
