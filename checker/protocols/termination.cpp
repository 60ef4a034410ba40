// Suppose that a run never ends. A waiting loop that changes a word is left soon after, so at some point all words keep
// their values for good. Each kind of wait then leads to a contradiction:
//
// - A retry loop ends on any value that stays.
// - A lock that is not free has a holder, who is kept running, and who releases it or waits for a higher lock.
// - The lowest ticket that has not been served is the one on show.
// - The lowest rank that has not set its flag waits for nothing.
// - Everybody adds to a counter before anybody waits for it, if all groups run together.
// - So they do for the earliest passage of a barrier that anybody is in, if all make the same passages.
#include "checker/protocols/termination.h"

#include <algorithm>

#include "checker/protocols/first_values.h"
#include "checker/protocols/global_barrier.h"
#include "checker/protocols/rounds.h"

namespace clverify::checker::protocols {
namespace {

using prover::Relation;
using smt::Term;

// One read of a loop that waits for somebody else.
struct Wait {
  const WaitLoop* loop = nullptr;
  const Access* poll = nullptr;
  const Word* word = nullptr;
};

class TerminationProof {
 public:
  TerminationProof(smt::Solver& solver, const summary::SummarisedLaunch& subject, const Settings& settings)
      : history_(solver, subject),
        terms_(history_.terms),
        summary_(subject.summary),
        settings_(settings),
        dependence_(*history_.launch.launch.kernel, &history_.launch.launch),
        loops_(find_wait_loops(dependence_)),
        words_(find_words(history_)),
        first_values_(history_, words_, settings.infers) {}

  std::optional<Termination> prove() {
    if (!std::all_of(loops_.begin(), loops_.end(), [&](const WaitLoop& loop) { return examine(loop); }))
      return std::nullopt;
    const auto is_for_lock = [](const Wait& wait) { return wait.word->protocol == Word::Protocol::Lock; };
    const bool ends = std::all_of(waits_.begin(), waits_.end(), is_for_lock)
                          ? locks_come_free()
                          : barrier_is_passed() || (waits_.size() == 1 && turn_comes(waits_.front()));
    if (!ends) return std::nullopt;
    return Termination{std::move(first_values_.preconditions), needs_other_groups_};
  }

 private:
  bool is_in(const WaitLoop& loop, const Event& event) const {
    return dependence_.flow.contains(loop.loop, event.instruction->block);
  }

  bool examine(const WaitLoop& loop) {
    if (loop.loop == ir::kNone) return false;
    const auto meets_others = [&](const summary::Action& action) {
      return is_in(loop, action) && (is_meeting(action.instruction->op) || action.instruction->op == ir::Op::Pipe);
    };
    if (std::any_of(summary_.actions.begin(), summary_.actions.end(), meets_others)) return false;
    const Rounds rounds(history_.launch.context, dependence_, loop);
    if (changes_end_it(rounds, Term::None) && ends_on_steady_memory(rounds, loop)) return true;

    const size_t first = waits_.size();
    for (const Access& access : summary_.accesses) {
      if (!is_polled(loop, access.instruction)) continue;
      const auto word =
          std::find_if(words_.begin(), words_.end(), [&](const Word& candidate) { return candidate.has(access); });
      if (word == words_.end() || access.loop == ir::kNone || (waits_.size() > first && waits_.back().word != &*word))
        return false;
      waits_.push_back({&loop, &access, &*word});
    }
    if (waits_.size() == first) return !may_go_on_for_ever(loop);  // no work-item of this launch polls in it
    const Word& word = *waits_.back().word;
    if (!changes_end_it(rounds, word.free_value, &loop)) return false;
    return word.protocol != Word::Protocol::Lock || ends_on(rounds, loop, word.free_value);
  }

  bool may_go_on_for_ever(const WaitLoop& loop) const {
    return std::any_of(summary_.loops.begin(), summary_.loops.end(), [&](const summary::Loop& summarised) {
      return summarised.place->block == dependence_.flow.loops[loop.loop].header &&
             terms_.range(summarised.counter).high == UINT64_MAX;
    });
  }

  bool is_polled(const WaitLoop& loop, const ir::Instruction* read) const {
    const auto id = static_cast<ir::ValueId>(read - dependence_.function.instructions.data());
    return std::count(loop.polls.begin(), loop.polls.end(), id) != 0;
  }

