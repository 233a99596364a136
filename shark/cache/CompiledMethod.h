// What the code cache holds: keys (Keys.h), and entries. An entry is the oracle's record and a CompiledMethod, which is
// all that a compilation makes.
//
// Neither holds an address. An entry may be used in any process whose key is the same and that gives the record's
// answers.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "shark/ir/Graph.h"
#include "shark/ir/Image.h"
#include "shark/oracle/CachedProfile.h"
#include "shark/oracle/Record.h"
#include "shark/support/Exits.h"

namespace thresher::shark {

struct InlinedProfile {
  Ref method;
  ProfileCopy profile;
};

struct CompiledMethod {
  Image image;
  std::vector<LoadedRef> loaded;  // from Graph::assignSlots
  std::vector<Position> positions;
  Exits exits;
  bool linksFrame = false;
  // What led to it, for the compilations that may follow.
  uint32_t failedSpeculations = 0;
  ProfileCopy profile;
  bool isDraft = false;
  // Of a draft. In a later process these methods may never run by themselves, before the draft is replaced.
  std::vector<InlinedProfile> inlinedProfiles;
};

// In this machine's byte order.
std::string encodeEntry(const Record& record, const CompiledMethod& compiled);

// Reads what this build encoded. Many records do not fit, so the method is read only after the record.
class EntryReader {
 public:
  explicit EntryReader(std::string bytes) : stream_(std::move(bytes)) {}
  Record readRecord();
  CompiledMethod readMethod();

 private:
  std::istringstream stream_;
};

}  // namespace thresher::shark
