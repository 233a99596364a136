#include "vm/classes/Names.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/classes/Loading.h"
#include "vm/classfile/Descriptor.h"
#include "vm/library/Values.h"

namespace thresher {
namespace {

std::string replacing(std::string_view text, char from, char to) {
  std::string result(text);
  std::ranges::replace(result, from, to);
  return result;
}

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

std::string withDots(std::string_view name) { return replacing(name, '/', '.'); }
std::string withSlashes(std::string_view name) { return replacing(name, '.', '/'); }

std::string_view packageOf(std::string_view className) {
  const size_t end = className.rfind('/');
  return className.substr(0, end == std::string_view::npos ? 0 : end);
}

std::string externalTypeName(std::string_view descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  std::string text = element.front() == 'L' ? withDots(element.substr(1, element.size() - 2))
                                            : primitiveClass(basicTypeOf(element.front())).externalName();
  for (size_t i = 0; i < dimensions; i++) text += "[]";
  return text;
}

std::string externalMethodName(const Class* holder, const Symbol* name, const Symbol* descriptor) {
  std::string parameters;
  const std::string_view result = forEachParameter(descriptor->text(), [&](std::string_view parameter) {
    if (!parameters.empty()) parameters += ", ";
    parameters += externalTypeName(parameter);
  });
  return fmt::format("{} {}{}({})", externalTypeName(result), holder == nullptr ? "" : holder->externalName() + ".",
                     name->text(), parameters);
}

std::string descriptorOf(const Class& type) {
  if (type.isPrimitive()) return {descriptorLetter(type.basicType)};
  if (type.isArray()) return std::string(type.name->text());
  return fmt::format("L{};", type.name->text());
}

std::string_view describeKind(const Class& type) {
  if (type.isInterface()) return "interface";
  return type.is(acc::Abstract) ? "abstract class" : "class";
}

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