  // A lock that is held may change its mark, which matters to nobody.
  bool changes_end_it(const Rounds& rounds, Term free_value, const WaitLoop* loop = nullptr) const {
    Term changes = terms_.truth(false);
    for (const Rounds::Poll& poll : rounds.polls) {
      if (poll.round > 0 || poll.updated == poll.loaded) continue;
      const bool is_lock = free_value != Term::None && is_polled(*loop, poll.instruction) &&
                           terms_.width(free_value) == terms_.width(poll.loaded);
      const Term matters =
          is_lock ? terms_.eq(poll.loaded, free_value) : terms_.negate(terms_.eq(poll.loaded, poll.updated));
      if (poll.is_in_inner_loop) return false;
      changes = terms_.either(changes, terms_.both(poll.happens, matters));
    }
    return history_.refutes(std::array{changes, rounds.goes_on});
  }

  // Whether a plain store of the loop itself may change what this instruction reads.
  bool is_overwritten(const WaitLoop& loop, const ir::Instruction* poll) const {
    const std::vector<Access>& accesses = summary_.accesses;
    return std::any_of(accesses.begin(), accesses.end(), [&](const Access& store) {
      return store.writes && !store.is_atomic() && is_in(loop, store) &&
             std::any_of(accesses.begin(), accesses.end(), [&](const Access& read) {
               return read.instruction == poll && history_.may_overlap(store, read);
             });
    });
  }

  bool ends_on_steady_memory(const Rounds& rounds, const WaitLoop& loop) const {
    std::vector<Term> conjuncts{rounds.goes_on};
    std::map<unsigned, smt::Symbol> memory;  // by width
    for (const Rounds::Poll& poll : rounds.polls) {
      if (is_overwritten(loop, poll.instruction)) continue;
      const unsigned width = terms_.width(poll.loaded);
      if (!memory.contains(width)) memory.emplace(width, terms_.declare({"memory", width}));
      conjuncts.push_back(terms_.eq(poll.loaded, terms_.call(memory.at(width), std::array{poll.address})));
    }
    return history_.refutes(conjuncts);
  }

  bool ends_on(const Rounds& rounds, const WaitLoop& loop, Term value) const {
    std::vector<Term> conjuncts{rounds.goes_on};
    for (const Rounds::Poll& poll : rounds.polls) {
      if (is_polled(loop, poll.instruction)) conjuncts.push_back(terms_.eq(poll.loaded, value));
    }
    return history_.refutes(conjuncts);
  }

  bool ends_on(const Wait& wait, Term value) const { return ends_if(wait, terms_.eq(wait.poll->loaded, value)); }

  bool ends_if(const Wait& wait, Term condition) const {
    const Event end = history_.end_of(wait.poll->loop);
    // Leaving a loop inside the waiting one ends nothing.
    if (end.instruction->block != dependence_.flow.loops[wait.loop->loop].header) return false;
    return history_.holds_at(end, terms_.both(history_.happened(*wait.poll, end), terms_.negate(condition)));
  }

  bool has_lock_step() const { return settings_.progress == Progress::Device || settings_.progress == Progress::Spec; }
  bool has_one_group() const { return history_.launch.self.group_variables.empty(); }

  bool keeps_started_groups_running() {
    needs_other_groups_ = true;
    return settings_.progress != Progress::Hsa && settings_.progress != Progress::Spec;
  }

  bool runs_all_groups() {
    needs_other_groups_ = true;
    const Term groups = history_.launch.total(ir::WorkItemQuery::NumGroups);
    const bool all_fit = terms_.range(groups).high <= settings_.resident_groups.value_or(1);
    return settings_.progress == Progress::Fair || (all_fit && keeps_started_groups_running());
  }

  bool is_one_work_item_a_group(std::span<const Access* const> accesses) const {
    return std::all_of(accesses.begin(), accesses.end(), [&](const Access* a) {
      return std::none_of(accesses.begin(), accesses.end(),
                          [&](const Access* b) { return a <= b && history_.may_meet(*a, *b, Relation::SameGroup); });
    });
  }

  bool is_shared_by_groups(const Access& a, const Access& b) const {
    return a.region != summary::kLocalMemory &&
           history_.may_meet(a, b, Relation::OtherGroup, a.address.offset, b.address.offset);
  }

