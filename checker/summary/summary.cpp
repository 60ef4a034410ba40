#include "checker/summary/summary.h"

#include <algorithm>

namespace clverify::checker::summary {

using smt::Term;

bool fences(const ir::Sync& sync, Region region) {
  if (region == kLocalMemory) return sync.fences_local;
  return region == kGlobalMemory ? sync.fences_global : region == kImageMemory && sync.fences_images;
}

bool Access::is_addition() const {
  const auto op = instruction->as<ir::AtomicOp>();
  return is_atomic() && (op == ir::AtomicOp::Add || op == ir::AtomicOp::Sub);
}

std::vector<LoopId> Summary::loops_around(LoopId innermost) const {
  std::vector<LoopId> around;
  for (LoopId loop = innermost; loop != ir::kNone; loop = loops[loop].parent) around.push_back(loop);
  std::reverse(around.begin(), around.end());
  return around;
}

std::vector<Term> Summary::conditions(smt::Terms& terms, const Event& event, std::span<const Term> subjects) const {
  std::vector<Term> known = guards.conjuncts(event.guard);
  const std::vector<LoopId> around = loops_around(event.loop);
  for (const LoopId id : around) {
    const Loop& loop = loops[id];
    if (loop.reached == Term::None || (loop.is_exact && guards.implies(event.guard, loop.latch))) continue;
    split_conjuncts(terms, loop.reached, known);
  }

  std::vector<const Fact*> waiting;
  const auto admit = [&](const Fact& fact) {
    split_conjuncts(terms, terms.implies(guards.condition(fact.guard, event.guard), fact.condition), known);
  };
  for (const Fact& fact : facts) {
    const bool is_in_scope = fact.loop == ir::kNone || std::count(around.begin(), around.end(), fact.loop) != 0;
    if (fact.position > event.position || !is_in_scope) continue;
    if (fact.about == Term::None) {
      admit(fact);
    } else {
      waiting.push_back(&fact);
    }
  }
  std::vector<Term> news(subjects.begin(), subjects.end());
  for (size_t seen = 0; !waiting.empty() && (seen < known.size() || !news.empty()); news.clear()) {
    news.insert(news.end(), known.begin() + static_cast<ptrdiff_t>(seen), known.end());
    seen = known.size();
    const std::vector<Term> mentioned = terms.subterms(news);
    std::erase_if(waiting, [&](const Fact* fact) {
      const bool matters = std::binary_search(mentioned.begin(), mentioned.end(), fact->about);
      if (matters) admit(*fact);
      return matters;
    });
  }
  std::sort(known.begin(), known.end());
  known.erase(std::unique(known.begin(), known.end()), known.end());
  return known;
}

}  // namespace clverify::checker::summary
