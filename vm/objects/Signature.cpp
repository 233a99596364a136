#include "vm/objects/Signature.h"

#include <mutex>
#include <string>
#include <unordered_map>

#include "vm/classfile/Descriptor.h"
#include "vm/support/BriefMutex.h"

namespace thresher {
namespace {

struct Signatures {
  BriefMutex lock;
  std::unordered_map<std::string, Signature> byTypes;

  // A character for each parameter's BasicType, and the last for the result's.
  const Signature& find(const std::string& types) {
    const std::scoped_lock guard(lock);
    auto [entry, isNew] = byTypes.try_emplace(types);
    Signature& signature = entry->second;
    if (!isNew) return signature;
    signature.result = static_cast<BasicType>(types.back());
    for (const char each : std::string_view(types).substr(0, types.size() - 1)) {
      const BasicType type = signature.parameters.emplace_back(static_cast<BasicType>(each));
      const bool floating = type == BasicType::Float || type == BasicType::Double;
      // A reference never does, since no dead floating-point register is cleared. On a 32-bit target the move may
      // change an integer's bits.
      const bool borrowsFloat =
          signature.wordCount == wordArguments && type != BasicType::Reference && sizeof(Word) == sizeof(Slot);
      if ((floating || borrowsFloat) && signature.floatCount < floatArguments) {
        signature.floatSlots[signature.floatCount++] = signature.slotCount;
      } else if (sizeOf(type) <= sizeof(Word) && signature.wordCount < wordArguments) {
        signature.wordSlots[signature.wordCount++] = signature.slotCount;
      } else {
        signature.overflowSlots.push_back(signature.slotCount);
      }
      signature.slotCount += slotsOf(type);
    }
    return signature;
  }
};

Signatures& signatures() {
  static auto* const table = new Signatures;
  return *table;
}

}  // namespace

const Signature& Signature::of(const std::vector<BasicType>& parameters, BasicType result) {
  std::string types;
  for (const BasicType type : parameters) types += static_cast<char>(type);
  return signatures().find(types += static_cast<char>(result));
}

const Signature& Signature::of(const Symbol* descriptor, bool hasReceiver) {
  std::atomic<const Signature*>& place = descriptor->signatures()[hasReceiver ? 1 : 0];
  if (const Signature* known = place.load(std::memory_order_acquire)) return *known;
  std::string types(hasReceiver ? 1 : 0, static_cast<char>(BasicType::Reference));
  const auto add = [&](std::string_view type) { types += static_cast<char>(basicTypeOf(type[0])); };
  add(forEachParameter(descriptor->text(), add));
  const Signature& found = signatures().find(types);
  place.store(&found, std::memory_order_release);
  return found;
}

}  // namespace thresher
