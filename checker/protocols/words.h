// The memory words that atomics work on, and the protocol that each of them follows.
#pragma once

#include <optional>
#include <vector>

#include "checker/outcome/outcome.h"
#include "checker/protocols/history.h"

namespace clverify::checker::protocols {

// All the accesses that may touch one word, or one array of words.
struct Word {
  // A way to take a lock: it is taken if `succeeds`.
  struct Acquire {
    const Access* access = nullptr;
    smt::Term succeeds = smt::Term::None;
    const Access* ticket = nullptr;  // of a ticket lock
  };

  // A way to win bits of the word that nobody can win again, as in marking a vertex visited.
  struct Claim {
    const Access* access = nullptr;
    smt::Term won = smt::Term::None;  // as wide as the word
  };

  // One way through a barrier across groups: its leader's addition, between two barriers of the group.
  struct Passage {
    const Event* start = nullptr;
    const Access* addition = nullptr;
    const Event* end = nullptr;
  };

  enum class Protocol : uint8_t {
    None,
    Lock,        // holds `free_value` until someone takes it, and only the holder writes that back
    TicketLock,  // belongs to whoever sees their own ticket in it, until they write it
    Flag,        // each word is set by one work-item, once
    Counter,     // each of `takers` adds 1 at most once
    Barrier,     // each of `takers` adds 1 and waits for the others, again and again
  };

  Protocol protocol = Protocol::None;
  std::vector<const Access*> reads;         // atomic or volatile ones that change nothing
  std::vector<const Access*> writes;        // atomic ones; of a lock, only the releases
  std::vector<const Access*> initialisers;  // plain stores, all before the first atomic
  std::vector<const Access*> resets;        // of a counter: writes by those who saw the full count
  std::vector<Acquire> acquires;
  std::vector<Claim> claims;  // those of a counter hold only if it starts right
  std::vector<Passage> passages;
  smt::Term free_value = smt::Term::None;
  smt::Term takers = smt::Term::None;  // an I64
  bool is_written_by_leaders = false;
  bool counts_down = false;  // from `takers` to zero

  bool is_lock() const { return protocol == Protocol::Lock || protocol == Protocol::TicketLock; }
  bool has(const Access& access) const;
};

std::vector<Word> find_words(const History& history);

// Whether all takers have had their turn once `read` gives this value.
smt::Term shows_full_count(smt::Terms& terms, const Word& counter, const Access& read, smt::Term value);

// Whether, at `now`, the work-item still has the lock that it took by `acquire`.
smt::Term still_holds(const History& history, const Word& lock, const Word::Acquire& acquire, const Event& now);

}  // namespace clverify::checker::protocols
