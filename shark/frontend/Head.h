// A method's head is the part from its entry to the returns that it reaches in a few instructions: a recursion's base
// case, a value that is already known, a feature that is turned off.
//
// Where the whole method is not inlined, its head can be. A path that leaves the head calls the method, which starts
// again. So nothing on such a path has had an effect, and the head holds no loop and nothing that a handler covers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "shark/oracle/Oracle.h"

namespace thresher::shark {

class Head {
 public:
  Head(Oracle& oracle, const MethodFacts& method);

  [[nodiscard]] bool contains(uint32_t bci) const;
  // Of all calls, by the profile, those that return from the head.
  [[nodiscard]] double share() const { return outlooks_.at(0).share; }
  [[nodiscard]] bool isWholeMethod() const { return outlooks_.at(0).staysInside; }
  [[nodiscard]] size_t instructions() const;

 private:
  // Of the paths that start at an instruction.
  struct Outlook {
    double share = 0;
    bool staysInside = false;
  };

  Outlook outlookAt(uint32_t bci);
  Outlook after(const Instruction& instruction);
  Outlook afterBranch(const Instruction& instruction);

  Oracle& oracle_;
  const MethodFacts& method_;
  std::map<uint32_t, Outlook> outlooks_;
};

}  // namespace thresher::shark
