// Names and descriptors, in modified UTF-8. Equal texts are one Symbol, so pointers compare. They never die.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>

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
  // Null if nothing has interned the text: looking up a name that does not exist then leaves nothing behind.
  static const Symbol* find(std::string_view text);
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

}  // namespace thresher
