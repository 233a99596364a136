// The verifier's view of the running VM. It reads what the oracle has named, and records nothing.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "shark/oracle/Oracle.h"
#include "shark/verifier/Program.h"
#include "vm/code/BlockMap.h"

namespace thresher::shark {

class LoadedProgram final : public Program {
 public:
  explicit LoadedProgram(const Oracle& oracle) : oracle_(oracle) {}

  bool isSubtype(Ref type, Ref super) override;
  bool hasNoSubtypes(Ref type) override;
  bool isArrayOf(Ref type, Elements elements) override;
  bool holdsOnly(Ref arrayType, Ref type) override;
  bool isOfClass(Ref object, Ref type) override;
  std::optional<int32_t> lengthOf(Ref object) override;
  bool declares(Ref method, uint32_t bci, Ref type) override;
  std::optional<FrameShape> shapeAt(Ref method, uint32_t bci) override;
  std::optional<int> monitorsAt(Ref method, uint32_t bci) override;

 private:
  struct Body {
    explicit Body(const Method& method);

    FlowMap flow;
    BlockMap map;
    std::vector<const BytecodeBlock*> blockAt;  // by bci
    std::vector<int> monitors;                  // by bci; empty unless locking is structured
  };

  const Body& bodyOf(Ref method);

  const Oracle& oracle_;
  std::map<Ref, Body> bodies_;
};

}  // namespace thresher::shark
