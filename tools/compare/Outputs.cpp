#include "tools/compare/Outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdio>
#include <fstream>

namespace thresher::tools {
namespace {

constexpr int64_t excerptBytes = 160;

// With control characters, which a terminal would obey, replaced.
std::string harmless(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
  return text;
}

// The rest of the line, from `offset`.
std::string excerpt(const std::filesystem::path& file, int64_t offset) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(excerptBytes, '\0');
  text.resize(stream.seekg(offset).read(text.data(), excerptBytes).gcount());
  if (text.empty()) return "missing";
  const size_t end = text.find('\n');
  if (end != std::string::npos) return fmt::format("\"{}\"", harmless(text.substr(0, end)));
  return fmt::format("\"{}\"{}", harmless(text), stream ? "..." : " without a line end");
}

}  // namespace

std::optional<std::string> firstDifference(const std::filesystem::path& got, const std::filesystem::path& expected) {
  std::ifstream one(got, std::ios::binary);
  std::ifstream other(expected, std::ios::binary);
  uint64_t line = 1;
  int64_t lineStart = 0;
  for (int64_t offset = 0;; offset++) {
    const int letter = one.rdbuf()->sbumpc();
    if (letter != other.rdbuf()->sbumpc()) {
      const int64_t from = std::max(lineStart, offset - (excerptBytes / 2));
      return fmt::format("line {} is {}, not {}", line, excerpt(got, from), excerpt(expected, from));
    }
    if (letter == EOF) return std::nullopt;
    if (letter != '\n') continue;
    line++;
    lineStart = offset + 1;
  }
}

std::string firstLine(const std::filesystem::path& file) { return excerpt(file, 0); }

}  // namespace thresher::tools
