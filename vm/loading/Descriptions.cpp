#include "vm/loading/Descriptions.h"

#include <fmt/core.h>

#include "vm/objects/Names.h"
#include "vm/objects/StringContents.h"

namespace thresher {
namespace {

std::string describeLoaderObject(Object* loader) {
  if (loader == nullptr) return "'bootstrap'";
  Object* description = library::ClassLoader_nameAndId.get(*loader);
  return description != nullptr ? toUtf8(*description) : loader->type().externalName();
}

std::string describeModuleOf(const Class& type) {
  const Module& module = *type.module;
  const std::string loader = describeLoader(*type.loader);
  if (!module.isNamed()) return fmt::format("unnamed module of loader {}", loader);
  const bool isJdks = module.location.starts_with("jrt:/java.") || module.location.starts_with("jrt:/jdk.");
  const std::string version = isJdks || module.version.empty() ? "" : "@" + module.version;
  return fmt::format("module {}{} of loader {}", module.name, version, loader);
}

}  // namespace

std::string describeLoader(const Loader& loader) { return describeLoaderObject(loader.object); }

std::string describePlace(const Class& type) {
  return fmt::format("{} is in {}", type.externalName(), describeModuleOf(type));
}

std::string describePlacesWithParents(const Class& one, const Class& other) {
  const auto describe = [](const Class& type) {
    Object* loader = type.loader->object;
    // The JDK's own loaders are well known.
    if (loader == nullptr || packageOf(loader->type().name->text()) == "jdk/internal/loader")
      return describePlace(type);
    Object* parent = library::ClassLoader_parent.get(*loader);
    return fmt::format("{}, parent loader {}", describePlace(type), describeLoaderObject(parent));
  };
  return fmt::format("{}; {}", describe(one), describe(other));
}

std::string describePlaces(const Class& one, const Class& other) {
  if (one.module != other.module) return fmt::format("{}; {}", describePlace(one), describePlace(other));
  return fmt::format("{} and {} are in {}", one.externalName(), other.externalName(), describeModuleOf(one));
}

}  // namespace thresher
