// The questions put to the solver about one summary, and the doubts that come of them.
#pragma once

#include <map>
#include <set>

#include "checker/prover/prove.h"

namespace clverify::checker::prover {

class Inquiry {
 public:
  // `confirmed` and `failed` outlast it, and hold what the judge has and has not accepted.
  Inquiry(smt::Solver& solver, std::shared_ptr<const summary::SummarisedLaunch> subject, KindSet kinds,
          const Judge& judge, std::vector<Doubt>& confirmed, std::set<Topic>& failed);

  smt::Solver& solver;
  const std::shared_ptr<const summary::SummarisedLaunch> subject;
  const summary::SymbolicLaunch& launch;
  const summary::Summary& summary;
  smt::Terms& terms;
  const KindSet kinds;  // that were asked for

  smt::Effort effort = smt::Effort::Brief;
  bool may_postpone = true;  // a question that is too hard for `effort`
  bool has_postponed = false;
  bool awaits_contents = false;  // a later summary will know the buffers, so waiting doubts are not worth a run
  bool stops_at_doubt = false;
  std::vector<Doubt> doubts;  // unconfirmed ones
  std::vector<Label> obstacles;
  KindSet cut_short;                        // not every question of these kinds was asked
  KindSet unfinished;                       // not even one on every object
  std::set<semantics::ObjectId> disturbed;  // loads from these may be stray, or meet the writes of others
  bool may_diverge = false;
  std::set<std::string> assumptions;
  bool infers = false;  // that flags and counters start at zero
  std::vector<Precondition> preconditions;
  bool used_contents = false;  // beyond what the summary did

  smt::Answer ask(std::vector<smt::Term> conjuncts, smt::Effort at_most = smt::Effort::Full);

  // Whether nothing more is to be learnt about this topic. Ask before building a question.
  bool is_closed(Kind kind, const summary::Event& first, const summary::Event& second);
  bool has_given_up(Kind kind);

  // Asks the doubt's question, and raises it unless that is refuted.
  void examine(Doubt doubt);
  void raise(Doubt doubt);

  // A doubt that rests on values that were not computed is often false, so it waits here for the judge.
  void judge_waiting();
  bool has_enough_on(semantics::ObjectId object);  // of races

  size_t questions() const { return answers_.size(); }
  bool is_trusted(semantics::ObjectId root) const { return trusted_.contains(root); }

 private:
  void judge(Doubt doubt, bool may_run);

  const Judge& judge_;
  std::vector<Doubt>& confirmed_;
  std::set<Topic>& failed_;
  std::set<semantics::ObjectId> trusted_;
  std::map<Topic, unsigned> attempts_;
  std::map<Kind, unsigned> raised_;
  std::map<std::pair<Kind, semantics::ObjectId>, unsigned> raised_on_;
  std::vector<std::pair<size_t, Doubt>> waiting_;  // with their rank
  unsigned failed_runs_ = 0;
  std::map<std::vector<smt::Term>, std::pair<smt::Effort, smt::Answer>> answers_;
};

}  // namespace clverify::checker::prover
