// A call to a snippet's method, inlined. A vector is read from its box and put in a new one by ordinary loads and
// stores, so what removes other objects removes these too.
#include <algorithm>

#include "shark/frontend/Parser.h"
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

}  // namespace

Parser::Intrinsic Parser::inlineSnippet(const MethodFacts& callee, Arguments arguments) {
  const DefinedSnippet* defined = oracle.snippetOf(callee.ref);
  if (defined == nullptr) return std::nullopt;
  const std::string& signature = defined->snippet.signature;
  std::map<char, VectorClass> classes;
  for (const auto& [letter, layout] : defined->boxes) {
    const Ref type = oracle.declaredType(callee.ref, vectorDescriptor(letter));
    if (type == Ref::None) return std::nullopt;
    const std::optional<Value> placeholder =
        oracle.readFinal(oracle.mirrorOf(type), layout.placeholderOffset, BasicType::Reference);
    if (!placeholder) return std::nullopt;
    classes[letter] = {type, placeholder->object, layout.offset, layout.aliases};
    indexAfterAdding(graph.vectorClasses, classes[letter]);
  }

  for (size_t i = 0; i < arguments.size(); i++) {
    if (lanesOf(signature[i + 1]) != 0) arguments[i] = unboxVector(arguments[i], classes[signature[i + 1]]);
  }
  // The box comes first: if it cannot be had, the interpreter must not run the snippet a second time.
  Node* box = lanesOf(signature[0]) != 0 ? newInstance(classes[signature[0]].type) : nullptr;
  Node* result = add({.op = operationFor(defined->snippet.effects),
                      .type = snippetType(signature[0]),
                      .inputs = std::move(arguments),
                      .snippet = static_cast<uint32_t>(indexAfterAdding(graph.snippets, defined->snippet))});
  if (box == nullptr) return result->type == Type::Void ? nullptr : result;
  for (unsigned i = 0; i < lanesOf(signature[0]); i++) {
    store(laneOf(box, classes[signature[0]], i),
          add({.op = Op::Lane, .type = Type::Long, .inputs = {result}, .lane = static_cast<uint8_t>(i)}));
  }
  add({.op = Op::Publish, .inputs = {box}});
  return box;
}

Node* Parser::unboxVector(Node* box, const VectorClass& vectors) {
  requireNonNull(box);
  declare(box, vectors.type);
  const bool isConstant = box->op == Op::Known && box->fact.type == vectors.type;
  Node pack{.op = Op::Pack, .type = vectorType(vectors.aliases.size())};
  for (size_t i = 0; i < vectors.aliases.size(); i++) {
    const std::optional<Value> lane =
        isConstant ? oracle.readFinal(box->known, vectors.offsetOf(i), BasicType::Long) : std::nullopt;
    pack.inputs.push_back(lane ? constant(*lane, BasicType::Long) : load(laneOf(box, vectors, i)));
  }
  return add(std::move(pack));
}

}  // namespace thresher::shark
