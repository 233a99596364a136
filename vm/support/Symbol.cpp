#include "vm/support/Symbol.h"

#include <atomic>
#include <cstring>
#include <functional>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <new>
#include <unordered_map>
#include <vector>

#include "vm/support/BriefMutex.h"

namespace thresher {

// The permanent symbols are found by open addressing, in an array that is at most half full. None is ever removed, so a
// look-up takes no lock: a slot changes once, from null to its symbol, and an outgrown array stays readable. Those of
// unloadable classes are reference-counted in a map of their own.
class SymbolTable {
 public:
  static SymbolTable& instance() {
    static auto* table = new SymbolTable;
    return *table;
  }

  static uint32_t hashOf(std::string_view text) { return static_cast<uint32_t>(std::hash<std::string_view>{}(text)); }

  static const Symbol* make(std::string_view text, uint32_t hash, std::pmr::memory_resource& arena) {
    const Layout layout(text);
    auto* memory = static_cast<char*>(arena.allocate(layout.size, layout.alignment));
    if (layout.prefix != 0) new (memory) Symbol::Signatures{};
    memory += layout.prefix;
    text.copy(memory + sizeof(Symbol), text.size());
    memory[sizeof(Symbol) + text.size()] = '\0';
    return new (memory) Symbol(hash, static_cast<uint32_t>(text.size()));
  }

  [[nodiscard]] const Symbol* find(std::string_view text, uint32_t hash) const {
    return probe(*current_.load(std::memory_order_acquire), text, hash).symbol;
  }

  void addAll(std::span<Symbol::Request> requests) {
    const Slots& slots = *current_.load(std::memory_order_acquire);
    const size_t mask = slots.size() - 1;
    for (Symbol::Request& request : requests) {
      request.hash = hashOf(request.text);
      __builtin_prefetch(&slots[request.hash & mask]);
    }
    for (const Symbol::Request& request : requests)
      __builtin_prefetch(slots[request.hash & mask].load(std::memory_order_relaxed));
    for (const Symbol::Request& request : requests) *request.result = probe(slots, request.text, request.hash).symbol;
    const std::scoped_lock lock(mutex_);
    for (const Symbol::Request& request : requests) {
      if (*request.result == nullptr) *request.result = addLocked(request.text, request.hash);
    }
  }

  const Symbol* add(std::string_view text, uint32_t hash) {
    const std::scoped_lock lock(mutex_);
    return addLocked(text, hash);
  }

  // Adds the symbol to `held` unless it is permanent. Null if there is no symbol, and none is to be made.
  const Symbol* hold(std::string_view text, bool mayMake, std::vector<const Symbol*>& held) {
    const uint32_t hash = hashOf(text);
    if (const Symbol* permanent = find(text, hash)) return permanent;
    const std::scoped_lock lock(mutex_);
    if (const Symbol* permanent = find(text, hash)) return permanent;
    auto entry = unloadables_.find(Key{text, hash});
    if (entry == unloadables_.end()) {
      if (!mayMake) return nullptr;
      entry = unloadables_.try_emplace(make(text, hash, *std::pmr::new_delete_resource())).first;
    }
    entry->second++;
    return held.emplace_back(entry->first);
  }

  void release(std::span<const Symbol* const> held) {
    const std::scoped_lock lock(mutex_);
    for (const Symbol* symbol : held) {
      const auto entry = unloadables_.find(symbol);
      // It may have become permanent since.
      if (entry == unloadables_.end() || --entry->second != 0) continue;
      unloadables_.erase(entry);
      const Layout layout(symbol->text());
      std::pmr::new_delete_resource()->deallocate(reinterpret_cast<char*>(const_cast<Symbol*>(symbol)) - layout.prefix,
                                                  layout.size, layout.alignment);
    }
  }

  void trim(std::vector<const Symbol*>& held) {
    const std::scoped_lock lock(mutex_);
    held.shrink_to_fit();
  }

 private:
  struct Layout {
    explicit Layout(std::string_view text)
        : prefix(text.starts_with('(') ? sizeof(Symbol::Signatures) : 0),
          size(prefix + sizeof(Symbol) + text.size() + 1),
          alignment(prefix != 0 ? alignof(Symbol::Signatures) : alignof(Symbol)) {}

