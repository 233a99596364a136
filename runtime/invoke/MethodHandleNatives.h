// The VM's side of java.lang.invoke. The library builds method handles itself, out of LambdaForms, and asks the VM only
// to resolve MemberNames and to set the targets of call sites.
#pragma once

namespace thresher {

void addMethodHandleBuiltins();

}  // namespace thresher
