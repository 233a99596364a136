// HotSpot's ways to say which methods to compile. Both add to the patterns of -XX:SharkCompileOnly.
#pragma once

#include <string_view>

#include "runtime/options/Options.h"

namespace thresher {

// What follows -XX:CompileCommand=. Commands other than exclude and compileonly have no effect.
Refusal applyCompileCommand(std::string_view text);
// What follows -XX:CompileOnly=.
Refusal applyCompileOnly(std::string_view list);

}  // namespace thresher
