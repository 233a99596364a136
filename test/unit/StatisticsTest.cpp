#include <array>
#include <random>
#include <vector>

#include "test/unit/Catch.h"
#include "tools/compare/Statistics.h"

namespace thresher::tools {
namespace {

TEST_CASE("A mean has Student's interval, and one sample has none") {
  const Estimate mean = meanOf(std::array{9.0, 10.0, 11.0});
  CHECK(mean.value == 10);
  CHECK(mean.error == Approx(4.303 / std::sqrt(3)));
  CHECK(meanOf(std::array{5.0, 5.0}).error == 0);
  CHECK_FALSE(meanOf(std::array{5.0}).hasError());
  CHECK_FALSE(ratioOf(mean, meanOf(std::array{5.0})).hasError());
}

TEST_CASE("The interval of a ratio holds the true one at least nineteen times in twenty") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is repeatable
  const size_t runs = GENERATE(3, 5, 30);
  const auto measure = [&](double time) {
    std::normal_distribution noise(time, time / 20);
    std::vector<double> samples(runs);
    for (double& sample : samples) sample = noise(random);
    return meanOf(samples);
  };
  int covered = 0;
  int coveredTooMuch = 0;
  for (int i = 0; i < 2000; i++) {
    const Estimate ratio = ratioOf(measure(3), measure(2));
    covered += ratio.mayBe(1.5) ? 1 : 0;
    coveredTooMuch += ratio.mayBe(2.5) ? 1 : 0;
  }
  CHECK(covered >= 1880);
  CHECK(coveredTooMuch < 20);
}

TEST_CASE("A geometric mean is surer than its parts") {
  const Estimate mean = geometricMeanOf(std::array{Estimate{2, 0.2}, Estimate{8, 0.8}});
  CHECK(mean.value == Approx(4));
  CHECK(mean.error == Approx(0.4 / std::sqrt(2)));
}

}  // namespace
}  // namespace thresher::tools
