// Catch2 under the names of its version 2, which Debian 12 has. Debian 13 has version 3.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#include <string>

namespace Catch {

using Matchers::Equals;
using Matchers::StartsWith;

// NOLINTNEXTLINE(readability-identifier-naming): Catch2's name
inline auto Contains(const std::string& text) { return Matchers::ContainsSubstring(text); }

}  // namespace Catch

using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif
