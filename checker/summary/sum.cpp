#include "checker/summary/sum.h"

#include <numeric>

#include "smt/bounds.h"

namespace clverify::checker::summary {
namespace {

using ir::Op;
using smt::Term;

int64_t multiply_add(int64_t start, int64_t value, int64_t factor, unsigned width) {
  return ir::to_signed(static_cast<uint64_t>(start) + static_cast<uint64_t>(value) * static_cast<uint64_t>(factor),
                       width);
}

class Expansion {
 public:
  explicit Expansion(smt::Terms& terms) : terms_(terms) {}

  Sum of(Term term, unsigned width) {
    Sum sum;
    add(sum, term, 1, width);
    return sum;
  }

 private:
  static void add_atom(Sum& sum, Term atom, int64_t factor, unsigned width) {
    int64_t& weight = sum.weights[atom];
    weight = multiply_add(weight, 1, factor, width);
    if (weight == 0) sum.weights.erase(atom);
  }

  void add_extension(Sum& sum, Term operand, bool is_signed, int64_t factor, unsigned width) {
    const unsigned narrow = terms_.width(operand);
    if (narrow >= width) return add(sum, operand, factor, width);
    const Sum inner = of(operand, narrow);
    if (smt::Interval::of_type(narrow, is_signed).contains(inner.interval(terms_)))
      return sum.add(inner, factor, width);
    add_atom(sum, terms_.resize(operand, 64, is_signed), factor, width);
  }

  bool is_addition(const smt::Node& node) const {
    return node.operation.op == Op::Add ||
           (node.operation.op == Op::Or &&
            (terms_.possible_ones(node.operands[0]) & terms_.possible_ones(node.operands[1])) == 0);
  }

  void add(Sum& sum, Term term, int64_t factor, unsigned width) {
    const smt::Node& node = terms_.node(term);
    if (node.kind == smt::NodeKind::Constant) {
      sum.constant = multiply_add(sum.constant, static_cast<int64_t>(node.bits), factor, width);
      return;
    }
    const Op op = node.kind == smt::NodeKind::Operation && visits_left_-- > 0 ? node.operation.op : Op::Constant;
    const std::optional<uint64_t> multiplier = op == Op::Mul ? terms_.constant_value(node.operands[1]) : std::nullopt;
    if (op == Op::Sub || (op != Op::Constant && is_addition(node))) {
      add(sum, node.operands[0], factor, width);
      add(sum, node.operands[1], multiply_add(0, factor, op == Op::Sub ? -1 : 1, width), width);
    } else if (multiplier) {
      add(sum, node.operands[0], multiply_add(0, factor, static_cast<int64_t>(*multiplier), width), width);
    } else if (op == Op::Trunc) {
      add(sum, node.operands[0], factor, width);
    } else if (op == Op::ZExt || op == Op::SExt) {
      add_extension(sum, node.operands[0], op == Op::SExt, factor, width);
    } else {
      add_atom(sum, terms_.resize(term, 64, node.width > 1), factor, width);
    }
  }

