#include "vm/classfile/AnnotationIndexes.h"

#include <algorithm>
#include <vector>

namespace thresher {
namespace {

class Renumbering {
 public:
  Renumbering(std::span<uint8_t> attribute, FunctionRef<uint16_t(uint16_t)> renumber)
      : rest_(attribute), renumber_(renumber) {}

  // Zero at the end.
  unsigned number(size_t bytes) {
    const unsigned value = rest_.size() < bytes ? 0 : (bytes == 1 ? rest_[0] : readU16(rest_.data()));
    skip(bytes);
    return value;
  }

  void annotations(bool areOfTypes) {
    for (unsigned count = number(2); count > 0 && !rest_.empty(); count--) {
      if (areOfTypes) skipTarget();
      index();
      values({number(2), true});
    }
  }

  void value() { values({1, false}); }

 private:
  struct List {
    unsigned left;
    bool hasNames;
  };

  void skip(size_t bytes) { rest_ = rest_.subspan(std::min(bytes, rest_.size())); }

  void index() {
    if (rest_.size() >= 2) {
      const uint16_t changed = renumber_(readU16(rest_.data()));
      rest_[0] = changed >> 8;
      rest_[1] = changed & 0xFF;
    }
    skip(2);
  }

  // Tables 4.7.20-A and B. The other targets are in code.
  void skipTarget() {
    switch (number(1)) {
      case 0x13 ... 0x15: break;
      case 0x00:
      case 0x01:
      case 0x16: skip(1); break;
      case 0x10 ... 0x12:
      case 0x17: skip(2); break;
      default: rest_ = {};
    }
    skip(size_t{2} * number(1));
  }

  // They may nest deeper than the stack could.
  void values(List outermost) {
    for (std::vector lists{outermost}; !lists.empty() && !rest_.empty();) {
      if (lists.back().left-- == 0) {
        lists.pop_back();
        continue;
      }
      if (lists.back().hasNames) index();
      const unsigned tag = number(1);
      if (tag != '[') index();
      if (tag == 'e') index();
      if (tag == '[' || tag == '@') lists.push_back({number(2), tag == '@'});
    }
  }

  std::span<uint8_t> rest_;
  FunctionRef<uint16_t(uint16_t)> renumber_;
};

}  // namespace

void renumberAnnotations(std::span<uint8_t> attribute, Bytes Attributes::* kind,
                         FunctionRef<uint16_t(uint16_t)> renumber) {
  Renumbering renumbering(attribute, renumber);
  if (kind == &Attributes::annotationDefault) return renumbering.value();
  for (unsigned lists = kind == &Attributes::parameterAnnotations ? renumbering.number(1) : 1; lists > 0; lists--)
    renumbering.annotations(kind == &Attributes::typeAnnotations);
}

}  // namespace thresher
