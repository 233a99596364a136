// How the oracle names what it finds, records its answers, and replays a record.
#include <fmt/core.h>

#include <algorithm>

#include "shark/oracle/Oracle.h"
#include "vm/heap/Lifetime.h"
#include "vm/safepoints/Safepoints.h"
#include "vm/support/ThisLibrary.h"

namespace thresher::shark {
namespace {

struct Topic {
  const char* text;
  bool mayChange;
};

const Topic& topicOf(Question question) {
  static constexpr Topic topics[] = {
#define QUESTION(name, topic, mayChange, ask) {topic, mayChange},
#include "shark/oracle/Questions.def"
#undef QUESTION
  };
  return topics[static_cast<size_t>(question)];
}

}  // namespace

size_t Oracle::HashOfExchange::operator()(const Exchange& exchange) const {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(&exchange), sizeof(exchange)});
}

Oracle::Oracle(Method& root, bool records) : entities_(1, {.isReproducible = true}), records_(records) {
  slots_.reserve(256);
  slots_.push_back(nullptr);
  name(&root);
  entities_.back().isReproducible = true;
  if (root.holder->lifetime->isUnloadable()) weakReferents_.push_back(&root);
}

Ref Oracle::name(const Found& found) {
  if (found.address == nullptr) return Ref::None;
  const auto [entry, isNew] = refs_.try_emplace(found.address, static_cast<Ref>(slots_.size()));
  if (isNew) {
    slots_.push_back(found.address);
    entities_.push_back({found.kind, false, found.functionName});
  }
  return entry->second;
}

// Code assumes that different Refs are different things, so a Ref and an address must pair one to one.
bool Oracle::bind(Ref ref, const Found& found) {
  const auto index = static_cast<size_t>(ref);
  if (isReproducible(ref)) return slots_[index] == found.address;
  if (found.address == nullptr || !refs_.try_emplace(found.address, ref).second) return false;
  slots_[index] = found.address;
  entities_[index] = {found.kind, true, found.functionName};
  return true;
}

Oracle::Answer Oracle::answer(const Asked& asked, uint64_t bits, std::initializer_list<Found> found) {
  pollSafepoint();  // a compilation asks often, and has no other polls while it parses
  Answer result;
  if (expected_ != nullptr) {
    bool isSame = bits == expected_->bits;
    for (size_t i = 0; i < found.size() && isSame; i++)
      isSame = bind(static_cast<Ref>(expected_->named[i]), found.begin()[i]);
    outcome_ = isSame ? Outcome::Same : Outcome::Different;
    result.isNew = true;
    return result;
  }
  std::ranges::transform(found, result.named.begin(), [&](const Found& each) { return name(each); });
  if (!records_ || !isReproducible(asked.subject)) return result;
  Exchange exchange{asked.question,
                    static_cast<uint16_t>(asked.subject),
                    static_cast<uint16_t>(asked.other),
                    {},
                    asked.operand,
                    bits};
  for (size_t i = 0; i < found.size(); i++) {
    exchange.named[i] = static_cast<uint16_t>(result.named[i]);
    entities_[static_cast<size_t>(result.named[i])].isReproducible = true;
  }
  result.isNew = recorded_.insert(exchange).second;
  if (result.isNew) record_.exchanges.push_back(exchange);
  return result;
}

Ref Oracle::answerIfAny(const Asked& asked, const Found& found) {
  return found.address == nullptr ? Ref::None : answer(asked, 0, {found}).named[0];
}

// A record serves one build of the VM, so a function is known by its place in it.
Ref Oracle::function(const char* functionName, void* address) {
  const uint64_t distance = toSlot(address) - toSlot(startOfVm());
  if (distance >= toSlot(endOfVm()) - toSlot(startOfVm())) return name({functionName, address});
  return answer({Question::Function, root}, distance, {{functionName, address}}).named[0];
}

void* Oracle::functionAt(uint64_t distance) { return startOfVm() + distance; }

std::optional<Record> Oracle::finishRecord(const Graph& graph) {
  bool isComplete = slots_.size() <= UINT16_MAX;
  const auto check = [&](const Node* node) { isComplete = isComplete && isReproducible(node->known); };
  for (const Block* block : graph.blocks) {
    for (const Node* phi : block->phis) std::ranges::for_each(phi->inputs, check);
    for (const Node* node : block->nodes) std::ranges::for_each(node->inputs, check);
  }
  for (FrameState* state : graph.exits) {
    state->forEachValue(check);
    for (const VirtualObject& removed : state->objects) isComplete &= isReproducible(removed.type);
  }
  for (const Position& position : graph.positions) isComplete &= isReproducible(position.method);
  if (!isComplete) return std::nullopt;
  record_.fullDigest = fullDigest_.finish();
  record_.slotCount = static_cast<uint32_t>(slots_.size());
  return std::move(record_);
}

// Each question is about what earlier answers named, and is asked only if they were the same.
Verdict Oracle::replay(const Record& record, bool explains) {
  slots_.resize(record.slotCount);
  entities_.resize(record.slotCount);
  refs_.reserve(record.slotCount);
  for (const Exchange& asked : record.exchanges) {
    const auto subject = static_cast<Ref>(asked.subject);
    const auto other = static_cast<Ref>(asked.other);
    const auto instruction = [&] { return Instruction(method(subject).info->code, asked.operand); };
    expected_ = &asked;
    outcome_ = Outcome::Unanswered;
    switch (asked.question) {
#define QUESTION(name, topic, mayChange, ask) \
  case Question::name: ask; break;
#include "shark/oracle/Questions.def"
#undef QUESTION
    }
    if (outcome_ == Outcome::Same) continue;
    const Topic& topic = topicOf(asked.question);
    const bool isMissing = outcome_ == Outcome::Unanswered;
    Verdict verdict{isMissing || topic.mayChange ? Verdict::NotYet : Verdict::No};
    if (explains)
      verdict.reason =
          fmt::format("{} of {} {}", topic.text, describe(subject), isMissing ? "is not ready" : "differs");
    return verdict;
  }
  if (fullDigest_.finish() != record.fullDigest) return {Verdict::No, "a method that it uses is declared differently"};
  return {};
}

std::string Oracle::printRecord() const {
  std::string text;
  for (const Exchange& exchange : record_.exchanges) {
    text += fmt::format("asked for {} of {} ({})\n", topicOf(exchange.question).text,
                        describe(static_cast<Ref>(exchange.subject)), exchange.operand);
  }
  return text;
}

}  // namespace thresher::shark
