// The legal combinations of access flags (JVMS 4.1, 4.5, 4.6). Each function drops the bits that mean nothing.
#include <bit>

#include "vm/classfile/Parsing.h"

namespace thresher {
namespace {

using namespace acc;

constexpr uint16_t visibilities = Public | Private | Protected;
constexpr uint16_t classFlags = Public | Final | Super | Interface | Abstract | Synthetic | Annotation | Enum;
constexpr uint16_t fieldFlags = visibilities | Static | Final | Volatile | Transient | Synthetic | Enum;
constexpr uint16_t methodFlags =
    visibilities | Static | Final | Synchronized | Bridge | Varargs | Native | Abstract | Strict | Synthetic;

constexpr bool any(unsigned flags, unsigned wanted) { return (flags & wanted) != 0; }
constexpr bool all(unsigned flags, unsigned wanted) { return (flags & wanted) == wanted; }
constexpr bool hasTwoVisibilities(unsigned flags) { return std::popcount(flags & visibilities) > 1; }
constexpr unsigned when(bool condition, unsigned flags) { return condition ? flags : 0; }

bool isLegalInterfaceMethod(unsigned flags, uint16_t major) {
  if (major < version::Java8) {
    const unsigned banned = when(major >= version::Java5, Private | Protected | Synchronized | Strict);
    return all(flags, Public | Abstract) && !any(flags, Static | Final | Native | banned);
  }
  if (any(flags, Public) == any(flags, Private) || any(flags, Protected | Final | Native | Synchronized)) return false;
  return !any(flags, Abstract) || !any(flags, Private | Static | when(major < version::Java17, Strict));
}

bool isLegalClassMethod(unsigned flags, bool isConstructor, uint16_t major) {
  if (hasTwoVisibilities(flags)) return false;
  const bool modern = major >= version::Java5;
  if (isConstructor) return !any(flags, Static | Final | Synchronized | Native | Abstract | when(modern, Bridge));
  const unsigned banned = when(modern, Synchronized | when(major < version::Java17, Strict));
  return !any(flags, Abstract) || !any(flags, Final | Native | Private | Static | banned);
}

}  // namespace

// Also for the entries of InnerClasses, which have more flags: the caller adds those.
uint16_t Parsing::classModifiers(uint16_t flags) const {
  if (since(version::Java9) && any(flags, Module)) {
    fail(ParseError::Kind::NoClassDefFound, "{} is not a class because access_flag ACC_MODULE is set", className_);
  }
  flags &= classFlags;
  const bool interface = any(flags, Interface);
  // Old compilers left it out.
  if (interface && !since(version::Java6)) flags |= Abstract;
  const bool illegal = all(flags, Abstract | Final) || (interface && !any(flags, Abstract)) ||
                       (since(version::Java5) && any(flags, interface ? Super | Enum : Annotation));
  if (illegal && !options_.trusted) fail("Illegal class modifiers in class {}: 0x{:X}", className_, flags);
  return flags;
}

uint16_t Parsing::fieldModifiers(uint16_t flags) const {
  flags &= fieldFlags;
  if (options_.trusted) return flags;
  const unsigned bannedInInterface = Private | Protected | Volatile | Transient | when(since(version::Java5), Enum);
  const bool illegal = inInterface() ? !all(flags, Public | Static | Final) || any(flags, bannedInInterface)
                                     : hasTwoVisibilities(flags) || all(flags, Final | Volatile);
  if (illegal) fail("Illegal field modifiers in class {}: 0x{:X}", className_, flags);
  return flags;
}

uint16_t Parsing::methodModifiers(uint16_t flags, std::string_view name) const {
  if (name == "<clinit>") {
    require(!since(version::Java7) || any(flags, Static), "Method <clinit> is not static");
    return Static;
  }
  if (!options_.trusted) {
    const bool isConstructor = name == "<init>";
    const bool legal = inInterface() ? isLegalInterfaceMethod(flags, file_.major)
                                     : isLegalClassMethod(flags, isConstructor, file_.major);
    if (!legal) fail("Method {} in class {} has illegal modifiers: 0x{:X}", name, className_, flags);
    require(!isConstructor || !inInterface(), "Interface cannot have a method named <init>");
  }
  return flags & methodFlags;
}

}  // namespace thresher
