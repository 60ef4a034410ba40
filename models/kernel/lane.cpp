#include "models/kernel/lane.h"

#include <cmath>

#include "ir/evaluate.h"
#include "ir/math.h"
#include "support/error.h"

namespace clverify::models::builtins {
namespace {

using ir::Op;

Lane like(Lane model, const Operand& operand) {
  if (const auto* lane = std::get_if<Lane>(&operand)) return *lane;
  const auto* integer = std::get_if<int64_t>(&operand);
  return integer != nullptr ? model.number(*integer) : model.real(std::get<double>(operand));
}

Lane binary(Op op, Lane a, const Operand& b) {
  const ir::ValueId result = a.builder->binary(op, a.id, like(a, b).id, a.is_signed && !a.is_float());
  return {a.builder, result, a.is_signed && a.builder->type_of(result) != ir::Scalar::Bool};
}

Op op_for(Lane a, Op for_floats, Op for_signed, Op for_unsigned) {
  if (a.is_float()) return for_floats;
  return a.is_signed ? for_signed : for_unsigned;
}

// Private variables that carry lanes from block to block, until `simplify` turns them into phis.
class Slots {
 public:
  explicit Slots(const Lanes& first) : models_(first) {
    for (const Lane& lane : first) addresses_.push_back(lane.builder->allocate(lane.type()));
    store(first);
  }

  void store(const Lanes& lanes) const {
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i].builder->store(addresses_[i], typed({lanes[i]}), {});
  }

  Lanes load() const {
    Lanes lanes = models_;
    for (size_t i = 0; i < lanes.size(); ++i) {
      lanes[i].id = lanes[i].builder->load(addresses_[i], lanes[i].type(), {}).lanes[0];
    }
    return lanes;
  }

 private:
  Lanes models_;
  std::vector<ir::ValueId> addresses_;
};

}  // namespace

const ir::Type& Lane::type() const {
  if (scalar() == ir::Scalar::Bool) return *builder->types().bool_type();
  return *(is_float() ? builder->types().floating(width()) : builder->types().integer(width(), is_signed));
}

Lane Lane::number(int64_t value) const {
  if (is_float()) return real(static_cast<double>(value));
  return {builder, builder->constant(scalar(), static_cast<uint64_t>(value) & ir::mask_of(width())), is_signed};
}

Lane Lane::real(double value) const { return {builder, builder->float_constant(scalar(), value), is_signed}; }
Lane Lane::smallest() const { return number(is_signed ? static_cast<int64_t>(~ir::mask_of(width() - 1)) : 0); }
Lane Lane::largest() const { return number(is_signed ? static_cast<int64_t>(ir::mask_of(width() - 1)) : -1); }
Lane Lane::resized(ir::Scalar scalar) const { return {builder, builder->resize(id, scalar, is_signed), is_signed}; }

Lane Lane::converted(const ir::Type& to, std::optional<ir::Rounding> rounding) const {
  return {builder, builder->convert(id, type(), to, rounding), to.is_signed};
}

Lane Lane::reinterpreted(const ir::Type& to) const {
  return {builder, to.scalar == scalar() ? id : builder->emit(Op::Bitcast, to.scalar, {id}), to.is_signed};
}

Lane Lane::bits() const { return reinterpreted(*builder->types().integer(width(), false)); }
Lane Lane::apply(Op op) const { return {builder, builder->emit(op, scalar(), {id}), is_signed}; }

Lane operator+(Lane a, const Operand& b) { return binary(a.is_float() ? Op::FAdd : Op::Add, a, b); }
Lane operator-(Lane a, const Operand& b) { return binary(a.is_float() ? Op::FSub : Op::Sub, a, b); }
Lane operator*(Lane a, const Operand& b) { return binary(a.is_float() ? Op::FMul : Op::Mul, a, b); }
Lane operator/(Lane a, const Operand& b) { return binary(op_for(a, Op::FDiv, Op::SDiv, Op::UDiv), a, b); }
Lane operator%(Lane a, const Operand& b) { return binary(a.is_signed ? Op::SRem : Op::URem, a, b); }
Lane operator&(Lane a, const Operand& b) { return binary(Op::And, a, b); }
Lane operator|(Lane a, const Operand& b) { return binary(Op::Or, a, b); }
Lane operator^(Lane a, const Operand& b) { return binary(Op::Xor, a, b); }
Lane operator<<(Lane a, const Operand& b) { return binary(Op::Shl, a, b); }
Lane operator>>(Lane a, const Operand& b) { return binary(a.is_signed ? Op::AShr : Op::LShr, a, b); }
Lane operator<(Lane a, const Operand& b) { return binary(op_for(a, Op::FLt, Op::SLt, Op::ULt), a, b); }
Lane operator<=(Lane a, const Operand& b) { return binary(op_for(a, Op::FLe, Op::SLe, Op::ULe), a, b); }
Lane operator>(Lane a, const Operand& b) { return like(a, b).with_sign(a.is_signed) < a; }
Lane operator>=(Lane a, const Operand& b) { return like(a, b).with_sign(a.is_signed) <= a; }
Lane operator~(Lane a) { return a ^ -1; }
Lane operator!(Lane condition) { return {condition.builder, condition.builder->logical_not(condition.id)}; }
Lane equal(Lane a, const Operand& b) { return binary(a.is_float() ? Op::FEq : Op::Eq, a, b); }
Lane nonzero(Lane a) { return {a.builder, a.builder->is_nonzero(a.id)}; }

