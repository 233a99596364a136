// Products of numbers of a few limbs, where GMP's calls and loops would cost more than the arithmetic. The size is a
// constant, so that the compiler unrolls each loop and keeps the limbs in registers.
#pragma once

#include <gmp.h>

#include <array>
#include <cstdint>
#include <span>

namespace thresher::leaves {

#if GMP_LIMB_BITS == 64
using DoubleLimb = unsigned __int128;
#else
using DoubleLimb = uint64_t;
#endif

constexpr size_t intsPerLimb = sizeof(mp_limb_t) / sizeof(uint32_t);
static_assert(GMP_NAIL_BITS == 0 && intsPerLimb <= 2);

// The least significant limb is first, and the most significant of BigInteger's ints.
template <size_t size>
struct SmallNumber : std::array<mp_limb_t, size> {
  static SmallNumber of(std::span<const uint32_t> ints) {
    SmallNumber number{};
#pragma GCC unroll 16
    for (size_t i = 0; i < size * intsPerLimb; i++) {
      if (i < ints.size()) number[i / intsPerLimb] |= mp_limb_t{ints[ints.size() - 1 - i]} << (i % intsPerLimb * 32);
    }
    return number;
  }

  void storeIn(std::span<uint32_t> ints) const {
#pragma GCC unroll 16
    for (size_t i = 0; i < size * intsPerLimb; i++) {
      if (i < ints.size())
        ints[ints.size() - 1 - i] = static_cast<uint32_t>((*this)[i / intsPerLimb] >> (i % intsPerLimb * 32));
    }
  }

  // Adds this times `factor` to as many limbs at `sum`, and gives the carry.
  mp_limb_t addMultipleTo(mp_limb_t* sum, mp_limb_t factor) const {
    DoubleLimb column = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < size; i++, column >>= GMP_LIMB_BITS) {
      column += (DoubleLimb{(*this)[i]} * factor) + sum[i];
      sum[i] = static_cast<mp_limb_t>(column);
    }
    return static_cast<mp_limb_t>(column);
  }

  [[nodiscard]] SmallNumber<2 * size> times(const SmallNumber& other) const {
    SmallNumber<2 * size> product{};
#pragma GCC unroll 16
    for (size_t i = 0; i < size; i++) product[size + i] = addMultipleTo(&product[i], other[i]);
    return product;
  }

  // Montgomery's reduction of `wide`, modulo this. `inverse` is -1 / this, modulo a limb.
  [[nodiscard]] SmallNumber reduce(SmallNumber<2 * size> wide, mp_limb_t inverse) const {
    SmallNumber result{};
    DoubleLimb top = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < size; i++, top >>= GMP_LIMB_BITS) {
      top += addMultipleTo(&wide[i], wide[i] * inverse);
      top += wide[size + i];
      wide[size + i] = static_cast<mp_limb_t>(top);
    }
    for (size_t i = 0; i < size; i++) result[i] = wide[size + i];
    for (auto overflow = static_cast<mp_limb_t>(top);;) {
      SmallNumber less = result;
      const mp_limb_t borrowed = subtractFrom(less);
      if (borrowed > overflow) return result;
      overflow -= borrowed;
      result = less;
    }
  }

  // Gives the borrow.
  mp_limb_t subtractFrom(SmallNumber& other) const {
    mp_limb_t borrowed = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < size; i++) {
      const DoubleLimb difference = DoubleLimb{other[i]} - (*this)[i] - borrowed;
      other[i] = static_cast<mp_limb_t>(difference);
      borrowed = static_cast<mp_limb_t>(difference >> GMP_LIMB_BITS) & 1;
    }
    return borrowed;
  }
};

constexpr size_t mostSmallLimbs = 4;

// Calls `work` with a SmallNumber of that many limbs, for its type.
template <size_t size = 1, class Work>
void withSmallNumbers(size_t limbs, const Work& work) {
  if (limbs == size) {
    work(SmallNumber<size>{});
  } else if constexpr (size < mostSmallLimbs) {
    withSmallNumbers<size + 1>(limbs, work);
  }
}

}  // namespace thresher::leaves
