// Atomics that may touch the same bytes form one word. It follows a protocol if every access that can change it has a
// part in that protocol. A plain store may only come before all its atomics, or reset a full counter: if it is not
// ordered with them too, that is a race, which the prover reports as any other.
#include "checker/protocols/words.h"

#include <algorithm>
#include <set>

#include "checker/protocols/global_barrier.h"
#include "checker/prover/obligations.h"
#include "checker/summary/sum.h"

namespace clverify::checker::protocols {
namespace {

using ir::AtomicOp;
using smt::Term;

constexpr size_t kMaxAtomics = 64;

AtomicOp op_of(const Access& access) { return access.instruction->as<AtomicOp>(); }

class WordFinder {
 public:
  explicit WordFinder(const History& history) : history_(history), terms_(history.terms) {}

  std::vector<Word> find() const {
    std::vector<const Access*> atomics;
    for (const Access& access : history_.summary.accesses) {
      if (access.is_atomic() && access.region != summary::kUnshared) atomics.push_back(&access);
    }
    std::vector<Word> words;
    while (!atomics.empty() && atomics.size() <= kMaxAtomics) {
      std::vector<const Access*> members{atomics.front()};
      atomics.erase(atomics.begin());
      for (size_t i = 0; i < members.size(); ++i) {
        const auto apart = std::stable_partition(atomics.begin(), atomics.end(), [&](const Access* other) {
          return history_.may_overlap(*members[i], *other);
        });
        members.insert(members.end(), atomics.begin(), apart);
        atomics.erase(atomics.begin(), apart);
      }
      std::sort(members.begin(), members.end());
      if (std::optional<Word> word = gather(members)) words.push_back(classify(std::move(*word)));
    }
    return words;
  }

 private:
  bool changes_nothing(const Access& access) const {
    if (!access.writes) return true;
    const AtomicOp op = op_of(access);
    if (op == AtomicOp::CompareExchange) return access.stored == access.expected;
    return (access.is_addition() || op == AtomicOp::Or || op == AtomicOp::Xor) &&
           terms_.constant_value(access.stored) == 0U;
  }

  bool comes_before(const Access& store, const Access& atomic) const {
    return store.position < atomic.position &&
           (store.loop == ir::kNone || !history_.is_inside(atomic, history_.summary.loops_around(store.loop).front()));
  }

  std::optional<Word> gather(std::span<const Access* const> atomics) const {
    const Access& first = *atomics.front();
    const auto is_whole = [&](const Access& access) {
      return access.size == first.size && summary::is_aligned(access.address, ir::size_of(first.type));
    };
    Word word;
    for (const Access* atomic : atomics) {
      if (!is_whole(*atomic) || (atomic->writes && atomic->stored == Term::None) ||
          !prover::stays_in_bounds(history_.solver, history_.subject, *atomic))
        return std::nullopt;
      (changes_nothing(*atomic) ? word.reads : word.writes).push_back(atomic);
    }
    for (const Access& access : history_.summary.accesses) {
      const bool is_peek = access.instruction->op == ir::Op::Load && access.instruction->flags.is_volatile;
      if (access.root != first.root || access.is_atomic() || (!access.writes && !is_peek)) continue;
      if (std::none_of(atomics.begin(), atomics.end(),
                       [&](const Access* atomic) { return history_.may_overlap(access, *atomic); }))
        continue;
      if (access.writes) (comes_before(access, first) ? word.initialisers : word.resets).push_back(&access);
      if (is_peek && is_whole(access) && access.loaded != Term::None &&
          prover::stays_in_bounds(history_.solver, history_.subject, access))
        word.reads.push_back(&access);
    }
    return word;
  }

  Word classify(Word word) const {
    if (word.writes.empty()) return word;
    if (!word.resets.empty()) return as_counter(word).value_or(word);
    std::set<Term> free_values{terms_.constant(ir::width_of(word.writes.front()->type), 0)};
    for (const Access* write : word.writes)
      free_values.insert(op_of(*write) == AtomicOp::CompareExchange ? write->expected : write->stored);
    for (const Term free_value : free_values) {
      if (std::optional<Word> lock = as_lock(word, free_value); lock && only_holders_release(*lock))
        return std::move(*lock);
    }
    if (std::optional<Word> lock = as_ticket_lock(word); lock && only_holders_release(*lock)) return std::move(*lock);
    if (std::optional<Word> counter = as_counter(word)) return std::move(*counter);
    if (std::optional<Word> barrier = as_global_barrier(history_, word)) return std::move(*barrier);
    word.claims = claims_on(word);
    const Access& write = *word.writes.front();
    if (word.writes.size() != 1 || !may_signal(word)) return word;
    word.protocol = Word::Protocol::Flag;
    word.is_written_by_leaders = history_.holds_at(write, history_.launch.is_leader());
    return word;
  }

  static bool may_signal(const Word& word) {
    const Access& write = *word.writes.front();
    return write.loop == ir::kNone && word.initialisers.empty() && write.region == summary::kGlobalMemory;
  }

