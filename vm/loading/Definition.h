// Deriving a class from the bytes of a class file (JVMS 5.3.5).
#pragma once

#include <memory>
#include <string_view>

#include "vm/classfile/Parser.h"
#include "vm/loading/Loading.h"

namespace thresher {

struct Definition {
  Loader& loader;
  std::string_view name;  // may be empty
  std::string_view source;
  Object* protectionDomain = nullptr;
  const HiddenClassOptions* hidden = nullptr;
};

// Of two threads that define one class in the boot loader, both get the first's. Elsewhere the second fails.
Result<Class*> deriveClass(Thread& thread, const Definition& definition, Bytes bytes);

// The same in two steps, for a file that is known to have the right name.
ParseOptions parseOptionsFor(const Definition& definition, bool isFromAgent = false);
Result<Class*> deriveClass(Thread& thread, const Definition& definition, std::shared_ptr<ClassFile> file);

// For a class that is not hidden, and cannot be unloaded.
ParseOptions parseOptionsFor(Loader::Kind kind, std::string_view name);

}  // namespace thresher
