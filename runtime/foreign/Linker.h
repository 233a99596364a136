// The native methods under java.lang.foreign's linker: they make downcall methods and upcall stubs. See
// vm/linking/Foreign.h.
#pragma once

namespace thresher {

void addForeignBuiltins();

}  // namespace thresher