  smt::Terms& terms_;
  int visits_left_ = 200;  // shared subterms could make the tree exponential
};

}  // namespace

Sum Sum::of(smt::Terms& terms, Term term, unsigned width) { return Expansion(terms).of(term, width); }

Sum Sum::difference(smt::Terms& terms, Term a, Term b) {
  const unsigned width = terms.width(a);
  Sum sum = of(terms, a, width);
  sum.add(of(terms, b, width), -1, width);
  return sum;
}

std::optional<Sum> Sum::exactly(smt::Terms& terms, Term term, bool is_signed) {
  Sum sum = of(terms, term, terms.width(term));
  if (!smt::Interval::of_type(terms.width(term), is_signed).contains(sum.interval(terms))) return std::nullopt;
  return sum;
}

void Sum::add(const Sum& other, int64_t factor, unsigned width) {
  constant = multiply_add(constant, other.constant, factor, width);
  for (const auto& [atom, weight] : other.weights) {
    int64_t& own = weights[atom];
    own = multiply_add(own, weight, factor, width);
    if (own == 0) weights.erase(atom);
  }
}

smt::Interval Sum::interval(const smt::Terms& terms) const {
  smt::Interval values = smt::Interval::point(constant);
  for (const auto& [atom, weight] : weights) values = values + smt::interval_of(terms, atom, true) * weight;
  return values;
}

uint64_t Sum::stride() const {
  uint64_t divisor = 0;
  for (const auto& [atom, weight] : weights) divisor = std::gcd(divisor, static_cast<uint64_t>(smt::magnitude(weight)));
  return divisor;
}

Term Sum::to_term(smt::Terms& terms, unsigned width) const {
  Term total = terms.constant(width, 0);
  for (const auto& [atom, weight] : weights) {
    const Term multiple =
        terms.mul(terms.resize(atom, width), terms.constant(width, static_cast<uint64_t>(smt::magnitude(weight))));
    total = weight < 0 ? terms.sub(total, multiple) : terms.add(total, multiple);
  }
  return terms.add(total, terms.constant(width, static_cast<uint64_t>(constant)));
}

Address address_at(smt::Terms& terms, Term offset) {
  Sum sum = Sum::of(terms, offset, 64);
  const int64_t displacement = std::exchange(sum.constant, 0);
  const Term base = sum.to_term(terms, 64);
  constexpr uint64_t kTopBit = uint64_t{1} << 63;
  const uint64_t alignment = uint64_t{1} << std::max(std::countr_zero(sum.stride() | kTopBit),
                                                     std::countr_zero(terms.possible_ones(base) | kTopBit));
  return displaced(terms, {base, 0, base, alignment}, displacement);
}

Address displaced(smt::Terms& terms, Address address, int64_t bytes) {
  address.displacement = multiply_add(address.displacement, bytes, 1, 64);
  address.offset = terms.add(address.base, terms.constant(64, static_cast<uint64_t>(address.displacement)));
  return address;
}

bool is_aligned(const Address& address, uint64_t size) {
  return std::has_single_bit(size) && address.alignment >= size &&
         static_cast<uint64_t>(address.displacement) % size == 0;
}

Term overlap(smt::Terms& terms, const Address& a, Term a_size, const Address& b, Term b_size) {
  const std::optional<uint64_t> a_bytes = terms.constant_value(a_size);
  const std::optional<uint64_t> b_bytes = terms.constant_value(b_size);
  const uint64_t gap = static_cast<uint64_t>(a.displacement) - static_cast<uint64_t>(b.displacement);
  if (a_bytes == 0U || b_bytes == 0U) return terms.truth(false);
  if (a_bytes && b_bytes && *a_bytes <= UINT32_MAX && *b_bytes <= UINT32_MAX) {
    const uint64_t choices = *a_bytes + *b_bytes - 1;  // of a - b + a_bytes - 1
    const uint64_t shift = gap + *a_bytes - 1;
    if (a.base == b.base) return terms.truth(shift < choices);
    const uint64_t step = std::min(a.alignment, b.alignment);
    const uint64_t first = shift % step;
    if (first >= choices) return terms.truth(false);
    if (choices - first <= step) return terms.eq(terms.add(a.base, terms.constant(64, shift - first)), b.base);
    return terms.ult(terms.add(terms.sub(a.base, b.base), terms.constant(64, shift)), terms.constant(64, choices));
  }
  const Term zero = terms.constant(64, 0);
  return terms.either(terms.both(terms.ult(terms.sub(a.offset, b.offset), b_size), terms.ult(zero, a_size)),
                      terms.both(terms.ult(terms.sub(b.offset, a.offset), a_size), terms.ult(zero, b_size)));
}

}  // namespace clverify::checker::summary
