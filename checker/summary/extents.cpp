// Ids and counters range over a box. A test on one of them narrows its side, and a test on a sum of several, such as
// `group * 64 + local < n`, makes that sum one side. If every test is used up and the address counts through the sides
// like the digits of a number, it covers its whole range. Otherwise the solver tightens the ends.
#include "checker/summary/extents.h"

#include <algorithm>

#include "checker/summary/sum.h"
#include "smt/bounds.h"

namespace clverify::checker::summary {
namespace {

using smt::Integer;
using smt::Interval;
using smt::Term;

struct Side {
  Sum sum;  // without a constant
  Interval values;
};

struct Span {
  Interval values;
  bool is_dense = true;
};

class Box {
 public:
  Box(smt::Terms& terms, std::span<const Term> variables) : terms_(terms) {
    for (const Term variable : variables)
      sides_.push_back({Sum::of(terms, variable, 64), smt::interval_of(terms, variable, true)});
  }

  // Whether the box now says exactly that.
  bool require(Term condition) {
    const smt::Node& node = terms_.node(condition);
    const ir::Op op = node.operation.op;
    if (node.kind != smt::NodeKind::Operation || (op != ir::Op::Eq && !smt::is_ordering(op))) return false;
    const bool is_signed = op == ir::Op::Eq || smt::is_signed_ordering(op);
    std::optional<Sum> sum = Sum::exactly(terms_, node.operands[0], is_signed);
    const std::optional<Sum> right = Sum::exactly(terms_, node.operands[1], is_signed);
    if (!sum || !right || !Interval::of_type(62, true).contains(hull(sum->interval(terms_), right->interval(terms_))))
      return false;
    sum->add(*right, -1);
    const Integer limit = -Integer{std::exchange(sum->constant, 0)};
    const Interval allowed =
        op == ir::Op::Eq ? Interval::point(limit) : Interval::at_most(limit - (smt::is_strict_ordering(op) ? 1 : 0));
    const auto stride = static_cast<int64_t>(sum->stride());
    if (stride == 0) return allowed.contains(0);
    for (auto& part : sum->weights) part.second /= stride;
    const std::optional<Span> span = span_of(*sum, 1);
    if (!span || !span->is_dense) return false;
    std::erase_if(sides_, [&](const Side& side) { return sum->weights.contains(side.sum.weights.begin()->first); });
    sides_.push_back({*sum, intersect(span->values, smt::cofactors_in(allowed, stride))});
    return true;
  }

  bool is_empty() const {
    return std::any_of(sides_.begin(), sides_.end(), [](const Side& side) { return side.values.is_empty(); });
  }

  // The values of a sum of multiples of sides, and whether no gap between them is wider than `grain`.
  std::optional<Span> span_of(Sum sum, Integer grain) const {
    Span span{Interval::point(sum.constant)};
    std::vector<std::pair<Integer, Integer>> digits;  // weight and count
    for (const Side& side : sides_) {
      const auto& [atom, weight] = *side.sum.weights.begin();
      if (!sum.weights.contains(atom)) continue;
      const int64_t factor = sum.weights.at(atom) / weight;
      sum.add(side.sum, -factor);
      span.values = span.values + side.values * factor;
      if (side.values.span() > 0) digits.emplace_back(smt::magnitude(factor), side.values.span());
    }
    if (!sum.weights.empty()) return std::nullopt;
    std::sort(digits.begin(), digits.end());
    for (const auto& [weight, count] : digits) {
      span.is_dense = span.is_dense && weight <= grain;
      grain = std::min(smt::kInfinity, grain + smt::saturating_product(weight, count));
    }
    return span;
  }

 private:
  smt::Terms& terms_;
  std::vector<Side> sides_;
};

// The least number in `candidates` for which the solver shows `bounds`, which is true of the greatest.
Integer least_bound(Interval candidates, const std::function<bool(Integer)>& bounds) {
  if (candidates.is_point() || !bounds(candidates.high - 1)) return candidates.high;
  while (!candidates.is_point()) {
    const Integer middle = candidates.low + candidates.span() / 2;
    if (bounds(middle)) {
      candidates.high = middle;
    } else {
      candidates.low = middle + 1;
    }
  }
  return candidates.high;
}

std::vector<Term> box_variables(const SymbolicLaunch& launch, const Summary& summary, const Access& access,
                                std::vector<Term>& conditions, bool& is_exact) {
  smt::Terms& terms = launch.context.terms;
  std::vector<Term> variables;
  for (size_t d = 0; d < 3; ++d) {
    const Term position = launch.self.position[d];
    const bool is_open = launch.grid.local_size[d].is_symbolic;
    for (const Term id : {is_open ? position : launch.self.group[d], is_open ? position : launch.self.local[d]}) {
      if (!terms.constant_value(id) && std::count(variables.begin(), variables.end(), id) == 0) variables.push_back(id);
    }
    split_conjuncts(terms, terms.ult(position, launch.query(ir::WorkItemQuery::GlobalSize, d)), conditions);
  }
  for (const LoopId id : summary.loops_around(access.loop)) {
    const Loop& loop = summary.loops[id];
    variables.push_back(loop.counter);
    is_exact =
        is_exact && loop.is_exact && (loop.reached == Term::None || summary.guards.implies(access.guard, loop.latch));
  }
  return variables;
}

}  // namespace

Extent extent_of(const SymbolicLaunch& launch, const Summary& summary, smt::Solver& solver, const Access& access,
                 Term size) {
  smt::Terms& terms = launch.context.terms;
  const semantics::Object& object = summary.memory[access.object];
  const Integer start = summary.memory.locate(semantics::Value::pointer(access.object)).offset;
  const Interval whole{start, object.size ? start + *object.size : INT64_MAX};
  bool is_exact = terms.constant_value(size).has_value();
  std::vector<Term> conditions = summary.guards.conjuncts(access.guard);
  Box box(terms, box_variables(launch, summary, access, conditions, is_exact));
  const auto width = [&](Term condition) { return terms.subterms(std::array{condition}).size(); };
  std::stable_sort(conditions.begin(), conditions.end(), [&](Term a, Term b) { return width(a) < width(b); });
  for (const Term condition : conditions) is_exact = box.require(condition) && is_exact;
  if (box.is_empty()) return {};

  const Integer length = terms.range(size).high;
  const std::optional<Span> span = box.span_of(Sum::of(terms, access.address.offset, 64), length);
  const bool is_spanned = span && Interval::of_type(64, true).contains(span->values);
  const Interval offsets = is_spanned ? span->values : smt::interval_of(terms, access.address.offset, true);
  const Interval touched{offsets.low, offsets.high + length};
  Interval bytes = intersect(touched, whole);
  if (bytes.low >= bytes.high) return {};
  if (!is_exact || !is_spanned) {
    const Term end = terms.add(access.address.offset, size);
    const std::vector<Term> known = summary.conditions(terms, access, std::array{end});
    const auto number = [&](Integer value) { return terms.constant(64, static_cast<uint64_t>(value)); };
    const auto proves = [&](Term goal) { return solver.proves(known, goal, smt::Effort::Cheap); };
    bytes.high = least_bound(bytes, [&](Integer high) { return proves(terms.sle(end, number(high))); });
    bytes.low =
        -least_bound(-bytes, [&](Integer low) { return proves(terms.sle(number(-low), access.address.offset)); });
  }
  return {{static_cast<uint64_t>(bytes.low), static_cast<uint64_t>(bytes.high)},
          is_exact && is_spanned && span->is_dense && whole.contains(touched)};
}

}  // namespace clverify::checker::summary
