// Terms as polynomials over mathematical integers.
//
// A term becomes a polynomial that is congruent to it modulo 2^width, which sums and products keep for free. Only
// comparisons, extensions and divisions need the exact value. That is the same polynomial if its bounds fit the type,
// and otherwise its remainder by 2^width. Conjuncts are assumed one by one, the shallowest first, so that `0 <= i` and
// `i < n` have narrowed the bounds before `i * 4` asks whether it wraps.
//
// Nothing is lost, except that float operations are unknown functions and what lies too deep is an unknown number.
#include "smt/integer/translation.h"

#include "smt/bounds.h"
#include "smt/integer/lemmas.h"

namespace clverify::smt {
namespace {

using ir::Op;

constexpr unsigned kMaxTranslationDepth = 400;
constexpr unsigned kMaxFailedProbes = 4;
constexpr size_t kMaxFactorSummands = 8;
constexpr size_t kMaxFactorDegree = 4;

std::vector<Circuit::Gate> roots_by_height(const Circuit& circuit) {
  std::vector<uint32_t> heights(circuit.size());
  for (Circuit::Gate gate = 0; gate < circuit.size(); ++gate) {
    for (const Circuit::Gate operand : circuit.operands(gate))
      heights[gate] = std::max(heights[gate], heights[operand] + 1);
  }
  std::vector<Circuit::Gate> roots = circuit.roots();
  std::stable_sort(roots.begin(), roots.end(), [&](auto a, auto b) { return heights[a] < heights[b]; });
  return roots;
}

// Congruent modulo 2^width, with factors as near to 0 as they can be.
Polynomial with_small_factors(const Polynomial& polynomial, unsigned width) {
  const auto small = [width](Integer x) { return Integer{ir::to_signed(static_cast<uint64_t>(x), width)}; };
  Polynomial result = Polynomial::number(small(polynomial.constant));
  for (const Summand& summand : polynomial.summands) result.add(summand.variable, small(summand.factor));
  return result;
}

bool is_operation(const Node& node, Op op) { return node.kind == NodeKind::Operation && node.operation.op == op; }

}  // namespace

Translation::Translation(const Terms& terms, Circuit& circuit, Work& work)
    : terms_(terms), circuit_(circuit), work_(work), root_(problem_, work), arithmetic_(root_.system()) {
  work.spend(circuit.size() / 8);
  gates_.resize(circuit.size());
  for (Gate gate = circuit.size(); gate-- > 0;) {
    const Node& node = circuit.node(gate);
    const bool passes_on = gates_[gate].is_factor && node.kind == NodeKind::Operation && node.width > 1;
    if (!passes_on && !is_nonlinear(terms, node)) continue;
    for (const Gate operand : circuit.operands(gate)) gates_[operand].is_factor = true;
  }
  for (const Gate root : roots_by_height(circuit)) {
    conjuncts_.push_back(formula(root, true));
    gates_[root].is_conjunct = true;
    root_.assume({conjuncts_.back()});
    if (!root_.simplify()) return;
  }
  root_.propagate();
}

Interval Translation::range(Gate gate, bool is_signed) const {
  return interval_of(terms_, circuit_.term(gate), is_signed);
}

Formula Translation::within(const Polynomial& polynomial, Interval allowed) {
  const Interval possible = arithmetic_.bounds(polynomial);
  if (allowed.contains(possible)) return Formula::True;
  return intersect(allowed, possible).is_empty() ? Formula::False : problem_.within(polynomial, allowed);
}

Formula Translation::formula(Gate gate, bool truth) {
  if (gates_[gate].is_conjunct) return truth ? Formula::True : Formula::False;
  std::optional<Formula>& known = gates_[gate].formula[truth ? 1 : 0];
  if (!known) {
    work_.spend();
    ++depth_;
    known = translate_formula(gate, truth);
    --depth_;
  }
  return *known;
}

Formula Translation::translate_formula(Gate gate, bool truth) {
  const Node& node = circuit_.node(gate);
  const std::span<const Gate> operands = circuit_.operands(gate);
  const Op op = node.operation.op;
  const bool can_look_inside = node.kind == NodeKind::Operation && depth_ < kMaxTranslationDepth;
  if (can_look_inside && (op == Op::And || op == Op::Or)) {
    const std::vector<Formula> parts{formula(operands[0], truth), formula(operands[1], truth)};
    return (op == Op::And) == truth ? problem_.all(parts) : problem_.any(parts);
  }
  if (can_look_inside && op == Op::Select) {
    return problem_.any({problem_.all({formula(operands[0], true), formula(operands[1], truth)}),
                         problem_.all({formula(operands[0], false), formula(operands[2], truth)})});
  }
  if (can_look_inside && (op == Op::Eq || op == Op::Xor)) {
    return translate_equality(operands[0], operands[1], truth == (op == Op::Eq));
  }
  if (can_look_inside && is_ordering(op)) {
    const Polynomial lesser = exact(operands[0], is_signed_ordering(op));
    const Polynomial gap = exact(operands[1], is_signed_ordering(op)) - lesser;
    const Integer needed = is_strict_ordering(op) ? 1 : 0;
    return within(gap, truth ? Interval::at_least(needed) : Interval::at_most(needed - 1));
  }
  return within(exact(gate, false), Interval::point(truth ? 1 : 0));
}

// `x & (x - 1)` is 0 if x is 0 or a power of two.
std::optional<Formula> Translation::has_at_most_one_bit(Gate conjunction) {
  if (!is_operation(circuit_.node(conjunction), Op::And)) return std::nullopt;
  const std::span<const Gate> operands = circuit_.operands(conjunction);
  const unsigned width = circuit_.node(conjunction).width;
  const Polynomial first = congruent(operands[0], true);
  const Polynomial gap = with_small_factors(first - congruent(operands[1], true), width);
  if (!gap.is_constant() || magnitude(gap.constant) != 1) return std::nullopt;
  const Polynomial value = exact(operands[gap.constant == 1 ? 0 : 1], false);
  const Integer most_bits = std::clamp(bit_length(arithmetic_.bounds(value).high), 1U, width);
  const Polynomial exponent = Polynomial::of(problem_.add_variable({0, most_bits - 1}));
  return problem_.any(
      {within(value - arithmetic_.power_of_two(exponent), Interval::point(0)), within(value, Interval::point(0))});
}

Formula Translation::translate_equality(Gate a, Gate b, bool truth) {
  const unsigned width = circuit_.node(a).width;
  if (width == 1) {
    return problem_.any(
        {problem_.all({formula(b, true), formula(a, truth)}), problem_.all({formula(b, false), formula(a, !truth)})});
  }
  if (truth && terms_.constant_value(circuit_.term(b)) == 0U) {
    if (const std::optional<Formula> special = has_at_most_one_bit(a)) return *special;
  }
  const Polynomial left = congruent(a, true);
  Polynomial gap = left - congruent(b, true);
  const Interval too_small_to_wrap{1 - power_of_two(width), power_of_two(width) - 1};
  if (!stays_in(gap, too_small_to_wrap)) gap = wrapped(gap, width, true);
  if (truth) return within(gap, Interval::point(0));
  return problem_.any({within(gap, Interval::at_most(-1)), within(gap, Interval::at_least(1))});
}

// A wrap hides a product's structure from all that is built on it, so ruling one out is worth some work.
bool Translation::stays_in(const Polynomial& value, Interval allowed) {
  if (allowed.contains(arithmetic_.bounds(value))) return true;
  const auto is_product = [this](const Summand& summand) { return problem_.is_product(summand.variable); };
  if (failed_probes_ == kMaxFailedProbes || std::none_of(value.summands.begin(), value.summands.end(), is_product))
    return false;
  try {
    if (is_confined_by_scalings(root_.system(), value, allowed)) return true;
  } catch (const TooHard&) {
    if (work_.is_spent()) throw;
  }
  ++failed_probes_;
  return false;
}

Polynomial Translation::wrapped(Polynomial value, unsigned width, bool is_signed) {
  const Interval type = Interval::of_type(width, is_signed);
  if (stays_in(value, type)) return value;
  return arithmetic_.divide(with_small_factors(value, width), power_of_two(width), type.low).remainder;
}

Polynomial Translation::exact(Gate gate, bool is_signed) {
  const Node& node = circuit_.node(gate);
  if (node.kind == NodeKind::Constant) return Polynomial::number(range(gate, is_signed).low);
  if (range(gate, true).low >= 0) is_signed = false;  // both readings agree, so let them share a remainder
  std::optional<Polynomial>& known = gates_[gate].exact[is_signed ? 1 : 0];
  if (known) return *known;
  Polynomial value = wrapped(congruent(gate, is_signed), node.width, is_signed);
  if (!gates_[gate].unknown) known = value;
  return value;
}

Polynomial Translation::congruent(Gate gate, bool prefers_signed) {
  Translated& known = gates_[gate];
  if (known.unknown) {  // a variable that equals another or a number is that, so that what is built on them is shared
    Reasons unused = 0;
    Polynomial own = Polynomial::of(*known.unknown);
    Polynomial reduced = root_.system().reduce(own, unused);
    const bool is_alias = reduced.summands.size() == 1 && reduced.summands.front().factor == 1;
    return reduced.is_constant() || is_alias ? reduced : own;
  }
  for (const bool is_signed : {prefers_signed, !prefers_signed}) {
    if (const std::optional<Polynomial>& value = known.exact[is_signed ? 1 : 0]) return *value;
  }
  if (!known.congruent) {
    work_.spend();
    ++depth_;
    known.congruent = depth_ > kMaxTranslationDepth ? Polynomial::of(problem_.add_variable(range(gate, prefers_signed)))
                                                    : translate_number(gate, prefers_signed);
    --depth_;
  }
  return *known.congruent;
}

// Kept small enough that products of products do not explode.
Polynomial Translation::factor(Gate gate, bool prefers_signed) {
  Polynomial value = congruent(gate, prefers_signed);
  if (value.is_constant()) return with_small_factors(value, circuit_.node(gate).width);
  if (!Interval{-power_of_two(64), power_of_two(64)}.contains(arithmetic_.bounds(value))) {
    value = exact(gate, prefers_signed);
  }
  const bool is_complex = value.summands.size() > kMaxFactorSummands ||
                          std::any_of(value.summands.begin(), value.summands.end(), [this](const Summand& summand) {
                            return problem_.info(summand.variable).factors.size() > kMaxFactorDegree;
                          });
  return is_complex ? arithmetic_.variable_for(value) : value;
}

Polynomial Translation::translate_number(Gate gate, bool prefers_signed) {
  const Node& node = circuit_.node(gate);
  if (node.kind == NodeKind::Constant) return Polynomial::number(range(gate, node.width > 1).low);
  if (node.kind == NodeKind::Symbol) return translate_application(gate, prefers_signed);
  const std::span<const Gate> operands = circuit_.operands(gate);
  const Op op = node.operation.op;
  const bool is_logic = op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Select;
  if (op == Op::Eq || is_ordering(op) || (node.width == 1 && is_logic)) {
    const Formula holds = formula(gate, true);
    return arithmetic_.choice(holds, formula(gate, false), Polynomial::number(1), {});
  }
  switch (op) {
    case Op::Add:
    case Op::Sub: {
      Polynomial sum = congruent(operands[0], prefers_signed);
      sum.add(congruent(operands[1], prefers_signed), op == Op::Add ? 1 : -1);
      return sum;
    }
    case Op::Mul: {
      const Polynomial left = factor(operands[0], prefers_signed);
      return problem_.multiply(left, factor(operands[1], prefers_signed));
    }
    case Op::UDiv:
    case Op::SDiv:
    case Op::URem:
    case Op::SRem: {
      const bool is_signed = op == Op::SDiv || op == Op::SRem;
      const Polynomial dividend = exact(operands[0], is_signed);
      const Division division = arithmetic_.divide_toward_zero(dividend, exact(operands[1], is_signed));
      return op == Op::UDiv || op == Op::SDiv ? division.quotient : division.remainder;
    }
    case Op::UMulHigh:
    case Op::SMulHigh: {
      const Polynomial left = exact(operands[0], op == Op::SMulHigh);
      const Polynomial product = problem_.multiply(left, exact(operands[1], op == Op::SMulHigh));
      return arithmetic_.divide(product, power_of_two(node.width)).quotient;
    }
    case Op::And:
    case Op::Or:
    case Op::Xor:
      return translate_bitwise(gate, prefers_signed);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
      return translate_shift(gate, prefers_signed);
    case Op::CountLeadingZeros:
      return translate_leading_zeros(operands[0]);
    case Op::Select:
      return translate_choice(gate, prefers_signed);
    case Op::ZExt:
    case Op::SExt:
      return exact(operands[0], op == Op::SExt);
    case Op::Trunc:
    case Op::Bitcast:
      return congruent(operands[0], prefers_signed);
    default:
      return translate_application(gate, prefers_signed);
  }
}

Polynomial Translation::translate_application(Gate gate, bool prefers_signed) {
  const Node& node = circuit_.node(gate);
  const ir::Operation operation = node.operation;
  const bool is_symbol = node.kind == NodeKind::Symbol;
  const bool is_unknown = is_unknown_function(node);
  Application application{is_unknown ? Application::Kind::Unknown : Application::Kind::Operation};
  application.operation = operation;
  application.function = is_symbol ? static_cast<uint64_t>(node.symbol) << 1
                                   : 1 | static_cast<uint64_t>(operation.op) << 8 | uint64_t{operation.width} << 16 |
                                         uint64_t{operation.operand_width} << 24 | uint64_t{operation.immediate} << 32;
  for (const Gate operand : circuit_.operands(gate)) application.arguments.push_back(exact(operand, true));
  // All results of a function must be read alike, and only the unsigned reading holds a symbol's declared range.
  const bool has_every_value =
      is_unknown && node.width > 1 && range(gate, false) == Interval::of_type(node.width, false);
  const bool is_signed =
      has_every_value && (!is_symbol || signed_symbols_.try_emplace(node.symbol, prefers_signed).first->second);
  const Variable result = problem_.apply(std::move(application), range(gate, is_signed));
  if (is_unknown) gates_[gate].unknown = result;
  if (gates_[gate].is_factor) problem_.expect_as_factor(result);
  return Polynomial::of(result);
}

Polynomial Translation::translate_choice(Gate gate, bool prefers_signed) {
  const std::span<const Gate> operands = circuit_.operands(gate);
  const Formula condition = formula(operands[0], true);
  const Formula opposite = formula(operands[0], false);
  if (opposite == Formula::False) return congruent(operands[1], prefers_signed);
  if (condition == Formula::False) return congruent(operands[2], prefers_signed);
  const Polynomial then = congruent(operands[1], prefers_signed);
  const Polynomial otherwise = congruent(operands[2], prefers_signed);
  const Interval either = hull(arithmetic_.bounds(then), arithmetic_.bounds(otherwise));
  Interval known;
  for (const bool is_signed : {false, true}) {
    if (Interval::of_type(circuit_.node(gate).width, is_signed).contains(either)) known = range(gate, is_signed);
  }
  return arithmetic_.choice(condition, opposite, then, otherwise, known);
}

// `a | b` is `a + b - (a & b)`, and `a ^ b` is `a + b - 2 * (a & b)`.
Polynomial Translation::translate_bitwise(Gate gate, bool prefers_signed) {
  const Node& node = circuit_.node(gate);
  const std::span<const Gate> operands = circuit_.operands(gate);
  std::array<Polynomial, 2> values;
  std::array<uint64_t, 2> ones{};
  for (size_t i = 0; i < 2; ++i) {
    values[i] = congruent(operands[i], prefers_signed);
    const Interval bounds = arithmetic_.bounds(values[i]);
    if (bounds.is_point()) values[i] = Polynomial::number(bounds.low);
    ones[i] = terms_.possible_ones(node.operands[i]);
    if (bounds.low >= 0) ones[i] &= ir::mask_of(bit_length(bounds.high));
  }
  Polynomial common;
  const bool share_bits = (ones[0] & ones[1]) != 0;
  if (share_bits && (values[0].is_constant() || values[1].is_constant())) {
    const size_t mask = values[1].is_constant() ? 1 : 0;
    const uint64_t bits = static_cast<uint64_t>(values[mask].constant) & ir::mask_of(node.width);
    common = arithmetic_.masked(values[1 - mask], bits, node.width);
  } else if (share_bits) {
    for (size_t i = 0; i < 2; ++i) values[i] = exact(operands[i], false);
    common = arithmetic_.bit_and(values[0], values[1]);
  }
  if (node.operation.op == Op::And) return common;
  return values[0] + values[1] - common * (node.operation.op == Op::Or ? 1 : 2);
}

Polynomial Translation::translate_shift(Gate gate, bool prefers_signed) {
  const Node& node = circuit_.node(gate);
  const std::span<const Gate> operands = circuit_.operands(gate);
  const Polynomial count = std::has_single_bit(node.width) ? congruent(operands[1], false) : exact(operands[1], false);
  const Polynomial scale = arithmetic_.power_of_two(arithmetic_.divide(count, node.width).remainder);
  if (node.operation.op == Op::Shl) return problem_.multiply(factor(operands[0], prefers_signed), scale);
  const Polynomial value = exact(operands[0], node.operation.op == Op::AShr);
  if (scale.is_constant()) return arithmetic_.divide(value, scale.constant).quotient;
  return arithmetic_.divide_down(value, scale).quotient;
}

// With n significant bits, 2^(n - 1) <= x < 2^n.
Polynomial Translation::translate_leading_zeros(Gate operand) {
  const unsigned width = circuit_.node(operand).width;
  const Polynomial value = exact(operand, false);
  const Variable top_bit = problem_.add_variable({0, width - 1});
  const Polynomial power = arithmetic_.power_of_two(Polynomial::of(top_bit));
  const Formula is_zero = within(value, Interval::at_most(0));
  problem_.define(
      top_bit,
      problem_.any({is_zero, problem_.all({problem_.at_most(power, value), problem_.less(value, power * 2)})}));
  return arithmetic_.choice(is_zero, within(value, Interval::at_least(1)), Polynomial::number(width),
                            Polynomial::of(top_bit) * -1 + (width - 1));
}

std::optional<Model> Translation::model_of(const Valuation& valuation, bool trusts_floats) {
  const auto chosen = [&](Gate gate) -> std::optional<uint64_t> {
    const std::optional<Variable> variable = gates_[gate].unknown;
    const std::optional<Integer> value = variable ? valuation(*variable) : std::nullopt;
    if (!value) return std::nullopt;
    return static_cast<uint64_t>(*value) & ir::mask_of(circuit_.node(gate).width);
  };
  Model model;
  for (Gate gate = 0; gate < circuit_.size(); ++gate) {
    const Node& node = circuit_.node(gate);
    if (node.kind == NodeKind::Constant) continue;
    const std::optional<uint64_t> bits = node.kind == NodeKind::Symbol || trusts_floats ? chosen(gate) : std::nullopt;
    if (node.kind == NodeKind::Operation && bits) {
      circuit_.set(gate, *bits);
    } else if (node.kind == NodeKind::Operation) {
      circuit_.compute(gate);
    } else if (bits) {
      circuit_.set(gate, model.values[node.symbol].try_emplace(circuit_.arguments(gate), *bits).first->second);
    } else {
      circuit_.set(gate, circuit_.look_up(terms_, model, gate));
    }
  }
  // A symbol that had no value of its own may have met one that was chosen later, so run the finished model again.
  if (circuit_.are_roots_true() && !trusts_floats) circuit_.run(terms_, model);
  return circuit_.are_roots_true() ? std::optional(std::move(model)) : std::nullopt;
}

}  // namespace clverify::smt