  // Nothing may undo a claim: all writes set bits, or all store one mark, or all replace one value.
  std::vector<Word::Claim> claims_on(const Word& word) const {
    const Access& first = *word.writes.front();
    const AtomicOp op = op_of(first);
    const unsigned width = ir::width_of(first.type);
    std::vector<Word::Claim> claims;
    for (const Access* write : word.writes) {
      if (op_of(*write) != op) return {};
      Term won = Term::None;
      if (op == AtomicOp::Or) {
        const Term known = terms_.binary(ir::Op::And, write->stored, write->loaded);
        won = terms_.binary(ir::Op::Xor, write->stored, known);
      } else if (op == AtomicOp::Exchange && write->stored == first.stored && terms_.constant_value(first.stored)) {
        won = terms_.resize(terms_.negate(terms_.eq(write->loaded, write->stored)), width);
      } else if (op == AtomicOp::CompareExchange && write->expected == first.expected &&
                 terms_.constant_value(first.expected)) {
        const Term changes = terms_.negate(terms_.eq(write->stored, write->expected));
        won = terms_.resize(terms_.both(terms_.eq(write->loaded, write->expected), changes), width);
      } else {
        return {};
      }
      claims.push_back({write, won});
    }
    return claims;
  }

  // The first reset follows a full count, so it comes after all additions and changes none of their results.
  std::optional<Word> as_counter(Word word) const {
    const Access& addition = *word.writes.front();
    if (!may_signal(word) || !addition.is_addition() || !terms_.constant_value(addition.address.offset))
      return std::nullopt;
    const unsigned width = ir::width_of(addition.type);
    const Term step =
        op_of(addition) == AtomicOp::Add ? addition.stored : terms_.sub(terms_.constant(width, 0), addition.stored);
    word.counts_down = terms_.constant_value(step) == ir::mask_of(width);
    if (!word.counts_down && terms_.constant_value(step) != 1U) return std::nullopt;
    word.protocol = Word::Protocol::Counter;
    word.is_written_by_leaders = history_.holds_at(addition, history_.launch.is_leader());
    word.takers = history_.launch.total(word.is_written_by_leaders ? ir::WorkItemQuery::NumGroups
                                                                   : ir::WorkItemQuery::GlobalSize);
    word.resets.insert(word.resets.end(), word.writes.begin() + 1, word.writes.end());
    word.writes.resize(1);
    const Term fills = shows_full_count(terms_, word, addition, addition.loaded);
    const auto follows_full_count = [&](const Access* reset) {
      const Term is_last = terms_.both(history_.happened(addition, *reset), fills);
      return history_.holds_at(*reset, terms_.either(is_last, history_.launch.of_leader(is_last)));
    };
    if (!std::all_of(word.resets.begin(), word.resets.end(), follows_full_count)) return std::nullopt;
    if (!word.resets.empty()) word.claims = {{&addition, terms_.resize(fills, width)}};  // or else it is a ticket
    return word;
  }

  bool may_take(const Access& write, Term free_value) const {
    const AtomicOp op = op_of(write);
    if (op == AtomicOp::CompareExchange) return write.expected == free_value;
    if (op == AtomicOp::Or) return terms_.constant_value(free_value) == 0U;
    return op == AtomicOp::Exchange && write.stored != free_value;
  }

  // `mark` is what the word holds while it is taken, if the holder can know that.
  bool frees(const Access& release, Term mark, Term free_value) const {
    const AtomicOp op = op_of(release);
    if (op == AtomicOp::Store || op == AtomicOp::Exchange) return release.stored == free_value;
    if (mark == Term::None) return false;
    if (op == AtomicOp::CompareExchange) return release.expected == mark && release.stored == free_value;
    semantics::Context& context = history_.launch.context;
    const unsigned width = terms_.width(mark);
    const semantics::Value operand = context.value_of(release.stored);
    return context.term_of(semantics::atomic_update(context, op, width, context.value_of(mark), operand, operand),
                           width) == free_value;
  }

  std::optional<Word> as_lock(const Word& word, Term free_value) const {
    if (!terms_.constant_value(free_value)) return std::nullopt;
    Word lock = word;
    lock.protocol = Word::Protocol::Lock;
    lock.free_value = free_value;
    lock.writes.clear();
    Term mark = Term::None;  // that all acquires store, if they agree
    for (const Access* write : word.writes) {
      if (!may_take(*write, free_value)) {
        lock.writes.push_back(write);
        continue;
      }
      mark = lock.acquires.empty() || mark == write->stored ? write->stored : Term::None;
      lock.acquires.push_back({write, terms_.eq(write->loaded, free_value)});
    }
    const auto all_take_by = [&](AtomicOp op) {
      return std::all_of(lock.acquires.begin(), lock.acquires.end(),
                         [&](const Word::Acquire& acquire) { return op_of(*acquire.access) == op; });
    };
    const bool is_constant = mark != Term::None && terms_.constant_value(mark);
    if (!is_constant && !all_take_by(AtomicOp::CompareExchange)) mark = Term::None;  // a loser would overwrite it
    if (lock.acquires.empty() || lock.writes.empty() ||
        !std::all_of(lock.writes.begin(), lock.writes.end(),
                     [&](const Access* release) { return frees(*release, mark, free_value); }))
      return std::nullopt;
    // Whoever does not find the mark has the lock, so `while (xchg(m, 1) == 1)` and `while (or(m, 1) & 1)` take it too.
    for (Word::Acquire& acquire : lock.acquires) {
      const Access& taking = *acquire.access;
      if (!history_.holds_at(taking, terms_.negate(terms_.eq(taking.stored, free_value)))) return std::nullopt;
      if (is_constant && op_of(taking) == AtomicOp::Exchange)
        acquire.succeeds = terms_.negate(terms_.eq(taking.loaded, mark));
      if (is_constant && all_take_by(AtomicOp::Or))
        acquire.succeeds = terms_.eq(terms_.binary(ir::Op::And, taking.loaded, mark), free_value);
    }
    return lock;
  }

