// The oracle's answers from the profile.
#include <algorithm>

#include "shark/oracle/CachedProfile.h"
#include "shark/oracle/History.h"
#include "shark/oracle/Oracle.h"
#include "vm/heap/Lifetime.h"
#include "vm/loading/ClassDigests.h"

namespace thresher::shark {
namespace {

constexpr uint64_t manyKinds = 1;

// 0 if the call has never run.
uint64_t receiverSummaryOf(const TypeCounts& counts) {
  if (counts.others.get() != 0 ||
      counts.classes[ReceiverProfile::mostGuarded].load(std::memory_order_relaxed) != nullptr)
    return manyKinds;
  uint64_t names = 0;
  for (const std::atomic<Class*>& each : counts.classes) {
    if (const Class* seen = each.load(std::memory_order_acquire)) names += portableIdOf(*seen);
  }
  return names;
}

}  // namespace

const Profile* Oracle::profileOf(Ref ref) {
  mergeCachedProfile(method(ref));
  return Profile::find(method(ref));
}

double Oracle::invocations(Ref ref) {
  profileOf(ref);
  return std::max(1.0, static_cast<double>(History::allInvocations(method(ref))));
}

Ref Oracle::counters(CounterKind kind) {
  Profile& profile = Profile::of(method(root));
  const std::array<Found, 3> places{
      {{"calls", &profile.compiledCalls}, {"branches", profile.branches.data()}, {"receivers", profile.types.data()}}};
  return answerIfAny({Question::Counters, root, static_cast<uint32_t>(kind)}, places[static_cast<size_t>(kind)]);
}

Counters Oracle::callCounter() { return {counters(CounterKind::Calls), 0}; }

Counters Oracle::branchCounters(uint32_t bci) {
  return {counters(CounterKind::Branches),
          int64_t{Profile::of(method(root)).indexAt(bci)} * int64_t{sizeof(BranchCounts)}};
}

Counters Oracle::typeCounters(uint32_t bci) {
  return {counters(CounterKind::Receivers),
          int64_t{Profile::of(method(root)).indexAt(bci)} * int64_t{sizeof(TypeCounts)}};
}

bool Oracle::isOverridden(Ref ref) { return method(ref).isOverridden.load(std::memory_order_relaxed); }

bool Oracle::hasSubclasses(Ref ref) { return type(ref).hasSubclasses.load(std::memory_order_relaxed); }

std::span<const BranchCounts> Oracle::branchesAt(Ref ref, const Instruction& instruction) {
  const Profile* profile = profileOf(ref);
  if (profile == nullptr) return {};
  return std::span(profile->branches).subspan(profile->indexAt(instruction.bci()), instruction.caseCount() + 1);
}

ReceiverProfile Oracle::receiversOf(const TypeCounts& counts) {
  ReceiverProfile result;
  result.others = counts.others.get();
  for (unsigned i = 0; i < TypeCounts::width; i++) {
    if (Class* seen = counts.classes[i].load(std::memory_order_acquire)) {
      result.classes.push_back({name(seen), std::max(1.0, static_cast<double>(counts.counts[i].get()))});
      if (seen->lifetime->isUnloadable()) weakReferents_.push_back(seen);
    }
  }
  std::ranges::sort(result.classes, std::greater(), &ReceiverProfile::Entry::count);
  return result;
}

ReceiverProfile Oracle::receiversAt(Ref ref, uint32_t bci) {
  const Profile* profile = profileOf(ref);
  if (profile == nullptr) return {};
  const TypeCounts& counts = profile->types[profile->indexAt(bci)];
  if (!records_) return receiversOf(counts);
  record_.receiverProfiles.push_back({.question = Question::Receiver,
                                      .subject = static_cast<uint16_t>(ref),
                                      .operand = bci,
                                      .bits = receiverSummaryOf(counts)});
  return receiversOf(counts);
}

std::optional<ReceiverProfile> Oracle::receiversIn(uint32_t context) {
  const ContextCounts* found = Profile::of(method(root)).findContext(context);
  if (found == nullptr) return std::nullopt;
  ReceiverProfile result = receiversOf(found->samples);
  result.isSample = true;
  return result;
}

Ref Oracle::latestReceiverIn(uint32_t context) {
  return answerIfAny({Question::Context, root, context},
                     {"sample", &Profile::of(method(root)).context(context).latest});
}

Ref Oracle::onlyOperandAt(Ref ref, uint32_t bci, double enough) {
  const Profile* profile = profileOf(ref);
  if (profile == nullptr) return Ref::None;
  const TypeCounts& counts = profile->types[profile->indexAt(bci)];
  if (counts.others.get() != 0 || counts.counts[0].get() < enough) return Ref::None;
  const ReceiverProfile seen = receiversAt(ref, bci);
  return seen.classes.size() == 1 ? seen.classes[0].type : Ref::None;
}

void Oracle::speculateOn(Ref ref, uint32_t bci, Ref seen) {
  if (!isReproducible(seen)) answer({Question::Receiver, ref, bci}, portableIdOf(type(seen)), {&type(seen)});
}

// Any class would be correct, since the code tests for it. One that the call has seen in this process is the best
// choice.
void Oracle::findReceiver(Ref ref, uint32_t bci, uint64_t wanted) {
  Class* found = nullptr;
  if (const Profile* profile = Profile::find(method(ref))) {
    for (const std::atomic<Class*>& each : profile->types[profile->indexAt(bci)].classes) {
      Class* seen = each.load(std::memory_order_acquire);
      if (seen != nullptr && portableIdOf(*seen) == wanted) found = seen;
    }
  }
  if (found == nullptr) found = findByPortableId(wanted, *method(ref).holder->loader);
  if (found == nullptr) return;
  if (found->lifetime->isUnloadable()) weakReferents_.push_back(found);
  answer({Question::Receiver, ref, bci}, wanted, {found});
}

bool Oracle::hasSameReceivers(const Record& record) {
  return std::ranges::all_of(record.receiverProfiles, [&](const Exchange& recorded) {
    const Profile* profile = Profile::find(method(static_cast<Ref>(recorded.subject)));
    const uint64_t now = profile == nullptr ? 0 : receiverSummaryOf(profile->types[profile->indexAt(recorded.operand)]);
    return now == 0 || now == recorded.bits;
  });
}

bool Oracle::happened(Ref ref, uint32_t bci, Profile::Event event) {
  const Profile* profile = profileOf(ref);
  return profile != nullptr && (profile->eventsAt(bci) & event) != 0;
}

}  // namespace thresher::shark
