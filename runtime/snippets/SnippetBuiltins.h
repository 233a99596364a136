// The native methods of the package thresher.snippets. The work is in shark/snippets.
#pragma once

namespace thresher {

void addSnippetBuiltins();

}  // namespace thresher
