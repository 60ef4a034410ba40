// Path conditions, as a tree: each guard is its parent and one more condition.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "smt/term.h"

namespace clverify::checker::summary {

using GuardId = uint32_t;
inline constexpr GuardId kAlways = 0;

// Appends the conjuncts of a condition, leaving out those that are true.
void split_conjuncts(smt::Terms& terms, smt::Term condition, std::vector<smt::Term>& conjuncts);

class Guards {
 public:
  explicit Guards(smt::Terms& terms) : terms_(&terms), nodes_(1) {}

  GuardId extend(GuardId guard, smt::Term condition);
  GuardId join(std::span<const GuardId> alternatives);  // they exclude each other
  GuardId common(GuardId a, GuardId b) const;           // their longest shared prefix
  bool implies(GuardId guard, GuardId prefix) const { return common(guard, prefix) == prefix; }
  bool excludes(GuardId a, GuardId b) const;  // they lie in the two arms of one branch

  // What `guard` asks beyond the prefix that it shares with `given`.
  std::vector<smt::Term> conjuncts(GuardId guard, GuardId given = kAlways) const;
  smt::Term condition(GuardId guard, GuardId given = kAlways) const;

 private:
  struct Node {
    GuardId parent = kAlways;
    smt::Term condition = smt::Term::None;
    uint32_t depth = 0;
    std::vector<GuardId> parts;  // if it is a join
  };

  bool are_arms(GuardId a, GuardId b) const;
  std::vector<GuardId> without_complements(std::vector<GuardId> alternatives) const;
  smt::Term any_of(std::span<const GuardId> alternatives, GuardId given) const;

  smt::Terms* terms_;
  std::vector<Node> nodes_;
  std::map<std::pair<GuardId, smt::Term>, GuardId> children_;
};

}  // namespace clverify::checker::summary
