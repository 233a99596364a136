// Where the boot loader's classes come from: a module's patches, then the run-time image; and for packages of no
// module, the directories and archives of -Xbootclasspath/a. The JDK's own libraries read the image and the archives.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/classfile/ClassFile.h"

namespace thresher {

// The feature release of the JDK at settings.javaHome, by the version of its own classes.
uint16_t releaseOfImage();
// The JDK's libzip, as dlopen gives it.
void* zipLibrary();

// Reads `settings`. Failure is fatal.
void openBootPath();
// For agents, once it is open.
void appendToBootPath(std::string_view path);
bool isArchive(const std::string& path);

struct BootClass {
  std::vector<uint8_t> bytes;
  std::string_view source;            // immortal
  std::shared_ptr<ClassFile> parsed;  // in place of the bytes, if the class reader has it
};
std::optional<BootClass> readBootClass(std::string_view name);
std::optional<std::vector<uint8_t>> readFromImage(const std::string& module, std::string_view name);

}  // namespace thresher
