// As fmt::print, but a stream that cannot be written is no reason to throw.
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <string>

namespace thresher {

template <class... Arguments>
void printTo(FILE* stream, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  const std::string text = fmt::vformat(format, fmt::make_format_args(arguments...));
  std::fwrite(text.data(), 1, text.size(), stream);
}

}  // namespace thresher
