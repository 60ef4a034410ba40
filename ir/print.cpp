// The IR as text, for people: `clverify show` and tests.
#include <fmt/format.h>

#include <iterator>

#include "ir/evaluate.h"
#include "ir/math.h"
#include "ir/passes.h"

namespace clverify::ir {
namespace {

constexpr const char* kOpNames[] = {"add",
                                    "sub",
                                    "mul",
                                    "udiv",
                                    "sdiv",
                                    "urem",
                                    "srem",
                                    "and",
                                    "or",
                                    "xor",
                                    "shl",
                                    "lshr",
                                    "ashr",
                                    "umul_high",
                                    "smul_high",
                                    "count_leading_zeros",
                                    "count_trailing_zeros",
                                    "pop_count",
                                    "eq",
                                    "ult",
                                    "ule",
                                    "slt",
                                    "sle",
                                    "select",
                                    "zext",
                                    "sext",
                                    "trunc",
                                    "bitcast",
                                    "fadd",
                                    "fsub",
                                    "fmul",
                                    "fdiv",
                                    "feq",
                                    "flt",
                                    "fle",
                                    "fconvert",
                                    "sint_to_float",
                                    "uint_to_float",
                                    "float_to_sint",
                                    "float_to_uint",
                                    "math",
                                    "constant",
                                    "parameter",
                                    "undefined",
                                    "unspecified",
                                    "phi",
                                    "global_address",
                                    "function_address",
                                    "work_item",
                                    "image_info",
                                    "allocate",
                                    "enter_scope",
                                    "leave_scope",
                                    "pointer_add",
                                    "pointer_to_int",
                                    "int_to_pointer",
                                    "space_of",
                                    "load",
                                    "store",
                                    "copy",
                                    "fill",
                                    "atomic",
                                    "pipe",
                                    "fence",
                                    "barrier",
                                    "collective",
                                    "async_copy",
                                    "wait_event",
                                    "check",
                                    "assume",
                                    "other",
                                    "call",
                                    "spawn",
                                    "va_start",
                                    "va_arg",
                                    "jump",
                                    "branch",
                                    "return"};
static_assert(std::size(kOpNames) == static_cast<size_t>(Op::Return) + 1);
constexpr const char* kScalarNames[] = {"void", "bool", "i8", "i16", "i32", "i64", "f16", "f32", "f64", "ptr"};
constexpr const char* kSpaceNames[] = {"private", "global", "local", "constant", "generic"};
constexpr const char* kRoundingNames[] = {"nearest_even", "toward_zero", "up", "down"};
constexpr const char* kWorkItemQueryNames[] = {
    "global_id",           "local_id",   "group_id",      "global_size", "local_size",
    "enqueued_local_size", "num_groups", "global_offset", "work_dim",    "max_sub_group_size"};
constexpr const char* kImageQueryNames[] = {"width",       "height",        "depth",        "row_pitch",
                                            "slice_pitch", "channel_order", "channel_type", "size_is_known"};
constexpr const char* kAtomicOpNames[] = {
    "load", "store", "exchange", "compare_exchange", "add", "sub", "and", "or", "xor", "smin", "smax", "umin", "umax"};
constexpr const char* kPipeOpNames[] = {"reserve_read", "reserve_write", "read", "write", "packets", "capacity"};
constexpr const char* kCollectiveOpNames[] = {"broadcast", "shuffle", "reduce", "scan_inclusive", "scan_exclusive"};
constexpr const char* kCombineNames[] = {"add", "mul", "min", "max", "and", "or", "xor"};
constexpr const char* kAssumptionNames[] = {"requires", "assume"};
constexpr const char* kOrderNames[] = {"relaxed", "acquire", "release", "acquire_release", "sequentially_consistent"};
constexpr const char* kScopeNames[] = {"work_item", "sub_group", "work_group", "device"};

template <class Enum, size_t kCount>
std::string word(const char* const (&names)[kCount], Enum value) {
  return names[static_cast<size_t>(value)];
}

std::string sync_text(const Sync& sync) {
  return fmt::format("{} {}{}{}{}{}", word(kOrderNames, sync.order), word(kScopeNames, sync.scope),
                     sync.fences_local ? " +local" : "", sync.fences_global ? " +global" : "",
                     sync.fences_images ? " +images" : "", sync.is_legacy ? " legacy" : "");
}

std::string detail_text(const Module& module, const Instruction& instruction) {
  const uint64_t immediate = instruction.immediate;
  switch (instruction.op) {
    case Op::FConvert:
    case Op::SIntToFloat:
    case Op::UIntToFloat:
    case Op::FloatToSInt:
    case Op::FloatToUInt:
      return word(kRoundingNames, immediate);
    case Op::Math:
      return std::string(info_of(instruction.as<MathFunction>()).name);
    case Op::Parameter:
    case Op::AsyncCopy:
      return fmt::format("#{}", immediate);
    case Op::GlobalAddress:
      return "@" + module.globals[immediate].variable.name;
    case Op::FunctionAddress:
      return "@" + module.functions[immediate].name;
    case Op::WorkItem:
      return word(kWorkItemQueryNames, immediate);
    case Op::ImageInfo:
      return word(kImageQueryNames, immediate);
    case Op::Load:
    case Op::Store:
      return instruction.space == Space::Generic ? "" : word(kSpaceNames, instruction.space);
    case Op::Atomic:
      return word(kAtomicOpNames, immediate) + " " + sync_text(instruction.sync);
    case Op::Pipe:
      return word(kPipeOpNames, immediate);
    case Op::Fence:
      return sync_text(instruction.sync);
    case Op::Barrier:
      return fmt::format("of {}: {}", word(kScopeNames, instruction.sync.participants), sync_text(instruction.sync));
    case Op::Collective:
      return fmt::format("{} {} of {}", word(kCollectiveOpNames, immediate), word(kCombineNames, instruction.combine),
                         word(kScopeNames, instruction.sync.participants));
    case Op::Check:
      return std::string(name_of(instruction.as<Kind>()));
    case Op::Assume:
      return word(kAssumptionNames, immediate);
    default:
      return "";
  }
}

std::string operand_text(const Function& function, ValueId id) {
  const Instruction& value = function[id];
  if (value.op != Op::Constant) return fmt::format("%{}", id);
  const bool is_signed = value.type != Scalar::Bool;
  return format_value({.scalar = value.type, .is_signed = is_signed}, value.immediate);
}

std::string instruction_text(const Module& module, const Function& function, ValueId id) {
  const Instruction& instruction = function[id];
  const Block& block = function.blocks[instruction.block];
  std::vector<std::string> operands;
  for (const ValueId operand : instruction.operands) {
    std::string text = operand_text(function, operand);
    if (instruction.op == Op::Phi) text += fmt::format(" from b{}", block.predecessors[operands.size()]);
    operands.push_back(std::move(text));
  }
  if (is_terminator(instruction.op)) {
    for (const BlockId successor : block.successors) operands.push_back(fmt::format("b{}", successor));
  }
  const bool has_result = instruction.type != Scalar::Void;
  std::vector<std::string> words = {has_result ? fmt::format("%{} =", id) : "",
                                    std::string(name_of(instruction.op)),
                                    has_result ? word(kScalarNames, instruction.type) : "",
                                    detail_text(module, instruction),
                                    instruction.flags.is_volatile ? "volatile" : "",
                                    instruction.flags.is_copy ? "copy" : "",
                                    instruction.flags.is_reinterpreted ? "reinterpreted" : "",
                                    instruction.flags.is_ghost ? "ghost" : "",
                                    fmt::format("{}", fmt::join(operands, ", "))};
  std::erase(words, "");
  return fmt::format("{}", fmt::join(words, " "));
}

std::string comment_text(const Function& function, const Instruction& instruction) {
  std::vector<std::string> parts;
  if (instruction.variable != nullptr) parts.push_back(instruction.variable->name);
  if (instruction.range.line != 0) parts.push_back(fmt::format("line {}", instruction.range.line));
  if (instruction.call_site != kNone) parts.push_back("in " + function.call_sites[instruction.call_site].callee);
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::string_view name_of(Op op) { return kOpNames[static_cast<size_t>(op)]; }

std::string print(const Module& module, const Function& function) {
  std::string text = fmt::format("{} {}\n", function.is_kernel ? "kernel" : "function", function.name);
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    text += fmt::format("b{}:\n", block);
    for (const ValueId id : function.blocks[block].instructions) {
      if (function[id].op == Op::Constant) continue;
      const std::string code = instruction_text(module, function, id);
      const std::string comment = comment_text(function, function[id]);
      text += comment.empty() ? fmt::format("  {}\n", code) : fmt::format("  {:<56} ; {}\n", code, comment);
    }
  }
  return text;
}

}  // namespace clverify::ir
