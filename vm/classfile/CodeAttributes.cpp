#include "vm/classfile/CodeAttributes.h"

#include "vm/classfile/Attributes.h"
#include "vm/classfile/Reader.h"

namespace thresher {
namespace {

template <class Visit>
void forEachNamed(const ClassFile& file, const MethodInfo& method, std::string_view name, Visit visit) {
  if (method.code.empty()) return;
  const uint8_t* handlers = method.code.data() + method.code.size();
  forEachAttribute(file, handlers + 2 + (size_t{8} * readU16(handlers)), [&](std::string_view found, Bytes body) {
    if (found == name) visit(body);
  });
}

// A table may be split over several attributes. Its count is not relied on: in a trusted class nobody has checked it.
template <class Visit>
void forEachEntry(const ClassFile& file, const MethodInfo& method, std::string_view table, size_t size, Visit visit) {
  forEachNamed(file, method, table, [&](Bytes body) {
    for (size_t at = 2; at + size <= body.size(); at += size) visit(Reader(body.subspan(at, size)));
  });
}

}  // namespace

Bytes findCodeAttribute(const ClassFile& file, const MethodInfo& method, std::string_view name) {
  Bytes first;
  forEachNamed(file, method, name, [&](Bytes body) {
    if (first.data() == nullptr) first = body;
  });
  return first;
}

// The entries are in no order. Of several with the same start, HotSpot takes the first if that is the bci itself, and
// otherwise the last.
int lineNumberAt(const ClassFile& file, const MethodInfo& method, unsigned bci) {
  int line = -1;
  unsigned nearest = 0;
  bool exact = false;
  forEachEntry(file, method, "LineNumberTable", 4, [&](Reader entry) {
    const unsigned start = entry.u16();
    if (exact || start > bci || start < nearest) return;
    nearest = start;
    line = entry.u16();
    exact = start == bci;
  });
  return line;
}

void forEachLine(const ClassFile& file, const MethodInfo& method, FunctionRef<void(uint16_t, uint16_t)> visit) {
  forEachEntry(file, method, "LineNumberTable", 4, [&](Reader entry) {
    const uint16_t start = entry.u16();
    visit(start, entry.u16());
  });
}

void forEachLocalVariable(const ClassFile& file, const MethodInfo& method,
                          FunctionRef<void(const LocalVariable&)> visit, std::string_view table) {
  forEachEntry(file, method, table, 10,
               [&](Reader entry) { visit({entry.u16(), entry.u16(), entry.u16(), entry.u16(), entry.u16()}); });
}

}  // namespace thresher
