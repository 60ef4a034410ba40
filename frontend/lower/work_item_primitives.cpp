#include "frontend/lower/work_item_primitives.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/lower/conversions.h"
#include "frontend/lower/expressions.h"
#include "ir/math.h"
#include "ir/primitives.h"
#include "ir/weak_exchange.h"

namespace clverify::frontend {
namespace {

template <class Enum>
std::optional<Enum> position_of_name(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

class PrimitiveCall {
 public:
  PrimitiveCall(Unit& unit, const ast::Expr& call, std::string_view name) : unit_(unit), call_(call), name_(name) {}

  std::optional<Operand> lower() {
    namespace names = ir::primitives;
    if (const auto what = position_of_name<ir::WorkItemQuery>(names::kWorkItemQueries, name_)) return query(*what);
    if (!name_.starts_with('$') && !name_.starts_with("__")) return std::nullopt;
    if (const auto op = position_of_name<ir::AtomicOp>(names::kAtomics, name_)) return atomic(*op);
    if (name_ == names::kWeakExchange) return atomic(ir::AtomicOp::CompareExchange);
    if (const auto op = position_of_name<ir::CollectiveOp>(names::kCollectives, name_)) return collective(*op);
    if (const auto function = ir::math_function_named(name_.substr(1))) return math(*function);
    if (name_ == "$barrier_among") return barrier();
    if (name_ == "$fence") return fence();
    if (name_ == "$async_copy") return async_copy();
    if (name_ == "$wait_for_copy") return wait_for_copy();
    if (name_ == "$image_info") return image_info();
    if (name_ == "$pipe") return pipe();
    if (name_ == "$space_of") return space_of();
    if (name_ == "__requires") return assumption(ir::Assumption::Requires);
    if (name_ == "__assume") return assumption(ir::Assumption::Assume);
    if (name_ == "$ghost") return ghost();
    if (name_ == "$copied") return copied();
    if (name_ == "$in_bounds") return bounds_check();
    if (name_ == "$misuse_unless") return misuse_check();
    if (name_ == "$select") return select();
    if (name_ == "$unspecified") return unspecified();
    if (name_ == "$as") return reinterpretation();
    if (name_ == "$convert") return conversion();
    if (name_ == "$half") return half();
    if (name_ == "$mul_hi") return high_product();
    if (name_ == "$other") return of_integer(ir::Op::Other);
    if (name_ == "$clz") return of_integer(ir::Op::CountLeadingZeros);
    if (name_ == "$ctz") return of_integer(ir::Op::CountTrailingZeros);
    if (name_ == "$popcount") return of_integer(ir::Op::PopCount);
    return std::nullopt;
  }

 private:
  size_t count() const { return call_.list.size(); }
  void expect_count(size_t usual) const { expect_count(usual, usual); }
  void expect_count(size_t usual, size_t other) const {
    if (count() == usual || count() == other) return;
    fail(call_.range, fmt::format("`{}` takes {}{} argument{}", name_, usual,
                                  other == usual ? "" : fmt::format(" or {}", other), other == 1 ? "" : "s"));
  }

  Operand value(size_t index, bool (*fits)(const ir::Type&), std::string_view wanted) const {
    Operand operand = lower_value(unit_, *call_.list[index]);
    if (!fits(*operand.type)) fail(operand.range, fmt::format("`{}` takes {} here", name_, wanted));
    return operand;
  }
  Operand pointer(size_t index) const { return value(index, is_pointer, "a pointer"); }
  Operand number(size_t index) const { return value(index, is_arithmetic, "a number"); }
  Operand integer(size_t index) const { return value(index, is_integer, "an integer"); }
  ir::ValueId index_at(size_t index) const { return as_index(unit_, integer(index)); }
  ir::ValueId truth(size_t index) const { return truth_of(unit_, lower_expression(unit_, *call_.list[index])); }
  ir::ValueId converted(size_t index, const ir::Type* type) const {
    return convert(unit_, lower_expression(unit_, *call_.list[index]), type).id();
  }

  const ir::Type* number_type(size_t index) const {
    const ir::Type* type = type_of(unit_, *call_.list[index]).type;
    if (!is_arithmetic(*type)) fail(call_.list[index]->range, fmt::format("`{}` takes a type of number here", name_));
    return type;
  }

  template <class Enum>
  Enum word(size_t index, std::span<const std::string_view> words) const {
    const ast::Expr& argument = without_parentheses(*call_.list[index]);
    const auto meaning =
        argument.kind == ast::ExprKind::Name ? position_of_name<Enum>(words, argument.token->text()) : std::nullopt;
    if (!meaning) fail(argument.range, fmt::format("`{}` takes one of {} here", name_, fmt::join(words, ", ")));
    return *meaning;
  }
  ir::Order order(size_t index) const { return word<ir::Order>(index, ir::primitives::kOrders); }
  ir::Scope scope(size_t index) const { return word<ir::Scope>(index, ir::primitives::kScopes); }

  ir::Sync team(size_t index) const {
    using ir::primitives::Team;
    const auto who = word<Team>(index, ir::primitives::kTeams);
    return {.participants = who == Team::WorkGroup ? ir::Scope::WorkGroup : ir::Scope::SubGroup,
            .may_diverge = who == Team::ActiveSubGroup};
  }

  ir::Sync with_spaces(size_t index, ir::Sync sync) const {
    const int64_t spaces = integer_constant(unit_, *call_.list[index]);
    if (spaces < 0 || spaces > 7) fail(call_.list[index]->range, "expected 0, or `$LOCAL`, `$GLOBAL` or `$IMAGE` here");
    sync.fences_local = (spaces & 1) != 0;
    sync.fences_global = (spaces & 2) != 0;
    sync.fences_images = (spaces & 4) != 0;
    return sync;
  }

  Operand emit(const ir::Type* type, ir::Instruction instruction) const {
    instruction.type = type->scalar;
    const ir::ValueId id = unit_.at(call_.range).emit(std::move(instruction));
    return type == unit_.common.void_type ? void_value(unit_, call_.range) : scalar_value(type, id, call_.range);
  }
  Operand emit(ir::Instruction instruction) const { return emit(unit_.common.void_type, std::move(instruction)); }

  Operand query(ir::WorkItemQuery what) const {
    const bool has_dimension = what < ir::WorkItemQuery::WorkDim;
    expect_count(has_dimension ? 1 : 0);
    const ir::ValueId dimension =
        has_dimension ? converted(0, unit_.common.integer) : unit_.builder().constant(ir::Scalar::I32, 0);
    return emit(unit_.common.size,
                {.op = ir::Op::WorkItem, .immediate = static_cast<uint64_t>(what), .operands = {dimension}});
  }

  // Without an order and a scope it is relaxed across the device, as in OpenCL 1.x.
  Operand atomic(ir::AtomicOp op) const {
    const bool compares = op == ir::AtomicOp::CompareExchange;
    const size_t plain = op == ir::AtomicOp::Load ? 1 : compares ? 3 : 2;
    expect_count(plain, plain + (compares ? 3 : 2));
    const Operand word = pointer(0);
    const ir::Type* type = word.type->element;
    const bool only_moves = op <= ir::AtomicOp::CompareExchange;
    if (type->kind != ir::TypeKind::Integer && !(only_moves && type->kind == ir::TypeKind::Float))
      fail(word.range, fmt::format("`{}` does not apply to `{}`", name_, ir::to_string(*type)));
    if (op >= ir::AtomicOp::SMin && !type->is_signed)
      op = op == ir::AtomicOp::SMin ? ir::AtomicOp::UMin : ir::AtomicOp::UMax;
    ir::Instruction instruction{.op = ir::Op::Atomic, .immediate = static_cast<uint64_t>(op), .operands = {word.id()}};
    // The expected value comes first here, and last in the IR.
    for (size_t i = 1; i < plain; ++i)
      instruction.operands.insert(instruction.operands.begin() + 1, converted(i, type));
    instruction.flags.is_signed = type->is_signed;
    instruction.sync.fences_local = instruction.sync.fences_global = true;
    if (count() > plain) {
      instruction.sync.order = order(plain);
      if (compares) instruction.sync.failure_order = order(plain + 1);
      instruction.sync.scope = scope(count() - 1);
    }
    const Operand old = emit(type, std::move(instruction));
    if (name_ == ir::primitives::kWeakExchange)
      ir::mark_weak_exchange(unit_.builder().function(), old.id(), call_.range);
    return op == ir::AtomicOp::Store ? void_value(unit_, call_.range) : old;
  }

  Operand collective(ir::CollectiveOp op) const {
    expect_count(3);
    const bool has_source = op <= ir::CollectiveOp::Shuffle;
    const Operand offered = number(has_source ? 1 : 2);
    ir::Instruction instruction{
        .op = ir::Op::Collective, .sync = team(0), .immediate = static_cast<uint64_t>(op), .operands = {offered.id()}};
    instruction.flags.is_signed = offered.type->is_signed;
    if (has_source) {
      instruction.operands.push_back(index_at(2));
    } else {
      instruction.combine = word<ir::Combine>(1, ir::primitives::kCombinations);
    }
    return emit(offered.type, std::move(instruction));
  }

  Operand barrier() const {
    expect_count(2, 3);
    ir::Sync sync = with_spaces(1, team(0));
    if (sync.may_diverge) fail(call_.list[0]->range, "a barrier is for a whole `$WORK_GROUP` or `$SUB_GROUP`");
    sync.order = ir::Order::AcquireRelease;
    sync.scope = count() == 3 ? scope(2) : sync.participants;
    return emit({.op = ir::Op::Barrier, .sync = sync});
  }

  // Without a scope it is the `mem_fence` of OpenCL 1.x.
  Operand fence() const {
    expect_count(2, 3);
    const ir::Sync sync{
        .order = order(1), .scope = count() == 3 ? scope(2) : ir::Scope::WorkGroup, .is_legacy = count() == 2};
    return emit({.op = ir::Op::Fence, .sync = with_spaces(0, sync)});
  }

  Operand async_copy() const {
    expect_count(7);
    const int64_t element_bytes = integer_constant(unit_, *call_.list[2]);
    if (element_bytes <= 0 || element_bytes > INT32_MAX) fail(call_.list[2]->range, "this is no size for an element");
    return emit(unit_.common.size,
                {.op = ir::Op::AsyncCopy,
                 .immediate = static_cast<uint64_t>(element_bytes),
                 .operands = {pointer(0).id(), pointer(1).id(), index_at(3), index_at(4), index_at(5), index_at(6)}});
  }

  Operand wait_for_copy() const {
    expect_count(1);
    return emit({.op = ir::Op::WaitEvent, .operands = {index_at(0)}});
  }

  Operand image_info() const {
    expect_count(2);
    return emit(unit_.common.size, {.op = ir::Op::ImageInfo,
                                    .immediate = word<uint64_t>(1, ir::primitives::kImageQueries),
                                    .operands = {pointer(0).id()}});
  }

  Operand pipe() const {
    if (count() < 2) expect_count(2);
    const auto op = word<ir::PipeOp>(1, ir::primitives::kPipeOperations);
    const bool moves_packet = op == ir::PipeOp::Read || op == ir::PipeOp::Write;
    expect_count(moves_packet ? 4 : op < ir::PipeOp::Read ? 3 : 2);
    ir::Instruction instruction{
        .op = ir::Op::Pipe, .immediate = static_cast<uint64_t>(op), .operands = {pointer(0).id()}};
    if (count() > 2) instruction.operands.push_back(index_at(2));
    if (moves_packet) instruction.operands.push_back(pointer(3).id());
    return emit(moves_packet ? unit_.common.void_type : unit_.common.size, std::move(instruction));
  }

  Operand space_of() const {
    expect_count(1);
    return emit(unit_.common.integer, {.op = ir::Op::SpaceOf, .operands = {pointer(0).id()}});
  }

  Operand assumption(ir::Assumption kind) const {
    expect_count(1);
    const Temporarily is_ghost(unit_.builder().is_ghost, true);
    return emit({.op = ir::Op::Assume, .immediate = static_cast<uint64_t>(kind), .operands = {truth(0)}});
  }

  Operand ghost() const {
    expect_count(1);
    const Temporarily is_ghost(unit_.builder().is_ghost, true);
    return lower_value(unit_, *call_.list[0]);
  }

  Operand copied() const {
    expect_count(1);
    std::vector<ir::Instruction>& code = unit_.builder().function().instructions;
    const size_t first = code.size();
    lower_effects(unit_, *call_.list[0]);
    for (size_t id = first; id < code.size(); ++id) code[id].flags.is_copy |= code[id].op == ir::Op::Store;
    return void_value(unit_, call_.range);
  }

  Operand bounds_check() const {
    expect_count(2);
    const ir::ValueId holds = truth(0);
    const ir::ValueId index = index_at(1);
    unit_.at(call_.range).check(Kind::OutOfBounds, holds, index);
    return void_value(unit_, call_.range);
  }

  Operand misuse_check() const {
    expect_count(1);
    return emit({.op = ir::Op::Check,
                 .immediate = static_cast<uint64_t>(Kind::ApiMisuse),
                 .operands = {truth(0)},
                 .complaint = "fails, so what follows is undefined"});
  }

  Operand unspecified() const {
    if (count() < 3) expect_count(3);
    const ir::ValueId is_specified = truth(0);
    const Operand specified = number(1);
    ir::Instruction choice{.op = ir::Op::Unspecified,
                           .operands = {is_specified, specified.id(), converted(2, specified.type)}};
    for (size_t i = 3; i < count(); ++i) choice.operands.push_back(number(i).id());
    return emit(specified.type, std::move(choice));
  }

  Operand select() const {
    expect_count(3);
    const ir::ValueId condition = truth(0);
    const Operand then = value(
        1, [](const ir::Type& type) { return is_arithmetic(type) || is_pointer(type); }, "a number or a pointer");
    return emit(then.type, {.op = ir::Op::Select, .operands = {condition, then.id(), converted(2, then.type)}});
  }

  Operand reinterpretation() const {
    expect_count(2);
    const Operand bits = number(0);
    const ir::Type* type = number_type(1);
    if (ir::width_of(type->scalar) != ir::width_of(bits.type->scalar))
      fail(call_.range, "these two types differ in size");
    return emit(type, {.op = ir::Op::Bitcast, .operands = {bits.id()}});
  }

  Operand conversion() const {
    expect_count(3);
    const Operand from = number(0);
    const ir::Type* type = number_type(1);
    const auto rounding = word<ir::Rounding>(2, ir::primitives::kRoundings);
    return scalar_value(type, unit_.at(call_.range).convert(from.id(), *from.type, *type, rounding), call_.range);
  }

  Operand half() const {
    expect_count(1);
    return convert(unit_, number(0), unit_.types().floating(16));
  }

  Operand high_product() const {
    expect_count(2);
    const Operand first = integer(0);
    return emit(first.type, {.op = first.type->is_signed ? ir::Op::SMulHigh : ir::Op::UMulHigh,
                             .operands = {first.id(), converted(1, first.type)}});
  }

  Operand of_integer(ir::Op op) const {
    expect_count(1);
    const Operand operand = integer(0);
    return emit(operand.type, {.op = op, .operands = {operand.id()}});
  }

  // The first float says how wide all floats are.
  Operand math(ir::MathFunction function) const {
    const std::string_view signature = ir::info_of(function).signature;
    expect_count(signature.size() - 1);
    const ir::Type* real = nullptr;
    ir::Instruction instruction{.op = ir::Op::Math, .immediate = static_cast<uint64_t>(function)};
    for (size_t i = 0; i < count(); ++i) {
      const Operand operand = number(i);
      const bool takes_float = signature[i + 1] == 'f';
      if (takes_float && real == nullptr)
        real = ir::is_float(operand.type->scalar) ? operand.type : unit_.types().floating(64);
      instruction.operands.push_back(convert(unit_, operand, takes_float ? real : unit_.common.integer).id());
    }
    return emit(signature[0] == 'f' && real != nullptr ? real : unit_.common.integer, std::move(instruction));
  }

  Unit& unit_;
  const ast::Expr& call_;
  std::string_view name_;
};

}  // namespace

std::optional<Operand> lower_work_item_primitive(Unit& unit, const ast::Expr& call, const Token& name) {
  if (unit.symbols.find(*name.name) != nullptr || unit.defined_functions.contains(name.name)) return std::nullopt;
  return PrimitiveCall(unit, call, name.text()).lower();
}

}  // namespace clverify::frontend
