#include "report/work_item_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/fold.h"
#include "ir/math.h"
#include "support/error.h"

namespace clverify::report {

using ir::Op;
using ir::Scalar;
using ir::ValueId;

std::string WorkItemWriter::declarations() const {
  std::string text;
  for (ValueId id = 0; id < function_.instructions.size(); ++id) {
    const ir::Instruction& instruction = function_[id];
    if (instruction.block == ir::kNone || instruction.type == Scalar::Void) continue;
    if (instruction.type == Scalar::F16) refuse(id);
    const std::string origin = instruction.variable != nullptr ? "  // " + instruction.variable->name : "";
    if (instruction.op == Op::Allocate) {
      const std::optional<uint64_t> bytes = ir::constant_of(function_, instruction.operands[0]);
      if (!bytes) refuse(id);
      text += fmt::format("  char v{}[{}];{}\n", id, *bytes, origin);
    } else if (instruction.op != Op::Constant && !given_.contains(id)) {
      text += fmt::format("  {} v{};{}\n", ir::c_type_name(instruction.type), id, origin);
    }
  }
  for (size_t loop = 0; loop < sites_.holds_meeting.size(); ++loop) {
    if (sites_.holds_meeting[loop]) text += fmt::format("  ulong trips{};\n", loop);
  }
  return text;
}

std::string WorkItemWriter::value(ValueId id) const {
  const auto given = given_.find(id);
  return given != given_.end() ? given->second : CWriter::value(id);
}

void WorkItemWriter::write_edge(ir::BlockId from, ir::BlockId to) {
  if (const std::optional<std::string> counting = sites_.trip_counting(from, to, "")) line(*counting);
}

void WorkItemWriter::write_instruction(ValueId id) {
  const ir::Instruction& instruction = function_[id];
  if (given_.contains(id) || instruction.op == Op::Allocate || instruction.op == Op::Fence) return;
  if (const std::optional<std::string> plain = operator_expression(id)) return assign(id, *plain);
  if (ir::is_pure(instruction.op)) return assign(id, library_expression(id));
  if (device::is_access(instruction)) return write_access(id);
  if (device::is_meeting(instruction)) return write_meeting(id);
  switch (instruction.op) {
    case Op::Undefined:
      return assign(id, "0");
    case Op::WorkItem:
      return assign(id, work_item_query(id));
    case Op::Check:
      return line(fmt::format("$assert({});  // line {}: no {}", operand(id, 0), instruction.range.line,
                              name_of(instruction.as<Kind>())));
    case Op::Assume:
      return line(fmt::format("$assume({});", operand(id, 0)));
    case Op::Return:
      return line("return;");
    default:
      refuse(id);
  }
}

std::string WorkItemWriter::library_expression(ValueId id) const {
  const ir::Instruction& instruction = function_[id];
  const std::string_view type = ir::c_type_name(instruction.type);
  const std::string a = operand(id, 0);
  const unsigned width = ir::width_of(instruction.type);
  const bool rounds_to_nearest = instruction.as<ir::Rounding>() == ir::Rounding::NearestEven;
  constexpr std::string_view kRoundings[] = {"rint", "", "ceil", "floor"};
  switch (instruction.op) {
    case Op::Bitcast:
      return fmt::format("((union {{ {} from; {} to; }}){{{}}}).to", ir::c_type_name(operand_type(id, 0)), type, a);
    case Op::PopCount:
      return fmt::format("__builtin_popcountl({})", a);
    case Op::CountLeadingZeros:
      return fmt::format("{0} == 0 ? {1} : __builtin_clzl({0}) - {2}", a, width, 64 - width);
    case Op::CountTrailingZeros:
      return fmt::format("{0} == 0 ? {1} : __builtin_ctzl({0})", a, width);
    case Op::UMulHigh:
    case Op::SMulHigh:
      if (width == 64) refuse(id);
      if (instruction.op == Op::UMulHigh) return fmt::format("(ulong){} * {} >> {}", a, operand(id, 1), width);
      return fmt::format("(long){} * {} >> {}", signed_operand(id, 0), signed_operand(id, 1), width);
    case Op::FloatToSInt:
    case Op::FloatToUInt:
      return fmt::format("({}){}({})",
                         instruction.op == Op::FloatToSInt ? ir::signed_c_type_name(instruction.type) : type,
                         kRoundings[instruction.immediate], a);
    case Op::Math: {
      std::vector<std::string> arguments;
      for (const ValueId argument : instruction.operands) arguments.push_back(value(argument));
      const std::string_view name = ir::info_of(instruction.as<ir::MathFunction>()).name;
      return fmt::format("{}{}({})", name, operand_type(id, 0) == Scalar::F32 ? "f" : "", fmt::join(arguments, ", "));
    }
    default:
      if (!rounds_to_nearest) refuse(id);
      return fmt::format("({}){}", type, instruction.op == Op::SIntToFloat ? signed_operand(id, 0) : a);
  }
}

std::string WorkItemWriter::work_item_query(ValueId id) const {
  constexpr std::string_view kArrays[] = {"global_id",  "local_id",   "group_id",   "global_size",
                                          "local_size", "local_size", "num_groups", "global_offset"};
  const auto what = function_[id].as<ir::WorkItemQuery>();
  if (what == ir::WorkItemQuery::WorkDim) return "DIMENSIONS";
  if (what == ir::WorkItemQuery::MaxSubGroupSize) return "SUB_GROUP_SIZE";
  const std::string_view array = kArrays[function_[id].immediate];
  const std::optional<uint64_t> dimension = ir::constant_of(function_, function_[id].operands[0]);
  if (dimension && *dimension < 3) return fmt::format("{}[{}]", array, *dimension);
  const bool is_size = what >= ir::WorkItemQuery::GlobalSize && what <= ir::WorkItemQuery::NumGroups;
  return fmt::format("{0} < 3 ? {1}[{0}] : {2}", operand(id, 0), array, is_size ? 1 : 0);
}

std::string WorkItemWriter::lvalue(ValueId id, Scalar type) const {
  const bool reads_launch_value = function_[id].flags.is_ghost && function_[id].op == Op::Load;
  return fmt::format(fmt::runtime(reads_launch_value ? "*({}*)at_launch({})" : "*({}*){}"), ir::c_type_name(type),
                     operand(id, 0));
}

void WorkItemWriter::write_access(ValueId id) {
  const ir::Instruction& access = function_[id];
  std::string statement;
  if (access.op == Op::Atomic) return write_atomic(id);
  if (access.op == Op::Load) {
    statement = fmt::format("{} = {};", value(id), lvalue(id, access.type));
    // A volatile load is the atomic load of OpenCL 1.x.
    if (access.flags.is_volatile && !access.flags.is_ghost && sites_.atomics_may_order)
      statement = "$atomic { " + statement + " }";
  } else if (access.op == Op::Store) {
    statement = fmt::format("{} = {};", lvalue(id, operand_type(id, 1)), operand(id, 1));
  } else {
    statement = fmt::format("for (ulong i = 0; i < {}; ++i) ({})[i] = {};", operand(id, 2), operand(id, 0),
                            access.op == Op::Copy ? fmt::format("({})[i]", operand(id, 1)) : operand(id, 1));
  }
  line(fmt::format("{}  // line {}", statement, access.range.line));
}

void WorkItemWriter::write_atomic(ValueId id) {
  // For each ir::AtomicOp: {0} is the word, {1} the operand, {2} the expected value and {3} the signed type.
  constexpr std::string_view kUpdates[] = {"",
                                           " {0} = {1};",
                                           " {0} = {1};",
                                           " if ({0} == {2}) {0} = {1};",
                                           " {0} += {1};",
                                           " {0} -= {1};",
                                           " {0} &= {1};",
                                           " {0} |= {1};",
                                           " {0} ^= {1};",
                                           " if (({3}){1} < ({3}){0}) {0} = {1};",
                                           " if (({3}){1} > ({3}){0}) {0} = {1};",
                                           " if ({1} < {0}) {0} = {1};",
                                           " if ({1} > {0}) {0} = {1};"};
  const ir::Instruction& atomic = function_[id];
  const std::string word = lvalue(id, atomic.type);
  const auto argument = [&](size_t index) { return index < atomic.operands.size() ? operand(id, index) : ""; };
  const std::string update = fmt::format(fmt::runtime(kUpdates[atomic.immediate]), word, argument(1), argument(2),
                                         ir::signed_c_type_name(atomic.type));
  line(fmt::format("$atomic {{ {} = {};{} }}  // line {}", value(id), word, update, atomic.range.line));
}

void WorkItemWriter::write_meeting(ValueId id) {
  const ir::Instruction& meeting = function_[id];
  if (meeting.op == Op::AsyncCopy || meeting.op == Op::WaitEvent || meeting.sync.may_diverge) refuse(id);
  const bool is_of_sub_group = meeting.sync.participants == ir::Scope::SubGroup;
  const std::string_view barrier = is_of_sub_group ? "sub_group_barrier" : "barrier";
  const std::string key =
      sites_.key_of(meeting, std::to_string(id + 1), "", [&](ValueId uniform) { return value(uniform); });
  if (meeting.op == Op::Barrier) {
    constexpr std::string_view kSpaces[] = {"0", "$LOCAL", "$GLOBAL", "$LOCAL | $GLOBAL"};
    const std::string_view spaces = kSpaces[(meeting.sync.fences_local ? 1 : 0) + (meeting.sync.fences_global ? 2 : 0)];
    return line(fmt::format("$group_barrier({}, {}, {});  // line {}", barrier, spaces, key, meeting.range.line));
  }
  const std::string first = is_of_sub_group ? "(rank - rank % SUB_GROUP_SIZE)" : "0";
  const std::string end = is_of_sub_group ? "end_of_sub_group(rank)" : "GROUP_SIZE";
  const auto slot = [&](const std::string& rank) {
    return fmt::format("*({}*)&offered[group][{}]", ir::c_type_name(meeting.type), rank);
  };
  const auto op = meeting.as<ir::CollectiveOp>();
  line(fmt::format("{} = {};  // line {}", slot("rank"), operand(id, 0), meeting.range.line));
  line(fmt::format("$group_barrier({}, $LOCAL, {});", barrier, key));
  if (op == ir::CollectiveOp::Broadcast) {
    assign(id, slot(fmt::format("{} + {}", first, operand(id, 1))));
  } else {
    const std::string last = op == ir::CollectiveOp::Reduce          ? end
                             : op == ir::CollectiveOp::ScanInclusive ? "rank + 1"
                                                                     : "rank";
    assign(id, identity_of_combination(id));
    line(fmt::format("for (int i = {}; i < {}; ++i) {} = {};", first, last, value(id),
                     combination(id, value(id), slot("i"))));
  }
  line(fmt::format("$group_barrier({}, $LOCAL, {});", barrier, key));
}

void WorkItemWriter::refuse(ValueId id) const {
  const SourceRange& range = function_[id].range.file != nullptr ? function_[id].range : function_.range;
  throw InputError(range.place(), fmt::format("a .cvl program has no way to say `{}`", range.text()));
}

}  // namespace clverify::report
