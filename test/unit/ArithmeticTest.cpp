#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "test/unit/Catch.h"
#include "vm/code/Arithmetic.h"

namespace thresher::java {
namespace {

TEST_CASE("A floating remainder is the C library's, to the bit") {
  using Limits = std::numeric_limits<double>;
  std::vector<double> numbers{0, 1, 360, 0x1p-970, 0x1p-971};
  numbers.insert(numbers.end(), {Limits::min(), Limits::denorm_min(), Limits::max(), Limits::infinity()});
  std::mt19937_64 random(GENERATE(1, 2));
  for (int i = 0; i < 100; i++) {
    numbers.push_back(std::bit_cast<double>(random()));
    numbers.push_back(std::ldexp(static_cast<double>(random() >> random() % 64), i - 60));
    numbers.push_back(-std::ldexp(static_cast<double>(random()), -1040 - (i % 50)));
  }
  numbers.push_back(Limits::quiet_NaN());
  for (const double a : numbers) {
    for (const double b : numbers) {
      const double found = floatingRemainder(a, b);
      const double expected = std::fmod(a, b);
      if (std::isnan(expected) ? !std::isnan(found) : std::bit_cast<int64_t>(found) != std::bit_cast<int64_t>(expected))
        FAIL(std::hexfloat << a << " % " << b << " gave " << found);
    }
  }
  CHECK(floatingRemainder(-725, 360) == -5);
}

}  // namespace
}  // namespace thresher::java
