// All that a compilation makes, with no address in it: what is installed, and what the cache keeps.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "shark/ir/Graph.h"
#include "shark/ir/Image.h"
#include "shark/oracle/Inheritance.h"
#include "shark/oracle/Record.h"
#include "shark/support/Exits.h"

namespace thresher::shark {

struct Product {
  Image image;
  std::vector<Ref> loaded;  // from Graph::assignSlots
  std::vector<Position> positions;
  Exits exits;
  bool linksFrame = false;
  uint32_t nodeCount = 0;
  // What led to it, for the compilations that may follow.
  uint32_t wrongGuesses = 0;
  ProfileCopy profile;
};

// In this machine's byte order.
std::string encodeEntry(const Record& record, const Product& product);

// Of what this build encoded. The product is seldom needed, so it is read last.
class EntryReader {
 public:
  explicit EntryReader(std::string bytes) : stream_(std::move(bytes)) {}
  Record readRecord();
  Product readProduct();

 private:
  std::istringstream stream_;
};

}  // namespace thresher::shark
