// For each two clusters of one object, one of which writes: can two work-items touch one byte, unordered? A cluster is
// first taken as every step of its stride from its first member to its last. If that may conflict it is halved, down to
// single accesses, which become doubts. Two stores that conflict are benign if their values cannot differ.
#include <algorithm>
#include <numeric>

#include "checker/protocols/hand_overs.h"
#include "checker/prover/obligations.h"
#include "checker/prover/ordering.h"
#include "checker/prover/tickets.h"
#include "checker/summary/sum.h"

namespace clverify::checker::prover {
namespace {

using smt::Satisfiability;
using smt::Term;
using summary::Access;

class RaceCheck {
 public:
  explicit RaceCheck(Inquiry& inquiry)
      : inquiry_(inquiry),
        summary_(inquiry.summary),
        terms_(inquiry.terms),
        ordering_(inquiry),
        tickets_(inquiry.solver, *inquiry.subject) {
    for (const Relation relation : {Relation::SameGroup, Relation::OtherGroup, Relation::Any}) {
      pairs_.emplace_back(inquiry.launch, summary_, relation);
    }
  }

  void check_object(std::span<const Cluster* const> clusters) {
    constexpr size_t kFewClusters = 4;
    tries_addresses_first_ = clusters.size() > kFewClusters;
    for (size_t j = 0; j < clusters.size(); ++j) {
      for (size_t i = j + 1; i-- > 0;) {
        if (!clusters[i]->front()->writes && !clusters[j]->front()->writes) continue;
        inquiry_.launch.context.deadline.enforce();
        note_volatile_load(*clusters[i], *clusters[j]->front());
        note_volatile_load(*clusters[j], *clusters[i]->front());
        for (const Relation relation : relations(*clusters[i]->front(), *clusters[j]->front())) {
          check(*clusters[i], *clusters[j], pairs_[static_cast<size_t>(relation)]);
        }
      }
    }
  }

 private:
  struct Shape {
    summary::Address address;
    Term size = Term::None;
  };

  boost::container::small_vector<Relation, 2> relations(const Access& a, const Access& b) const {
    if (a.region == summary::kLocalMemory || inquiry_.launch.self.group_variables.empty()) return {Relation::SameGroup};
    if (summary_.actions.empty() || (a.epochs[a.region] == 0 && b.epochs[b.region] == 0 && !has_finer_order_))
      return {Relation::Any};
    return {Relation::SameGroup, Relation::OtherGroup};
  }

  // It is no race, but the load does not give what the summary took it to.
  void note_volatile_load(const Cluster& loads, const Access& write) {
    const Access& load = *loads.front();
    if (!write.is_atomic() || load.is_atomic() || !load.instruction->flags.is_volatile) return;
    if (std::none_of(loads.begin(), loads.end(), [](const Access* member) { return member->is_trusted; })) return;
    Pair& pair = pairs_[static_cast<size_t>(Relation::SameGroup)];
    if (!terms_.is_false(
            ordering_.intervals.may_coincide(load.epochs[load.region], write.epochs[write.region], pair))) {
      inquiry_.disturbed.insert(load.root);
    }
  }

  Shape shape_of(ClusterView cluster, bool is_second, Pair& pair) {
    Shape shape{cluster[0]->address, length_of(terms_, cluster)};
    if (is_second) {
      shape.address.base = pair.second(shape.address.base);
      shape.size = pair.second(shape.size);
    }
    uint64_t stride = 0;
    uint64_t size = 0;
    for (const Access* member : cluster) {
      stride = std::gcd(stride, member->address.displacement - cluster[0]->address.displacement);
      size = std::max(size, terms_.range(member->size).high);
    }
    if (stride > size) {
      const uint64_t steps =
          static_cast<uint64_t>(cluster.back()->address.displacement - cluster[0]->address.displacement) / stride;
      Term& step = steps_[{steps, is_second}];
      if (step == Term::None) step = terms_.variable({"a member", 64, {0, steps}});
      shape.address.base = terms_.add(shape.address.base, terms_.mul(step, terms_.constant(64, stride)));
      shape.address.alignment = std::min(shape.address.alignment, stride & -stride);
      shape.size = terms_.constant(64, size);
    }
    shape.address = summary::displaced(terms_, shape.address, 0);
    return shape;
  }

  const std::vector<Term>& conditions(const Access& access) {
    const auto [known, is_new] = conditions_.try_emplace(&access);
    if (is_new) {
      std::vector<Term> subjects{access.address.base, access.size};
      subjects.insert(subjects.end(), inquiry_.launch.self.variables.begin(), inquiry_.launch.self.variables.end());
      add_loop_exits(access.epochs[access.region], subjects);
      known->second = summary_.conditions(terms_, access, subjects);
    }
    return known->second;
  }

