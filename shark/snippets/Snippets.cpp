#include "shark/snippets/Snippets.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <future>
#include <system_error>

#include "shark/host/Placement.h"
#include "shark/host/Plugin.h"
#include "shark/snippets/ChildProcess.h"
#include "shark/snippets/DefinedSnippet.h"
#include "shark/snippets/StandAlone.h"
#include "vm/classfile/Descriptor.h"
#include "vm/code/MachineCode.h"
#include "vm/heap/Heap.h"
#include "vm/heap/Lifetime.h"
#include "vm/linking/Initialization.h"
#include "vm/loading/Loading.h"
#include "vm/support/Print.h"
#include "vm/support/Settings.h"
#include "vm/threads/Threads.h"

namespace thresher::shark {
namespace {

constexpr size_t largestSnippet = 65536;  // bytes of code and constants

// A Java thread's stack may be too small for LLVM, so `action` gets a thread of its own. It must not touch the heap.
Result<void> withBackend(Thread& thread, FunctionRef<void(Backend&)> action) {
  std::string absence;
  std::string failure;
  const auto run = [&] {
    static Backend* backend = nullptr;
    if (backend == nullptr) backend = openPlugin(absence);
    if (backend != nullptr) action(*backend);
  };
  blockThread(thread, [&] {
    const std::unique_lock alone = takeLlvm();
    try {
      std::async(std::launch::async, run).get();
    } catch (const std::system_error& error) {
      failure = error.what();
    }
  });
  if (!absence.empty()) return thread.raise(Error::UnsupportedOperation, "code snippets need LLVM: {}", absence);
  if (!failure.empty()) return thread.raise(Error::OutOfMemory, "unable to compile a snippet: {}", failure);
  return {};
}

Emitted compileStandAlone(Backend& backend, const Snippet& snippet) {
  Graph graph;
  buildStandAlone(graph, snippet, 1);
  Emitted emitted = backend.compile(graph, {.disassembles = settings.printSnippets});
  if (emitted.image.bytes.size() > largestSnippet)
    emitted.error = fmt::format("its code has more than {} bytes", largestSnippet);
  return emitted;
}

std::string findMistake(Backend& backend, const Snippet& snippet) {
  if (std::string error = compileStandAlone(backend, snippet).error; !error.empty()) return error;
  if (snippet.form != Snippet::Form::Assembly) return {};
  Graph graph;
  buildStandAlone(graph, snippet, 2);
  const std::string error = backend.compile(graph, {}).error;
  return error.empty() ? "" : "it cannot be inlined twice (a label must be a number, or end in ${:uid}): " + error;
}

Result<DefinedSnippet::BoxLayout> layoutOf(Thread& thread, Loader& loader, char letter) {
  Class& type = *TRY(loadType(thread, loader, vectorDescriptor(letter)));
  TRY(initializeClass(thread, type));
  DefinedSnippet::BoxLayout layout{&type};
  bool isContiguous = true;
  for (const Field& field : type.fields) {
    if (field.name()->text() == "PLACEHOLDER") layout.placeholderOffset = field.offset;
    if (field.is(acc::Static)) continue;
    if (layout.aliases.empty()) layout.offset = field.offset;
    isContiguous &= field.offset == layout.offset + (layout.aliases.size() * sizeof(Slot));
    layout.aliases.push_back(fieldAlias(field.name()->hash(), field.offset));
  }
  if (isContiguous && layout.aliases.size() == lanesOf(letter) && layout.placeholderOffset != 0) return layout;
  return thread.raise(Error::IncompatibleClassChange, "{} is not from this VM's jar", type.externalName());
}

std::string signatureOf(const Method& method) {
  const auto letterOf = [](std::string_view type) {
    for (const char lanes : {'2', '4', '8'}) {
      if (type == vectorDescriptor(lanes)) return lanes;
    }
    return descriptorLetter(basicTypeOf(type[0]));
  };
  std::string parameters;
  const std::string_view result =
      forEachParameter(method.descriptor->text(), [&](std::string_view type) { parameters += letterOf(type); });
  return letterOf(result) + parameters;
}

Digest digestOf(const DefinedSnippet& defined) {
  const Snippet& snippet = defined.snippet;
  Hasher hasher;
  hasher.add(snippet.name).add(snippet.signature).add(snippet.form).add(snippet.code);
  hasher.add(snippet.effects).add(snippet.clobbers);
  for (const auto& [letter, layout] : defined.boxes) {
    hasher.add(layout.offset).add(layout.placeholderOffset);
    for (const Alias alias : layout.aliases) hasher.add(alias);
  }
  return hasher.finish();
}

}  // namespace

Result<std::string> processorFeatures(Thread& thread) {
  std::string features;
  TRY(withBackend(thread, [&](Backend& backend) { features = backend.features(); }));
  return features;
}

Result<void> defineSnippet(Thread& thread, Method& method, Snippet snippet) {
  snippet.name = method.name->text();
  snippet.signature = signatureOf(method);
  Emitted emitted;
  TRY(withBackend(thread, [&](Backend& backend) {
    emitted.error = tryInChild([&] { return findMistake(backend, snippet); });
    if (emitted.error.empty()) emitted = compileStandAlone(backend, snippet);
  }));

  auto* defined = method.holder->lifetime->make<DefinedSnippet>(0);
  if (defined == nullptr) return thread.raise(Error::OutOfMemory, "Java heap space");
  Placement placed = emitted.error.empty() ? place(emitted.image) : Placement{.error = emitted.error};
  if (placed.entry == nullptr) {
    placed.error.erase(placed.error.find_last_not_of(" \n") + 1);
    return thread.raise(Error::IllegalArgument, "snippet {}: {}", snippet.name, placed.error);
  }
  defined->memory = placed.memory;
  defined->standAlone = reinterpret_cast<Entry>(placed.entry);
  flushMachineCode(placed.memory);
  publishMachineCode();
  for (const char letter : snippet.signature) {
    if (lanesOf(letter) != 0) defined->boxes[letter] = TRY(layoutOf(thread, *method.holder->loader, letter));
  }
  defined->snippet = std::move(snippet);
  defined->digest = digestOf(*defined);
  // It may keep the address that it is given.
  if (defined->snippet.signature.find(descriptorLetter(BasicType::Reference)) != std::string::npos) heap::pinAll();
  defined->bind(method);
  if (settings.printSnippets) {
    printTo(stdout, "Snippet {}, stand-alone:\n{}", defined->snippet.name, emitted.listing);
    std::fflush(stdout);
  }
  return {};
}

}  // namespace thresher::shark