  // Each word must have its own dispenser, so the two lie a fixed distance apart.
  std::optional<Word> as_ticket_lock(const Word& word) const {
    Word lock = word;
    lock.protocol = Word::Protocol::TicketLock;
    for (const Access* read : word.reads) {
      for (const Access& ticket : history_.summary.accesses) {
        if (ticket.position >= read->position || read->loop == ir::kNone || ticket.type != read->type) continue;
        const summary::Loop& loop = history_.summary.loops[read->loop];
        if (ticket.loop != loop.parent || word.has(ticket) || !history_.tickets.never_repeats(ticket)) continue;
        const Term is_turn = terms_.eq(read->loaded, ticket.loaded);
        const bool is_paired = ticket.address.base == read->address.base && ticket.region == read->region &&
                               history_.summary.guards.implies(read->guard, ticket.guard);
        if (!is_paired || !history_.holds_at(history_.end_of(read->loop), terms_.negate(is_turn))) continue;
        if (!lock.acquires.empty()) return std::nullopt;
        lock.acquires.push_back({read, is_turn, &ticket});
      }
    }
    if (lock.acquires.empty()) return std::nullopt;
    const auto has_own_ticket = [&](const Access* release) {
      return release->loop == lock.acquires.front().ticket->loop;
    };
    return std::all_of(lock.writes.begin(), lock.writes.end(), has_own_ticket) ? std::optional(lock) : std::nullopt;
  }

  bool only_holders_release(const Word& lock) const {
    return std::all_of(lock.writes.begin(), lock.writes.end(), [&](const Access* release) {
      Term is_holder = terms_.truth(false);
      for (const Word::Acquire& acquire : lock.acquires) {
        if (!history_.is_inside(*acquire.access, release->loop)) continue;
        const Term is_same = terms_.eq(history_.seen(acquire.access->address.offset, *acquire.access, *release),
                                       release->address.offset);
        is_holder = terms_.either(is_holder, terms_.both(still_holds(history_, lock, acquire, *release), is_same));
      }
      return history_.holds_at(*release, is_holder);
    });
  }

  const History& history_;
  smt::Terms& terms_;
};

}  // namespace

bool Word::has(const Access& access) const {
  const auto is_it = [&](const Acquire& acquire) { return acquire.access == &access; };
  return std::count(reads.begin(), reads.end(), &access) + std::count(writes.begin(), writes.end(), &access) != 0 ||
         std::count(resets.begin(), resets.end(), &access) != 0 || std::any_of(acquires.begin(), acquires.end(), is_it);
}

std::vector<Word> find_words(const History& history) { return WordFinder(history).find(); }

// The count never passes the number of takers, so if it has wrapped on its way up it only looks smaller.
Term shows_full_count(smt::Terms& terms, const Word& counter, const Access& read, Term value) {
  const Term own = terms.constant(64, &read == counter.writes.front() ? 1 : 0);
  if (!counter.counts_down) return terms.ule(counter.takers, terms.add(terms.resize(value, 64), own));
  const Term fits = terms.ule(counter.takers, terms.constant(64, ir::mask_of(terms.width(value))));
  return terms.both(fits, terms.eq(terms.resize(value, 64), own));
}

// A release in a loop that the acquire is not in belongs to an acquire of that loop, which cannot have taken this word.
Term still_holds(const History& history, const Word& lock, const Word::Acquire& acquire, const Event& now) {
  smt::Terms& terms = history.terms;
  const Access& taking = *acquire.access;
  Term holds = terms.both(history.happened(taking, now), history.seen(acquire.succeeds, taking, now));
  const Term address = history.seen(taking.address.offset, taking, now);
  for (const Access* release : lock.writes) {
    if (release->position < taking.position || !history.is_inside(taking, release->loop)) continue;
    const Term is_same = terms.eq(history.seen(release->address.offset, *release, now), address);
    holds = terms.both(holds, terms.negate(terms.both(history.happened(*release, now), is_same)));
  }
  return holds;
}

}  // namespace clverify::checker::protocols
