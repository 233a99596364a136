#include "runtime/boot/OutOfMemory.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <filesystem>
#include "runtime/heaps/HeapDump.h"
#include "runtime/options/Options.h"
#include "runtime/options/Table.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/Print.h"
#include "vm/support/Settings.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

void dumpHeapFor(const char* message) {
  std::string path = flagValue(*findFlag("HeapDumpPath"));
  if (settings.release >= 25) path = withProcessId(path);
  if (std::error_code absent; path.empty() || std::filesystem::is_directory(path, absent))
    path = std::filesystem::path(path) / fmt::format("java_pid{}.hprof", getpid());
  printTo(stdout, "java.lang.OutOfMemoryError: {}\nDumping heap to {} ...\n", message, path);
  std::fflush(stdout);
  printTo(stdout, "{}\n", dumpHeap(path).text);
  std::fflush(stdout);
}

void runInShell(const std::string& command) {
  printTo(stdout, "#   Executing /bin/sh -c \"{}\"...\n", command);
  std::fflush(stdout);
  const std::array<const char*, 4> arguments{"sh", "-c", command.c_str(), nullptr};
  pid_t shell = 0;
  if (const int error =
          posix_spawn(&shell, "/bin/sh", nullptr, nullptr, const_cast<char**>(arguments.data()), environ)) {
    return printTo(stderr, "Thresher warning: cannot run /bin/sh: {}\n", std::strerror(error));
  }
  whileBlocked([&] { TEMP_FAILURE_RETRY(waitpid(shell, nullptr, 0)); });
}

}  // namespace

void reportOutOfMemory(const char* message) {
  static std::atomic_flag reported;
  if (reported.test_and_set()) return;
  if (options.dumpsOnOutOfMemory) dumpHeapFor(message);
  if (!options.onOutOfMemory.empty()) {
    printTo(stdout, "#\n# java.lang.OutOfMemoryError: {}\n# -XX:OnOutOfMemoryError=\"{}\"\n", message,
            options.onOutOfMemory);
    for (const std::string_view command : split(options.onOutOfMemory, ';')) runInShell(withProcessId(command));
  }
  if (options.crashOnOutOfMemory) {
    printTo(stdout, "Aborting due to java.lang.OutOfMemoryError: {}\n", message);
    std::fflush(stdout);
    std::abort();
  }
}

}  // namespace thresher
