#include "shark/remote/Encoding.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <tuple>
#include <unordered_map>

#include "shark/verifier/Verifier.h"
#include "vm/support/Fields.h"

namespace thresher::shark::remote {
namespace {

using Writer = cereal::PortableBinaryOutputArchive;
using Reader = cereal::PortableBinaryInputArchive;

// Writes a graph or reads one. Nodes, blocks and states are numbered from 1 as they are first mentioned, and described
// in that order. Writing changes nothing in the graph.
template <class Archive>
class GraphCoder {
 public:
  GraphCoder(Archive& archive, Graph& graph) : archive_(archive), graph_(graph) {}

  void run() {
    describe(graph_);
    // A block mentions nodes, a node states, and a state nodes again.
    while (describeNext<Block>() || describeNext<Node>() || describeNext<FrameState>()) {
    }
  }

 private:
  static constexpr bool reads = Archive::is_loading::value;

  // Each field is sent unless it is named here, as one that neither the back end nor the worker's verifier reads.
  // Fields must have one size on every target: no size_t.
  void describe(GraphFields& graph) {
    transferFieldsBut(graph, graph.name, graph.positions, graph.vectorClasses, graph.callsPerRun);
  }
  void describe(Block& block) { transferFieldsBut(block, block.id, block.frequency); }
  void describe(FrameState& state) {
    transferFieldsBut(state, state.frames, state.values, state.objects, state.reason, state.isAfterCall);
  }

  void describe(Node& node) {
    TypeFact fact = node.fact;
    archive_(fact);
    if constexpr (reads) {
      // A node's fact is set only as it is made.
      const uint32_t id = node.id;
      std::destroy_at(&node);
      std::construct_at(&node, Node{.fact = fact, .id = id});
    }
    archive_(node.op, node.type, node.position);
    if (static_cast<size_t>(node.op) >= operationTable.size()) throw std::out_of_range("there is no such operation");
    forEachAttribute(
        [&](Attribute attribute, auto& value) {
          if (node.info().has(attribute)) archive_(value);
        },
        node);
    transfer(node.inputs);
    transfer(node.state);
    transfer(node.block);
  }

  void transferFieldsBut(auto& whole, const auto&... omitted) {
    forEachField(whole, [&](auto& field) {
      if (((static_cast<const void*>(&field) != static_cast<const void*>(&omitted)) && ...)) transfer(field);
    });
  }

  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_aggregate_v<T>) {
      transferFieldsBut(value);
    } else {
      archive_(value);
    }
  }

  void transfer(Layout& layout) {
    auto words = std::bit_cast<std::array<uint32_t, sizeof(Layout) / sizeof(uint32_t)>>(layout);
    archive_(words);
    if constexpr (reads) layout = std::bit_cast<Layout>(words);
  }

  template <class T>
  struct Mentioned {
    std::vector<T*> parts;
    size_t described = 0;
    std::unordered_map<const T*, uint32_t> numbers;  // when writing
  };

  template <class T>
  bool describeNext() {
    auto& mentioned = std::get<Mentioned<T>>(mentioned_);
    if (mentioned.described == mentioned.parts.size()) return false;
    describe(*mentioned.parts[mentioned.described++]);
    return true;
  }

  template <class T>
  void transfer(T*& part) {
    auto& [parts, described, numbers] = std::get<Mentioned<T>>(mentioned_);
    uint32_t number = 0;
    if constexpr (reads) {
      archive_(number);
      if (number == parts.size() + 1) make(parts.emplace_back());
      part = number == 0 ? nullptr : parts.at(number - 1);
    } else {
      if (part != nullptr) number = numbers.try_emplace(part, parts.size() + 1).first->second;
      if (number > parts.size()) parts.push_back(part);
      archive_(number);
    }
  }

  template <class T>
  void transfer(std::vector<T>& list) {
    auto size = static_cast<uint32_t>(list.size());
    archive_(size);
    if constexpr (reads) list.clear();
    for (uint32_t i = 0; i < size; i++) transfer(reads ? list.emplace_back() : list[i]);
  }

  void make(Block*& block) { block = graph_.newBlock(); }
  void make(Node*& node) { node = graph_.newNode({}); }
  void make(FrameState*& state) { state = graph_.newState(); }

  Archive& archive_;
  Graph& graph_;
  std::tuple<Mentioned<Block>, Mentioned<Node>, Mentioned<FrameState>> mentioned_;
};

}  // namespace

EncodedRequest encodeRequest(const Processor& processor, const BackendOptions& options, const Graph& graph) {
  std::ostringstream stream;
  Writer archive(stream);
  archive(processor, options);
  GraphCoder(archive, const_cast<Graph&>(graph)).run();
  const size_t unnamed = stream.view().size();
  archive(graph.name);
  const size_t significant = options.printsLlvm || options.printsAssembly ? stream.view().size() : unnamed;
  return {std::move(stream).str(), significant};
}

void decodeRequest(const std::string& bytes, Request& request) {
  std::istringstream stream(bytes);
  Reader archive(stream);
  archive(request.processor, request.options);
  GraphCoder(archive, request.graph).run();
  archive(request.graph.name);
  verifyGraph(request.graph, nullptr);
}

std::string encodeResult(const Emitted& result) {
  std::ostringstream stream;
  Writer archive(stream);
  archive(result);
  return std::move(stream).str();
}

Emitted decodeResult(const std::string& bytes) {
  std::istringstream stream(bytes);
  Reader archive(stream);
  Emitted result;
  archive(result);
  return result;
}

}  // namespace thresher::shark::remote
