#include "vm/classfile/CodeAttributes.h"

#include "vm/classfile/Reader.h"

namespace thresher {
namespace {

// The parser has checked the attributes' names and lengths, so the reader never runs out.
template <class Visit>
void forEachAttribute(const ClassFile& file, const MethodInfo& method, std::string_view name, Visit visit) {
  if (method.codeAttributes.empty()) return;
  Reader in(method.codeAttributes);
  for (unsigned count = in.u16(); count > 0; count--) {
    const Symbol* found = file.constants[in.u16()].symbol;
    const Bytes body = in.take(in.u32());
    if (found->text() == name) visit(body);
  }
}

// A table may be split over several attributes. Its count is not relied on: in a trusted class nobody has checked it.
template <class Visit>
void forEachEntry(const ClassFile& file, const MethodInfo& method, std::string_view table, size_t size, Visit visit) {
  forEachAttribute(file, method, table, [&](Bytes body) {
    for (size_t at = 2; at + size <= body.size(); at += size) visit(Reader(body.subspan(at, size)));
  });
}

}  // namespace

Bytes findCodeAttribute(const ClassFile& file, const MethodInfo& method, std::string_view name) {
  Bytes first;
  forEachAttribute(file, method, name, [&](Bytes body) {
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
