#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "tools/command/Commands.h"
#include "tools/command/Home.h"

namespace thresher::tools {

// Every argument is the launcher's, --help too.
int javaCommand(CLI::App& /*parser*/, Arguments arguments) {
  std::string launcher = home() / "bin/java";
  arguments.front() = launcher.data();
  execv(launcher.c_str(), arguments.data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + launcher);
}

}  // namespace thresher::tools
