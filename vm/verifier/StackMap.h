// A method's StackMapTable (JVMS 4.7.4), decoded, and what is known of each position in its code.
//
// A frame in the file is a few bytes of difference from the one before, however many locals it has. To take no more
// room than that, frames here share their locals: each is a chain from its last local back to its first.
#pragma once

#include <span>
#include <vector>

#include "vm/classfile/ClassFile.h"
#include "vm/classfile/Reader.h"
#include "vm/verifier/TypeSystem.h"

namespace thresher::verifier {

struct Position {
  bool startsInstruction : 1;
  bool isNew : 1;
  bool startsTry : 1;
  uint16_t frame;  // its number plus one, or 0
};

class StackMap {
 public:
  struct Frame {
    uint32_t lastLocal = 0;  // a link
    uint32_t localCount = 0;
    uint32_t stackStart = 0;
    uint32_t stackSize = 0;
    bool thisUninitialized = false;
  };

  StackMap(const ClassFile& file, const TypeSystem& types) : file_(file), types_(types) {}

  // Replaces the contents, and notes each frame in `positions`. `arguments` are the locals on entry.
  // Throws a Rejection if the table is malformed, and returns false if a frame is not at an instruction.
  bool decode(const MethodInfo& method, std::span<const Type> arguments, std::span<Position> positions);

  // Null if there is none.
  [[nodiscard]] const Frame* at(Position position) const {
    return position.frame == 0 ? nullptr : &frames_[position.frame - 1];
  }
  [[nodiscard]] std::span<const Type> stackOf(const Frame& frame) const {
    return std::span(stacks_).subspan(frame.stackStart, frame.stackSize);
  }
  // Calls `visit` with each local's index and type, the last first.
  template <class Visit>
  void forEachLocal(const Frame& frame, Visit visit) const {
    uint32_t link = frame.lastLocal;
    for (uint32_t index = frame.localCount; index-- > 0; link = links_[link].previous) visit(index, links_[link].type);
  }

 private:
  struct Link {
    Type type;
    uint32_t previous;
    bool anyUninitializedThis;  // here or before
  };

  // Turns `frame` into the next, and returns the offset_delta.
  uint32_t decodeFrame(Reader& in, Frame& frame);
  Type decodeType(Reader& in) const;
  void addLocal(Frame& frame, Type type);
  void decodeLocals(Reader& in, Frame& frame, unsigned count);
  void decodeStack(Reader& in, Frame& frame, unsigned count);
  void chop(Frame& frame, unsigned count) const;

  const ClassFile& file_;
  const TypeSystem& types_;
  std::span<Position> positions_;
  std::vector<Frame> frames_;
  std::vector<Link> links_;  // the first stands for no locals
  std::vector<Type> stacks_;
};

}  // namespace thresher::verifier
