#include "vm/classfile/Hints.h"

#include <string_view>
#include <utility>

#include "vm/classfile/Reader.h"

namespace thresher {
namespace {

constexpr std::pair<std::string_view, uint8_t> hintTypes[] = {
    {"Ljdk/internal/reflect/CallerSensitive;", hint::CallerSensitive},
    {"Ljdk/internal/vm/annotation/Hidden;", hint::Hidden},
    {"Ljdk/internal/vm/annotation/ForceInline;", hint::ForceInline},
    {"Ljdk/internal/vm/annotation/DontInline;", hint::DontInline},
    {"Ljdk/internal/vm/annotation/Stable;", hint::Stable},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", hint::LambdaForm},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", hint::Scoped},
    {"Ljdk/internal/vm/annotation/ReservedStackAccess;", hint::ReservedStack},
};

constexpr unsigned maxNesting = 64;

// JVMS 4.7.16.1: a count, then that many values, which an annotation's have a name before.
void skipValues(Reader& in, bool named, unsigned nesting) {
  if (nesting == maxNesting) throw Reader::Truncated{};
  for (unsigned count = in.u16(); count > 0; count--) {
    if (named) in.u16();
    switch (in.u8()) {
      case '[': skipValues(in, false, nesting + 1); break;
      case '@':
        in.u16();
        skipValues(in, true, nesting + 1);
        break;
      case 'e': in.u32(); break;
      default: in.u16();
    }
  }
}

}  // namespace

uint8_t hintsIn(const ClassFile& file, Bytes annotations) {
  if (annotations.empty()) return 0;
  uint8_t hints = 0;
  try {
    Reader in(annotations);
    for (unsigned count = in.u16(); count > 0; count--) {
      const uint16_t type = in.u16();
      if (file.tagAt(type) != ConstantTag::Utf8) break;
      for (const auto& [descriptor, bit] : hintTypes) {
        if (file.constants[type].symbol->text() == descriptor) hints |= bit;
      }
      skipValues(in, true, 0);
    }
  } catch (const Reader::Truncated&) {
    return hints;
  }
  return hints;
}

}  // namespace thresher
