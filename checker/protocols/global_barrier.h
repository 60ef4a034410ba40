// A barrier across groups that is passed many times, on a counter that is never reset.
#pragma once

#include <optional>

#include "checker/protocols/words.h"

namespace clverify::checker::protocols {

// The rules below hold only if the word starts at zero.
std::optional<Word> as_global_barrier(const History& history, Word word);

// Whether each passage releases what its group did before it, and acquires for what the group does after it.
bool passages_cover(const History& history, const Word& barrier, const Need& need);

// An access is ordered before another if it has fewer passages begun than the other has ended. Both counts are I64.
smt::Term passages_begun(const History& history, const Word& barrier, const Access& access, const Need& need);
smt::Term passages_ended(const History& history, const Word& barrier, const Access& access, const Need& need);

// Whether every group makes as many passages as any other.
bool is_passed_alike(const History& history, const Word& barrier);

// That `poll` finds what the word may hold once all groups have come to its passage. None if it is no poll of a leader
// within a passage, or if the count may wrap.
std::optional<smt::Term> finds_all_arrived(const History& history, const Word& barrier, const Access& poll);

}  // namespace clverify::checker::protocols