  // Which barrier was the last may depend on when an earlier loop was left.
  void add_loop_exits(summary::EpochId start, std::vector<Term>& subjects) const {
    std::vector<summary::EpochId> seen{start};
    for (size_t next = 0; next < seen.size(); ++next) {
      const summary::Epoch& epoch = summary_.epochs[seen[next]];
      if (epoch.begins == summary::Epoch::Begins::AfterLoop) subjects.push_back(summary_.loops[epoch.index].last);
      subjects.insert(subjects.end(), epoch.conditions.begin(), epoch.conditions.end());
      for (const summary::EpochId source : epoch.sources) {
        if (std::find(seen.begin(), seen.end(), source) == seen.end()) seen.push_back(source);
      }
    }
  }

  // Many pairs differ only in their guards and barriers, so this answer is worth having on its own.
  bool addresses_differ(Term overlap, Pair& pair) {
    const auto [known, is_new] = addresses_differ_.try_emplace({overlap, pair.relation});
    if (is_new) {
      const std::vector<Term> facts = summary_.conditions(terms_, {}, inquiry_.launch.self.variables);
      std::vector<Term> conjuncts = facts;
      pair.append_second(facts, conjuncts);
      conjuncts.insert(conjuncts.end(), {pair.are_distinct(), overlap});
      known->second = inquiry_.ask(std::move(conjuncts), smt::Effort::Cheap).result == Satisfiability::Unsatisfiable;
    }
    return known->second;
  }

  bool is_closed(ClusterView a, ClusterView b) {
    constexpr size_t kMaxPairs = 256;
    if (inquiry_.has_enough_on(a[0]->root)) return true;
    if (a.size() * b.size() > kMaxPairs) return inquiry_.has_given_up(Kind::DataRace);
    return std::all_of(a.begin(), a.end(), [&](const Access* x) {
      return std::all_of(b.begin(), b.end(),
                         [&](const Access* y) { return inquiry_.is_closed(Kind::DataRace, *x, *y); });
    });
  }

  void check(ClusterView a, ClusterView b, Pair& pair) {
    const Access& first = earliest(a);
    const Access& second = earliest(b);
    const bool are_single = a.size() == 1 && b.size() == 1;
    // Whether a `volatile` load is aligned differs between members.
    const bool is_mixed = !are_single && (first.is_atomic() || second.is_atomic()) &&
                          (first.instruction->flags.is_volatile || second.instruction->flags.is_volatile);
    const Term unordered = is_mixed ? pair.are_distinct() : ordering_.may_race(first, second, pair);
    if (terms_.is_false(unordered)) return;
    const Shape x = shape_of(a, false, pair);
    const Shape y = shape_of(b, true, pair);
    const Term overlap = summary::overlap(terms_, x.address, x.size, y.address, y.size);
    if (terms_.is_false(overlap)) return;
    if (tries_addresses_first_ && !first.is_async() && !second.is_async() && addresses_differ(overlap, pair)) return;
    if (is_closed(a, b)) {
      inquiry_.disturbed.insert(first.root);
      return;
    }

    std::vector<Term> conjuncts = conditions(first);
    pair.append_second(conditions(second), conjuncts);
    summary::split_conjuncts(terms_, unordered, conjuncts);
    conjuncts.push_back(overlap);
    tickets_.keep_apart(first, second, pair, ordering_.intervals, conjuncts);
    smt::Answer answer = inquiry_.ask(conjuncts);
    if (answer.result == Satisfiability::Unsatisfiable) return;
    if (first.instruction->flags.is_ghost || second.instruction->flags.is_ghost) {
      inquiry_.disturbed.insert(first.root);
    } else if (answer.result == Satisfiability::Unknown && inquiry_.may_postpone) {
      inquiry_.has_postponed = true;
    } else if (are_single) {
      raise({Kind::DataRace,
             nullptr,
             {&first, &second},
             std::move(conjuncts),
             std::move(answer),
             pair.renaming,
             first.root},
            first, second, pair);
    } else if (a.data() == b.data() && a.size() == b.size()) {
      const size_t half = a.size() / 2;
      check(a.first(half), a.first(half), pair);
      check(a.first(half), a.subspan(half), pair);
      check(a.subspan(half), a.subspan(half), pair);
    } else if (a.size() >= b.size()) {
      check(a.first(a.size() / 2), b, pair);
      check(a.subspan(a.size() / 2), b, pair);
    } else {
      check(a, b.first(b.size() / 2), pair);
      check(a, b.subspan(b.size() / 2), pair);
    }
  }

