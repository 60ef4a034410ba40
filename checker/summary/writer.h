// Guesses who writes a given byte, by solving an address for its ids and counters.
#pragma once

#include "checker/summary/symbolic_launch.h"

namespace clverify::checker::summary {

struct Writer {
  smt::Substitution substitution;        // from the writer's ids and counters to the guess
  smt::Term is_valid = smt::Term::None;  // it names a work-item of the reader's group, and counters in their ranges
};

// The work-item of the group of `self`, and the values of `counters`, that may meet `guard` and have `offset` equal to
// `target`. It is only a guess: whoever uses it tests the guard and the address under its substitution.
Writer guess_writer(const SymbolicLaunch& launch, std::span<const smt::Term> counters, std::span<const smt::Term> guard,
                    smt::Term offset, smt::Term target, bool may_be_another_work_item = true);

}  // namespace clverify::checker::summary
