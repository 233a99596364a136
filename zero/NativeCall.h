// Calls to native methods from the interpreter, through libffi.
#pragma once

#include <ffi.h>

#include <vector>

#include "vm/objects/Method.h"

namespace thresher::zero {

class NativeCall final : public Attachment {
 public:
  explicit NativeCall(Method& method);

  // The method's frame is on top. Binds the method if need be, and leaves any exception pending.
  [[gnu::noinline]] Slot call(Thread& thread, const Slot* locals);
  // Whether it is Runtime.gc. The frames of that call will be scanned, so they must not be laid over stale words.
  [[nodiscard]] bool collects() const { return collects_; }

 private:
  Slot callJni(Thread& thread, void* function, const Slot* locals);

  Method& method_;
  bool loadsLibraries_ = false;
  bool collects_ = false;
  std::vector<ffi_type*> types_;
  ffi_cif interface_{.abi = FFI_DEFAULT_ABI};
};

}  // namespace thresher::zero
