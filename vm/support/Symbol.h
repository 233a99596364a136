// Names and descriptors, in modified UTF-8. Equal texts are one Symbol, so pointers compare.
//
// A symbol is permanent once Symbol::intern has given it. Any other lives for as long as some SymbolOwner holds it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

namespace thresher {

struct Signature;

class Symbol {
 public:
  struct Request {
    std::string_view text;
    const Symbol** result;
    uint32_t hash = 0;  // for internAll's own use
  };
  // Without and with a receiver.
  using Signatures = std::array<std::atomic<const Signature*>, 2>;

  // Thread-safe.
  static const Symbol* intern(std::string_view text);
  // Quicker than one at a time, since the misses of the processor's cache overlap.
  static void internAll(std::span<Request> requests);
  // A symbol that equals no other and dies with `memory`, for a name that nothing may look up.
  static const Symbol* unlisted(std::string_view text, std::pmr::memory_resource& memory);

  [[nodiscard]] std::string_view text() const { return {cString(), length_}; }
  [[nodiscard]] const char* cString() const { return reinterpret_cast<const char*>(this + 1); }
  // Depends on the text alone: the same in every run.
  [[nodiscard]] uint32_t hash() const { return hash_; }
  // For Signature::of. They stand in front of a symbol that starts with a parenthesis, and no other has them.
  [[nodiscard]] Signatures& signatures() const { return reinterpret_cast<Signatures*>(const_cast<Symbol*>(this))[-1]; }

 private:
  friend class SymbolTable;
  Symbol(uint32_t hash, uint32_t length) : hash_(hash), length_(length) {}

  uint32_t hash_;
  uint32_t length_;  // the text follows, with a terminating zero
};

// Keeps the symbols that it has given alive until it is destroyed. Thread-safe.
class SymbolOwner {
 public:
  SymbolOwner() = default;
  SymbolOwner(const SymbolOwner&) = delete;
  SymbolOwner& operator=(const SymbolOwner&) = delete;
  ~SymbolOwner() {
    if (!held_.empty()) release();
  }

  const Symbol* intern(std::string_view text);
  void internAll(std::span<Symbol::Request> requests);
  // Null if no symbol has the text, in which case no class or member has it as its name.
  const Symbol* find(std::string_view text);

 private:
  void release();

  std::vector<const Symbol*> held_;  // once for each time that it was given; guarded by the table's lock
};

}  // namespace thresher
