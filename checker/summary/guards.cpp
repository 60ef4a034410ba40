// A join first undoes branches whose two arms have both arrived, so the code after an `if` has its old guard back.
// What is left becomes one disjunction, which remembers its parts in case their other arms arrive later.
#include "checker/summary/guards.h"

#include <algorithm>

#include "smt/rewrite/rewrites.h"
#include "smt/slices.h"

namespace clverify::checker::summary {

using smt::Term;

void split_conjuncts(smt::Terms& terms, Term condition, std::vector<Term>& conjuncts) {
  const std::vector<Term> parts = smt::flatten_conjuncts(terms, {&condition, 1});
  conjuncts.insert(conjuncts.end(), parts.begin(), parts.end());
}

GuardId Guards::extend(GuardId guard, Term condition) {
  if (terms_->is_true(condition)) return guard;
  const auto [found, is_new] = children_.try_emplace({guard, condition}, static_cast<GuardId>(nodes_.size()));
  if (is_new) nodes_.push_back({guard, condition, nodes_[guard].depth + 1, {}});
  return found->second;
}

GuardId Guards::common(GuardId a, GuardId b) const {
  while (a != b) {
    GuardId& deeper = nodes_[a].depth > nodes_[b].depth ? a : b;
    deeper = nodes_[deeper].parent;
  }
  return a;
}

bool Guards::are_arms(GuardId a, GuardId b) const {
  return a != kAlways && b != kAlways && nodes_[a].parent == nodes_[b].parent &&
         (smt::are_opposite(*terms_, nodes_[a].condition, nodes_[b].condition) ||
          terms_->negate(nodes_[a].condition) == nodes_[b].condition);
}

bool Guards::excludes(GuardId a, GuardId b) const {
  const GuardId shared = common(a, b);
  if (a == shared || b == shared) return false;
  while (nodes_[a].parent != shared) a = nodes_[a].parent;
  while (nodes_[b].parent != shared) b = nodes_[b].parent;
  return are_arms(a, b);
}

std::vector<GuardId> Guards::without_complements(std::vector<GuardId> alternatives) const {
  std::sort(alternatives.begin(), alternatives.end());
  std::vector<GuardId> kept;
  for (auto next = alternatives.rbegin(); next != alternatives.rend(); ++next) {
    GuardId guard = *next;
    for (;;) {
      const auto arm = std::find_if(kept.begin(), kept.end(), [&](GuardId other) { return are_arms(guard, other); });
      if (arm == kept.end()) break;
      kept.erase(arm);
      guard = nodes_[guard].parent;
    }
    kept.push_back(guard);
  }
  return kept;
}

Term Guards::any_of(std::span<const GuardId> alternatives, GuardId given) const {
  Term any = terms_->truth(false);
  for (const GuardId guard : alternatives) any = terms_->either(any, condition(guard, given));
  return any;
}

GuardId Guards::join(std::span<const GuardId> alternatives) {
  constexpr size_t kMaxParts = 64;
  const std::vector<GuardId> direct = without_complements({alternatives.begin(), alternatives.end()});
  if (direct.size() == 1) return direct[0];
  std::vector<GuardId> parts;
  for (const GuardId guard : direct) {
    const std::vector<GuardId>& own = nodes_[guard].parts;
    parts.insert(parts.end(), own.begin(), own.end());
    if (own.empty()) parts.push_back(guard);
  }
  parts = without_complements(std::move(parts));
  if (parts.size() == 1) return parts[0];

  const std::vector<GuardId>& fewest = parts.size() < direct.size() ? parts : direct;
  GuardId shared = fewest[0];
  for (const GuardId guard : fewest) shared = common(shared, guard);
  const size_t known = nodes_.size();
  const GuardId joined = extend(shared, any_of(fewest, shared));
  if (joined >= known && parts.size() <= kMaxParts) nodes_[joined].parts = std::move(parts);
  return joined;
}

std::vector<Term> Guards::conjuncts(GuardId guard, GuardId given) const {
  std::vector<Term> conditions;
  for (const GuardId shared = common(guard, given); guard != shared; guard = nodes_[guard].parent) {
    conditions.push_back(nodes_[guard].condition);
  }
  std::vector<Term> result;
  for (auto next = conditions.rbegin(); next != conditions.rend(); ++next) split_conjuncts(*terms_, *next, result);
  return result;
}

Term Guards::condition(GuardId guard, GuardId given) const {
  Term all = terms_->truth(true);
  for (const GuardId shared = common(guard, given); guard != shared; guard = nodes_[guard].parent) {
    all = terms_->both(nodes_[guard].condition, all);
  }
  return all;
}

}  // namespace clverify::checker::summary