    size_t prefix;
    size_t size;
    size_t alignment;
  };

  // What an unloadable symbol is found by.
  struct Key {
    struct Hash {
      using is_transparent = void;
      size_t operator()(const Key& key) const noexcept { return key.hash; }
    };
    struct Equal {
      using is_transparent = void;
      bool operator()(const Key& a, const Key& b) const { return a.hash == b.hash && a.text == b.text; }
    };

    Key(std::string_view text, uint32_t hash) : text(text), hash(hash) {}
    Key(const Symbol* symbol) noexcept : text(symbol->text()), hash(symbol->hash()) {}

    std::string_view text;
    uint32_t hash;
  };

  using Slots = std::vector<std::atomic<const Symbol*>>;
  // Room for all that a boot interns.
  static constexpr size_t initialSlots = size_t{1} << 17;
  static constexpr size_t initialArenaBytes = size_t{2} << 20;

  struct Place {
    size_t index;
    const Symbol* symbol;  // null if the slot is where the text would go
  };

  SymbolTable() { publish(std::make_unique<Slots>(initialSlots)); }

  static Place probe(const Slots& slots, std::string_view text, uint32_t hash) {
    const size_t mask = slots.size() - 1;
    for (size_t index = hash & mask;; index = (index + 1) & mask) {
      const Symbol* symbol = slots[index].load(std::memory_order_acquire);
      if (symbol == nullptr || (symbol->hash() == hash && symbol->text() == text)) return {index, symbol};
    }
  }

  const Symbol* addLocked(std::string_view text, uint32_t hash) {
    Slots& slots = *generations_.back();
    const Place place = probe(slots, text, hash);
    if (place.symbol != nullptr) return place.symbol;

    const auto unloadable = unloadables_.empty() ? unloadables_.end() : unloadables_.find(Key{text, hash});
    const Symbol* symbol =
        unloadable == unloadables_.end() ? make(text, hash, arena_) : unloadables_.extract(unloadable).key();
    slots[place.index].store(symbol, std::memory_order_release);
    if (++count_ * 2 > slots.size()) grow();
    return symbol;
  }

  void grow() {
    auto larger = std::make_unique<Slots>(generations_.back()->size() * 2);
    for (const auto& slot : *generations_.back()) {
      const Symbol* symbol = slot.load(std::memory_order_relaxed);
      if (symbol == nullptr) continue;
      (*larger)[probe(*larger, symbol->text(), symbol->hash()).index].store(symbol, std::memory_order_relaxed);
    }
    publish(std::move(larger));
  }

  void publish(std::unique_ptr<Slots> slots) {
    generations_.push_back(std::move(slots));
    current_.store(generations_.back().get(), std::memory_order_release);
  }

  std::atomic<const Slots*> current_{nullptr};
  BriefMutex mutex_;  // guards the rest
  std::vector<std::unique_ptr<Slots>> generations_;
  std::pmr::monotonic_buffer_resource arena_{initialArenaBytes};
  size_t count_ = 0;
  std::unordered_map<const Symbol*, size_t, Key::Hash, Key::Equal> unloadables_;  // with how often each is held
};

const Symbol* Symbol::intern(std::string_view text) {
  SymbolTable& table = SymbolTable::instance();
  const uint32_t hash = SymbolTable::hashOf(text);
  const Symbol* symbol = table.find(text, hash);
  return symbol != nullptr ? symbol : table.add(text, hash);
}

void Symbol::internAll(std::span<Request> requests) { SymbolTable::instance().addAll(requests); }

const Symbol* Symbol::unlisted(std::string_view text, std::pmr::memory_resource& memory) {
  return SymbolTable::make(text, SymbolTable::hashOf(text), memory);
}

const Symbol* SymbolOwner::intern(std::string_view text) { return SymbolTable::instance().hold(text, true, held_); }

void SymbolOwner::internAll(std::span<Symbol::Request> requests) {
  for (const Symbol::Request& request : requests) *request.result = intern(request.text);
  SymbolTable::instance().trim(held_);
}

const Symbol* SymbolOwner::find(std::string_view text) { return SymbolTable::instance().hold(text, false, held_); }

void SymbolOwner::release() { SymbolTable::instance().release(held_); }

}  // namespace thresher
