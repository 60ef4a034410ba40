// One scalar of the IR, with operators that emit instructions, so that built-ins read like their formulas.
#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <span>
#include <variant>

#include "ir/builder.h"

namespace clverify::models::builtins {

struct Lane {
  ir::Builder* builder = nullptr;
  ir::ValueId id = ir::kNone;
  bool is_signed = false;

  ir::Scalar scalar() const { return builder->type_of(id); }
  unsigned width() const { return ir::width_of(scalar()); }
  bool is_float() const { return ir::is_float(scalar()); }
  const ir::Type& type() const;  // of a number or a truth value
  std::optional<uint64_t> constant() const { return builder->constant_value(id); }

  // Constants of this lane's type.
  Lane number(int64_t value) const;
  Lane real(double value) const;
  Lane smallest() const;
  Lane largest() const;

  Lane with_sign(bool has_sign) const { return {builder, id, has_sign}; }
  Lane resized(ir::Scalar scalar) const;
  Lane converted(const ir::Type& to, std::optional<ir::Rounding> rounding = std::nullopt) const;
  Lane reinterpreted(const ir::Type& to) const;  // of the same width
  Lane bits() const;                             // as an unsigned integer
  Lane apply(ir::Op op) const;                   // an operation that keeps the type
};

using Lanes = boost::container::small_vector<Lane, 4>;

// A number here takes the type of the lane on the left.
using Operand = std::variant<Lane, int64_t, double>;

Lane operator+(Lane a, const Operand& b);
Lane operator-(Lane a, const Operand& b);
Lane operator*(Lane a, const Operand& b);
Lane operator/(Lane a, const Operand& b);
Lane operator%(Lane a, const Operand& b);
Lane operator&(Lane a, const Operand& b);
Lane operator|(Lane a, const Operand& b);
Lane operator^(Lane a, const Operand& b);
Lane operator<<(Lane a, const Operand& b);
Lane operator>>(Lane a, const Operand& b);
Lane operator<(Lane a, const Operand& b);
Lane operator<=(Lane a, const Operand& b);
Lane operator>(Lane a, const Operand& b);
Lane operator>=(Lane a, const Operand& b);
Lane operator~(Lane a);
Lane operator!(Lane condition);
Lane equal(Lane a, const Operand& b);
Lane nonzero(Lane a);
Lane select(Lane condition, Lane then, const Operand& otherwise);
Lane minimum(Lane a, const Operand& b);
Lane maximum(Lane a, const Operand& b);
Lane clamp(Lane a, const Operand& low, const Operand& high);  // of floats, NaN gives `low`

// `value` where the specification defines it. Elsewhere a proof allows any function of the `causes`.
Lane where_specified(Lane is_specified, Lane value, const Lanes& causes);
Lane is_infinite(Lane a);

// A function of ir/math.h.
Lane math(std::string_view name, std::span<const Lane> operands);
Lane math(std::string_view name, std::initializer_list<Lane> operands);

Lane offset_by(Lane pointer, Lane bytes);
Lanes lanes_of(ir::Builder& builder, const ir::Typed& value);
ir::Typed typed(const Lanes& lanes);  // a scalar or vector of numbers

// Control flow. Only the arms that a constant allows are emitted, and all arms yield the same types.
Lanes choose(Lane condition, const std::function<Lanes()>& then, const std::function<Lanes()>& otherwise);
void when(Lane condition, const std::function<void()>& then);
// The last of `values` also stands for any that is not listed.
Lanes dispatch(Lane selector, std::span<const int64_t> values, const std::function<Lanes(int64_t)>& arm);
// A loop that carries some values from round to round. `goes_on` is asked before each round.
Lanes loop(const Lanes& first, const std::function<Lane(const Lanes&)>& goes_on,
           const std::function<Lanes(const Lanes&)>& next);
// A loop that counts from 0, and carries one more value.
Lane fold(Lane count, Lane first, const std::function<Lane(Lane index, Lane carried)>& next);

}  // namespace clverify::models::builtins
