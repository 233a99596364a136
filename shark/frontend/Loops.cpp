// The headers of loops, and peeling.
#include <algorithm>

#include "shark/frontend/Parser.h"

namespace thresher::shark {

bool Parser::mayHoist(const BytecodeBlock& header) {
  return header.tests == nullptr && current->map.isReducible() && strategy.optimizes && strategy.speculates &&
         !happened(Profile::HoistFailed);
}

// The checks of a first round dominate those of the later ones, which then need no speculation to be dropped.
bool Parser::wantsPeeling(const BytecodeBlock& header) {
  constexpr uint32_t mostPeeledBytes = 160;
  if (!strategy.optimizes || !strategy.enabled.peeling || !current->map.isReducible() || header.tests != nullptr ||
      (mayHoist(header) && !dice.oneIn(4)))
    return false;
  uint32_t bytes = 0;
  for (const BytecodeBlock* block : current->map.blocks()) {
    if (!header.inLoop[block->order]) continue;
    if (block->isLoopHeader && block != &header) return false;
    bytes += block->end - block->start;
  }
  return bytes <= mostPeeledBytes;
}

// Goes on at the header again, if the loop can have a second round.
void Parser::peelRound(const BytecodeBlock& header) {
  Scope& scope = *current;
  const double frequency = path.frequency;
  const auto isInLoop = [&](const auto& entry) { return header.inLoop[entry.first]; };
  scope.peeled = &header;
  parseBlock(header);
  for (auto next = std::ranges::find_if(scope.pending, isInLoop); next != scope.pending.end();
       next = std::ranges::find_if(scope.pending, isInLoop)) {
    const BytecodeBlock& block = *scope.map.blocks()[next->first];
    enterBlock(block, std::move(scope.pending.extract(next).mapped()));
    parseBlock(block);
  }
  scope.peeled = nullptr;
  if (scope.secondRounds.paths.empty()) return;
  enterBlock(header, std::exchange(scope.secondRounds, {}));
  path.frequency = frequency;
}

void Parser::beginLoop(const BytecodeBlock& block) {
  Scope& scope = *current;
  const bool reducible = scope.map.isReducible();
  if (mayHoist(block)) {
    scope.stackBefore = scope.stack;
    add({.op = Op::LoopEntry, .state = captureState(Profile::HoistFailed)});
    if (!happened(Profile::RanLong)) add({.op = Op::ShortLoopEntry, .state = captureState(Profile::RanLong)});
  }
  Scope::Loop& loop = scope.loops[block.order];
  loop.header = newBlock(reducible ? path.block : scope.entry);
  loop.header->isLoopHeader = true;
  forgetAllButFinals();
  Path inside{.block = loop.header, .frequency = path.frequency};
  if (reducible) inside.memory = path.memory;
  jump(loop.header);
  path = std::move(inside);

  std::vector<std::pair<Node*, Ref>> boxes;
  const auto vary = [&](Node*& value, bool changes) {
    changes &= value != nullptr;
    if (changes) {
      const Ref vectors = vectorClassOf(value);
      value = newPhi(loop.header, value->type, {value});
      if (vectors != Ref::None) boxes.emplace_back(value, vectors);
    }
    loop.phis.push_back(changes ? value : nullptr);
  };
  for (size_t i = 0; i < scope.locals.size(); i++) vary(scope.locals[i], block.changedInLoop[i] || !reducible);
  for (Node*& operand : scope.stack) vary(operand, true);
  scope.stackBefore = scope.stack;
  // With operands on the stack the loop cannot be entered again, so it does not leave for better code.
  add({.op = strategy.counts ? Op::Count : Op::Poll,
       .state = block.tests == nullptr ? resumeState() : nullptr,
       .inLoop = strategy.counts && scope.stack.empty()});

  // A variable that enters with a vector keeps its species. These guards fold once the loop is known.
  if (boxes.empty() || block.tests != nullptr || !maySpeculate()) return;
  for (const auto& [phi, vectors] : boxes)
    guard(isInstance(phi, graph.known(vectors), false), Profile::SpeculationFailed);
}

}  // namespace thresher::shark
