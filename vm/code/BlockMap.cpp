#include "vm/code/BlockMap.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "vm/code/LocalTypes.h"

namespace thresher {
namespace {

template <class Visit>
void forEachInstruction(Bytes code, uint32_t start, uint32_t end, Visit visit) {
  for (uint32_t bci = start; bci < end;) {
    const Instruction instruction(code, bci);
    visit(instruction);
    bci = instruction.next();
  }
}

std::vector<BytecodeBlock*> allSuccessors(const BytecodeBlock& block) {
  std::vector<BytecodeBlock*> all = block.successors;
  if (block.onException != nullptr) all.push_back(block.onException);
  return all;
}

bool isStore(Bytecode bytecode) { return inRange(bytecode, Bytecode::istore, Bytecode::astore); }

BasicType typeRead(Bytecode bytecode) {
  if (bytecode == Bytecode::iinc || bytecode == Bytecode::ret) return BasicType::Int;
  return inRange(bytecode, Bytecode::iload, Bytecode::aload) ? basicTypeOf(infoOf(bytecode).pushes[0])
                                                             : BasicType::Void;
}

void include(Liveness& into, const Liveness& from) {
  for (size_t i = 0; i < into.size(); i++) into[i] = std::min(into[i], from[i]);  // Void is the greatest
}

}  // namespace

BlockMap::BlockMap(const MethodInfo& method, const FlowMap& flow, uint32_t entryBci, const LocalTypes* debugged)
    : method_(method), debugged_(debugged), byStart_(method.code.size()) {
  findBlocks(flow);
  connect();
  order(startingAt(entryBci));
  findLoops();
  findLiveness();
}

void BlockMap::findBlocks(const FlowMap& flow) {
  std::vector<bool> boundary(method_.code.size() + 1);
  for (const ExceptionHandler& handler : method_.handlers) boundary[handler.start] = boundary[handler.end] = true;
  for (uint32_t bci = 0; bci < method_.code.size();) {
    if (!flow.isReachable(bci)) {
      bci++;
      continue;
    }
    if (boundary[bci] || flow.isTarget(bci)) byStart_[bci] = &storage_.emplace_back(BytecodeBlock{.start = bci});
    const Instruction instruction(method_.code, bci);
    bci = storage_.back().end = instruction.next();
    if (instruction.isConditionalBranch()) boundary[bci] = true;
    if (instruction.bytecode() == Bytecode::jsr && bci < method_.code.size()) returnPoints_.push_back(bci);
  }
}

void BlockMap::connect() {
  std::map<std::pair<const ExceptionHandler*, BytecodeBlock*>, BytecodeBlock*> tests;
  for (size_t i = 0, count = storage_.size(); i < count; i++) {
    BytecodeBlock& block = storage_[i];
    const auto flowTo = [&](uint32_t bci) { block.successors.push_back(byStart_[bci]); };
    forEachInstruction(method_.code, block.start, block.end, [&](const Instruction& instruction) {
      instruction.forEachTarget(flowTo);
      if (instruction.bytecode() == Bytecode::ret) std::ranges::for_each(returnPoints_, flowTo);
      if (instruction.next() == block.end && instruction.fallsThrough()) flowTo(block.end);
    });
    for (const ExceptionHandler& handler : std::views::reverse(method_.handlers)) {
      if (block.start < handler.start || block.start >= handler.end) continue;
      BytecodeBlock* next = handler.catchType == 0 ? nullptr : block.onException;
      BytecodeBlock*& test = tests[{&handler, next}];
      if (test == nullptr) {
        test = &storage_.emplace_back(BytecodeBlock{.start = handler.handler,
                                                    .end = handler.handler,
                                                    .tests = &handler,
                                                    .successors = {byStart_[handler.handler]},
                                                    .onException = next});
      }
      block.onException = test;
    }
  }
}

void BlockMap::order(BytecodeBlock& entry) {
  std::set<const BytecodeBlock*> seen{&entry};
  std::vector<std::pair<BytecodeBlock*, std::vector<BytecodeBlock*>>> path{{&entry, allSuccessors(entry)}};
  while (!path.empty()) {
    auto& [block, unvisited] = path.back();
    if (unvisited.empty()) {
      order_.push_back(block);
      path.pop_back();
      continue;
    }
    // The latest first, so that the order follows the source where it can.
    const auto latest = std::ranges::max_element(unvisited, {}, &BytecodeBlock::start);
    BytecodeBlock* next = *latest;
    unvisited.erase(latest);
    if (seen.insert(next).second) path.emplace_back(next, allSuccessors(*next));
  }
  std::ranges::reverse(order_);
  for (uint32_t i = 0; i < order_.size(); i++) order_[i]->order = i;
}

void BlockMap::findLoops() {
  std::vector<std::vector<BytecodeBlock*>> predecessors(order_.size());
  for (BytecodeBlock* block : order_) {
    for (BytecodeBlock* successor : allSuccessors(*block)) {
      predecessors[successor->order].push_back(block);
      successor->isLoopHeader |= successor->order <= block->order;
    }
  }
  for (BytecodeBlock* header : order_) {
    if (!header->isLoopHeader) continue;
    header->changedInLoop.resize(method_.maxLocals);
    std::vector<bool>& inLoop = header->inLoop;
    inLoop.resize(order_.size());
    std::vector<BytecodeBlock*> pending{header};
    inLoop[header->order] = true;
    while (!pending.empty()) {
      const BytecodeBlock& block = *pending.back();
      pending.pop_back();
      forEachInstruction(method_.code, block.start, block.end, [&](const Instruction& instruction) {
        if (isStore(instruction.bytecode()) || instruction.bytecode() == Bytecode::iinc)
          header->changedInLoop[instruction.index()] = true;
      });
      for (BytecodeBlock* predecessor : predecessors[block.order]) {
        if (predecessor->order < header->order) {
          reducible_ &= &block == header;
        } else if (!inLoop[predecessor->order]) {
          inLoop[predecessor->order] = true;
          pending.push_back(predecessor);
        }
      }
    }
  }
}

const BytecodeBlock& BlockMap::containing(uint32_t bci) const {
  while (byStart_[bci] == nullptr) bci--;
  return *byStart_[bci];
}

Liveness BlockMap::liveBefore(const BytecodeBlock& block, uint32_t bci) const {
  Liveness live(method_.maxLocals, BasicType::Void);
  for (const BytecodeBlock* successor : block.successors) include(live, successor->liveIn);
  std::vector<bool> decided(method_.maxLocals);
  forEachInstruction(method_.code, bci, block.end, [&](const Instruction& instruction) {
    const BasicType read = typeRead(instruction.bytecode());
    if ((read == BasicType::Void && !isStore(instruction.bytecode())) || decided[instruction.index()]) return;
    decided[instruction.index()] = true;
    live[instruction.index()] = read;
  });
  if (block.onException != nullptr) include(live, block.onException->liveIn);
  if (debugged_ != nullptr && block.tests == nullptr) include(live, debugged_->visibleBefore(bci));
  return live;
}

void BlockMap::findLiveness() {
  for (BytecodeBlock* block : order_) block->liveIn.resize(method_.maxLocals, BasicType::Void);
  const bool hasLoops = std::ranges::any_of(order_, &BytecodeBlock::isLoopHeader);
  for (bool changed = true; changed;) {
    changed = false;
    for (BytecodeBlock* block : std::views::reverse(order_)) {
      Liveness live = liveBefore(*block, block->start);
      changed |= hasLoops && live != block->liveIn;
      block->liveIn = std::move(live);
    }
  }
}

}  // namespace thresher
