#include "tools/compare/Statistics.h"

#include <array>
#include <numeric>

namespace thresher::tools {
namespace {

double averageOf(std::span<const double> samples) {
  return std::reduce(samples.begin(), samples.end()) / static_cast<double>(samples.size());
}

// The 97.5% quantile. Past the table, two terms of its expansion around the normal one are right to 0.2%.
double studentQuantile(size_t degreesOfFreedom) {
  constexpr std::array exact{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
  if (degreesOfFreedom <= exact.size()) return exact[degreesOfFreedom - 1];
  const auto degrees = static_cast<double>(degreesOfFreedom);
  return 1.960 + (2.372 / degrees) + (2.823 / (degrees * degrees));
}

}  // namespace

Estimate meanOf(std::span<const double> samples) {
  const double mean = averageOf(samples);
  if (samples.size() < 2) return {mean, NAN};
  const auto count = static_cast<double>(samples.size());
  return {mean, studentQuantile(samples.size() - 1) * variationOf(samples) * mean / std::sqrt(count)};
}

double variationOf(std::span<const double> samples) {
  if (samples.size() < 2) return NAN;
  const double mean = averageOf(samples);
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return squares == 0 ? 0 : std::sqrt(squares / static_cast<double>(samples.size() - 1)) / mean;
}

Estimate ratioOf(Estimate dividend, Estimate divisor) {
  const double ratio = dividend.value / divisor.value;
  return {ratio, ratio * std::hypot(dividend.error / dividend.value, divisor.error / divisor.value)};
}

Estimate geometricMeanOf(std::span<const Estimate> estimates) {
  double logarithms = 0;
  double relativeError = 0;
  for (const Estimate& each : estimates) {
    logarithms += std::log(each.value);
    relativeError = std::hypot(relativeError, each.error / each.value);
  }
  const auto count = static_cast<double>(estimates.size());
  const double mean = std::exp(logarithms / count);
  return {mean, mean * relativeError / count};
}

}  // namespace thresher::tools
