#include "shark/intrinsics/SnippetCalls.h"

#include <algorithm>

#include "shark/passes/VectorClasses.h"
#include "shark/snippets/DefinedSnippet.h"

namespace thresher::shark {
namespace {

// A pure snippet is not moved past a test, which may be of whether the processor has its instructions.
Op operationFor(Snippet::Effects effects) {
  if (effects == Snippet::Effects::Pure) return Op::PureSnippet;
  return effects == Snippet::Effects::Reads ? Op::ReadingSnippet : Op::Snippet;
}

template <class T>
size_t indexAfterAdding(std::vector<T>& all, const T& item) {
  const size_t index = std::ranges::find(all, item) - all.begin();
  if (index == all.size()) all.push_back(item);
  return index;
}

Place laneOf(Node* box, const VectorClass& vectors, size_t lane) {
  return Builder::field(box, vectors.type, vectors.offsetOf(lane), BasicType::Long, vectors.aliases[lane]);
}

Node* unboxVector(GuardedBuilder& b, Node* box, const VectorClass& vectors) {
  b.requireNonNull(box);
  b.declare(box, vectors.type);
  return unbox(b.graph, b.oracle, vectors, box, [&](Node node) { return b.add(std::move(node)); });
}

}  // namespace

Replacement inlineSnippet(GuardedBuilder& b, const MethodFacts& callee, Arguments arguments) {
  const DefinedSnippet* defined = b.oracle.snippetOf(callee.ref);
  if (defined == nullptr) return std::nullopt;
  const std::string& signature = defined->snippet.signature;
  std::map<char, VectorClass> classes;
  for (const auto& [letter, layout] : defined->boxes) {
    const Ref type = b.oracle.declaredType(callee.ref, vectorDescriptor(letter));
    if (type == Ref::None) return std::nullopt;
    const std::optional<Value> placeholder =
        b.oracle.readFinal(b.oracle.mirrorOf(type), layout.placeholderOffset, BasicType::Reference);
    if (!placeholder) return std::nullopt;
    classes[letter] = {type, snippetType(letter), placeholder->object, layout.offset, layout.aliases};
    b.graph.addVectorClass(classes[letter]);
  }

  for (size_t i = 0; i < arguments.size(); i++) {
    if (lanesOf(signature[i + 1]) != 0) arguments[i] = unboxVector(b, arguments[i], classes[signature[i + 1]]);
  }
  // The box comes first: if it cannot be had, the interpreter must not run the snippet a second time.
  Node* box = lanesOf(signature[0]) != 0 ? b.newInstance(classes[signature[0]].type) : nullptr;
  Node* result = b.add({.op = operationFor(defined->snippet.effects),
                        .type = snippetType(signature[0]),
                        .inputs = std::move(arguments),
                        .snippet = static_cast<uint32_t>(indexAfterAdding(b.graph.snippets, defined->snippet))});
  if (box == nullptr) return result->type == Type::Void ? nullptr : result;
  for (unsigned i = 0; i < lanesOf(signature[0]); i++) {
    b.store(laneOf(box, classes[signature[0]], i),
            b.add({.op = Op::Lane, .type = Type::Long, .inputs = {result}, .lane = static_cast<uint8_t>(i)}));
  }
  b.add({.op = Op::Publish, .inputs = {box}});
  return box;
}

}  // namespace thresher::shark
