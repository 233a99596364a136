// A program loads much the same classes of the run-time image in every run, so another core can parse them before they
// are asked for. A parsed file knows nothing of the VM: a wrong list only wastes that core's time.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "vm/classfile/ClassFile.h"

namespace thresher {

// Before any class is loaded. `lines` are what classesRead() gave in an earlier run, or empty.
void startReadingAhead(std::string lines);

// Notes that the class is wanted from the image. Null unless it has been parsed already.
std::unique_ptr<ClassFile> takeReadAhead(std::string_view module, std::string_view name);

// "module/name", a line each, in order. Empty if they were much the same as those given.
std::string classesRead();

}  // namespace thresher
