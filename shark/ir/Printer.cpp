#include "shark/ir/Printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace thresher::shark {
namespace {

constexpr std::array typeNames{"void", "bool", "int", "long", "float", "double", "reference", "address", "proof"};
constexpr std::array orderingNames{"plain", "opaque", "acquire", "release", "volatile"};
constexpr std::array subtypeTestNames{"search", "slot", "exact"};
constexpr std::array failureNames{"pending", "null", "zero", "owner", "range", "cast", "store", "receiver"};

constexpr std::array laneNames{"mask", "byte", "short", "int", "long", "float", "double"};
static_assert(laneNames.size() == laneTypes.size());

std::string nameOf(Type type) {
  if (!isVector(type)) return typeNames.at(static_cast<size_t>(type));
  return fmt::format("{}{}", laneNames.at(vectorIndex(type) / laneCounts), laneCount(type));
}

class Printer {
 public:
  Printer(const Graph& graph, FunctionRef<std::string(Ref)> describe) : graph_(graph), describe_(describe) {}

  std::string run() {
    write("graph {}\n", graph_.name);
    for (const Block* block : graph_.blocks) {
      write("b{}:", block->id);
      for (const Block* predecessor : block->predecessors) write(" <- b{}", predecessor->id);
      write("\n");
      for (const Node* node : block->phis) print(*node);
      for (const Node* node : block->nodes) print(*node);
    }
    for (size_t i = 0; i < states_.size(); i++) {
      write("exit{}:", i);
      print(*states_[i]);
    }
    return text_;
  }

 private:
  template <class... Arguments>
  void write(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...);
  }

  std::string operand(const Node* node) {
    if (node == nullptr || node->op == Op::Undefined) return "_";
    if (node->op == Op::Thread) return "thread";
    if (node->op == Op::Evident) return "evident";
    if (node->op == Op::Known) return fmt::format("<{}>", describe_(node->known));
    if (!node->isConstant()) return fmt::format("v{}", node->id);
    if (isPointer(node->type)) return "null";
    if (node->type == Type::Float) return fmt::format("{}f", fromSlot<float>(node->bits));
    return node->type == Type::Double ? fmt::format("{}d", fromSlot<double>(node->bits))
                                      : fmt::format("{}", node->bits);
  }

  std::string spell(Ref ref) { return describe_(ref); }
  static std::string spell(BasicType type) { return {descriptorLetter(type)}; }
  static std::string spell(Elements kind) {
    return kind == Elements::Any ? "any" : spell(static_cast<BasicType>(kind));
  }
  static std::string spell(Ordering ordering) { return orderingNames[static_cast<size_t>(ordering)]; }
  static std::string spell(SubtypeTest test) { return subtypeTestNames[static_cast<size_t>(test)]; }
  static std::string spell(LaneOp op) { return std::string(infoOf(op).name); }
  static std::string spell(Failure failure) { return failureNames[static_cast<size_t>(failure)]; }
  static std::string spell(const BasicTypes& types) {
    std::string letters;
    for (const BasicType type : types) letters += descriptorLetter(type);
    return letters;
  }
  static std::string spell(auto number) { return std::to_string(static_cast<int64_t>(number)); }

  template <class T>
  void print(Attribute attribute, const T& value) {
    write(" {}", attributeNames[static_cast<size_t>(attribute)]);
    if constexpr (!std::is_same_v<T, bool>) write("={}", spell(value));
  }

  void print(const TypeFact& fact) {
    if (fact == TypeFact{}) return;
    write(" :{}{}", fact.nonNull ? " non-null" : "", fact.exact ? " exact" : "");
    if (fact.type != Ref::None) write(" {}", describe_(fact.type));
    if (fact.elements != Elements::None) write(" {}[]", spell(fact.elements));
  }

  void print(const Node& node) {
    write("  ");
    if (node.type != Type::Void) write("{} v{} = ", nameOf(node.type), node.id);
    write("{}", node.info().name);
    if (node.info().has(Attribute::snippet)) write(" '{}'", graph_.snippets[node.snippet].name);
    for (const Node* input : node.inputs) write(" {}", operand(input));
    forEachAttribute(
        [&](Attribute attribute, const auto& value, const auto& initial) {
          if (value != initial) print(attribute, value);
        },
        node, blank_);
    print(node.fact);
    if (node.state != nullptr) {
      const auto index = std::ranges::find(states_, node.state) - states_.begin();
      if (index == std::ssize(states_)) states_.push_back(node.state);
      write(" else exit{}", index);
    }
    if (node.info().nature == Nature::Terminator) {
      for (const Block* successor : node.block->successors) write(" -> b{}", successor->id);
    }
    write("\n");
  }

  void print(const FrameState& state) {
    for (const FrameState::Frame& frame : state.frames) write(" {}@{}", describe_(frame.method), frame.bci);
    for (const Node* value : state.values) write(" {}", operand(value));
    for (const VirtualObject& object : state.objects) {
      write("\n  virtual v{} {} locked {}", object.allocation->id, describe_(object.type), operand(object.timesLocked));
      for (const VirtualObject::Field& field : object.fields) write(" #{}={}", field.offset, operand(field.value));
      if (object.original != nullptr) write(" or {}", operand(object.original));
    }
    write("\n");
  }

  const Graph& graph_;
  FunctionRef<std::string(Ref)> describe_;
  const Node blank_{};
  std::vector<const FrameState*> states_;
  std::string text_;
};

}  // namespace

std::string printGraph(const Graph& graph, FunctionRef<std::string(Ref)> describe) {
  return Printer(graph, describe).run();
}

}  // namespace thresher::shark
