#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>

#include "tools/command/Commands.h"
#include "tools/command/Home.h"

namespace thresher::tools {

// The work is a script's, which the build and the packages run too.
int linkCommand(CLI::App& parser, Arguments arguments) {
  std::error_code unlinked;
  std::string jdk = std::filesystem::read_symlink(home() / "lib/modules", unlinked).parent_path().parent_path();
  parser.add_option("JDK", jdk, "Its JAVA_HOME; by default the one that is linked now, after an update of it");
  parse(parser, arguments);
  if (jdk.empty()) throw CLI::RequiredError("JDK");
  execl("/bin/sh", "sh", (vmDirectory() / "image/link-jdk").c_str(), home().c_str(), jdk.c_str(), nullptr);
  throw std::system_error(errno, std::generic_category(), "cannot run /bin/sh");
}

}  // namespace thresher::tools
