// Failures of the VM itself. Anything that a Java program or a class file can cause is an exception instead.
#pragma once

#include <fmt/core.h>

#include <string_view>

namespace thresher {

// Prints the message on standard error and aborts.
[[noreturn]] void fatalMessage(std::string_view message);

template <class... Arguments>
[[noreturn]] void fatal(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  fatalMessage(fmt::vformat(format, fmt::make_format_args(arguments...)));
}

}  // namespace thresher

// An invariant. It is checked in every build: keep it off the hottest paths.
#define VM_CHECK(condition) \
  ((condition) ? void() : ::thresher::fatal("{}:{}: {} does not hold", __FILE__, __LINE__, #condition))
