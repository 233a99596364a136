// Numbers as options give them.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace thresher {

template <class T, class... Base>
std::optional<T> parseNumber(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

// It may end in k, m, g or t.
inline std::optional<uint64_t> parseSize(std::string_view text) {
  const size_t unit = text.empty() ? std::string_view::npos : std::string_view("kKmMgGtT").find(text.back());
  const unsigned shift = unit == std::string_view::npos ? 0 : 10 * ((unit / 2) + 1);
  if (shift != 0) text.remove_suffix(1);
  const auto count = text.starts_with("0x") ? parseNumber<uint64_t>(text.substr(2), 16) : parseNumber<uint64_t>(text);
  if (!count || *count > UINT64_MAX >> shift) return std::nullopt;
  return *count << shift;
}

}  // namespace thresher
