#include "runtime/options/CompileCommands.h"

#include <fmt/core.h>
#include <strings.h>

#include "vm/objects/Names.h"
#include "vm/support/Settings.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

// HotSpot takes "a.b.C::m", "a/b/C.m", "a/b/C,m" and "a/b/C m". A descriptor may follow; overloads are not told apart.
void addPattern(std::string_view sign, std::string_view text) {
  text = splitOnce(text, '(').first;
  text = text.substr(0, text.find_last_not_of(", ") + 1);
  const size_t colons = text.find("::");
  const size_t end = colons != std::string_view::npos ? colons : text.find_last_of("., ");
  const std::string_view holder = text.substr(0, end);
  const std::string_view method = end == std::string_view::npos ? "" : text.substr(end == colons ? end + 2 : end + 1);
  const bool isPrefix = holder.empty() || end == std::string_view::npos;
  settings.compileOnly += fmt::format("{}{}{}{}::{}", settings.compileOnly.empty() ? "" : ",", sign, withDots(holder),
                                      isPrefix ? "*" : "", method.empty() ? "*" : method);
}

}  // namespace

Refusal applyCompileCommand(std::string_view text) {
  const std::string command(text.substr(0, text.find_first_of(", ")));
  const bool excludes = strcasecmp(command.c_str(), "exclude") == 0;
  if (!excludes && strcasecmp(command.c_str(), "compileonly") != 0) return std::nullopt;
  const size_t start = text.find_first_not_of(", ", command.size());
  if (start == std::string_view::npos) return fmt::format("No method in VM option 'CompileCommand={}'", text);
  addPattern(excludes ? "!" : "", text.substr(start));
  return std::nullopt;
}

Refusal applyCompileOnly(std::string_view list) {
  for (const std::string_view each : split(list, ',')) addPattern("", each);
  return std::nullopt;
}

}  // namespace thresher
