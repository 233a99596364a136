// The attributes of a method's code, decoded when someone asks: most are never read.
#pragma once

#include <string_view>

#include "vm/classfile/ClassFile.h"
#include "vm/support/FunctionRef.h"

namespace thresher {

// The body of the first attribute with that name. Its data() is null if there is none.
Bytes findCodeAttribute(const ClassFile& file, const MethodInfo& method, std::string_view name);

// -1 if unknown.
int lineNumberAt(const ClassFile& file, const MethodInfo& method, unsigned bci);

void forEachLine(const ClassFile& file, const MethodInfo& method,
                 FunctionRef<void(uint16_t start, uint16_t line)> visit);

// An entry of a LocalVariableTable, or of a LocalVariableTypeTable.
struct LocalVariable {
  uint16_t start;
  uint16_t length;
  uint16_t name;
  uint16_t descriptor;
  uint16_t slot;
};
void forEachLocalVariable(const ClassFile& file, const MethodInfo& method,
                          FunctionRef<void(const LocalVariable&)> visit, std::string_view table = "LocalVariableTable");

}  // namespace thresher
