// Means and ratios with their uncertainty. Every figure that `thresher compare` shows, and so every one in the manual,
// comes from here.
#pragma once

#include <cmath>
#include <span>

namespace thresher::tools {

// A value, and half the width of its 95% confidence interval. That is NaN if the samples cannot show their noise.
struct Estimate {
  double value;
  double error;

  [[nodiscard]] bool hasError() const { return !std::isnan(error); }
  [[nodiscard]] bool mayBe(double other) const { return !hasError() || std::abs(value - other) <= error; }
};

// By Student's t. There is at least one sample.
Estimate meanOf(std::span<const double> samples);
// The standard deviation over the mean; NaN for one sample.
double variationOf(std::span<const double> samples);

// For these the estimates are independent, and their relative errors add in quadrature.
Estimate ratioOf(Estimate dividend, Estimate divisor);
Estimate geometricMeanOf(std::span<const Estimate> estimates);

}  // namespace thresher::tools
