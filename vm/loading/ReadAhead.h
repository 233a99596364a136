// A program loads much the same classes of the run-time image and of its class path in every run, and calls the same
// methods of them. So another core can parse the one and translate the other before they are asked for. Neither knows
// anything of the running VM: a wrong list only wastes that core's time.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "vm/classfile/ClassFile.h"
#include "vm/objects/Method.h"

namespace thresher {

// Before any class is loaded. `lines` are what listForNextRun() gave in an earlier run, or empty. The other thread may
// call `loadFiles` for what filesForNextRun() gave. It opens none of the application's own files, which may have
// changed.
void startReadingAhead(std::string lines, std::string (*loadFiles)());

// These three note what is wanted. The first two are null if nothing is read ahead, or there is no such well-formed
// class.
std::shared_ptr<ClassFile> takeClassFile(std::string_view module, std::string_view name);
// What the application loader's `bytes` parse to.
std::shared_ptr<ClassFile> takeApplicationClassFile(std::string_view name, Bytes bytes);
// Null unless Engines::translateAhead has made it already.
std::unique_ptr<Attachment> takeTranslation(const Method& method);

// What has been wanted, a line each, in order: "module/name" for a class of the image, ";hash;name" for one of the
// application's, and for a method its class's number among those, a space, and its own in the class. Empty if that was
// much the same as was given.
std::string listForNextRun();
// For each class of the application's: its line, a line with its file's size, and that file.
std::string filesForNextRun();

}  // namespace thresher
