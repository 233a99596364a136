#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>

#include "shark/ir/Fingerprint.h"
#include "shark/remote/Address.h"
#include "shark/remote/Encoding.h"
#include "shark/remote/SharedKey.h"
#include "shark/support/Placement.h"
#include "vm/code/Code.h"
#include "vm/code/MachineCode.h"

namespace thresher::test {
namespace {

using Catch::Contains;
using shark::remote::Address;
using shark::remote::SharedKey;

// For a word n and a double x: floor(fma(x, x, n + 0.37)) for n below 12, by a switch of constants, or else x.
void buildSwitchOfFmas(shark::Graph& graph, uint32_t wordSize) {
  using namespace shark;
  constexpr int arms = 12;
  const auto add = [&](Block* block, Node node) {
    node.block = block;
    return block->nodes.emplace_back(graph.newNode(std::move(node)));
  };
  graph.name = "subject";
  graph.layout = {.wordSize = wordSize, .codeSlots = 16};
  Block* entry = graph.blocks.front();
  Node* key = add(entry, {.op = Op::Parameter, .type = Type::Int});
  Node* x = add(entry, {.op = Op::Parameter, .type = Type::Double, .value = wordArguments});
  add(entry, {.op = Op::Switch, .inputs = {key}});
  for (int i = 0; i <= arms; i++) {
    Block* arm = entry->successors.emplace_back(graph.newBlock());
    arm->predecessors.push_back(entry);
    Node* result = x;
    if (i < arms) {
      entry->keys.push_back(i);
      Node* addend = graph.constant(Type::Double, std::bit_cast<int64_t>(i + 0.37));
      result = add(arm, {.op = Op::FusedMultiplyAdd, .type = Type::Double, .inputs = {x, x, addend}});
      result = add(arm, {.op = Op::Floor, .type = Type::Double, .inputs = {result}});
    }
    add(arm, {.op = Op::Return, .inputs = {result}});
  }
  graph.orderBlocks();
}

TEST_CASE("A request is the same whatever its name and its nodes' numbers, and survives decoding") {
  using namespace shark::remote;
  shark::Graph graph;
  shark::Graph renumbered;
  renumbered.newNode({});
  renumbered.newBlock();
  buildSwitchOfFmas(graph, 4);
  buildSwitchOfFmas(renumbered, 4);
  renumbered.name = "another";
  const auto identity = [](const shark::Graph& subject, const shark::BackendOptions& options) {
    const auto [bytes, significant] = encodeRequest({"armhf", ""}, options, subject);
    return bytes.substr(0, significant);
  };
  CHECK(identity(graph, {}) == identity(renumbered, {}));
  CHECK(identity(graph, {}) != identity(graph, {.optimizes = false}));
  CHECK(identity(graph, {.printsLlvm = true}) != identity(renumbered, {.printsLlvm = true}));

  const std::string bytes = encodeRequest({"armhf", "cortex-a7"}, {.unrolls = false}, graph).bytes;
  Request request;
  decodeRequest(bytes, request);
  CHECK(request.graph.blocks.size() == graph.blocks.size());
  CHECK(encodeRequest(request.processor, request.options, request.graph).bytes == bytes);
  for (size_t size = 0; size < bytes.size(); size += 37) {
    Request cut;
    CHECK_THROWS(decodeRequest(bytes.substr(0, size), cut));
  }
}

TEST_CASE("A sealed message opens only whole, with its key, kind and name") {
  using Kind = SharedKey::Kind;
  const SharedKey key("sixteen letters!");
  const std::string sealed = key.seal(Kind::Result, "name", "code");
  CHECK(key.open(Kind::Result, "name", sealed) == "code");
  CHECK(!SharedKey("sixteen letters?").open(Kind::Result, "name", sealed));
  CHECK(!key.open(Kind::Cached, "name", sealed));
  CHECK(!key.open(Kind::Result, "other", sealed));
  CHECK(!key.open(Kind::Result, "namec", sealed.substr(0, sealed.size() - 4) + "ode"));
  for (size_t i = 0; i < sealed.size(); i++) {
    std::string changed = sealed;
    changed[i] ^= 1;
    CHECK(!key.open(Kind::Result, "name", changed));
    CHECK(!key.open(Kind::Result, "name", sealed.substr(0, i)));
  }
}

TEST_CASE("A key file is the same as an editor saves it, and a poor one is refused") {
  namespace fs = std::filesystem;
  const fs::path path = fs::temp_directory_path() / ("thresher-key-" + std::to_string(getpid()));
  const auto read = [&](const std::string& text, fs::perms permissions = fs::perms::owner_all) {
    std::ofstream(path, std::ios::binary) << text;
    fs::permissions(path, permissions);
    return SharedKey::read(path).nameOf("");
  };
  CHECK(read("\xef\xbb\xbf sixteen letters! \r\n\r\n") == SharedKey("sixteen letters!").nameOf(""));
  CHECK_THROWS_WITH(read(" \n"), Contains("fewer than 16"));
  CHECK_THROWS_WITH(read("\xff\xfe" + std::string(40, 'k')), Contains("UTF-16"));
  CHECK_THROWS_WITH(read(std::string(5000, 'k')), Contains("longer than"));
  CHECK_THROWS_WITH(read("sixteen letters!", fs::perms::owner_all | fs::perms::others_read), Contains("chmod"));
  fs::remove(path);
  CHECK_THROWS_WITH(SharedKey::read(path), Contains("No such file"));
}

TEST_CASE("A server's address is taken apart, or refused with the reason") {
  const Address full = Address::parse("redis://shark@cache.example:7000/3");
  CHECK((full.user == "shark" && full.host == "cache.example" && full.port == 7000 && full.database == "3"));
  const Address bare = Address::parse("redis://[::1]/");
  CHECK((bare.user.empty() && bare.host == "::1" && bare.port == 6379 && bare.database.empty()));
  CHECK(Address::parse("unix:///run/redis.sock").socket == "/run/redis.sock");
  for (const char* url : {"", "cache.example", "redis://", "redis://a b", "redis://a:b", "redis://a/b", "unix://"})
    CHECK_THROWS_WITH(Address::parse(url), Contains("is not redis://"));
  CHECK_THROWS_WITH(Address::parse("redis://a:65536"), Contains("port"));
  CHECK_THROWS_WITH(Address::parse("rediss://a"), Contains("TLS"));
  CHECK_THROWS_WITH(Address::parse("redis://:s/e@cret@a"), Contains("REDISCLI_AUTH") && !Contains("cret"));
}

TEST_CASE("An image is placed with its fixups applied, or refused") {
  using shark::Fixup;
  constexpr uint32_t word = sizeof(uintptr_t);
  shark::Image image{std::vector<uint8_t>(1 + (3 * word)), 1};
  image.fixups = {{1}, {1 + word, Fixup::Kind::Function, "getpid"}, {1 + (2 * word), Fixup::Kind::Distance, "getpid"}};
  const uintptr_t addend = 5;
  for (const Fixup& fixup : image.fixups) std::memcpy(&image.bytes[fixup.offset], &addend, word);
  const shark::Placement placed = shark::place(image);
  REQUIRE(placed.entry == &placed.memory[1]);
  std::array<uintptr_t, 3> words{};
  std::memcpy(words.data(), placed.entry, sizeof words);
  const auto base = reinterpret_cast<uintptr_t>(placed.memory.data());
  const auto function = reinterpret_cast<uintptr_t>(dlsym(RTLD_DEFAULT, "getpid"));
  CHECK(words == std::array{base + addend, function + addend, function - base + addend});

  CHECK(shark::place({}).entry == nullptr);
  CHECK(shark::place({image.bytes, 0, {{2 + (2 * word)}}}).entry == nullptr);
  CHECK(shark::place({image.bytes, 0, {{UINT32_MAX}}}).entry == nullptr);
  CHECK_THAT(shark::place({image.bytes, 0, {{0, Fixup::Kind::Function, "nonesuch"}}}).error, Contains("nonesuch"));
}

#ifdef THRESHER_BACKEND
shark::Emitted compileSwitchOfFmas(const std::string& target, uint32_t wordSize, const shark::BackendOptions& options) {
  void* library = dlopen(THRESHER_BACKEND, RTLD_LAZY | RTLD_LOCAL);
  REQUIRE(library != nullptr);
  auto* create = reinterpret_cast<shark::CreateBackend*>(dlsym(library, shark::createBackendSymbol));
  std::string error;
  CHECK(create("another build's", {target, ""}, error) == nullptr);
  const std::unique_ptr<shark::Backend> backend(create(shark::backendFingerprint(), {target, ""}, error));
  REQUIRE(backend != nullptr);
  shark::Graph graph;
  buildSwitchOfFmas(graph, wordSize);
  return backend->compile(graph, options);
}

TEST_CASE("The back end links for every target") {
  const std::string target = GENERATE("amd64", "arm64", "armhf", "i386", "mips64el", "ppc64el", "s390x");
  const bool optimizes = GENERATE(false, true);
  const bool isWalkable = GENERATE(false, true);
  CAPTURE(target, optimizes, isWalkable);
  const shark::Emitted emitted =
      compileSwitchOfFmas(target, target == "armhf" || target == "i386" ? 4 : 8,
                          {.optimizes = optimizes, .keepsFramePointer = isWalkable, .describesFrames = isWalkable});
  REQUIRE_THAT(emitted.error, Catch::Equals(""));
  const bool callsFloor = std::ranges::count(emitted.image.fixups, "floor", &shark::Fixup::function) != 0;
  CHECK(callsFloor == (target != "arm64" && target != "ppc64el" && target != "s390x"));
  CHECK((emitted.image.unwindSize != 0) == (isWalkable && target != "armhf"));
}

TEST_CASE("An image runs at any place in a page") {
  const shark::Emitted emitted =
      compileSwitchOfFmas(THRESHER_TARGET, sizeof(void*), {.optimizes = GENERATE(false, true)});
  REQUIRE_THAT(emitted.error, Catch::Equals(""));
  for (Word n = 0; n < 70; n++) {
    allocateMachineCode(machineCodeAlignment * (1 + (n % 2)));
    const shark::Placement placed = shark::place(emitted.image);
    REQUIRE(placed.entry != nullptr);
    publishMachineCode(placed.memory);
    std::array<void*, 2> code{};
    const Slot result = reinterpret_cast<Entry>(placed.entry)(nullptr, reinterpret_cast<Code*>(code.data()), n % 13, 0,
                                                              0, 0, 2.5, 0, 0, 0);
    CHECK(fromSlot<double>(result) == (n % 13 == 12 ? 2.5 : 6 + (n % 13)));
  }
}
#endif

}  // namespace
}  // namespace thresher::test
