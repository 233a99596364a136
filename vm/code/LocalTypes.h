// What each local variable holds however control gets to an instruction, whether or not it will be read.
#pragma once

#include <vector>

#include "vm/classfile/CodeAttributes.h"
#include "vm/code/BlockMap.h"
#include "vm/objects/Signature.h"

namespace thresher {

// A debugger sees no locals in the forms of method handles, which have no source.
inline bool showsLocals(const MethodInfo& method) { return (method.hints & hint::LambdaForm) == 0; }

class LocalTypes {
 public:
  LocalTypes(const ClassFile& file, const MethodInfo& method, const Signature& signature, const FlowMap& flow);

  [[nodiscard]] const BlockMap& map() const { return map_; }
  // Int, Long, Float, Double or Reference; Void where that depends on the path, or nothing has been stored.
  // A subroutine's return address counts as a Reference.
  [[nodiscard]] Liveness before(uint32_t bci) const;
  // Those of them that a debugger can name: the parameters, and the variables of the LocalVariableTable that are in
  // scope. There are none in a method with subroutines.
  [[nodiscard]] Liveness visibleBefore(uint32_t bci) const;

 private:
  void advance(Liveness& locals, uint32_t from, uint32_t to, FunctionRef<void()> afterStore) const;

  Bytes code_;
  BlockMap map_;
  uint16_t parameterSlots_;
  std::vector<LocalVariable> variables_;
  std::vector<Liveness> atStart_;  // by the order of the blocks
};

}  // namespace thresher
