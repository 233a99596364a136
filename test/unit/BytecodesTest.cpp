#include "test/unit/Catch.h"
#include "vm/classfile/Bytecodes.h"

#include "test/unit/ClassBuilder.h"

namespace thresher::test {
namespace {

using enum Bytecode;

std::vector<uint32_t> targetsOf(const Instruction& instruction) {
  std::vector<uint32_t> targets;
  instruction.forEachTarget([&](uint32_t target) { targets.push_back(target); });
  return targets;
}

uint32_t lengthOf(const Data& code) { return Instruction::checkedLength(code.bytes, 0); }

TEST_CASE("Each row of the bytecode table stands at its code") {
#define BYTECODE(identifier, code, operands, pops, pushes) table.emplace_back(#identifier, code);
  std::vector<std::pair<std::string_view, size_t>> table;
#include "vm/classfile/Bytecodes.def"
#undef BYTECODE
  CHECK(table.size() == 202);
  for (const auto& row : table) CHECK(bytecodeTable.at(row.second).name == row.first);
}

TEST_CASE("An instruction's encodings decode alike") {
  const Data code{dload_3, dload, 3, wide, dload, U16{3}, astore_2, wide, iinc, U16{300}, U16{0xFF00}, iinc, 200, 0xFF};
  for (const uint32_t bci : {0, 1, 3}) {
    CHECK(Instruction(code.bytes, bci).bytecode() == dload);
    CHECK(Instruction(code.bytes, bci).index() == 3);
  }
  CHECK(Instruction(code.bytes, 7).bytecode() == astore);
  CHECK(Instruction(code.bytes, 7).index() == 2);
  const Instruction widened(code.bytes, 8);
  CHECK(std::tuple(widened.index(), widened.value(), widened.next()) == std::tuple(300, -256, 14U));
  const Instruction narrow(code.bytes, 14);
  CHECK(std::tuple(narrow.index(), narrow.value(), narrow.next()) == std::tuple(200, -1, 17U));
}

TEST_CASE("Branches name their targets") {
  const Data code{nop, goto_w, U32{-1}, ifnull, U16{0xFFFB}, ret, 1};
  CHECK(Instruction(code.bytes, 1).bytecode() == goto_);
  CHECK(targetsOf(Instruction(code.bytes, 1)) == std::vector<uint32_t>{0});
  CHECK_FALSE(Instruction(code.bytes, 1).fallsThrough());
  CHECK(targetsOf(Instruction(code.bytes, 6)) == std::vector<uint32_t>{1});
  CHECK(Instruction(code.bytes, 6).isConditionalBranch());
  CHECK(targetsOf(Instruction(code.bytes, 9)).empty());
}

TEST_CASE("Switches are aligned from the start of the code") {
  const Data table{nop, tableswitch, 0, 0, U32{30}, U32{-1}, U32{0}, U32{10}, U32{20}};
  const Instruction dense(table.bytes, 1);
  CHECK(dense.next() == table.bytes.size());
  CHECK(std::pair(dense.caseKey(0), dense.caseKey(1)) == std::pair(-1, 0));
  CHECK(targetsOf(dense) == std::vector<uint32_t>{11, 21, 31});

  const Data lookup{nop, nop, nop, lookupswitch, U32{-3}, U32{1}, U32{INT32_MIN}, U32{7}};
  const Instruction sparse(lookup.bytes, 3);
  CHECK(sparse.next() == lookup.bytes.size());
  CHECK(sparse.caseKey(0) == INT32_MIN);
  CHECK(targetsOf(sparse) == std::vector<uint32_t>{10, 0});
}

TEST_CASE("A malformed instruction has no length") {
  CHECK(lengthOf({sipush, 0, 0}) == 3);
  CHECK(lengthOf({sipush, 0}) == 0);
  CHECK(lengthOf(0xCA) == 0);
  CHECK(lengthOf(wide) == 0);
  CHECK(lengthOf({wide, bipush, 0, 0}) == 0);
  CHECK(lengthOf({wide, iinc, 0, 0, 0}) == 0);
  CHECK(lengthOf({tableswitch, 0, 0, 0, U32{0}, U32{1}, U32{0}}) == 0);
  CHECK(lengthOf({tableswitch, 0, 0, 0, U32{0}, U32{INT32_MIN}, U32{INT32_MAX}}) == 0);
  CHECK(lengthOf({lookupswitch, 0, 0, 0, U32{0}, U32{-1}}) == 0);
  CHECK(lengthOf({lookupswitch, 0, 0, 0, U32{0}, U32{1 << 29}}) == 0);
}

}  // namespace
}  // namespace thresher::test
