#include "checker/preconditions/liveliness.h"

#include <algorithm>

namespace clverify::checker::preconditions {

using smt::Term;

void Liveliness::watch(const prover::Doubt& doubt) {
  const summary::SymbolicLaunch& launch = *doubt.subject->launch;
  const summary::Summary& summary = doubt.subject->summary;
  const auto at_least = [&](Term count, uint64_t least) { return terms_.ule(terms_.constant(64, least), count); };
  for (const summary::Event* event : doubt.events) {
    // A later summary was made under more facts, and is the more exact.
    std::erase_if(watched_, [&](const Watched& other) {
      return other.subject != doubt.subject && other.event->instruction->block == event->instruction->block;
    });
    const auto is_alike = [&](const Watched& other) {
      return other.subject == doubt.subject && other.event->guard == event->guard && other.event->loop == event->loop;
    };
    if (std::any_of(watched_.begin(), watched_.end(), is_alike)) continue;
    const Term groups_before = terms_.add(launch.self.group[0], terms_.add(launch.self.group[1], launch.self.group[2]));
    std::vector<Term> signs{terms_.truth(true), at_least(launch.group_size(), 2), at_least(groups_before, 2)};
    for (const summary::LoopId loop : summary.loops_around(event->loop)) {
      signs.push_back(terms_.eq(summary.loops[loop].counter, terms_.constant(64, 1)));  // a later one might be a wrap
    }
    std::erase_if(signs, [this](Term sign) { return terms_.is_false(sign); });
    watched_.push_back({doubt.subject, event, summary.conditions(terms_, *event, signs), signs});
  }
}

bool Liveliness::can_hold(const Watched& watched, std::span<const Term> facts, std::span<const Term> signs) {
  const summary::SymbolicLaunch& launch = *watched.subject->launch;
  std::vector<Term> conjuncts = watched.happens;
  for (const Term fact : facts) conjuncts.push_back(launch.bound(launch.context.value_of(fact), 1));
  conjuncts.insert(conjuncts.end(), signs.begin(), signs.end());
  return solver_.check(conjuncts, smt::Effort::Cheap).result != smt::Satisfiability::Unsatisfiable;
}

bool Liveliness::survives(std::span<const Term> accepted, std::span<const Term> proposed) {
  std::vector<Term> both(accepted.begin(), accepted.end());
  both.insert(both.end(), proposed.begin(), proposed.end());
  return std::all_of(watched_.begin(), watched_.end(), [&](const Watched& watched) {
    const auto& signs = watched.signs_of_life;
    return can_hold(watched, both, signs) || std::all_of(signs.begin(), signs.end(), [&](const Term& sign) {
             return can_hold(watched, both, {&sign, 1}) || !can_hold(watched, accepted, {&sign, 1});
           });
  });
}

}  // namespace clverify::checker::preconditions
