// Where the boot loader's classes come from: a module's patches, then the run-time image; and for packages of no
// module, the directories and archives of -Xbootclasspath/a. The JDK's own libraries read the image and the archives.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace thresher {

// Reads `settings`. Failure is fatal.
void openBootPath();

struct BootClass {
  std::vector<uint8_t> bytes;
  std::string_view source;  // immortal
};
std::optional<BootClass> readBootClass(std::string_view name);

}  // namespace thresher
