// The indexes into the constant pool that an attribute of annotations holds (JVMS 4.7.16 to 4.7.22).
#pragma once

#include <cstdint>
#include <span>

#include "vm/classfile/Attributes.h"
#include "vm/support/FunctionRef.h"

namespace thresher {

// Replaces each, in a copy of the attribute that `kind` names. It stops where that is malformed, which is for the
// library to report.
void renumberAnnotations(std::span<uint8_t> attribute, Bytes Attributes::* kind,
                         FunctionRef<uint16_t(uint16_t)> renumber);

}  // namespace thresher
