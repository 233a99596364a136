// What a compilation was told of the VM. Its code is right in any process that gives the same answers.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "vm/support/Digest.h"

namespace thresher::shark {

enum class Question : uint16_t {
#define QUESTION(name, topic, mayChange, ask) name,
#include "shark/oracle/Questions.def"
#undef QUESTION
};

// Its Refs are held narrow.
struct Exchange {
  Question question;
  uint16_t subject = 0;
  uint16_t other = 0;
  std::array<uint16_t, 3> named{};  // the first exchange that names a Ref is how a replay fills its slot
  uint32_t operand = 0;             // a bci, an index or an offset
  uint64_t bits = 0;                // the rest of the answer

  bool operator==(const Exchange&) const = default;
};

struct Record {
  std::vector<Exchange> exchanges;
  std::vector<std::string> texts;  // by the operands that stand for them
  Digest fullDigest{};             // of what the exchanges hold only as short hashes: names and class files
  uint32_t slotCount = 0;
  // The kinds of receiver that calls had seen. The code is right whatever they are now, but may not suit.
  std::vector<Exchange> receiverProfiles;
};

struct Verdict {
  enum Kind : uint8_t { Yes, NotYet, No };
  Kind kind = Yes;
  std::string reason;  // only if it was asked for
};

}  // namespace thresher::shark
