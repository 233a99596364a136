#include "vm/library/Trigonometry.h"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace thresher {
namespace {

// The C library is right for angles below this.
constexpr double huge = 1e8;
// An angle below this is its own sine and tangent, to a hundredth of an ulp.
constexpr double tiny = 0x1p-30;

constexpr int digitBits = 32;
// In base 2^32, from the units on, and as far as the largest double needs.
constexpr std::array<uint32_t, 38> twoOverPi = {
    0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
    0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5,
    0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff,
    0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7,
    0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046};

// The digits after the point. No double comes within 2^-62 of a whole number of right angles, and these are right to
// 2^-139.
using Fraction = std::array<uint32_t, 7>;

// A number to twice the precision: `low` is what rounding took from `high`.
struct Sum {
  double high = 0;
  double low = 0;
};

// What a huge angle has beyond a whole number of right angles, as a fraction of one. The angle is an integer of three
// digits times a power of the base, so the digits of 2/pi before `first` add only to the whole number.
Fraction partOfRightAngle(double angle) {
  const int first = (std::ilogb(angle) - 52 + digitBits) / digitBits;
  double integer = std::ldexp(std::fabs(angle), (1 - first) * digitBits);
  Fraction product{};
  for (size_t place = 0; place < 3; place++) {
    const auto digit = static_cast<uint64_t>(std::fmod(integer, 0x1p32));
    integer = std::floor(integer / 0x1p32);
    uint64_t carry = 0;
    for (size_t i = product.size() - place; i-- > 0; carry >>= digitBits) {
      carry += (digit * twoOverPi[first + place + i]) + product[i];
      product[i] = static_cast<uint32_t>(carry);
    }
  }
  return product;
}

// From a huge angle to the nearest multiple of pi/2.
Sum distanceToAxis(double angle) {
  const Fraction part = partOfRightAngle(angle);
  const bool nearerToNext = part[0] >> (digitBits - 1) != 0;
  Sum distance;
  double unit = 1;
  for (const uint32_t digit : part) {
    unit /= 0x1p32;
    const double term = unit * (nearerToNext ? ~digit : digit);
    const double high = distance.high + term;
    distance = {high, distance.low + (distance.high - high + term)};
  }
  constexpr Sum right{std::numbers::pi / 2, 0x1.1a62633145c07p-54};
  const double high = distance.high * right.high;
  return {high, std::fma(distance.high, right.high, -high) + (distance.high * right.low) + (distance.low * right.high)};
}

// The C library's result still gives the sign.
double correctedNearZero(double result, double angle) {
  if (!std::isless(std::fabs(result), tiny) || std::fabs(angle) < huge) return result;
  const Sum distance = distanceToAxis(angle);
  return std::copysign(distance.high + distance.low, result);
}

double correctedNearPole(double result, double angle) {
  if (!std::isgreater(std::fabs(result), 1 / tiny) || std::fabs(angle) < huge) return result;
  const Sum distance = distanceToAxis(angle);
  const double inverse = 1 / distance.high;
  const double error = std::fma(-inverse, distance.high, 1) - (inverse * distance.low);
  return std::copysign(inverse + (inverse * error), result);
}

}  // namespace

double sine(double angle) { return correctedNearZero(std::sin(angle), angle); }

double cosine(double angle) { return correctedNearZero(std::cos(angle), angle); }

double tangent(double angle) { return correctedNearPole(correctedNearZero(std::tan(angle), angle), angle); }

}  // namespace thresher
