#include "vm/code/Signature.h"

#include <map>
#include <mutex>
#include <unordered_map>

#include "vm/classfile/Descriptor.h"

namespace thresher {
namespace {

struct Signatures {
  std::mutex lock;
  std::map<std::pair<std::vector<BasicType>, BasicType>, Signature> byTypes;
  std::array<std::unordered_map<const Symbol*, const Signature*>, 2> byDescriptor;  // without, with a receiver

  const Signature& find(const std::vector<BasicType>& parameters, BasicType result) {
    auto [entry, isNew] = byTypes.try_emplace({parameters, result});
    Signature& signature = entry->second;
    if (!isNew) return signature;
    signature.parameters = parameters;
    signature.result = result;
    for (const BasicType type : parameters) {
      const bool floating = type == BasicType::Float || type == BasicType::Double;
      if (floating && signature.floatCount < floatArguments) {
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
  const std::scoped_lock guard(signatures().lock);
  return signatures().find(parameters, result);
}

const Signature& Signature::of(const Symbol* descriptor, bool hasReceiver) {
  const std::scoped_lock guard(signatures().lock);
  const Signature*& known = signatures().byDescriptor[hasReceiver ? 1 : 0][descriptor];
  if (known == nullptr) {
    std::vector<BasicType> parameters;
    if (hasReceiver) parameters.push_back(BasicType::Reference);
    const std::string_view result = forEachParameter(
        descriptor->text(), [&](std::string_view type) { parameters.push_back(basicTypeOf(type[0])); });
    known = &signatures().find(parameters, basicTypeOf(result[0]));
  }
  return *known;
}

}  // namespace thresher
