
#include "shark/intrinsics/Intrinsics.h"
#include "test/unit/Catch.h"

namespace thresher::shark {
namespace {

TEST_CASE("Each row of the intrinsics is found by its own name") {
#define INTRINSIC(className, method, function, ...)                                       \
  {                                                                                       \
    const Intrinsic* row = findIntrinsic(className, method);                              \
    INFO(className "::" method);                                                          \
    CHECK((row != nullptr && row->name == method && row->build == intrinsics::function)); \
  }
#include "shark/intrinsics/Intrinsics.def"
#undef INTRINSIC
}

TEST_CASE("The longest name chooses the intrinsic") {
  const auto rowFor = [](std::string_view className, std::string_view name) {
    const Intrinsic* row = findIntrinsic(className, name);
    return row == nullptr ? "none" : std::string(row->name);
  };
  CHECK(rowFor("jdk/internal/misc/Unsafe", "getIntVolatile") == "get*");
  CHECK(rowFor("jdk/internal/misc/Unsafe", "getAndAddInt") == "getAndAdd*");
  CHECK(rowFor("java/lang/Math", "abs") == "abs");
  CHECK(rowFor("java/lang/Math", "absExact") == "*");
  CHECK(rowFor("java/lang/StrictMath", "sin") == "none");
}

}  // namespace
}  // namespace thresher::shark
