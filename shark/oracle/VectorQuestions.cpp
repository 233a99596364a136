// The oracle's questions about the Vector API.
#include <algorithm>
#include <bit>

#include "shark/host/VectorMath.h"
#include "shark/oracle/Oracle.h"
#include "vm/loading/Loader.h"

namespace thresher::shark {
namespace {

const Class* ancestorNamed(const Class& type, std::string_view name) {
  const Class* ancestor = &type;
  while (ancestor != nullptr && ancestor->name->text() != name) ancestor = ancestor->super;
  return ancestor;
}

// Each of these classes has a constant of its own kind, such as ZERO.
Object* constantInstanceOf(const Class& type) {
  for (const Field& field : type.fields) {
    if (!field.is(acc::Static) || !field.is(acc::Final) || field.type != BasicType::Reference) continue;
    Object* value = type.mirror->get<Object*>(field.offset);
    if (value != nullptr && &value->type() == &type) return value;
  }
  return nullptr;
}

}  // namespace

// The releases lay out shuffles differently, so the lanes are taken from an instance.
std::optional<VectorFacts> Oracle::vectorFacts(Ref ref) {
  const Class& known = type(ref);
  if (known.loader != &bootLoader() || !known.name->text().starts_with(vectorPackage) || !known.isInitialized())
    return std::nullopt;
  const Class* base = ancestorNamed(known, "jdk/internal/vm/vector/VectorSupport$VectorPayload");
  Object* instance = base != nullptr && known.hasNoSubtypes() ? constantInstanceOf(known) : nullptr;
  if (instance == nullptr) return std::nullopt;

  const uint32_t offset = base->fields[0].offset;
  Array& payload = *instance->get<Array*>(offset);
  const auto lanes = static_cast<size_t>(payload.length());
  if (!std::has_single_bit(lanes) || lanes > mostLanes) return std::nullopt;
  const Type vector = vectorType(payload.type().elementType, lanes);
  const bool isShuffle = ancestorNamed(known, "jdk/internal/vm/vector/VectorSupport$VectorShuffle") != nullptr;
  const std::string_view name = known.name->text();
  const auto species = static_cast<uint32_t>(std::hash<std::string_view>()(name.substr(0, name.find('$'))));
  const uint64_t bits =
      uint64_t{species} << 32 | offset << 16 | static_cast<uint64_t>(vector) << 1 | uint64_t{isShuffle};
  const Answer given = answer({Question::Vector, ref}, bits, {instance, &payload.type()});
  return VectorFacts{{ref, vector, given.named[0], offset, {}, given.named[1]}, isShuffle, species};
}

std::optional<LaneFunctionFacts> Oracle::laneFunction(uint32_t opcode, Type vector) {
  constexpr uint32_t firstOpcode = 101;
  constexpr std::array names{"tan",   "tanh", "sin", "sinh",  "cos",   "cosh", "asin", "acos",  "atan",
                             "atan2", "cbrt", "log", "log10", "log1p", "pow",  "exp",  "expm1", "hypot"};
  if (opcode - firstOpcode >= names.size()) return std::nullopt;
  const std::string_view name = names[opcode - firstOpcode];
  void* found = findLaneFunction(name, laneType(vector) == BasicType::Double, vectorBytes(vector));
  const Ref function = answerIfAny({Question::LaneFunction, root, opcode, static_cast<uint32_t>(vector)},
                                   {names[opcode - firstOpcode], found});
  if (function == Ref::None) return std::nullopt;
  return LaneFunctionFacts{function, name == "atan2" || name == "pow" || name == "hypot" ? 2U : 1U};
}

}  // namespace thresher::shark
