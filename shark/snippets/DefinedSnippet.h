// A snippet in the running VM. It is the body of the one native method of a hidden class, and dies with that.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "shark/ir/Graph.h"
#include "vm/objects/Method.h"
#include "vm/support/Digest.h"

namespace thresher::shark {

struct DefinedSnippet {
  // Of Long2, Long4 or Long8.
  struct BoxLayout {
    Class* type;
    uint32_t offset;  // of the first lane, which the others follow
    uint32_t placeholderOffset;
    std::vector<Alias> aliases;  // by lane
  };

  // Null unless the method is a snippet's.
  static const DefinedSnippet* of(const Method& method);
  // Makes it the body of `method`.
  void bind(Method& method);
  ~DefinedSnippet();

  Snippet snippet;
  std::map<char, BoxLayout> boxes;  // by their letters in the signature
  Digest digest{};                  // of all the above but the addresses
  std::span<uint8_t> memory;
  Entry standAlone = nullptr;  // see StandAlone.h
};

// Of the class that a letter of a signature stands for.
inline std::string vectorDescriptor(char letter) { return std::string("Lthresher/snippets/Long") + letter + ";"; }

}  // namespace thresher::shark
