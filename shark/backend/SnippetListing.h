// What LLVM has to tell the author of a snippet: its errors, and the code that came of it.
#pragma once

#include <llvm/IR/LLVMContext.h>
#include <llvm/Target/TargetMachine.h>

#include <string>

namespace thresher::shark {

// Makes the context add its errors to `errors`, and not end the process. The assembler's and the register allocator's
// come this way.
void collectErrors(llvm::LLVMContext& context, std::string& errors);

// The code of an object file, one instruction a line. LLVM's own listing shows machine code only as its bytes.
std::string disassemble(llvm::StringRef object, const llvm::TargetMachine& machine);

}  // namespace thresher::shark
