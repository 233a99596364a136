// Where the JDK is, and the system properties that are the VM's to set.
#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <span>

#include "runtime/boot/Boot.h"
#include "vm/loading/BootPath.h"
#include "vm/objects/Release.h"
#include "vm/support/Machine.h"
#include "vm/support/Split.h"

namespace thresher {
namespace {

// The library that holds `address`, by the name that opened it.
std::filesystem::path fileOf(const void* address) {
  Dl_info library{};
  return address == nullptr || dladdr(address, &library) == 0 ? "" : library.dli_fname;
}

std::filesystem::path folderOf(const void* address) {
  std::error_code unresolved;
  return std::filesystem::canonical(fileOf(address), unresolved).parent_path();
}

bool isJdk(const std::string& home) { return access((home + "/lib/modules").c_str(), R_OK) == 0; }

// The launcher's JDK, since -XXaltjvm may name a VM anywhere. Without a launcher, the one that the VM stands in.
std::string findJavaHome() {
  if (const auto given = options.properties.find("java.home"); given != options.properties.end()) return given->second;
  const std::filesystem::path launcher = folderOf(dlsym(RTLD_DEFAULT, "JLI_Launch"));
  if (!launcher.empty()) return launcher.parent_path();
  // Several images may link to one lib/server.
  std::error_code unresolved;
  const std::filesystem::path opened = fileOf(reinterpret_cast<const void*>(&findJavaHome));
  const auto image = std::filesystem::canonical(opened.parent_path().parent_path().parent_path(), unresolved);
  return isJdk(image) ? image : std::filesystem::path(settings.vmDirectory).parent_path().parent_path();
}

// "17, 21 or 25"
std::string listReleases() {
  std::string text;
  for (const Release& release : std::span(releases).first(releases.size() - 1)) {
    text += fmt::format("{}{}", text.empty() ? "" : ", ", release.number);
  }
  return fmt::format("{} or {}", text, releases.back().number);
}

std::string libraryPath() {
  const char* users = std::getenv("LD_LIBRARY_PATH");
  return fmt::format("{0}{1}/usr/java/packages/lib:/usr/lib/{2}/jni:/lib/{2}:/usr/lib/{2}:/usr/lib/jni:/lib:/usr/lib",
                     users == nullptr ? "" : users, users == nullptr ? "" : ":", THRESHER_MULTIARCH);
}

// Programs read the VM's version as the JDK's, and give it to Runtime.Version.parse.
std::string jdkVersion() {
  constexpr std::string_view key = "JAVA_VERSION=\"";
  const std::string release = readFile(settings.javaHome + "/release").value_or("");
  for (const std::string_view line : split(release, '\n')) {
    if (line.starts_with(key)) return std::string(splitOnce(line.substr(key.size()), '"').first);
  }
  return std::to_string(settings.release);
}

const char* modeName() {
  switch (settings.mode) {
    case ExecutionMode::Interpreted: return "interpreted mode";
    case ExecutionMode::Compiled: return "compiled mode";
    default: return "mixed mode";
  }
}

}  // namespace

Refusal describeEnvironment() {
  settings.vmDirectory = folderOf(reinterpret_cast<const void*>(&describeEnvironment));
  settings.javaHome = findJavaHome();
  if (!isJdk(settings.javaHome)) {
    return fmt::format("There is no JDK at '{}': set -Djava.home to a JDK {}", settings.javaHome, listReleases());
  }
  settings.release = releaseOfImage();
  if (std::ranges::count(releases, settings.release, &Release::number) == 0) {
    return fmt::format("Thresher runs in JDK {}, and '{}' is JDK {}", listReleases(), settings.javaHome,
                       settings.release);
  }

  auto& properties = options.properties;
  const char* classPath = std::getenv("CLASSPATH");
  properties.insert({
      {"java.home", settings.javaHome},
      {"java.class.path", classPath == nullptr ? "" : classPath},
      {"java.library.path", libraryPath()},
  });
  if (const auto command = properties.find("sun.java.command"); command != properties.end())
    settings.program = command->second.substr(0, command->second.find(' '));
  settings.program.append(" ").append(properties["java.class.path"]);
  const std::pair<const char*, const char*> facts[] = {
      {"java.vm.name", sizeof(void*) == 8 ? "Thresher 64-Bit Server VM" : "Thresher Server VM"},
      {"java.vm.vendor", "Thresher"},
      {"java.vm.info", modeName()},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"jdk.debug", "release"},
  };
  for (const auto& [name, value] : facts) properties[name] = value;
  properties["java.vm.version"] = jdkVersion() + "+0-thresher-" THRESHER_VERSION;
  properties["java.vm.specification.version"] = std::to_string(settings.release);
  if (settings.mode != ExecutionMode::Interpreted) properties["sun.management.compiler"] = "Shark";
  std::string& bootLibraries = properties["sun.boot.library.path"];
  bootLibraries = fmt::format("{}/lib{}{}", settings.javaHome, bootLibraries.empty() ? "" : ":", bootLibraries);
  return std::nullopt;
}

}  // namespace thresher
