// The instructions that C has no operator for. frontend/lower/work_item_primitives.cpp reads them back.
#include <fmt/format.h>

#include "ir/fold.h"
#include "ir/primitives.h"
#include "ir/weak_exchange.h"
#include "report/cvl/value_writer.h"
#include "support/error.h"

namespace clverify::report {
namespace {

constexpr CType kSize{ir::Scalar::I64};

template <class Enum>
std::string word_for(std::span<const std::string_view> words, Enum meaning) {
  return std::string(words[static_cast<size_t>(meaning)]);
}

std::string order_word(ir::Order order) { return word_for(ir::primitives::kOrders, order); }
std::string scope_word(ir::Scope scope) { return word_for(ir::primitives::kScopes, scope); }

std::string team_word(const ir::Sync& sync) {
  using enum ir::primitives::Team;
  return word_for(ir::primitives::kTeams, sync.participants == ir::Scope::WorkGroup ? WorkGroup
                                          : sync.may_diverge                        ? ActiveSubGroup
                                                                                    : SubGroup);
}

std::string spaces_of(const ir::Sync& sync) {
  std::vector<std::string_view> spaces;
  if (sync.fences_local) spaces.emplace_back("$LOCAL");
  if (sync.fences_global) spaces.emplace_back("$GLOBAL");
  if (sync.fences_images) spaces.emplace_back("$IMAGE");
  return spaces.empty() ? "0" : fmt::format("{}", fmt::join(spaces, " | "));
}

CExpression call_of(std::string_view name, const std::vector<std::string>& arguments, const CType& type = {}) {
  return {fmt::format("{}({})", name, fmt::join(arguments, ", ")), Precedence::Postfix, type};
}

CExpression barrier_or_fence(const ir::Instruction& instruction) {
  const ir::Sync& sync = instruction.sync;
  const bool is_fence = instruction.op == ir::Op::Fence;
  std::vector<std::string> arguments =
      is_fence ? std::vector{spaces_of(sync), order_word(sync.order)} : std::vector{team_word(sync), spaces_of(sync)};
  if (is_fence ? !sync.is_legacy : sync.scope != sync.participants) arguments.push_back(scope_word(sync.scope));
  return call_of(is_fence ? "$fence" : "$barrier_among", arguments);
}

}  // namespace

CExpression ValueWriter::primitive(const ir::Instruction& instruction) {
  using enum ir::Op;
  const auto& operands = instruction.operands;
  const auto size = [&](size_t position) { return index(operands[position]).text; };
  const auto of_operand = [&](std::string_view name) {
    return call_of(name, {exact(operands[0])}, value(operands[0]).type);
  };
  switch (instruction.op) {
    case WorkItem: {
      const bool has_dimension = instruction.as<ir::WorkItemQuery>() < ir::WorkItemQuery::WorkDim;
      return call_of(ir::primitives::kWorkItemQueries[instruction.immediate],
                     has_dimension ? std::vector{value(operands[0]).text} : std::vector<std::string>(), kSize);
    }
    case ImageInfo:
      return call_of("$image_info",
                     {address(operands[0]), word_for(ir::primitives::kImageQueries, instruction.immediate)}, kSize);
    case SpaceOf:
      return call_of("$space_of", {address(operands[0])}, {ir::Scalar::I32, true});
    case Select: {
      const CType type = value(operands[1]).type;
      return call_of("$select", {value(operands[0]).text, exact(operands[1]), loose(operands[2], type)}, type);
    }
    case Unspecified: {
      std::vector arguments{value(operands[0]).text};
      for (size_t position = 1; position < operands.size(); ++position) arguments.push_back(exact(operands[position]));
      return call_of("$unspecified", arguments, value(operands[1]).type);
    }
    case UMulHigh:
    case SMulHigh: {
      const CType type{instruction.type, instruction.op == SMulHigh};
      return call_of("$mul_hi", {value_as(operands[0], type).text, loose(operands[1], type)}, type);
    }
    case CountLeadingZeros:
      return of_operand("$clz");
    case CountTrailingZeros:
      return of_operand("$ctz");
    case PopCount:
      return of_operand("$popcount");
    case Other:
      return of_operand("$other");
    case Copy:
    case Fill:
      return call_of(instruction.op == Copy ? "__builtin_memcpy" : "__builtin_memset",
                     {value_as(operands[0], {ir::Scalar::Pointer, false, nullptr, instruction.flags.is_volatile}).text,
                      value(operands[1]).text, size(2)});
    case Atomic:
      return atomic(instruction);
    case Pipe: {
      std::vector arguments{address(operands[0]), word_for(ir::primitives::kPipeOperations, instruction.immediate)};
      if (operands.size() > 1) arguments.push_back(size(1));
      if (operands.size() > 2) arguments.push_back(address(operands[2]));
      return call_of("$pipe", arguments, kSize);
    }
    case Fence:
    case Barrier:
      return barrier_or_fence(instruction);
    case Collective:
      return collective(instruction);
    case AsyncCopy:
      return call_of("$async_copy",
                     {address(operands[0]), address(operands[1]), std::to_string(instruction.immediate), size(2),
                      size(3), size(4), size(5)},
                     kSize);
    case WaitEvent:
      return call_of("$wait_for_copy", {size(0)});
    case Check:
      return {check(instruction)};
    case Assume:
      return call_of(instruction.as<ir::Assumption>() == ir::Assumption::Requires ? "__requires" : "__assume",
                     {value(operands[0]).text});
    default:
      refuse(instruction);
  }
}

CExpression ValueWriter::atomic(const ir::Instruction& instruction) {
  const auto op = instruction.as<ir::AtomicOp>();
  CPlace place_of_word = place(instruction.operands[0]);
  const CExpression pointer = place_of_word.address();
  CType type = place_of_word.access(instruction.type, instruction.flags.is_signed, pointer.type.is_volatile).type;
  if (op >= ir::AtomicOp::SMin) type.is_signed = op <= ir::AtomicOp::SMax;
  const ir::Type* pointee = pointer.type.pointee;
  const bool fits = pointee != nullptr && pointee->lanes() == 1 && CType::of(*pointee) == type;
  std::vector arguments{
      fits ? pointer.text
           : fmt::format("({}*){}", types_.name_of(type), place_of_word.first_element().within(Precedence::Unary))};
  for (size_t position = instruction.operands.size(); position-- > 1;)
    arguments.push_back(loose(instruction.operands[position], type));
  const ir::Sync& sync = instruction.sync;
  const bool compares = op == ir::AtomicOp::CompareExchange;
  if (sync.order != ir::Order::Relaxed || sync.scope != ir::Scope::Device ||
      (compares && sync.failure_order != ir::Order::Relaxed)) {
    arguments.push_back(order_word(sync.order));
    if (compares) arguments.push_back(order_word(sync.failure_order));
    arguments.push_back(scope_word(sync.scope));
  }
  const bool is_weak =
      instruction.call_site != ir::kNone && kernel_.call_sites[instruction.call_site].callee == ir::kWeakExchange;
  return call_of(is_weak ? ir::primitives::kWeakExchange : ir::primitives::kAtomics[instruction.immediate], arguments,
                 type);
}

CExpression ValueWriter::collective(const ir::Instruction& instruction) {
  const ir::ValueId offered = instruction.operands[0];
  const bool is_integer = instruction.type >= ir::Scalar::I8 && instruction.type <= ir::Scalar::I64;
  const CType type{instruction.type, is_integer && instruction.flags.is_signed};
  const std::string own = is_integer ? value_as(offered, type).text : exact(offered);
  const std::string_view name = ir::primitives::kCollectives[instruction.immediate];
  if (instruction.operands.size() > 1)
    return call_of(name, {team_word(instruction.sync), own, index(instruction.operands[1]).text}, type);
  return call_of(name, {team_word(instruction.sync), word_for(ir::primitives::kCombinations, instruction.combine), own},
                 type);
}

std::string ValueWriter::check(const ir::Instruction& instruction) {
  const CExpression holds = value(instruction.operands[0]);
  if (instruction.as<Kind>() == Kind::DivisionByZero) return "(void)(1 / " + holds.within(Precedence::Unary) + ")";
  if (instruction.as<Kind>() == Kind::ApiMisuse) return call_of("$misuse_unless", {holds.text}).text;
  if (instruction.as<Kind>() != Kind::OutOfBounds) return call_of("$assert", {holds.text}).text;
  return call_of("$in_bounds", {holds.text, index(instruction.operands.back()).text}).text;
}

void ValueWriter::refuse(const ir::Instruction& instruction) const {
  const SourceRange& range = instruction.range.file != nullptr ? instruction.range : kernel_.range;
  throw InputError(range.place(), fmt::format("a .cvl program has no way to say `{}`", range.text()));
}

}  // namespace clverify::report
