// Where the rest of Thresher is. The command stands in the bin folder of a JDK image, wherever that has been moved.
#pragma once

#include <filesystem>

namespace thresher::tools {

// The image: a JAVA_HOME.
inline std::filesystem::path home() { return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path(); }

// The folder of libjvm.so and Shark's back end.
inline std::filesystem::path vmDirectory() { return home() / "lib/server"; }

}  // namespace thresher::tools
