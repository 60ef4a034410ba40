#include "checker/prover/inquiry.h"

#include <algorithm>
#include <utility>

namespace clverify::checker::prover {
namespace {

constexpr unsigned kAttemptsPerTopic = 2;
constexpr unsigned kDoubtsPerKind = 32;
constexpr unsigned kRacesPerObject = 8;
constexpr unsigned kFailedRuns = 8;
constexpr unsigned kSpeculationsPerKind = 3;

bool is_searched(Kind kind) { return kind == Kind::Uninitialized || kind == Kind::TypeMismatch || is_warning(kind); }

}  // namespace

Topic topic_of(Kind kind, const summary::Event& first, const summary::Event& second) {
  const SourceRange& a = first.instruction->range;
  const SourceRange& b = second.instruction->range;
  return std::min(Topic{kind, a.file, a.line, b.file, b.line}, Topic{kind, b.file, b.line, a.file, a.line});
}

Topic topic_of(const Doubt& doubt) { return topic_of(doubt.kind, *doubt.events.front(), *doubt.events.back()); }

Inquiry::Inquiry(smt::Solver& solver, std::shared_ptr<const summary::SummarisedLaunch> summarised, KindSet kinds,
                 const Judge& judge, std::vector<Doubt>& confirmed, std::set<Topic>& failed)
    : solver(solver),
      subject(std::move(summarised)),
      launch(*subject->launch),
      summary(subject->summary),
      terms(launch.context.terms),
      kinds(kinds),
      judge_(judge),
      confirmed_(confirmed),
      failed_(failed) {
  for (const summary::Access& access : summary.accesses) {
    if (access.is_trusted) trusted_.insert(access.root);
  }
  for (const summary::Access& load : summary.ghost_loads) trusted_.insert(load.root);
  for (const Doubt& doubt : confirmed) {
    attempts_[topic_of(doubt)] = kAttemptsPerTopic;
    ++raised_[doubt.kind];
    if (doubt.kind == Kind::BarrierDivergence) may_diverge = true;
    if (doubt.kind == Kind::DataRace || doubt.kind == Kind::OutOfBounds) disturbed.insert(doubt.object);
  }
}

smt::Answer Inquiry::ask(std::vector<smt::Term> conjuncts, smt::Effort at_most) {
  std::erase_if(conjuncts, [&](smt::Term conjunct) { return terms.is_true(conjunct); });
  if (std::any_of(conjuncts.begin(), conjuncts.end(), [&](smt::Term conjunct) { return terms.is_false(conjunct); })) {
    return {smt::Satisfiability::Unsatisfiable, {}};
  }
  const smt::Effort wanted = std::min(effort, at_most);
  const auto [known, is_new] = answers_.try_emplace(conjuncts);
  auto& [spent, answer] = known->second;
  if (is_new || (answer.result == smt::Satisfiability::Unknown && spent < wanted)) {
    answer = solver.check(conjuncts, wanted);
    spent = wanted;
  }
  return answer;
}

bool Inquiry::has_given_up(Kind kind) {
  const bool has_failed = stops_at_doubt && !doubts.empty() && !doubts.back().is_speculative;
  const bool gives_up = has_failed || raised_[kind] >= (is_searched(kind) ? kSpeculationsPerKind : kDoubtsPerKind);
  if (gives_up && !is_searched(kind)) {
    unfinished.insert(kind);
    cut_short.insert(kind);
  }
  return gives_up;
}

bool Inquiry::is_closed(Kind kind, const summary::Event& first, const summary::Event& second) {
  const auto attempts = attempts_.find(topic_of(kind, first, second));
  return has_given_up(kind) || (attempts != attempts_.end() && attempts->second >= kAttemptsPerTopic);
}

void Inquiry::examine(Doubt doubt) {
  doubt.answer = ask(doubt.conjuncts);
  if (doubt.answer.result != smt::Satisfiability::Unsatisfiable) raise(std::move(doubt));
}

void Inquiry::raise(Doubt doubt) {
  doubt.is_speculative = is_searched(doubt.kind);
  const bool is_unknown = doubt.answer.result == smt::Satisfiability::Unknown;
  if (is_unknown && may_postpone && !doubt.is_speculative) {
    has_postponed = true;
    return;
  }
  if (is_unknown && !doubt.is_speculative)
    effort = std::min(effort, smt::Effort::Brief);  // the proof has failed anyway
  doubt.subject = subject;
  if (doubt.kind == Kind::BarrierDivergence) may_diverge = true;
  if (doubt.kind == Kind::DataRace || doubt.kind == Kind::OutOfBounds) disturbed.insert(doubt.object);
  ++raised_[doubt.kind];
  const unsigned alike = ++raised_on_[{doubt.kind, doubt.object}];
  unsigned& attempts = attempts_[topic_of(doubt)];
  attempts = judge_ && kinds.contains(doubt.kind) ? attempts + 1 : kAttemptsPerTopic;
  if (!kinds.contains(doubt.kind)) return;

  const std::vector<smt::Term> parts = terms.subterms(doubt.conjuncts);
  const size_t approximations = std::count_if(parts.begin(), parts.end(), [&](smt::Term part) {
    return terms.node(part).kind == smt::NodeKind::Symbol && !terms.node(part).operands.empty() &&
           !terms.info(terms.node(part).symbol).is_input;
  });
  if (approximations == 0 || !judge_ || stops_at_doubt || doubt.is_speculative)
    return judge(std::move(doubt), !is_unknown);
  const size_t rank =
      approximations + size_t{4} * (alike + attempts) + (failed_.contains(topic_of(doubt)) ? kDoubtsPerKind : 0);
  waiting_.emplace_back(rank, std::move(doubt));
}

void Inquiry::judge(Doubt doubt, bool may_run) {
  const auto has_topic = [&](const Doubt& old) { return topic_of(old) == topic_of(doubt); };
  if (std::any_of(confirmed_.begin(), confirmed_.end(), has_topic)) return;
  if (may_run && judge_ && (doubt.is_speculative || failed_runs_ < kFailedRuns)) {
    doubt.is_confirmed = judge_(doubt);
    if (!doubt.is_confirmed && !doubt.is_speculative) {
      ++failed_runs_;
      failed_.insert(topic_of(doubt));
    }
  }
  if (!doubt.is_confirmed) return doubts.push_back(std::move(doubt));
  attempts_[topic_of(doubt)] = kAttemptsPerTopic;
  std::erase_if(doubts, has_topic);
  confirmed_.push_back(std::move(doubt));
}

void Inquiry::judge_waiting() {
  std::stable_sort(waiting_.begin(), waiting_.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  for (auto& [rank, doubt] : std::exchange(waiting_, {})) {
    const bool has_model = doubt.answer.result == smt::Satisfiability::Satisfiable;
    judge(std::move(doubt), has_model && !awaits_contents);
  }
}

bool Inquiry::has_enough_on(semantics::ObjectId object) {
  const bool has_enough = raised_on_[{Kind::DataRace, object}] >= kRacesPerObject;
  if (has_enough) cut_short.insert(Kind::DataRace);
  return has_enough;
}

}  // namespace clverify::checker::prover
