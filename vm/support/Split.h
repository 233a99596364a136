// Taking strings apart.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thresher {

// What stands before the first separator, and what after. Without one, the second is empty.
inline std::pair<std::string_view, std::string_view> splitOnce(std::string_view text, char separator) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

// The parts that are not empty.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const auto [part, rest] = splitOnce(text, separator);
    if (!part.empty()) parts.push_back(part);
    text = rest;
  }
  return parts;
}

// For a line of a log: each control character becomes \xNN.
inline std::string withoutControls(std::string_view text) {
  std::string line;
  for (const unsigned char letter : text) {
    letter < ' ' || letter == 0x7F ? line += fmt::format("\\x{:02x}", letter) : line += static_cast<char>(letter);
  }
  return line;
}

}  // namespace thresher
