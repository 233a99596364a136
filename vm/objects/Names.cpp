#include "vm/objects/Names.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/classfile/Descriptor.h"

namespace thresher {
namespace {

std::string replacing(std::string_view text, char from, char to) {
  std::string result(text);
  std::ranges::replace(result, from, to);
  return result;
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

}  // namespace thresher
