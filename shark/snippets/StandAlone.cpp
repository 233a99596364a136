#include "shark/snippets/StandAlone.h"

#include <algorithm>
#include <utility>

#include "shark/host/HostLayout.h"

namespace thresher::shark {
namespace {

class StandAlone {
 public:
  explicit StandAlone(Graph& graph) : graph_(graph), slots_(add({.op = Op::Parameter, .type = Type::Address})) {}

  Node* add(Node node) {
    node.block = graph_.blocks.front();
    return graph_.blocks.front()->nodes.emplace_back(graph_.newNode(std::move(node)));
  }

  void addCopy(std::string_view signature) {
    Node call{.op = Op::Snippet, .type = snippetType(signature[0])};
    for (size_t i = 1; i < signature.size(); i++)
      call.inputs.push_back(read(signature[i], slotsFor(signature.substr(0, i))));
    Node* result = add(std::move(call));
    if (result->type == Type::Void) return;
    if (lanesOf(signature[0]) == 0) access(0, add({.op = Op::Reinterpret, .type = Type::Long, .inputs = {result}}));
    for (unsigned i = 0; i < lanesOf(signature[0]); i++)
      access(i, add({.op = Op::Lane, .type = Type::Long, .inputs = {result}, .lane = static_cast<uint8_t>(i)}));
  }

 private:
  // A store if there is a value, and otherwise a load.
  Node* access(size_t slot, Node* value = nullptr) {
    Node node{.op = value != nullptr ? Op::StoreRaw : Op::LoadRaw,
              .type = value != nullptr ? Type::Void : Type::Long,
              .inputs = {slots_},
              .offset = static_cast<int64_t>(slot * sizeof(Slot)),
              .stored = BasicType::Long,
              .alias = Alias::Thread};
    if (value != nullptr) node.inputs.push_back(value);
    return add(std::move(node));
  }

  Node* read(char letter, size_t slot) {
    Node value{.op = lanesOf(letter) != 0 ? Op::Pack : Op::Reinterpret, .type = snippetType(letter)};
    for (unsigned i = 0; i < std::max(1U, lanesOf(letter)); i++) value.inputs.push_back(access(slot + i));
    return add(std::move(value));
  }

  Graph& graph_;
  Node* slots_;
};

}  // namespace

size_t slotsFor(std::string_view letters) {
  size_t slots = 0;
  for (const char letter : letters) slots += std::max(1U, lanesOf(letter));
  return slots;
}

void buildStandAlone(Graph& graph, const Snippet& snippet, unsigned copies) {
  graph.name = "snippet " + snippet.name;
  graph.layout = hostLayout();
  graph.snippets.push_back(snippet);
  StandAlone function(graph);
  for (unsigned i = 0; i < copies; i++) function.addCopy(snippet.signature);
  function.add({.op = Op::Return});
}

}  // namespace thresher::shark
