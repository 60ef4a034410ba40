// What a kernel's questions about its launch say of the launches that it is meant for.
#include <bitset>

#include "checker/preconditions/proposals.h"
#include "ir/fold.h"

namespace clverify::checker::preconditions {
namespace {

using ir::WorkItemQuery;
using Dimensions = std::bitset<3>;

struct Questions {
  Dimensions any;  // those that the source names; sub-group functions ask about all, but mean none
  Dimensions global_id;
  Dimensions group_id;
  Dimensions local_id;
  bool tells_sub_groups_apart = false;
};

Questions questions_of(const ir::Function& kernel) {
  Questions asked;
  for (const ir::Instruction& instruction : kernel.instructions) {
    if (instruction.op != ir::Op::WorkItem || instruction.block == ir::kNone) continue;
    const auto what = instruction.as<WorkItemQuery>();
    if (what == WorkItemQuery::WorkDim || what == WorkItemQuery::MaxSubGroupSize) continue;
    if (instruction.flags.is_implicit) {
      asked.tells_sub_groups_apart = true;
      asked.any.set(0);
      continue;
    }
    const std::optional<uint64_t> dimension = ir::constant_of(kernel, instruction.operands[0]);
    const Dimensions meant = dimension ? Dimensions(*dimension < 3 ? 1U << *dimension : 0) : Dimensions().set();
    asked.any |= meant;
    if (what == WorkItemQuery::GlobalId) asked.global_id |= meant;
    if (what == WorkItemQuery::GroupId) asked.group_id |= meant;
    if (what == WorkItemQuery::LocalId) asked.local_id |= meant;
  }
  return asked;
}

}  // namespace

std::string_view reason_for(Topic topic) {
  constexpr std::string_view kReasons[] = {
      "the kernel does not use these dimensions",
      "the kernel never asks for a global or group id",
      "the kernel tells a group's work-items apart only in dimension 0",
      "ids start at 0",
      "the local size suits the kernel's tiles",
      "the last group is a whole one",
      "sizes are positive",
      "divisors are not 0",
      "rows do not overlap",
      "size arguments suit the launch",
      "indices do not overflow",
  };
  return kReasons[static_cast<size_t>(topic)];
}

std::vector<Proposal> propose_shape(smt::Terms& terms, const semantics::Grid& sizes, const ir::Function& kernel) {
  std::vector<Proposal> proposals;
  const auto propose = [&](Topic topic, WorkItemQuery what, Dimensions dimensions, int64_t value) {
    std::optional<Expression> all;
    for (size_t d = 0; d < 3; ++d) {
      const Expression size = size_of_launch(terms, sizes, what, d);
      const bool has_wide_groups =
          what == WorkItemQuery::GlobalSize && !sizes.local_size[d].is_symbolic && sizes.local_size[d].bits > 1;
      if (!dimensions[d] || terms.constant_value(size.term) || has_wide_groups) continue;
      const Expression is_value = combine(terms, size, Operator::Equals, number(terms, value));
      all = all ? combine(terms, *all, Operator::And, is_value) : is_value;
    }
    if (all) proposals.push_back({topic, {*all}});
  };
  const Questions asked = questions_of(kernel);
  propose(Topic::UnusedDimensions, WorkItemQuery::GlobalSize, ~asked.any, 1);
  propose(Topic::NoOffset, WorkItemQuery::GlobalOffset, asked.global_id, 0);
  if (asked.global_id.none() && asked.group_id.none()) propose(Topic::OneGroup, WorkItemQuery::NumGroups, asked.any, 1);
  const Dimensions within_group = asked.local_id | asked.global_id;
  if (within_group == 1 || (within_group.none() && asked.tells_sub_groups_apart)) {
    propose(Topic::FlatGroups, WorkItemQuery::LocalSize, asked.group_id & ~Dimensions(1), 1);
  }
  return proposals;
}

std::vector<Proposal> propose_whole_groups(smt::Terms& terms, const semantics::Grid& sizes,
                                           const ir::Function& kernel) {
  const Questions asked = questions_of(kernel);
  const Dimensions meant =
      asked.tells_sub_groups_apart ? asked.local_id | asked.global_id | Dimensions(1) : asked.local_id;
  std::vector<Proposal> proposals;
  for (size_t d = 0; d < 3 && !sizes.is_uniform; ++d) {
    if (!meant[d]) continue;
    const Expression global_size = size_of_launch(terms, sizes, WorkItemQuery::GlobalSize, d);
    const Expression groups = size_of_launch(terms, sizes, WorkItemQuery::NumGroups, d);
    const Expression covered =
        combine(terms, groups, Operator::Times, size_of_launch(terms, sizes, WorkItemQuery::LocalSize, d));
    proposals.push_back({Topic::WholeGroups, {combine(terms, global_size, Operator::Equals, covered)}});
  }
  return proposals;
}

}  // namespace clverify::checker::preconditions
