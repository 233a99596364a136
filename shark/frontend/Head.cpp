#include "shark/frontend/Head.h"

#include <algorithm>

#include "shark/inlining/InliningPolicy.h"

namespace thresher::shark {
namespace {

constexpr size_t mostExamined = 48;  // instructions

// Doing it again changes nothing. Resolution and initialisation happen once, whoever asks first.
bool isRepeatable(Bytecode bytecode) {
  using enum Bytecode;
  return bytecode < iastore || inRange(bytecode, pop, dcmpg) || bytecode == getstatic || bytecode == getfield ||
         bytecode == arraylength || bytecode == checkcast || bytecode == instanceof;
}

bool isSmallEffect(const ClassFile& file, const Instruction& instruction) {
  using enum Bytecode;
  const Bytecode bytecode = instruction.bytecode();
  if (bytecode == invokespecial) return file.member(instruction.index()).name->text() == "<init>";
  return inRange(bytecode, iastore, sastore) || bytecode == putfield || bytecode == putstatic || bytecode == new_;
}

}  // namespace

Head::Head(Oracle& oracle, const MethodFacts& method) : oracle_(oracle), method_(method) { outlookAt(0); }

bool Head::contains(uint32_t bci) const {
  const auto found = outlooks_.find(bci);
  return found != outlooks_.end() && found->second.share > 0;
}

size_t Head::instructions() const {
  return std::ranges::count_if(outlooks_, [](const auto& entry) { return entry.second.share > 0; });
}

Head::Outlook Head::outlookAt(uint32_t bci) {
  const auto [entry, isNew] = outlooks_.try_emplace(bci);
  if (isNew && outlooks_.size() <= mostExamined && !oracle_.catchesAt(method_.ref, static_cast<int32_t>(bci)))
    entry->second = after({method_.info->code, bci});
  return entry->second;
}

Head::Outlook Head::after(const Instruction& instruction) {
  const Bytecode bytecode = instruction.bytecode();
  if (inRange(bytecode, Bytecode::ireturn, Bytecode::return_)) return {1, true};
  if (instruction.isConditionalBranch() || bytecode == Bytecode::goto_) {
    if (instruction.target() <= instruction.bci()) return {};
    return bytecode == Bytecode::goto_ ? outlookAt(instruction.target()) : afterBranch(instruction);
  }
  if (isRepeatable(bytecode)) return outlookAt(instruction.next());
  const Outlook rest = isSmallEffect(*method_.file, instruction) ? outlookAt(instruction.next()) : Outlook{};
  return rest.staysInside ? rest : Outlook{};
}

// The likelier way is examined first.
Head::Outlook Head::afterBranch(const Instruction& instruction) {
  const std::span<const BranchCounts> counts = oracle_.branchesAt(method_.ref, instruction);
  if (counts.empty()) return {};
  std::pair<double, uint32_t> likely{counts[0].taken.get(), instruction.target()};
  std::pair<double, uint32_t> other{counts[0].notTaken.get(), instruction.next()};
  if (likely < other) std::swap(likely, other);
  const double total = likely.first + other.first;
  if (total < matureCount) return {};
  const Outlook first = outlookAt(likely.second);
  const Outlook second = other.first > 0 ? outlookAt(other.second) : Outlook{};
  return {((first.share * likely.first) + (second.share * other.first)) / total,
          first.staysInside && second.staysInside};
}

}  // namespace thresher::shark
