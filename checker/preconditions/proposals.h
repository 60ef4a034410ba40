// The natural preconditions that might settle what a proof left in doubt. None is trusted: the prover tries them.
#pragma once

#include <string_view>
#include <vector>

#include "checker/preconditions/vocabulary.h"
#include "checker/prover/prove.h"

namespace clverify::checker::preconditions {

// In the order in which they are printed, one line each.
enum class Topic : uint8_t {
  UnusedDimensions,
  OneGroup,
  FlatGroups,
  NoOffset,
  LocalSize,
  WholeGroups,
  Positive,
  Divisor,
  Pitch,
  SizeArgument,
  NoOverflow,
};

std::string_view reason_for(Topic topic);

struct Proposal {
  Topic topic = Topic::UnusedDimensions;
  std::vector<Expression> levels;   // from weakest to strongest
  std::optional<Expression> exact;  // a last level, kept back until nothing else has helped

  const Expression& strongest() const { return levels.back(); }
};

// The open doubts about one summary.
struct Evidence {
  Vocabulary vocabulary;
  const summary::Summary& summary;
  std::vector<const prover::Doubt*> doubts;

  std::vector<const summary::Access*> accesses_of(const prover::Doubt& doubt) const;
  std::optional<smt::Term> divisor_of(const prover::Doubt& doubt) const;

  // Its offsets, and the sides of the comparisons that lead to it.
  std::vector<smt::Term> indices_of(const prover::Doubt& doubt) const;
};

// From which questions the kernel asks about its launch.
std::vector<Proposal> propose_shape(smt::Terms& terms, const semantics::Grid& sizes, const ir::Function& kernel);

// Where the launch may end in a smaller group, that it does not.
std::vector<Proposal> propose_whole_groups(smt::Terms& terms, const semantics::Grid& sizes, const ir::Function& kernel);

// That size-like arguments are positive, and that indices made of them and of sizes fit their types.
std::vector<Proposal> propose_ranges(const Evidence& evidence);

// That each stride of an index clears the digits below it, and that the local size is a usual one.
std::vector<Proposal> propose_layout(const Evidence& evidence);

// Ties between sizes and arguments. They exclude each other, and the likeliest is first.
std::vector<Proposal> propose_ties(const Evidence& evidence);

}  // namespace clverify::checker::preconditions
