#include "shark/ir/Printer.h"

#include <fmt/core.h>

#include <array>

namespace thresher::shark {
namespace {

constexpr std::array operationNames{
#define OPERATION(name, nature) #name,
#include "shark/ir/Operations.def"
#undef OPERATION
};
constexpr std::array typeNames{"void", "bool", "int", "long", "float", "double", "pointer", "long2", "long4", "long8"};
constexpr std::array orderingNames{"", " opaque", " acquire", " release", " volatile"};
constexpr std::array failureNames{"pending", "null", "zero", "owner", "range", "cast", "store", "receiver"};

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
    for (const FrameState* state : graph_.exits) print(*state);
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
    if (node->op == Op::Known) return fmt::format("<{}>", describe_(node->known()));
    if (!node->isConstant()) return fmt::format("v{}", node->id);
    if (node->type == Type::Pointer) return "null";
    if (node->type == Type::Float) return fmt::format("{}f", fromSlot<float>(node->value));
    return node->type == Type::Double ? fmt::format("{}d", fromSlot<double>(node->value))
                                      : fmt::format("{}", node->value);
  }

  void print(const Node& node) {
    write("  ");
    if (node.type != Type::Void) write("{} v{} = ", typeNames[static_cast<size_t>(node.type)], node.id);
    write("{}{}", operationNames[static_cast<size_t>(node.op)], orderingNames[static_cast<size_t>(node.ordering)]);
    if (node.memory != BasicType::Void) write(".{}", descriptorLetter(node.memory));
    if (node.op == Op::Check) {
      write(".{}", failureNames[node.value]);
    } else if (node.op >= Op::Snippet && node.op <= Op::PureSnippet) {
      write(" '{}'", graph_.snippets[node.value].name);
    } else if (node.value != 0 && node.op != Op::Guard) {
      write(" #{}", node.value);
    }
    if ((node.op == Op::Guard || node.op == Op::Check) && !node.has(Node::Expected)) write(" not");
    for (const Node* input : node.inputs) write(" {}", operand(input));
    if (node.state != nullptr) write(" else exit{}", node.state->exit);
    if (natureOf(node.op) == Nature::Terminator) {
      for (const Block* successor : node.block->successors) write(" -> b{}", successor->id);
    }
    write("\n");
  }

  void print(const FrameState& state) {
    write("exit{}:", state.exit);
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
  std::string text_;
};

}  // namespace

std::string printGraph(const Graph& graph, FunctionRef<std::string(Ref)> describe) {
  return Printer(graph, describe).run();
}

}  // namespace thresher::shark
