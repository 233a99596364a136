// Method handles run on the library's LambdaForms, which end in the primitives that Method::linker names.
// invokeBasic passes all its arguments to the method in its receiver's form. The linkTo methods take a MemberName
// last, and pass the others to the method that it names, or that the receiver selects for it.
// linkToNative takes a NativeEntryPoint there, which names a downcall: see Foreign.h.
#pragma once

#include "vm/objects/Library.h"
#include "vm/objects/Method.h"

namespace thresher {

// Of a resolved MemberName that is a method or a constructor.
inline Method& memberMethod(Object& memberName) {
  return *static_cast<Method*>(library::MemberName_target.get(memberName));
}

inline Method& invokeBasicTarget(Object& handle) {
  Object& form = *library::MethodHandle_form.get(handle);
  return memberMethod(*library::LambdaForm_vmentry.get(form));
}

// The primitive that a call of the signature-polymorphic `declaration` with that descriptor runs, or null if the
// library supplies an adapter. It is a permanent native method, whose descriptor has only Object, int, long, float,
// double and void.
Method* linkerPrimitive(const Method& declaration, const Symbol* descriptor);

}  // namespace thresher
