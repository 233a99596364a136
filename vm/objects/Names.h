// How messages and the class library spell classes and members.
#pragma once

#include <string>
#include <string_view>

#include "vm/objects/Class.h"

namespace thresher {

// Between "java/lang/String" and "java.lang.String".
std::string withDots(std::string_view name);
std::string withSlashes(std::string_view name);

// "java/lang" for "java/lang/String"; empty for the unnamed package.
std::string_view packageOf(std::string_view className);

// "java.lang.String[]" for "[Ljava/lang/String;".
std::string externalTypeName(std::string_view descriptor);
// "int java.lang.String.indexOf(int, int)"; without a holder, "int indexOf(int, int)".
std::string externalMethodName(const Class* holder, const Symbol* name, const Symbol* descriptor);
// "Ljava/lang/String;", "[I", "I"
std::string descriptorOf(const Class& type);

// "class", "abstract class" or "interface"
std::string_view describeKind(const Class& type);
}  // namespace thresher
