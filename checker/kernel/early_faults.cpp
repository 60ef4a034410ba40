// Ever longer openings of the kernel are summarised, and asked what one work-item can do wrong alone. Preconditions
// have not been inferred yet, so a doubt counts only if the first work-item meets it whatever the sizes and arguments.
#include "checker/kernel/early_faults.h"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "checker/prover/obligations.h"
#include "checker/summary/summarise.h"

namespace clverify::checker {
namespace {

constexpr size_t kLongKernel = 10'000;  // instructions, with every call inlined
constexpr size_t kOpenings[] = {500, 4'000};

size_t count_instructions(const ir::Function& kernel) {
  size_t count = 0;
  for (const ir::Block& block : kernel.blocks) count += block.instructions.size();
  return count;
}

void keep_first_work_item(summary::SummarisedLaunch& opening) {
  smt::Terms& terms = opening.launch->context.terms;
  for (const smt::Term id : opening.launch->self.variables)
    opening.summary.facts.push_back({.condition = terms.eq(id, terms.constant(64, 0))});
}

// Whether, for the first work-item, it depends on nothing but memory and loop counters.
bool needs_only_contents(const prover::Doubt& doubt) {
  const summary::SymbolicLaunch& launch = *doubt.subject->launch;
  smt::Terms& terms = launch.context.terms;
  std::set<smt::Term> counters;
  for (const summary::Loop& loop : doubt.subject->summary.loops) counters.insert(loop.counter);
  std::vector<smt::Term> of_launch;
  for (const summary::Fact& fact : launch.facts) summary::split_conjuncts(terms, fact.condition, of_launch);

  smt::Substitution to_first = launch.to_first();
  std::vector<smt::Term> own;
  for (const smt::Term conjunct : doubt.conjuncts) {
    if (std::find(of_launch.begin(), of_launch.end(), conjunct) == of_launch.end())
      own.push_back(terms.substitute(conjunct, to_first));
  }
  for (const smt::Term part : terms.subterms(own)) {
    const smt::Node& node = terms.node(part);
    if (node.kind == smt::NodeKind::Symbol && node.operands.empty() && !counters.contains(part)) return false;
  }
  return true;
}

}  // namespace

bool find_early_fault(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                      const semantics::Grid& sizes, const Settings& settings, std::vector<smt::Term> facts,
                      const prover::Judge& judge) {
  if (count_instructions(*launch.kernel) < kLongKernel) return false;
  const prover::Judge judge_inexcusable = [&](const prover::Doubt& doubt) {
    return needs_only_contents(doubt) && judge(doubt);
  };
  semantics::Grid grid = sizes;
  grid.sub_group_size = semantics::Value::of(prover::sub_group_sizes_for(launch, settings).front());
  const summary::Options options{summary::Detail::Values, std::move(facts), {}};
  std::vector<prover::Doubt> confirmed;
  std::set<prover::Topic> failed;
  try {
    for (const size_t length : kOpenings) {
      auto opening = std::make_shared<summary::SummarisedLaunch>(
          summary::summarise_opening(context, solver, launch, grid, options, length));
      keep_first_work_item(*opening);
      prover::Inquiry inquiry(solver, std::move(opening), settings.kinds, judge_inexcusable, confirmed, failed);
      prover::check_faults(inquiry, prover::clusters_of(context.terms, inquiry.summary));
      inquiry.judge_waiting();
      if (!confirmed.empty()) return true;
    }
  } catch (const Unsupported&) {
    return false;  // the prover names the construct
  }
  return false;
}

}  // namespace clverify::checker
