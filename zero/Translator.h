// Bytecode to Zero's register form, in one linear pass that resolves nothing.
#pragma once

#include "vm/support/Result.h"
#include "zero/Translation.h"

namespace thresher::zero {

// Each is made once. They raise InternalError for a method past Zero's limits.
Result<Translation*> translationOf(Thread& thread, Method& method);
Result<Translation*> plainTranslationOf(Thread& thread, Method& method);

}  // namespace thresher::zero
