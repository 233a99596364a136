// Bytecode to Zero's register form, in one linear pass that resolves nothing.
#pragma once

#include "vm/code/FlowMap.h"
#include "vm/support/Result.h"
#include "zero/Emitter.h"
#include "zero/Translation.h"

namespace thresher::zero {

// Each is made once. They raise InternalError for a method past Zero's limits.
Result<Translation*> translationOf(Thread& thread, Method& method);
Result<Translation*> plainTranslationOf(Thread& thread, Method& method);

// See Engines::translateAhead.
std::unique_ptr<Attachment> translateAhead(Declaration method);

// Makes the frames of its usual translation, now and from now on, go on in the plain one.
void trap(Method& method);

// Of a method that has been translated. It is done again, since few operations are ever asked about.
RegisterUse registerUseAt(Method& method, const FlowMap& flow, bool plain, size_t operation);

}  // namespace thresher::zero
