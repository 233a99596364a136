#include "vm/library/MathFunctions.h"

#include <cmath>
#include <limits>

#include "vm/library/Trigonometry.h"
#include "vm/objects/Class.h"
#include "vm/objects/ConstantPool.h"

namespace thresher {
namespace {

template <double (*function)(double)>
double unary(double x, double /*unused*/) {
  return function(x);
}

// C differs in the first two cases: it gives NaN in the first if the base is a signalling NaN, and 1 in the second.
double power(double base, double exponent) {
  if (exponent == 0) return 1;
  if (std::fabs(base) == 1 && !std::isfinite(exponent)) return std::numeric_limits<double>::quiet_NaN();
  if (exponent == 0.5 && base > 0) return std::sqrt(base);
  return exponent == 2 ? base * base : std::pow(base, exponent);
}

}  // namespace

MathFunction mathFunctionOf(const Method& method) {
  const std::string_view holder = method.holder->name->text();
  const std::string_view name = method.name->text();
  // A square root is exact.
  if (holder != "java/lang/Math" && (holder != "java/lang/StrictMath" || name != "sqrt")) return nullptr;
  if (method.pool->isFromAgent) return nullptr;
  if (name == "sqrt") return unary<std::sqrt>;
  if (name == "sin") return unary<sine>;
  if (name == "cos") return unary<cosine>;
  if (name == "tan") return unary<tangent>;
  if (name == "log") return unary<std::log>;
  if (name == "exp") return unary<std::exp>;
  if (name == "pow") return power;
  return nullptr;
}

}  // namespace thresher
