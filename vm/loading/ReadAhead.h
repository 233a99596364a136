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

// Before any class is loaded. `lines` are what listForNextRun() gave in an earlier run, or empty.
void startReadingAhead(std::string lines);

// These three note what is wanted. The first two are null if nothing is read ahead, or there is no such well-formed
// class.
std::shared_ptr<ClassFile> takeClassFile(std::string_view module, std::string_view name);
// What the application loader's `bytes` parse to. `source` is the URL of its directory or archive.
std::shared_ptr<ClassFile> takeApplicationClassFile(std::string_view source, std::string_view name, Bytes bytes);
// Null unless Engines::translateAhead has made it already.
std::unique_ptr<Attachment> takeTranslation(const Method& method);

// What has been wanted, a line each, in order: "module/name" for a class of the image; a hash of its bytes, its name
// and its path, after a semicolon each, for one of the application's; and for a method its class's number among those,
// a space, and its own in the class. Empty if that was much the same as was given.
std::string listForNextRun();

}  // namespace thresher