  // A word that starts free is either free or marked, so only finding it free takes the lock.
  Term holds(const Word& lock, const Word::Acquire& acquire, const Event& now) const {
    return still_holds(history_, lock, {acquire.access, terms_.eq(acquire.access->loaded, lock.free_value)}, now);
  }

  bool locks_come_free() {
    std::vector<const Word*> locks;
    std::vector<const Access*> contenders;
    for (const Wait& wait : waits_) {
      contenders.push_back(wait.poll);
      if (!first_values_.starts_at(*wait.word, *wait.poll, wait.word->free_value)) return false;
      for (const Word::Acquire& acquire : wait.word->acquires) {
        if (is_shared_by_groups(*wait.poll, *acquire.access) && !keeps_started_groups_running()) return false;
        contenders.push_back(acquire.access);
      }
      if (std::count(locks.begin(), locks.end(), wait.word) == 0) locks.push_back(wait.word);
    }
    std::sort(contenders.begin(), contenders.end());
    contenders.erase(std::unique(contenders.begin(), contenders.end()), contenders.end());
    const bool is_alone = is_one_work_item_a_group(contenders);
    for (const Word* lock : locks) {
      for (const Word::Acquire& acquire : lock->acquires) {
        if (!is_released(*lock, acquire, is_alone) ||
            (has_lock_step() && !is_alone && !is_released_in_its_round(*lock, acquire)))
          return false;
      }
    }
    return are_taken_in_order(locks, true) || are_taken_in_order(locks, false);
  }

  // Before the next round of each loop around it, and before the end. Others can be kept from a barrier by the lock.
  bool is_released(const Word& lock, const Word::Acquire& acquire, bool is_alone) const {
    const auto is_free_at = [&](const Event& now) {
      return history_.holds_at(now, terms_.negate(holds(lock, acquire, now)));
    };
    for (const summary::LoopId loop : summary_.loops_around(acquire.access->loop)) {
      if (!is_free_at(history_.end_of(loop))) return false;
    }
    return is_free_at(history_.end_of(ir::kNone)) &&
           std::all_of(summary_.actions.begin(), summary_.actions.end(), [&](const summary::Action& action) {
             return is_alone || !is_meeting(action.instruction->op) || is_free_at(action);
           });
  }

  // In lock-step the losers must wait for the winner before they try again, and nothing may spin until then.
  bool is_released_in_its_round(const Word& lock, const Word::Acquire& acquire) const {
    if (acquire.access->loop == ir::kNone) return false;
    Event end_of_round = history_.end_of(acquire.access->loop);
    end_of_round.guard = summary_.loops[acquire.access->loop].header;  // whether or not another round follows
    if (!history_.holds_at(end_of_round, terms_.negate(holds(lock, acquire, end_of_round)))) return false;

    const ir::ControlFlow& flow = dependence_.flow;
    ir::BlockId block = acquire.access->instruction->block;
    // The round is one of the summarised loop, which may have unrolled ones inside it.
    const uint32_t loop = flow.loop_of[end_of_round.instruction->block];
    while (block != ir::kNone && block != flow.loops[loop].latch && flow.contains(loop, block))
      block = flow.post_dominator[block];
    return block == flow.loops[loop].latch &&
           std::none_of(waits_.begin(), waits_.end(),
                        [&](const Wait& wait) {
                          const bool is_nested = flow.contains(loop, wait.poll->instruction->block);
                          return is_nested && wait.poll != acquire.access &&
                                 wait.poll->position >= acquire.access->position;
                        }) &&
           std::all_of(waits_.begin(), waits_.end(), [&](const Wait& wait) {
             // An inner wait that only some take could run while the others hold the lock.
             const ir::BlockId header = flow.loops[wait.loop->loop].header;
             return !flow.contains(loop, header) || flow.dominates(header, acquire.access->instruction->block);
           });
  }

