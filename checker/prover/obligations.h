// What must be proved of a summary. Each function raises a doubt for what it cannot prove.
#pragma once

#include "checker/prover/clusters.h"
#include "checker/prover/inquiry.h"

namespace clverify::checker::prover {

void check_divergence(Inquiry& inquiry);

// Unless races were asked for, only on objects whose loads were trusted.
void check_races(Inquiry& inquiry, std::span<const Cluster> clusters);

// Likewise for bounds. Also access flags, Check instructions and calls of undefined functions.
void check_faults(Inquiry& inquiry, std::span<const Cluster> clusters);

// These return whether there was anything to search: if not, the kind is proved absent.
bool search_unset_memory(Inquiry& inquiry, std::span<const Cluster> clusters);
bool search_mistyped_loads(Inquiry& inquiry);

void search_unset_variables(Inquiry& inquiry);  // in a summary of all values

// Whether `size` bytes at the access's address lie in its object.
smt::Term is_in_bounds(smt::Terms& terms, const summary::Summary& summary, const summary::Access& access,
                       smt::Term size);
// Whether that is proved of every such access. A stray atomic gives any value, so no rule about atomics holds of it.
bool stays_in_bounds(smt::Solver& solver, const summary::SummarisedLaunch& subject, const summary::Access& access);

// Those that a proof must cover, the most usual first.
std::vector<unsigned> sub_group_sizes_for(const semantics::Launch& launch, const Settings& settings);

}  // namespace clverify::checker::prover
