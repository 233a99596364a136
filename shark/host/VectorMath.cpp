#include "shark/host/VectorMath.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "vm/support/Settings.h"

namespace thresher::shark {
namespace {

// The library's name for the processors that a function needs. A compile server compiles for these levels.
const char* variantFor([[maybe_unused]] size_t bytes) {
#ifdef __x86_64__
  const bool isHost = settings.cpu.empty();
  if (bytes == 64) return isHost && __builtin_cpu_supports("x86-64-v4") ? "z0" : nullptr;
  if (isHost && __builtin_cpu_supports("x86-64-v3")) return "l9";
  if (bytes == 16) return "ex";
#endif
  return nullptr;
}

}  // namespace

void* findLaneFunction(std::string_view name, bool isDouble, size_t bytes) {
  const char* variant = variantFor(bytes);
  if (variant == nullptr) return nullptr;
  static void* const library = dlopen((settings.javaHome + "/lib/libjsvml.so").c_str(), RTLD_LAZY | RTLD_LOCAL);
  const std::string symbol =
      fmt::format("__jsvml_{}{}{}_ha_{}", name, isDouble ? "" : "f", bytes / (isDouble ? 8 : 4), variant);
  return library == nullptr ? nullptr : dlsym(library, symbol.c_str());
}

}  // namespace thresher::shark
