#include "vm/classfile/Attributes.h"

namespace thresher {
namespace {

struct KeptAttribute {
  std::string_view name;
  uint16_t since;
  Bytes Attributes::* body;
};
constexpr KeptAttribute keptAttributes[] = {
    {"RuntimeVisibleAnnotations", version::Java5, &Attributes::annotations},
    {"RuntimeVisibleTypeAnnotations", version::Java5, &Attributes::typeAnnotations},
    {"SourceDebugExtension", version::Java1, &Attributes::debugExtension},
    {"Exceptions", version::Java1, &Attributes::exceptions},
    {"MethodParameters", version::Java1, &Attributes::parameters},
    {"RuntimeVisibleParameterAnnotations", version::Java5, &Attributes::parameterAnnotations},
    {"AnnotationDefault", version::Java5, &Attributes::annotationDefault},
};

}  // namespace

Attributes attributesOf(const ClassFile& file, AttributeTable table) {
  Attributes found{.file = &file};
  forEachAttribute(file, table, [&](std::string_view name, Bytes body) {
    if (name == "Signature" && file.major >= version::Java5)
      found.genericSignature = file.constants.textAt(readU16(body.data()));
    for (const KeptAttribute& kept : keptAttributes) {
      if (name == kept.name && file.major >= kept.since) found.*kept.body = body;
    }
  });
  return found;
}

}  // namespace thresher