Lane select(Lane condition, Lane then, const Operand& otherwise) {
  return {then.builder, then.builder->select(condition.id, then.id, like(then, otherwise).id), then.is_signed};
}

Lane minimum(Lane a, const Operand& b) { return select(a > b, like(a, b), a); }
Lane maximum(Lane a, const Operand& b) { return select(a < b, like(a, b), a); }

Lane clamp(Lane a, const Operand& low, const Operand& high) {
  if (a.is_float()) return math("fmin", {math("fmax", {a, like(a, low)}), like(a, high)});
  return minimum(maximum(a, low), high);
}

Lane where_specified(Lane is_specified, Lane value, const Lanes& causes) {
  ir::Instruction choice{
      .op = Op::Unspecified, .type = value.scalar(), .operands = {is_specified.id, value.id, value.id}};
  for (const Lane& cause : causes) choice.operands.push_back(cause.id);
  return {value.builder, value.builder->emit(std::move(choice)), value.is_signed};
}

Lane is_infinite(Lane a) { return equal(math("fabs", {a}), HUGE_VAL); }

Lane math(std::string_view name, std::span<const Lane> operands) {
  const std::optional<ir::MathFunction> function = ir::math_function_named(name);
  if (!function) broken_invariant("a built-in uses an unknown math function");
  const Lane first = operands.front();
  const bool yields_int = ir::info_of(*function).signature[0] == 'i';
  ir::Instruction instruction{.op = Op::Math,
                              .type = yields_int ? ir::Scalar::I32 : first.scalar(),
                              .immediate = static_cast<uint64_t>(*function)};
  for (const Lane& operand : operands) instruction.operands.push_back(operand.id);
  return {first.builder, first.builder->emit(std::move(instruction)), yields_int};
}

Lane math(std::string_view name, std::initializer_list<Lane> operands) {
  return math(name, std::span(operands.begin(), operands.size()));
}

Lane offset_by(Lane pointer, Lane bytes) {
  return {pointer.builder, pointer.builder->pointer_add(pointer.id, bytes.id)};
}

Lanes lanes_of(ir::Builder& builder, const ir::Typed& value) {
  Lanes lanes;
  for (const ir::ValueId id : value.lanes) lanes.push_back({&builder, id, value.type->is_signed});
  return lanes;
}

ir::Typed typed(const Lanes& lanes) {
  ir::Typed value{lanes[0].builder->types().vector(&lanes[0].type(), static_cast<unsigned>(lanes.size()))};
  for (const Lane& lane : lanes) value.lanes.push_back(lane.id);
  return value;
}

Lanes choose(Lane condition, const std::function<Lanes()>& then, const std::function<Lanes()>& otherwise) {
  if (const std::optional<uint64_t> known = condition.constant()) return *known != 0 ? then() : otherwise();
  ir::Builder& builder = *condition.builder;
  const ir::BlockId then_block = builder.add_block();
  const ir::BlockId else_block = builder.add_block();
  const ir::BlockId join = builder.add_block();
  builder.branch(condition.id, then_block, else_block);
  builder.move_to(then_block);
  const Slots result(then());
  builder.jump(join);
  builder.move_to(else_block);
  result.store(otherwise());
  builder.jump(join);
  builder.move_to(join);
  return result.load();
}

void when(Lane condition, const std::function<void()>& then) {
  const auto act = [&] {
    then();
    return Lanes{};
  };
  choose(condition, act, [] { return Lanes{}; });
}

Lanes dispatch(Lane selector, std::span<const int64_t> values, const std::function<Lanes(int64_t)>& arm) {
  if (values.size() == 1) return arm(values[0]);
  return choose(
      equal(selector, values[0]), [&] { return arm(values[0]); },
      [&] { return dispatch(selector, values.subspan(1), arm); });
}

Lanes loop(const Lanes& first, const std::function<Lane(const Lanes&)>& goes_on,
           const std::function<Lanes(const Lanes&)>& next) {
  ir::Builder& builder = *first[0].builder;
  const Slots carried(first);
  const ir::BlockId header = builder.add_block();
  const ir::BlockId body = builder.add_block();
  const ir::BlockId exit = builder.add_block();
  builder.jump(header);
  builder.move_to(header);
  Lanes current = carried.load();
  builder.branch(goes_on(current).id, body, exit);
  builder.move_to(body);
  carried.store(next(current));
  builder.jump(header);
  builder.move_to(exit);
  return current;
}

Lane fold(Lane count, Lane first, const std::function<Lane(Lane, Lane)>& next) {
  constexpr uint64_t kLongestUnrolled = 16;
  if (const std::optional<uint64_t> known = count.constant(); known && *known <= kLongestUnrolled) {
    for (uint64_t index = 0; index < *known; ++index) first = next(count.number(static_cast<int64_t>(index)), first);
    return first;
  }
  return loop(
      {count.number(0), first}, [&](const Lanes& now) { return now[0] < count; },
      [&](const Lanes& now) {
        return Lanes{now[0] + 1, next(now[0], now[1])};
      })[1];
}

}  // namespace clverify::models::builtins
