#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "shark/remote/Address.h"
#include "shark/remote/Encoding.h"
#include "shark/remote/SharedKey.h"
#include "test/unit/Catch.h"
#include "test/unit/SampleGraph.h"

namespace thresher::test {
namespace {

using Catch::Contains;
using shark::remote::Address;
using shark::remote::SharedKey;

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

TEST_CASE("A request whose graph does not verify is refused") {
  using namespace shark::remote;
  shark::Graph graph;
  buildSwitchOfFmas(graph, 8);
  // One arm returns what another computes.
  graph.blocks[1]->nodes.back()->inputs[0] = graph.blocks[2]->nodes.front();
  Request request;
  CHECK_THROWS_WITH(decodeRequest(encodeRequest({"amd64", ""}, {}, graph).bytes, request),
                    Contains("not defined on every path"));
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

}  // namespace
}  // namespace thresher::test
