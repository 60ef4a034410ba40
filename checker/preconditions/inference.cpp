// Precondition inference is an untrusted search around the prover, which takes each proposal as it would a
// `__requires` line. So a wrong guess here can cost a proof, but cannot fake one.
//
// First we assume generously: the launch's shape, then ranges, then layout, then one tie at a time, each drawn from
// what is still in doubt and admitted only if the doubted code stays alive. Once the proof goes through we drop
// proposals, by halves, and lower each of the rest to the weakest level that still proves.
#include "checker/preconditions/inference.h"

#include <algorithm>

namespace clverify::checker::preconditions {
namespace {

using smt::Term;

constexpr unsigned kMaxLayoutRounds = 3;
constexpr unsigned kMaxTies = 4;
constexpr unsigned kMaxUndecidedTies = 4;
constexpr size_t kTermsForWeakening = 60'000;
constexpr size_t kQuestionsForWeakening = 2'000;

bool needs_settling(const prover::Doubt& doubt) {
  return !doubt.is_speculative || (doubt.is_confirmed && !is_warning(doubt.kind));
}

size_t count_unsettled(const prover::Proof& proof) {
  return std::count_if(proof.doubts.begin(), proof.doubts.end(), needs_settling);
}

// These may rule out code that only an absurd launch reaches.
bool is_always_natural(Topic topic) { return topic <= Topic::NoOffset || topic == Topic::NoOverflow; }

}  // namespace

Inference::Inference(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                     const semantics::Grid& sizes, Settings settings, prover::Judge confirms)
    : context_(context),
      solver_(solver),
      launch_(launch),
      sizes_(sizes),
      settings_(settings),
      confirms_(std::move(confirms)),
      liveliness_(solver, context.terms),
      chosen_(propose_shape(context.terms, sizes, *launch.kernel)) {}

std::vector<Term> Inference::facts_of(const Proposals& proposals) {
  std::vector<Term> facts;
  for (const Proposal& proposal : proposals) facts.push_back(proposal.strongest().term);
  return facts;
}

prover::Proof Inference::attempt(const Proposals& proposals, prover::Trial trial) {
  prover::Request request{.facts = facts_of(proposals), .first_detail = detail_, .last_detail = detail_};
  request.effort = smt::Effort::Cheap;
  request.trial = trial;
  request.judge = [this](const prover::Doubt& doubt) { return doubt.kind == Kind::Uninitialized && confirms_(doubt); };
  return prover::prove(context_, solver_, launch_, sizes_, settings_, request);
}

Evidence Inference::evidence_from(const prover::Proof& proof) const {
  const auto subject = std::find_if(proof.doubts.begin(), proof.doubts.end(), needs_settling)->subject;
  Evidence evidence{Vocabulary(*subject->launch, sizes_), subject->summary};
  for (const prover::Doubt& doubt : proof.doubts) {
    if (needs_settling(doubt) && doubt.subject == subject) evidence.doubts.push_back(&doubt);
  }
  return evidence;
}

// Returns whether any was new and natural.
bool Inference::adopt(Proposals proposals, const Evidence& evidence) {
  const size_t before = chosen_.size();
  Proposals doubtful;
  for (Proposal& proposal : proposals) {
    const auto is_same = [&](const Proposal& other) { return other.strongest().term == proposal.strongest().term; };
    if (context_.terms.constant_value(proposal.strongest().term) ||
        std::any_of(chosen_.begin(), chosen_.end(), is_same) ||
        std::any_of(doubtful.begin(), doubtful.end(), is_same)) {
      continue;
    }
    (is_always_natural(proposal.topic) ? chosen_ : doubtful).push_back(std::move(proposal));
  }
  if (doubtful.empty()) return chosen_.size() > before;
  for (const prover::Doubt* doubt : evidence.doubts) liveliness_.watch(*doubt);
  const bool are_all_natural = liveliness_.survives(facts(), facts_of(doubtful));
  for (Proposal& proposal : doubtful) {
    while (!are_all_natural && !proposal.levels.empty() &&
           !liveliness_.survives(facts(), {&proposal.strongest().term, 1})) {
      proposal.levels.pop_back();
    }
    if (!proposal.levels.empty()) chosen_.push_back(std::move(proposal));
  }
  return chosen_.size() > before;
}

// Whether the doubt outlives the proposal. It does if that contradicts the launch.
smt::Satisfiability Inference::ask_again(const prover::Doubt& doubt, const Proposal& proposal) {
  const Term fact = doubt.subject->launch->bound(context_.value_of(proposal.strongest().term), 1);
  std::vector<Term> conjuncts = doubt.subject->summary.conditions(context_.terms, {}, {&fact, 1});
  conjuncts.push_back(fact);
  const smt::Satisfiability alone = solver_.check(conjuncts, smt::Effort::Cheap).result;
  if (alone == smt::Satisfiability::Unsatisfiable) return smt::Satisfiability::Satisfiable;
  conjuncts.insert(conjuncts.end(), doubt.conjuncts.begin(), doubt.conjuncts.end());
  return solver_.check(conjuncts, smt::Effort::Cheap).result;
}

bool Inference::adopt_a_tie(prover::Proof& proof) {
  const Evidence evidence = evidence_from(proof);
  if (evidence.doubts.front()->answer.result == smt::Satisfiability::Unknown) return false;  // the fault may not exist
  unsigned undecided = 0;
  for (const Proposal& tie : propose_ties(evidence)) {
    const smt::Satisfiability result = ask_again(*evidence.doubts.front(), tie);
    if (result == smt::Satisfiability::Unknown && ++undecided == kMaxUndecidedTies) break;
    if (result != smt::Satisfiability::Unsatisfiable || !adopt({tie}, evidence)) continue;
    proof = attempt(chosen_, prover::Trial::AllDoubts);
    return true;
  }
  return false;
}

// A fixed local size also makes the summary more exact, so the doubts at hand cannot say whether it helps.
void Inference::fix_local_sizes(prover::Proof& proof) {
  Proposals fixed = chosen_;
  std::vector<Term> equalities;
  for (Proposal& proposal : fixed) {
    if (!proposal.exact) continue;
    proposal.levels.push_back(*proposal.exact);
    equalities.push_back(proposal.exact->term);
    proposal.exact.reset();
  }
  if (equalities.empty()) return;
  const Evidence evidence = evidence_from(proof);
  for (const prover::Doubt* doubt : evidence.doubts) liveliness_.watch(*doubt);
  if (!liveliness_.survives(facts(), equalities)) return;
  prover::Proof next = attempt(fixed, prover::Trial::AllDoubts);
  if (next.contradiction) return;
  chosen_ = std::move(fixed);
  proof = std::move(next);
}

void Inference::strengthen() {
  const auto is_open = [](const std::vector<semantics::Value>& lanes) {
    return std::any_of(lanes.begin(), lanes.end(), [](semantics::Value lane) { return lane.is_symbolic; });
  };
  if (launch_.range.is_fixed() && std::none_of(launch_.arguments.begin(), launch_.arguments.end(), is_open)) return;
  prover::Proof proof = attempt(chosen_, prover::Trial::AllDoubts);
  for (unsigned round = 0; round <= kMaxLayoutRounds && count_unsettled(proof) > 0; ++round) {
    const Evidence evidence = evidence_from(proof);
    const Proposals before = chosen_;
    const bool has_ranges = adopt(propose_ranges(evidence), evidence);
    const bool has_layout = (round > 0 || !has_ranges) && adopt(propose_layout(evidence), evidence);
    if (!has_ranges && !has_layout) break;
    prover::Proof next = attempt(chosen_, prover::Trial::AllDoubts);
    if (next.contradiction) {
      chosen_ = before;
      break;
    }
    proof = std::move(next);
  }
  if (count_unsettled(proof) > 0 &&
      adopt(propose_whole_groups(context_.terms, sizes_, *launch_.kernel), evidence_from(proof))) {
    proof = attempt(chosen_, prover::Trial::AllDoubts);
  }
  for (unsigned ties = 0; count_unsettled(proof) > 0; ++ties) {
    fix_local_sizes(proof);
    if (ties == kMaxTies || count_unsettled(proof) == 0 || !adopt_a_tie(proof)) break;
  }
  if (proof.contradiction) chosen_.clear();
}

bool Inference::try_instead(Proposals weaker) {
  if (context_.terms.size() > term_limit_ || questions_ > kQuestionsForWeakening) return false;
  prover::Proof proof = attempt(weaker, prover::Trial::FirstDoubt);
  questions_ += proof.questions;
  if (!proof.is_complete() || count_unsettled(proof) > 0) return false;
  chosen_ = std::move(weaker);
  proof_ = std::move(proof);
  return true;
}

void Inference::drop_some(std::span<const std::string> texts) {
  Proposals rest = chosen_;
  std::erase_if(rest, [&](const Proposal& proposal) {
    return std::find(texts.begin(), texts.end(), proposal.strongest().text) != texts.end();
  });
  if (texts.empty() || try_instead(std::move(rest)) || texts.size() == 1) return;
  drop_some(texts.first(texts.size() / 2));
  drop_some(texts.subspan(texts.size() / 2));
}

prover::Proof Inference::weaken(prover::Proof proof) {
  for (const auto& subject : proof.subjects) detail_ = std::max(detail_, subject->options.detail);
  proof_ = std::move(proof);
  term_limit_ = context_.terms.size() + kTermsForWeakening;
  try {
    drop_and_lower();
  } catch (const OutOfTime&) {
    return std::move(proof_);  // it is complete, if from more than it needs
  }
  return std::move(proof_);
}

void Inference::drop_and_lower() {
  // What restricts a launch most is offered up first.
  for (const Topic topic :
       {Topic::SizeArgument, Topic::WholeGroups, Topic::LocalSize, Topic::Pitch, Topic::Divisor, Topic::NoOverflow,
        Topic::Positive, Topic::FlatGroups, Topic::OneGroup, Topic::NoOffset, Topic::UnusedDimensions}) {
    std::vector<std::string> texts;
    for (const Proposal& proposal : chosen_) {
      if (proposal.topic == topic) texts.push_back(proposal.strongest().text);
    }
    drop_some(texts);
  }
  for (size_t i = 0; i < chosen_.size(); ++i) {
    for (size_t count = 1; count < chosen_[i].levels.size(); ++count) {
      Proposals weaker = chosen_;
      weaker[i].levels.resize(count);
      try_instead(std::move(weaker));
    }
  }
}

bool Inference::allows(const Witness& witness) const {
  if (!witness.launch || !launch_.range.is_fixed()) return false;
  smt::Terms& terms = context_.terms;
  smt::Substitution values;
  for (size_t i = 0; i < launch_.arguments.size(); ++i) {
    const std::vector<uint64_t>& lanes = witness.launch->arguments[i].lanes;
    for (size_t lane = 0; lane < std::min(lanes.size(), launch_.arguments[i].size()); ++lane) {
      const semantics::Value open = launch_.arguments[i][lane];
      if (open.is_symbolic) values.emplace(open.term(), terms.constant(terms.width(open.term()), lanes[lane]));
    }
  }
  const std::vector<Term> assumed = facts();
  return std::all_of(assumed.begin(), assumed.end(),
                     [&](Term fact) { return terms.is_true(terms.substitute(fact, values)); });
}

std::vector<Precondition> Inference::preconditions() const {
  std::map<Topic, Expression> lines;
  for (const Proposal& proposal : chosen_) {
    const auto [line, is_new] = lines.try_emplace(proposal.topic, proposal.strongest());
    if (!is_new) line->second = combine(context_.terms, line->second, Operator::And, proposal.strongest());
  }
  std::vector<Precondition> printed;
  printed.reserve(lines.size());
  for (const auto& [topic, line] : lines) printed.push_back({line.text, std::string(reason_for(topic))});
  return printed;
}

}  // namespace clverify::checker::preconditions
