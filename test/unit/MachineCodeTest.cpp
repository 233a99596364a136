#include <algorithm>
#include <array>

#include "test/unit/Catch.h"
#include "vm/code/MachineCode.h"

TEST_CASE("Freed machine code is joined with its free neighbours, and with nothing else") {
  using namespace thresher;
  constexpr size_t size = 4 * machineCodeAlignment;
  std::array<std::span<uint8_t>, 5> pieces;
  for (std::span<uint8_t>& piece : pieces) piece = allocateMachineCode(size);
  REQUIRE(pieces.back().data() == pieces.front().data() + (4 * size));

  // The outer two stay in use, and the inner three are freed in each order.
  std::array order{1, 2, 3};
  do {
    for (const int index : order) freeMachineCode(pieces[index]);
    const std::span<uint8_t> larger = allocateMachineCode(4 * size);
    CHECK(larger.data() == pieces.back().data() + size);
    freeMachineCode(larger);
    REQUIRE(allocateMachineCode(3 * size).data() == pieces[1].data());
  } while (std::ranges::next_permutation(order).found);

  freeMachineCode(pieces[1]);
  freeMachineCode(pieces[3]);
  CHECK(allocateMachineCode(2 * size).data() == pieces.back().data() + size);
}
