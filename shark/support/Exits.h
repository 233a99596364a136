// A graph's FrameStates, with their nodes replaced by where the values will be. They are plain numbers in a few
// arrays, so the cache can hold them as they are.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shark/ir/Graph.h"
#include "shark/ir/Passing.h"

namespace thresher::shark {

struct Exits {
  struct Range {
    uint32_t first;
    uint32_t count;

    template <class T>
    [[nodiscard]] std::span<const T> of(const std::vector<T>& all) const {
      return std::span(all).subspan(first, count);
    }
  };
  struct Source {
    // What the index is into: `constants`, the Refs, the values that it passed, the exit's objects, or the frame's
    // homes.
    enum Kind : uint8_t { Constant, Known, Passed, Rebuilt, Home };
    uint32_t kind : 3;
    uint32_t index : 27;
    uint32_t form : 2 = 0;  // a PassedForm
  };
  struct Frame {
    Ref method;
    uint16_t bci;
    uint16_t stackDepth;
    uint32_t skippedLock;
  };
  struct Field {
    uint32_t offset;
    uint16_t type;         // a BasicType
    uint16_t vectorBytes;  // 0 unless the source is a vector, as it would be in memory
    Source source;
  };
  struct RemovedObject {
    Ref type;
    Source timesLocked;
    Range fields;
    int32_t length;
    Ref cache;
    int32_t leastCached;
    Source original;  // unless these two are the same, the object is this and is not rebuilt
    Source placeholder;
  };
  struct Exit {
    Range frames;
    Range values;
    Range objects;
    uint16_t reason;
    uint16_t isAfterCall;
    uint32_t site;
  };

  std::vector<Exit> list;
  std::vector<Frame> frames;
  std::vector<Source> values;
  std::vector<RemovedObject> objects;
  std::vector<Field> fields;
  std::vector<Slot> constants;
};

Exits exitsOf(const Graph& graph);

}  // namespace thresher::shark
