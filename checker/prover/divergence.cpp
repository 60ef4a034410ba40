// If one work-item comes to a barrier and another of its group does not, there is a first place where they part. Both
// are then at the header of one of the barrier's loops, or at the start, in the same iteration, and either only one
// goes on toward the barrier, or only one goes on to the next iteration. Each of those is one question. Most are never
// asked, since a condition that mentions no local id is the same for both.
#include <utility>

#include "checker/prover/obligations.h"
#include "checker/prover/pair.h"
#include "semantics/collectives.h"

namespace clverify::checker::prover {
namespace {

using smt::Term;
using summary::Action;
using summary::Event;
using summary::Loop;

class DivergenceCheck {
 public:
  explicit DivergenceCheck(Inquiry& inquiry)
      : inquiry_(inquiry),
        summary_(inquiry.summary),
        terms_(inquiry.terms),
        pair_(inquiry.launch, inquiry.summary, Relation::SameGroup, true) {}

  void check(const Action& meeting) {
    Event header{nullptr, summary::kAlways, ir::kNone, meeting.position};
    for (const summary::LoopId id : summary_.loops_around(meeting.loop)) {
      const Loop& loop = summary_.loops[id];
      check_branches(meeting, header, loop.entry);
      header = {nullptr, loop.header, id, meeting.position};
      check_iterations(meeting, id);
    }
    check_branches(meeting, header, meeting.guard);
    check_arguments(meeting);
  }

 private:
  void check_branches(const Action& meeting, const Event& header, summary::GuardId target) {
    const Term goes_on = summary_.guards.condition(target, header.guard);
    if (pair_.second(goes_on) == goes_on) return;
    std::vector<Term> conjuncts = summary_.conditions(terms_, meeting);
    pair_.append_second(summary_.conditions(terms_, header, std::array{goes_on}), conjuncts);
    conjuncts.push_back(terms_.negate(pair_.second(goes_on)));
    examine(meeting, std::move(conjuncts));
  }

  void check_iterations(const Action& meeting, summary::LoopId id) {
    const Loop& loop = summary_.loops[id];
    if (pair_.second(loop.continues) == loop.continues) return;
    std::vector<Term> parting = summary_.conditions(terms_, {nullptr, loop.latch, id, loop.end});
    pair_.append_second(summary_.conditions(terms_, {nullptr, loop.header, id, loop.end}, std::array{loop.continues}),
                        parting);
    parting.push_back(terms_.negate(pair_.second(loop.continues)));

    const Term earlier = terms_.variable(terms_.info(terms_.node(loop.counter).symbol));
    smt::Substitution back{{loop.counter, earlier}};
    std::vector<Term> conjuncts = summary_.conditions(terms_, meeting);
    for (const Term conjunct : parting) conjuncts.push_back(terms_.substitute(conjunct, back));
    conjuncts.push_back(terms_.ult(earlier, loop.counter));
    examine(meeting, std::move(conjuncts));
  }

  void check_arguments(const Action& meeting) {
    Term differs = terms_.truth(false);
    std::vector<Term> arguments;
    const size_t uniform = semantics::uniform_operands(*meeting.instruction).size();
    for (const summary::Symbolic& operand : std::span(meeting.operands).last(uniform)) {
      for (const Term part : {operand.bits, operand.object}) {
        if (part == Term::None) continue;
        differs = terms_.either(differs, terms_.negate(terms_.eq(part, pair_.second(part))));
        arguments.push_back(part);
      }
    }
    if (terms_.is_false(differs)) return;
    const std::vector<Term> own = summary_.conditions(terms_, meeting, arguments);
    std::vector<Term> conjuncts = own;
    pair_.append_second(own, conjuncts);
    conjuncts.push_back(differs);
    examine(meeting, std::move(conjuncts), true);
  }

  void examine(const Action& meeting, std::vector<Term> conjuncts, bool is_about_arguments = false) {
    if (inquiry_.is_closed(Kind::BarrierDivergence, meeting, meeting)) return;
    const ir::Sync& sync = meeting.instruction->sync;
    const bool is_copy = meeting.instruction->op == ir::Op::AsyncCopy || meeting.instruction->op == ir::Op::WaitEvent;
    if (!is_copy && sync.participants == ir::Scope::SubGroup) conjuncts.push_back(pair_.share_sub_group());
    if (!sync.may_diverge || is_about_arguments) {
      inquiry_.examine({Kind::BarrierDivergence, nullptr, {&meeting}, std::move(conjuncts), {}, pair_.renaming});
    } else if (inquiry_.ask(std::move(conjuncts)).result != smt::Satisfiability::Unsatisfiable) {
      inquiry_.obstacles.push_back({meeting.instruction->range.place(),
                                    "this collective is supported only where all its work-items come to it"});
    }
  }

  Inquiry& inquiry_;
  const summary::Summary& summary_;
  smt::Terms& terms_;
  Pair pair_;
};

}  // namespace

void check_divergence(Inquiry& inquiry) {
  if (inquiry.launch.self.local_variables.empty() || inquiry.summary.actions.empty()) return;
  DivergenceCheck check(inquiry);
  for (const Action& action : inquiry.summary.actions) {
    const ir::Op op = action.instruction->op;
    if (op == ir::Op::Barrier || op == ir::Op::Collective || op == ir::Op::AsyncCopy || op == ir::Op::WaitEvent)
      check.check(action);
  }
}

}  // namespace clverify::checker::prover
