// Turns bytes into a ClassFile, or says what is wrong with them (JVMS 4.8). No input crashes it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "vm/classfile/ClassFile.h"

namespace thresher {

struct ParseOptions {
  std::string_view name;    // the class that is expected, for messages; may be empty
  bool trusted = false;     // the JDK's own: only the structure is checked, not names, modifiers or duplicates
  bool privileged = false;  // honour the annotations in `hint`
  bool enablePreview = false;
  bool unloadable = false;  // the class can be unloaded, so its symbols are to die with it
  // Names may hold any character. HotSpot allows this to the built-in loaders, and old libraries depend on it.
  bool lenientNames = false;
  uint16_t newestVersion = version::Newest;
};

struct ParseError {
  enum class Kind : uint8_t { ClassFormat, UnsupportedClassVersion, NoClassDefFound };
  Kind kind;
  std::string message;
};

std::variant<std::unique_ptr<ClassFile>, ParseError> parseClassFile(Bytes bytes, const ParseOptions& options);

}  // namespace thresher
