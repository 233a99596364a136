// BigInteger's inner loops, on GMP's. A magnitude is the first ints of an array, the most significant first.
#include <algorithm>
#include <array>
#include <vector>

#include "vm/allocation/Allocation.h"
#include "vm/leaves/Elements.h"
#include "vm/leaves/Gmp.h"
#include "vm/leaves/Rows.h"
#include "vm/leaves/SmallNumbers.h"
#include "vm/objects/Class.h"

namespace thresher::leaves {
namespace integers {
namespace {

using Magnitude = Elements<uint32_t>;

mp_size_t limbsFor(const Magnitude& ints) {
  return static_cast<mp_size_t>((ints.size() + intsPerLimb - 1) / intsPerLimb);
}

// A number as GMP has it, the least significant limb first. The usual sizes are on the stack.
class Limbs {
 public:
  explicit Limbs(mp_size_t count) : size(count) {
    if (count > std::ssize(local_)) large_.resize(count);
    data = large_.empty() ? local_.data() : large_.data();
  }
  explicit Limbs(const Magnitude& ints) : Limbs(limbsFor(ints)) {
    const size_t odd = ints.size() % intsPerLimb;
    const size_t whole = ints.size() / intsPerLimb;
    for (size_t i = 0; i < whole; i++) {
      const uint32_t* part = &ints[odd + ((whole - 1 - i) * intsPerLimb)];
      data[i] = intsPerLimb == 1 ? part[0] : static_cast<mp_limb_t>(uint64_t{part[0]} << 32 | part[1]);
    }
    if (odd != 0) data[whole] = ints[0];
  }

  void storeIn(const Magnitude& ints) const {
    const size_t odd = ints.size() % intsPerLimb;
    const size_t whole = ints.size() / intsPerLimb;
    for (size_t i = 0; i < whole; i++) {
      uint32_t* part = &ints[odd + ((whole - 1 - i) * intsPerLimb)];
      part[0] = static_cast<uint32_t>(uint64_t{data[i]} >> 32);
      part[intsPerLimb - 1] = static_cast<uint32_t>(data[i]);
    }
    if (odd != 0) ints[0] = static_cast<uint32_t>(data[whole]);
  }

  const mp_size_t size;
  mp_limb_t* data;

 private:
  std::array<mp_limb_t, 128> local_;
  std::vector<mp_limb_t> large_;
};

void multiplyInto(Limbs& product, const Gmp& gmp, const Magnitude& x, const Magnitude& y) {
  const Limbs longer(x.size() >= y.size() ? x : y);
  if (x.data() == y.data() && x.size() == y.size()) return gmp.mpn_sqr(product.data, longer.data, longer.size);
  const Limbs shorter(x.size() >= y.size() ? y : x);
  gmp.mpn_mul(product.data, longer.data, longer.size, shorter.data, shorter.size);
}

bool isSmall(const Magnitude& ints) { return ints.size() <= mostSmallLimbs * intsPerLimb; }

// In the bytes of a cipher that take about as long.
size_t effortOf(const Magnitude& x, const Magnitude& y) {
  return static_cast<size_t>(std::min<uint64_t>(uint64_t{x.size()} * y.size() / 4, SIZE_MAX));
}

// Up to JDK 21 the method makes the product's array, if the one that it is given will not do.
Array* multiply(Thread& thread, Array* x, int32_t xLength, Array* y, int32_t yLength, Array* product) {
  const Magnitude left(x, 0, xLength);
  const Magnitude right(y, 0, yLength);
  const int64_t length = int64_t{xLength} + yLength;
  if (left.empty() || right.empty() || length > INT32_MAX || product == x || product == y) return nullptr;
  const bool areSmall = isSmall(left) && isSmall(right);
  const Gmp* gmp = areSmall ? nullptr : borrow<Gmp>();
  if (!areSmall && gmp == nullptr) return nullptr;
  if (product == nullptr || product->length() < length)
    product = leavePending(allocateArray(thread, primitiveArrayClass(BasicType::Int), static_cast<int32_t>(length)));
  const Magnitude result(product, 0, length);
  if (!result) return nullptr;
  if (areSmall) {
    withSmallNumbers(std::max(limbsFor(left), limbsFor(right)),
                     [&]<class Number>(Number /*zero*/) { Number::of(left).times(Number::of(right)).storeIn(result); });
    return product;
  }
  workThrough(effortOf(left, right), [&] {
    Limbs limbs(limbsFor(left) + limbsFor(right));
    multiplyInto(limbs, *gmp, left, right);
    limbs.storeIn(result);
  });
  return product;
}

Array* square(Thread& thread, Array* x, int32_t length, Array* product, int32_t productLength) {
  const bool fits = productLength == int64_t{2} * length && Magnitude(product, 0, productLength);
  return fits ? multiply(thread, x, length, x, length, product) : nullptr;
}

// a * b / 2^(32 * length), modulo n. `inverse` is -1 / n, modulo 2^64. The product may be an operand. As HotSpot's
// does, it takes an array of that length, where the Java code would make one of twice the length.
Array* montgomeryMultiply(Array* a, Array* b, Array* n, int32_t length, int64_t inverse, Array* product) {
  const Magnitude left(a, 0, length);
  const Magnitude right(b, 0, length);
  const Magnitude divisor(n, 0, length);
  const Magnitude result(product, 0, length);
  if (!left || !right || !divisor || result.empty() || length % intsPerLimb != 0) return nullptr;
  if (isSmall(divisor)) {
    withSmallNumbers(limbsFor(divisor), [&]<class Number>(Number /*zero*/) {
      Number::of(divisor)
          .reduce(Number::of(left).times(Number::of(right)), static_cast<mp_limb_t>(inverse))
          .storeIn(result);
    });
    return product;
  }
  const Gmp* gmp = borrow<Gmp>();
  if (gmp == nullptr) return nullptr;
  workThrough(effortOf(left, right), [&] {
    const Limbs modulus(divisor);
    const mp_size_t size = modulus.size;
    Limbs sum(2 * size);
    multiplyInto(sum, *gmp, left, right);
    // Each step adds the multiple of the modulus that clears one more of the low limbs, and keeps its carry there.
    for (mp_limb_t* low = sum.data; low != sum.data + size; low++)
      *low = gmp->mpn_addmul_1(low, modulus.data, size, *low * static_cast<mp_limb_t>(inverse));
    mp_limb_t overflow = gmp->mpn_add_n(sum.data, sum.data, sum.data + size, size);
    while (overflow != 0 || gmp->mpn_cmp(sum.data, modulus.data, size) >= 0)
      overflow -= gmp->mpn_sub_n(sum.data, sum.data, modulus.data, size);
    sum.storeIn(result);
  });
  return product;
}

Array* montgomerySquare(Array* a, Array* n, int32_t length, int64_t inverse, Array* product) {
  return montgomeryMultiply(a, a, n, length, inverse, product);
}

}  // namespace
}  // namespace integers

std::span<const Leaf> bigIntegerRows() {
  using namespace integers;
  constexpr std::string_view big = "java/math/BigInteger";
  static const std::array rows{
      framed<multiply>(big, "implMultiplyToLen", "([II[II[I)[I"),
      framed<square>(big, "implSquareToLen", "([II[II)[I"),
      framed<montgomeryMultiply>(big, "implMontgomeryMultiply", "([I[I[IIJ[I)[I"),
      framed<montgomerySquare>(big, "implMontgomerySquare", "([I[IIJ[I)[I"),
  };
  return rows;
}

}  // namespace thresher::leaves
