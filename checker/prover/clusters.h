// Accesses that differ only by a constant displacement, so that one question can cover them all.
#pragma once

#include <span>
#include <vector>

#include "checker/summary/summary.h"

namespace clverify::checker::prover {

using Cluster = std::vector<const summary::Access*>;  // by displacement
using ClusterView = std::span<const summary::Access* const>;

// The members of each share their object, guard, loop, base and direction, and nothing synchronises between them.
std::vector<Cluster> clusters_of(const smt::Terms& terms, const summary::Summary& summary);

const summary::Access& earliest(ClusterView cluster);

// From the first member's address to the end of the last.
smt::Term length_of(smt::Terms& terms, ClusterView cluster);

// Splits a cluster wherever there is a gap between its members.
std::vector<ClusterView> contiguous_parts(const smt::Terms& terms, ClusterView cluster);

}  // namespace clverify::checker::prover
