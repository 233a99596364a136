#include "test/unit/Catch.h"
#include "vm/support/Symbol.h"

#include <array>
#include <memory>
#include <string>
#include <thread>
#include <vector>

using namespace thresher;

TEST_CASE("Equal texts are one symbol") {
  CHECK(SymbolOwner().find("a text that only this test has") == nullptr);
  const Symbol* symbol = Symbol::intern("a text that only this test has");
  CHECK(SymbolOwner().find(std::string(symbol->cString())) == symbol);
  CHECK(Symbol::intern("a text that only this test") != symbol);
  CHECK(Symbol::intern("")->text().empty());
}

TEST_CASE("An unlisted symbol leaves nothing in the table") {
  std::pmr::monotonic_buffer_resource memory;
  CHECK(Symbol::unlisted("a name that is never listed", memory)->text() == "a name that is never listed");
  CHECK(SymbolOwner().find("a name that is never listed") == nullptr);
}

TEST_CASE("Threads agree on symbols while the table grows") {
  constexpr int count = 150'000;
  std::array<std::vector<const Symbol*>, 2> seen;
  const auto internAll = [](std::vector<const Symbol*>& symbols) {
    for (int i = 0; i < count; i++) symbols.push_back(Symbol::intern("symbol" + std::to_string(i)));
  };
  std::thread other(internAll, std::ref(seen[1]));
  internAll(seen[0]);
  other.join();
  CHECK(bool{seen[0] == seen[1]});
  CHECK(SymbolOwner().find("symbol0") == seen[0].front());
  CHECK(seen[0].back()->text() == "symbol149999");
}

TEST_CASE("A symbol dies with the last of its owners") {
  constexpr std::string_view text = "(La/descriptor/of/unloaded/Classes;)V";
  auto first = std::make_unique<SymbolOwner>();
  const Symbol* symbol = first->intern(text);
  {
    SymbolOwner second;
    CHECK(second.find(text) == symbol);
    CHECK(second.intern(text) == symbol);
    first = nullptr;
    CHECK(SymbolOwner().find(text) == symbol);
    CHECK(symbol->text() == text);
  }
  CHECK(SymbolOwner().find(text) == nullptr);
}

TEST_CASE("An owned symbol that becomes permanent is the same symbol") {
  constexpr std::string_view text = "a name that a built-in loader comes to use";
  const Symbol* symbol = nullptr;
  {
    SymbolOwner owner;
    symbol = owner.intern(text);
    CHECK(Symbol::intern(text) == symbol);
  }
  CHECK(SymbolOwner().find(text) == symbol);
}
