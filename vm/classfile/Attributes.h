// The attributes that only reflection and tools read. They stay in the file, and are found when someone asks.
#pragma once

#include <string_view>

#include "vm/classfile/ClassFile.h"
#include "vm/support/Bits.h"

namespace thresher {

// Of a class, a field, a method or a record component. Only those that such a thing may have are meaningful. The spans
// are the attributes' bodies, and the data() of an absent one is null.
struct Attributes {
  const ClassFile* file = nullptr;
  const Symbol* genericSignature = nullptr;
  Bytes annotations;
  Bytes typeAnnotations;
  Bytes debugExtension;
  Bytes exceptions;
  Bytes parameters;
  Bytes parameterAnnotations;
  Bytes annotationDefault;
};
Attributes attributesOf(const ClassFile& file, AttributeTable table);

// Gives `visit` each one's name and body.
void forEachAttribute(const ClassFile& file, AttributeTable table, auto visit) {
  if (table == nullptr) return;
  const uint8_t* at = table + 2;
  for (unsigned count = readU16(table); count > 0; count--) {
    const Bytes body(at + 6, readU32(at + 2));
    visit(file.constants.textAt(readU16(at))->text(), body);
    at = body.data() + body.size();
  }
}

}  // namespace thresher
