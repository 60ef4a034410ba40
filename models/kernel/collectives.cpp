// Votes, broadcasts, reductions and scans over a work-group or a sub-group.
//
// The non-uniform forms act on whoever reaches them, which depends on the compiler. They get the meaning that they
// have when everyone does, and Sync::may_diverge leaves the other case undecided.
#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

using ir::CollectiveOp;
using ir::Combine;

constexpr auto kCombines = name_table<Combine>({
    {"add", Combine::Add},
    {"mul", Combine::Mul},
    {"min", Combine::Min},
    {"max", Combine::Max},
    {"and", Combine::And},
    {"or", Combine::Or},
    {"xor", Combine::Xor},
});

// "sub_group_non_uniform_reduce_add" is a meeting and the rest, "reduce_add".
std::optional<Meeting> drop_meeting(std::string_view& name) {
  if (drop_prefix(name, "work_group_")) return Meeting{ir::Scope::WorkGroup};
  drop_prefix(name, "intel_");
  if (!drop_prefix(name, "sub_group_")) return std::nullopt;
  return Meeting{ir::Scope::SubGroup, drop_prefix(name, "non_uniform_") || name.starts_with("clustered_")};
}

Meeting meeting_of(const Invocation& call) {
  std::string_view name = call.name;
  return drop_meeting(name).value();
}

struct Combination {
  CollectiveOp op = CollectiveOp::Reduce;
  Combine combine = Combine::Add;
  bool is_logical = false;
  bool is_clustered = false;
};

std::optional<Combination> parse_combination(std::string_view name) {
  if (!drop_meeting(name)) return std::nullopt;
  if (name == "all") return Combination{CollectiveOp::Reduce, Combine::And, true};
  if (name == "any") return Combination{CollectiveOp::Reduce, Combine::Or, true};
  Combination combination;
  if (drop_prefix(name, "scan_inclusive_")) {
    combination.op = CollectiveOp::ScanInclusive;
  } else if (drop_prefix(name, "scan_exclusive_")) {
    combination.op = CollectiveOp::ScanExclusive;
  } else {
    combination.is_clustered = drop_prefix(name, "clustered_");
    if (!drop_prefix(name, "reduce_")) return std::nullopt;
  }
  combination.is_logical = drop_prefix(name, "logical_");
  const std::optional<Combine> combine = look_up(kCombines, name);
  if (!combine || (combination.is_logical && *combine < Combine::And)) return std::nullopt;
  combination.combine = *combine;
  return combination;
}

Lane combine_two(Combine combine, Lane a, Lane b) {
  switch (combine) {
    case Combine::Add:
      return a + b;
    case Combine::Mul:
      return a * b;
    case Combine::Min:
      return minimum(a, b);
    case Combine::Max:
      return maximum(a, b);
    case Combine::And:
      return a & b;
    case Combine::Or:
      return a | b;
    default:
      return a ^ b;
  }
}

// Each member folds its own cluster, which the end of the sub-group may cut short.
Lane reduce_cluster(const Invocation& call, Combine combine, Lane value, Lane cluster_size) {
  const auto from = [&](Lane source) {
    return take_from(call, meeting_of(call), CollectiveOp::Shuffle, value, source);
  };
  const Lane id = sub_group_local_id(call);
  const Lane first = id - id % cluster_size;
  const Lane members = sub_group_size(call);
  return fold(cluster_size - 1, from(first), [&](Lane index, Lane so_far) {
    const Lane source = first + index + 1;
    return select(source < members, combine_two(combine, so_far, from(minimum(source, members - 1))), so_far);
  });
}

ir::Typed combine_values(const Invocation& call) {
  const Combination how = parse_combination(call.name).value();
  call.expect_count(how.is_clustered ? 2 : 1);
  const Accepts accepts = how.combine >= Combine::And ? Accepts::Integers : Accepts::Numbers;
  Lanes lanes = how.is_logical ? Lanes{select(nonzero(call.int_at(0)), call.int_constant(1), 0)}
                               : call.lanes(0, call.generic_type(accepts, 1));
  for (Lane& lane : lanes) {
    lane = how.is_clustered ? reduce_cluster(call, how.combine, lane, call.size_at(1))
                            : combine_across(call, meeting_of(call), how.op, how.combine, lane);
    if (how.is_logical) lane = lane & 1;
  }
  return typed(lanes);
}

ir::Typed broadcast(const Invocation& call) {
  const Meeting meeting = meeting_of(call);
  call.expect_count(2, meeting.participants == ir::Scope::WorkGroup ? 4 : 2);
  Lanes id(3, call.size_constant(0));
  for (size_t index = 1; index < call.count(); ++index) id[index - 1] = call.size_at(index);
  const Lane source = call.count() == 2 ? id[0] : linear_id_in_group(call, id);
  Lanes lanes = call.lanes(0, call.generic_type(Accepts::Numbers, 1));
  for (Lane& lane : lanes) lane = take_from(call, meeting, CollectiveOp::Broadcast, lane, source);
  return typed(lanes);
}

ir::Instruction collective(Meeting meeting, CollectiveOp op, Lane value) {
  ir::Instruction instruction{.op = ir::Op::Collective,
                              .type = value.scalar(),
                              .sync = {.participants = meeting.participants, .may_diverge = meeting.may_diverge},
                              .immediate = static_cast<uint64_t>(op),
                              .operands = {value.id}};
  instruction.flags.is_signed = value.is_signed;
  return instruction;
}

}  // namespace

Lane combine_across(const Invocation& call, Meeting meeting, CollectiveOp op, Combine combine, Lane value) {
  ir::Instruction instruction = collective(meeting, op, value);
  instruction.combine = combine;
  return call.emit(std::move(instruction), value.is_signed);
}

Lane take_from(const Invocation& call, Meeting meeting, CollectiveOp op, Lane value, Lane source) {
  ir::Instruction instruction = collective(meeting, op, value);
  instruction.operands.push_back(source.id);
  return call.emit(std::move(instruction), value.is_signed);
}

// The source of a broadcast must be the same in all, whether or not it exists.
void require_same_in_all(const Invocation& call, Meeting meeting, Lane value) {
  if (value.scalar() == ir::Scalar::Pointer)
    value.id = call.builder.emit(ir::Op::PointerToInt, ir::Scalar::I64, {value.id});
  take_from(call, meeting, CollectiveOp::Broadcast, call.int_constant(0), value.resized(ir::Scalar::I64));
}

std::optional<Expander> find_collective(std::string_view name) {
  if (parse_combination(name)) return combine_values;
  if (drop_meeting(name) && name == "broadcast") return broadcast;
  return std::nullopt;
}

}  // namespace clverify::models::builtins
