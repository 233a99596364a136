#pragma once

#include <cstdint>

#include "vm/classfile/Attributes.h"
#include "vm/classfile/BasicType.h"
#include "vm/classfile/ClassFile.h"

namespace thresher {

class Class;

// A field that a class file declares. Its holder owns it; a Field* does not keep the holder alive.
struct Field {
  Class* holder;
  const FieldInfo* info;  // in the holder's first version
  uint32_t offset;        // in an instance, or in the holder's mirror if static
  BasicType type;

  [[nodiscard]] const Symbol* name() const { return info->name; }
  [[nodiscard]] const Symbol* descriptor() const { return info->descriptor; }
  [[nodiscard]] bool is(uint16_t flags) const { return (info->access & flags) != 0; }
  // In the holder's newest version, which may have other attributes.
  [[nodiscard]] const FieldInfo& declaration() const;
  [[nodiscard]] Attributes attributes() const;
  // Whether not even reflection may change it: a static final, or a final of a record or a hidden class.
  [[nodiscard]] bool isTrustedFinal() const;
};

}  // namespace thresher
