// libFuzzer's entry: parses its input, verifies it, and reads what is accepted as the rest of the VM would.
// See docs/class-files.md.
#include "vm/classfile/Attributes.h"
#include "vm/classfile/CodeAttributes.h"
#include "vm/classfile/Origins.h"
#include "vm/classfile/Parser.h"
#include "vm/support/Fatal.h"
#include "vm/verifier/TypeChecker.h"

namespace thresher {
namespace {

// Says yes to nearly everything, so that real classes are checked to their end.
class AgreeableHierarchy final : public Hierarchy {
 public:
  Result<bool> isInterface(const Symbol* name) override { return name->text().ends_with("able") && !isThrowable(name); }
  Result<bool> isSubclass(const Symbol* name, const Symbol* /*superclass*/) override {
    if (name->text().size() == 1) return Thrown{};
    return name->text() != "java/lang/Object";
  }
  Result<bool> isProtectedElsewhere(const Symbol* /*holder*/, NameAndType member) override {
    return member.name->text() == "clone";
  }

 private:
  static bool isThrowable(const Symbol* name) { return name->text() == "java/lang/Throwable"; }
};

void readVerifiedCode(const ClassFile& file, const MethodInfo& method) {
  uint32_t last = 0;
  for (uint32_t bci = 0; bci < method.code.size(); bci = Instruction(method.code, bci).next()) {
    VM_CHECK(Instruction(method.code, bci).next() == bci + Instruction::checkedLength(method.code, bci));
    last = bci;
  }
  VM_CHECK(lineNumberAt(file, method, last) <= UINT16_MAX);
  const std::optional<Instruction> origin = Origins(file, method, last).ofOperand(last, 0);
  VM_CHECK(!origin || !infoOf(origin->bytecode()).pushes.empty());
}

void exercise(const std::vector<uint8_t>& bytes) {
  const auto trusted = parseClassFile(bytes, {.trusted = true, .privileged = true});
  const auto checked = parseClassFile(bytes, {.enablePreview = true, .lenientNames = bytes.size() % 2 == 0});
  if (std::holds_alternative<ParseError>(checked)) return;
  const ClassFile& file = *std::get<0>(checked);
  VM_CHECK(file.minor != 0 || !std::holds_alternative<ParseError>(trusted));

  VM_CHECK(file.bytes() == bytes);
  const auto readAttributes = [&](const auto& owner) { attributesOf(file, owner.attributes); };
  readAttributes(file);
  std::ranges::for_each(file.fields, readAttributes);
  std::ranges::for_each(file.methods, readAttributes);

  AgreeableHierarchy hierarchy;
  if (checkTypes(file, file.name(), hierarchy)) return;
  for (const MethodInfo& method : file.methods) {
    if (!method.code.empty()) readVerifiedCode(file, method);
  }
}

}  // namespace
}  // namespace thresher

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  thresher::exercise({data, data + size});
  return 0;
}