  // Words are ordered as they are first waited for, and the elements of one by their addresses.
  bool are_taken_in_order(std::span<const Word* const> locks, bool rises) const {
    for (size_t rank = 0; rank < locks.size(); ++rank) {
      for (const Word::Acquire& acquire : locks[rank]->acquires) {
        for (const Wait& wait : waits_) {
          const auto wanted = static_cast<size_t>(std::find(locks.begin(), locks.end(), wait.word) - locks.begin());
          if (wanted > rank) continue;
          const Term held = history_.seen(acquire.access->address.offset, *acquire.access, *wait.poll);
          const Term next = wait.poll->address.offset;
          const Term is_higher = wanted < rank ? terms_.truth(false)
                                 : rises       ? terms_.slt(held, next)
                                               : terms_.slt(next, held);
          if (!history_.holds_at(*wait.poll, terms_.implies(holds(*locks[rank], acquire, *wait.poll), is_higher)))
            return false;
        }
      }
    }
    return true;
  }

  bool turn_comes(const Wait& wait) {
    const Word& word = *wait.word;
    if (word.writes.size() != 1 || !word.initialisers.empty() || !word.resets.empty()) return false;
    const std::array parties{wait.poll, word.writes.front()};
    if (!is_one_work_item_a_group(parties)) return false;
    switch (word.protocol) {
      case Word::Protocol::TicketLock:
        return ticket_is_served(wait);
      case Word::Protocol::Flag:
        return flag_is_set(wait);
      case Word::Protocol::Counter:
        return count_is_reached(wait);
      default:
        return false;
    }
  }

  // Whether whoever makes the first event goes on to the second, if their waits end.
  bool leads_to(const Event& first, const Event& second) const {
    const Event end = history_.end_of(ir::kNone);
    return first.loop == second.loop && first.position < second.position &&
           (summary_.guards.implies(first.guard, second.guard) ||
            (first.loop == ir::kNone &&
             history_.holds_at(end, terms_.implies(history_.happened(first, end), history_.happened(second, end)))));
  }

  bool ticket_is_served(const Wait& wait) {
    const Word& lock = *wait.word;
    const Access& ticket = *lock.acquires.front().ticket;
    const Access& release = *lock.writes.front();
    const Term one = terms_.constant(ir::width_of(ticket.type), 1);
    const auto op = release.instruction->as<ir::AtomicOp>();
    Term passes_on = terms_.truth(op == ir::AtomicOp::Add && release.stored == one);
    if (op == ir::AtomicOp::Store || op == ir::AtomicOp::Exchange) {
      passes_on = terms_.eq(release.stored, terms_.add(ticket.loaded, one));
      for (const Access* read : lock.reads) {
        const bool is_holders = read->loop == release.loop && read->position > wait.poll->position &&
                                read->position < release.position && read->address.offset == release.address.offset &&
                                summary_.guards.implies(release.guard, read->guard);
        if (is_holders) passes_on = terms_.either(passes_on, terms_.eq(release.stored, terms_.add(read->loaded, one)));
      }
    }
    const Term zero = terms_.constant(ir::width_of(ticket.type), 0);
    return wait.poll == lock.acquires.front().access && is_sole_dispenser(ticket) && leads_to(ticket, release) &&
           ends_on(wait, ticket.loaded) && history_.holds_at(release, passes_on) &&
           (!is_shared_by_groups(ticket, ticket) || keeps_started_groups_running()) &&
           (first_values_.start_equal(ticket, *wait.poll) ||
            (first_values_.starts_at({}, ticket, zero) && first_values_.starts_at(lock, *wait.poll, zero)));
  }

  // Whether its tickets follow one another with no gap.
  bool is_sole_dispenser(const Access& ticket) const {
    const bool adds_one =
        ticket.instruction->as<ir::AtomicOp>() == ir::AtomicOp::Add && terms_.constant_value(ticket.stored) == 1U;
    return adds_one && history_.tickets.never_repeats(ticket) &&
           std::any_of(words_.begin(), words_.end(), [&](const Word& word) {
             return word.writes == std::vector{&ticket} && word.initialisers.empty() && word.resets.empty();
           });
  }