  // Adds to the question, and returns false if that refutes it.
  bool narrow(Doubt& doubt, std::span<const Term> more) {
    doubt.conjuncts.insert(doubt.conjuncts.end(), more.begin(), more.end());
    const auto holds = [&](Term term) { return doubt.answer.model.evaluate(terms_, term) != 0; };
    if (doubt.answer.result != Satisfiability::Satisfiable || !std::all_of(more.begin(), more.end(), holds)) {
      doubt.answer = inquiry_.ask(doubt.conjuncts);
    }
    return doubt.answer.result != Satisfiability::Unsatisfiable;
  }

  bool is_handed_over(const Access& a, const Access& b, Pair& pair, std::span<const Term> conflict) {
    if (!hand_overs_) hand_overs_.emplace(inquiry_.solver, *inquiry_.subject, inquiry_.infers);
    if (!hand_overs_->order(a, b, pair, conflict)) return false;
    inquiry_.disturbed.insert(a.root);
    inquiry_.preconditions = hand_overs_->first_values().preconditions;
    inquiry_.used_contents |= hand_overs_->first_values().used_contents();
    return true;
  }

  void raise(Doubt doubt, const Access& a, const Access& b, Pair& pair) {
    // A stray access is dropped, so it races with nothing.
    if (!narrow(doubt, std::array{is_in_bounds(terms_, summary_, a, a.size),
                                  pair.second(is_in_bounds(terms_, summary_, b, b.size))}))
      return;
    if (is_handed_over(a, b, pair, doubt.conjuncts)) return;
    const auto is_store = [](const Access& access) {
      return access.writes && !access.is_atomic() && access.stored != Term::None;
    };
    if (!is_store(a) || !is_store(b) || a.instruction->op != b.instruction->op ||
        terms_.width(a.stored) != terms_.width(b.stored)) {
      return inquiry_.raise(std::move(doubt));
    }
    Term same = terms_.eq(a.stored, pair.second(b.stored));
    if (a.instruction->op == ir::Op::Store && !(summary::is_aligned(a.address, terms_.range(a.size).high) &&
                                                summary::is_aligned(b.address, terms_.range(a.size).high))) {
      same = terms_.both(same, terms_.eq(a.address.offset, pair.second(b.address.offset)));
    }
    std::vector<Term> differ = summary_.conditions(terms_, a, std::array{a.stored});
    pair.append_second(summary_.conditions(terms_, b, std::array{b.stored}), differ);
    differ.push_back(terms_.negate(same));
    if (Doubt harmful = doubt; narrow(harmful, differ)) return inquiry_.raise(std::move(harmful));
    doubt.kind = Kind::BenignRace;
    if (!inquiry_.is_closed(Kind::BenignRace, a, b)) inquiry_.raise(std::move(doubt));
  }

  Inquiry& inquiry_;
  const summary::Summary& summary_;
  smt::Terms& terms_;
  Ordering ordering_;
  Tickets tickets_;
  std::optional<protocols::HandOvers> hand_overs_;  // made when first needed
  std::vector<Pair> pairs_;                         // by Relation
  bool tries_addresses_first_ = false;
  bool has_finer_order_ =
      std::any_of(summary_.actions.begin(), summary_.actions.end(), [](const summary::Action& action) {
        const ir::Instruction& instruction = *action.instruction;
        return instruction.op == ir::Op::AsyncCopy ||
               (instruction.op == ir::Op::Barrier && instruction.sync.participants == ir::Scope::SubGroup);
      });
  std::map<const Access*, std::vector<Term>> conditions_;
  std::map<std::pair<uint64_t, bool>, Term> steps_;
  std::map<std::pair<Term, Relation>, bool> addresses_differ_;
};

}  // namespace

void check_races(Inquiry& inquiry, std::span<const Cluster> clusters) {
  const bool is_asked = inquiry.kinds.contains(Kind::DataRace) || inquiry.kinds.contains(Kind::BenignRace);
  std::map<semantics::ObjectId, std::vector<const Cluster*>> by_object;
  std::vector<Cluster> ghosts;
  for (const Access& load : inquiry.summary.ghost_loads) ghosts.push_back({&load});
  for (const std::span<const Cluster> some : {clusters, std::span<const Cluster>(ghosts)}) {
    for (const Cluster& cluster : some) {
      const Access& access = *cluster[0];
      if (access.region != summary::kUnshared && (is_asked || inquiry.is_trusted(access.root)))
        by_object[access.root].push_back(&cluster);
    }
  }
  RaceCheck check(inquiry);
  for (const auto& [object, own] : by_object) check.check_object(own);
}

}  // namespace clverify::checker::prover
