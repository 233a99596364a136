// Chooses among all of a compilation's calls at once, by what inlining each would gain and cost.
//
// The method is parsed twice. The first time is a survey, which inlines whatever might pay and measures each callee as
// it comes out there, pruned and folded. `choose` then puts a price on a node of the graph, the lowest at which the
// calls that are worth it fit the budget. The second parse inlines those.
//
// A callee is judged together with its own callees. Inlining it without the ones that its own code would have inlined
// turns one call into several, and that counts against it.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace thresher::shark {

class CallTree {
 public:
  using Site = uint32_t;
  static constexpr Site root = 0;

  struct Key {
    Site caller;
    uint32_t bci;
    uintptr_t callee;  // the same in each parse
    bool isHead = false;

    auto operator<=>(const Key&) const = default;
  };

  // What the parser found. Benefits are in the time of one call, for each call of the root.
  struct Measure {
    double frequency = 1;
    double benefit = 0;
    size_t nodes = 0;  // with those of its callees
    bool isOptional = true;
  };

  explicit CallTree(double leastPrice) : leastPrice_(leastPrice) {}

  // The benefit that a node must bring.
  [[nodiscard]] double price() const { return price_; }
  [[nodiscard]] bool isSurveying() const { return isSurveying_; }
  // Nothing unless the survey met the call, and has ended.
  [[nodiscard]] std::optional<bool> verdictOn(const Key& key) const;

  // Before and after a callee is parsed.
  Site enter(const Key& key);
  void leave(Site site, const Measure& measure);

  // Forgets a survey that ran out of room, so that the next is choosier.
  void restart();
  void choose(size_t budget);

 private:
  struct Call {
    Site caller = root;
    Measure measure{.frequency = 0};
    double ownNodes = 0;
    bool isExpected = false;  // its caller's own code would inline it
    bool isChosen = true;
  };

  void weigh();
  double chooseAt(double price);

  std::vector<Call> calls_{1};  // each after its caller
  std::map<Key, Site> sites_;
  double leastPrice_;
  double price_ = leastPrice_;
  bool isSurveying_ = true;
};

}  // namespace thresher::shark