  // Whether the flag waited for is that of the rank below, where a rank is a term that the address depends on.
  bool waits_for_rank_below(const Wait& wait, Term rank) const {
    const Term own = history_.launch.of_leader(wait.word->writes.front()->address.offset);
    const Term placeholder = terms_.variable({"a rank", terms_.width(rank), terms_.range(rank)});
    smt::Substitution abstracted{{rank, placeholder}};
    const Term of_rank = terms_.substitute(own, abstracted);
    const std::vector<Term> parts = terms_.subterms(std::array{of_rank});
    const auto is_id = [&](Term id) { return std::binary_search(parts.begin(), parts.end(), id); };
    if (std::any_of(history_.launch.self.variables.begin(), history_.launch.self.variables.end(), is_id)) return false;
    smt::Substitution below{{placeholder, terms_.sub(rank, terms_.constant(terms_.width(rank), 1))}};
    const Term is_above_zero = terms_.ult(terms_.constant(terms_.width(rank), 0), rank);
    return history_.holds_at(*wait.poll, terms_.both(is_above_zero, terms_.eq(wait.poll->address.offset,
                                                                              terms_.substitute(of_rank, below))));
  }

  bool every_leader_makes(const Access& write) const {
    const Event end = history_.end_of(ir::kNone);
    return history_.holds_at(end, terms_.implies(history_.launch.is_leader(), history_.happened(write, end)));
  }

  bool flag_is_set(const Wait& wait) {
    const Access& write = *wait.word->writes.front();
    const auto op = write.instruction->as<ir::AtomicOp>();
    const bool sets =
        (op == ir::AtomicOp::Store || op == ir::AtomicOp::Exchange) && terms_.constant_value(write.stored);
    if (!sets || !wait.word->is_written_by_leaders || !every_leader_makes(write) || !ends_on(wait, write.stored))
      return false;
    const summary::WorkItem& self = history_.launch.self;
    if (self.group_variables == std::vector{self.group[0]} && waits_for_rank_below(wait, self.group[0])) {
      return runs_all_groups() || settings_.progress == Progress::Hsa || settings_.progress == Progress::Lobe;
    }
    return std::any_of(words_.begin(), words_.end(), [&](const Word& counter) {
      if (counter.protocol != Word::Protocol::Counter || !counter.is_written_by_leaders) return false;
      const Access& ticket = *counter.writes.front();
      return ticket.position < wait.poll->position &&
             history_.holds_at(*wait.poll, history_.happened(ticket, *wait.poll)) && is_sole_dispenser(ticket) &&
             waits_for_rank_below(wait, history_.launch.of_leader(ticket.loaded)) && keeps_started_groups_running() &&
             first_values_.starts_at(counter, ticket, terms_.constant(ir::width_of(ticket.type), 0));
    });
  }

  bool count_is_reached(const Wait& wait) {
    const Word& counter = *wait.word;
    const Access& write = *counter.writes.front();
    const unsigned width = ir::width_of(write.type);
    // Nothing that is known only after a wait may be used to show that everybody adds.
    const Event before{write.instruction, summary::kAlways, ir::kNone, write.position + 1};
    return counter.is_written_by_leaders && !counter.counts_down && write.position < wait.poll->position &&
           wait.poll->address.offset == write.address.offset &&
           history_.holds_at(before, terms_.implies(history_.launch.is_leader(), history_.happened(write, before))) &&
           ends_on(wait, terms_.resize(counter.takers, width)) && (has_one_group() || runs_all_groups()) &&
           first_values_.starts_at(counter, write, terms_.constant(width, 0));
  }

  bool barrier_is_passed() {
    const Word& barrier = *waits_.front().word;
    if (barrier.protocol != Word::Protocol::Barrier || !is_passed_alike(history_, barrier)) return false;
    for (const Wait& wait : waits_) {
      const std::optional<Term> all_arrived = finds_all_arrived(history_, barrier, *wait.poll);
      if (wait.word != &barrier || !all_arrived || !ends_if(wait, *all_arrived)) return false;
    }
    const Access& addition = *barrier.writes.front();
    return (has_one_group() || runs_all_groups()) &&
           first_values_.starts_at(barrier, addition, terms_.constant(ir::width_of(addition.type), 0));
  }

  History history_;
  smt::Terms& terms_;
  const summary::Summary& summary_;
  const Settings& settings_;
  const Dependence dependence_;
  const std::vector<WaitLoop> loops_;
  const std::vector<Word> words_;
  FirstValues first_values_;
  std::vector<Wait> waits_;
  bool needs_other_groups_ = false;
};

}  // namespace

std::optional<Termination> prove_termination(smt::Solver& solver, const summary::SummarisedLaunch& subject,
                                             const Settings& settings) {
  return TerminationProof(solver, subject, settings).prove();
}

}  // namespace clverify::checker::protocols
