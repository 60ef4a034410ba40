// Bounds on sizes and arguments that keep index arithmetic from overflowing.
//
// A digit is at most its stride times its extent, which is a monomial. Each monomial of a sum or product that may wrap
// must fit the type in which that is computed. How much room the other summands need is left to the prover, which is
// offered a few margins.
#include <algorithm>
#include <set>

#include "checker/preconditions/digits.h"
#include "checker/preconditions/proposals.h"
#include "checker/summary/unknowns.h"
#include "smt/bounds.h"

namespace clverify::checker::preconditions {
namespace {

using ir::Op;
using smt::Term;

constexpr size_t kMaxIndexSubterms = 600;
constexpr int64_t kMargins[] = {1, 2, 16};
constexpr int64_t kLeastNaturalLimit = 1000;  // a kernel that overflows sooner means to
constexpr int64_t kLargest24BitValue = (1 << 23) - 1;

// Integer arithmetic down to the loads and floats, whose insides are other indices or none.
std::vector<Term> arithmetic_under(const smt::Terms& terms, std::vector<Term> pending) {
  std::set<Term> found;
  while (!pending.empty() && found.size() < kMaxIndexSubterms) {
    const Term next = pending.back();
    pending.pop_back();
    const smt::Node& node = terms.node(next);
    if (!found.insert(next).second || smt::is_unknown_function(node)) continue;
    for (const Term operand : node.operands) {
      const smt::Node& inner = terms.node(operand);
      const bool tests_a_flag = inner.kind == smt::NodeKind::Operation && inner.operation.op == Op::Eq;
      if (!tests_a_flag) pending.push_back(operand);
    }
  }
  return {found.begin(), found.end()};
}

class Limits {
 public:
  explicit Limits(const Vocabulary& vocabulary) : vocabulary_(vocabulary), terms_(vocabulary.terms) {}

  void observe(const DigitReader& reader, Term term) {
    const smt::Node& node = terms_.node(term);
    if (summary::is_wide_product(terms_, node)) {
      for (const Term operand : node.operands) fit(reader, operand, 32, kLargest24BitValue);
      return;
    }
    if (node.kind == smt::NodeKind::Symbol) return fit(reader, term, 32, INT32_MAX);
    if (node.kind != smt::NodeKind::Operation || node.width < 16) return;
    const Op op = node.operation.op;
    if (op >= Op::UDiv && op <= Op::SRem) {
      note_divisor(node.operands[1]);
    } else if (op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Trunc) {
      fit(reader, term, node.width, node.width == 16 ? INT16_MAX : INT32_MAX);
    }
  }

  void note_divisor(Term divisor) {
    const std::optional<Expression> size = vocabulary_.express(divisor);
    if (!size) return;
    for (const Expression& argument : vocabulary_.arguments_in(size->term)) sizes_.insert(argument.term);
  }

  // A count may be 0, or a variable unset, only because a loop that runs up to an argument never ran.
  void note_loop_bounds(const summary::Summary& summary, const prover::Doubt& doubt) {
    std::set<Term> in_doubt;
    for (const Term conjunct : doubt.conjuncts) {
      for (const Expression& argument : vocabulary_.arguments_in(conjunct)) in_doubt.insert(argument.term);
    }
    for (const summary::Loop& loop : summary.loops) {
      if (loop.continues == Term::None || loop.end > doubt.events.front()->position) continue;
      for (const Expression& argument : vocabulary_.arguments_in(loop.continues)) {
        if (!in_doubt.contains(argument.term)) continue;
        arguments_.try_emplace(argument.term, argument);
        sizes_.insert(argument.term);
      }
    }
  }

  // A counter that each work-item adds to hands out distinct tickets only until it wraps.
  void count_work_items() {
    std::vector<Expression> sizes;
    for (size_t d = 0; d < 3; ++d) {
      const Expression size = vocabulary_.size(ir::WorkItemQuery::GlobalSize, d);
      if (!vocabulary_.is_open(size)) continue;
      sizes.push_back(size);
      require({&size, 1}, INT32_MAX);
      require(sizes, INT32_MAX);
    }
  }

  std::vector<Proposal> proposals() const {
    std::vector<Proposal> all;
    for (const auto& [term, argument] : arguments_) {
      Proposal positive{Topic::Positive};
      if (argument.is_signed)
        positive.levels.push_back(combine(terms_, argument, Operator::AtLeast, number(terms_, 0)));
      if (sizes_.contains(term))
        positive.levels.push_back(combine(terms_, argument, Operator::Above, number(terms_, 0)));
      if (!positive.levels.empty()) all.push_back(std::move(positive));
    }
    for (const auto& [key, bound] : bounds_) {
      Proposal fits{Topic::NoOverflow};
      for (const int64_t margin : kMargins) {
        if (bound.most / margin < kLeastNaturalLimit) break;
        const Expression level = combine(terms_, bound.product, Operator::AtMost, limit(terms_, bound.most / margin));
        if (!terms_.constant_value(level.term)) fits.levels.push_back(level);
      }
      if (!fits.levels.empty()) all.push_back(std::move(fits));
    }
    return all;
  }

 private:
  struct Bound {
    Expression product;
    int64_t most = 0;
  };

  void fit(const DigitReader& reader, Term term, unsigned width, int64_t most) {
    for (const Digit& digit : reader.digits_of(term)) {
      const Monomial largest = digit.extent ? digit.stride.times(terms_, *digit.extent) : digit.stride;
      std::span<const Expression> factors = largest.factors;
      for (const Expression& factor : factors) {
        for (const Expression& argument : vocabulary_.arguments_in(factor.term)) {
          arguments_.try_emplace(argument.term, argument);
          if (digit.index != Term::None && argument.term == factor.term) sizes_.insert(argument.term);
        }
        if (factor.precedence == Precedence::Operand) require({&factor, 1}, INT32_MAX);
      }
      // 64 bits hold the product of two numbers that each fit in 32, so a bound on a longer product needs one on its
      // start.
      for (size_t count = 2; count < factors.size(); ++count) require(factors.first(count), INT32_MAX);
      const bool is_compound = factors.size() == 1 && factors.front().precedence != Precedence::Operand;
      if (width < 64 && !factors.empty() && !is_compound) require(factors, most / largest.scale);
    }
  }

  void require(std::span<const Expression> factors, int64_t most) {
    if (most < kLeastNaturalLimit) return;
    const Expression product = wide_product(terms_, 1, factors);
    Bound& bound = bounds_.try_emplace({factors.size(), product.text}, Bound{product, most}).first->second;
    bound.most = std::min(bound.most, most);
  }

  const Vocabulary& vocabulary_;
  smt::Terms& terms_;
  std::map<Term, Expression> arguments_;
  std::set<Term> sizes_;  // the arguments that are strides, extents or divisors; an offset may well be 0
  std::map<std::pair<size_t, std::string>, Bound> bounds_;  // shorter products first
};

}  // namespace

std::vector<Proposal> propose_ranges(const Evidence& evidence) {
  smt::Terms& terms = evidence.vocabulary.terms;
  Limits limits(evidence.vocabulary);
  const auto& accesses = evidence.summary.accesses;
  if (std::any_of(accesses.begin(), accesses.end(),
                  [](const summary::Access& access) { return access.is_addition(); })) {
    limits.count_work_items();
  }
  std::set<Term> seen;
  for (const prover::Doubt* doubt : evidence.doubts) {
    const DigitReader reader(evidence.vocabulary, doubt->conjuncts);
    if (const std::optional<Term> divisor = evidence.divisor_of(*doubt)) limits.note_divisor(*divisor);
    if (doubt->kind == Kind::DivisionByZero || doubt->kind == Kind::Uninitialized)
      limits.note_loop_bounds(evidence.summary, *doubt);
    for (const Term term : arithmetic_under(terms, evidence.indices_of(*doubt))) {
      if (seen.insert(term).second) limits.observe(reader, term);
    }
  }
  return limits.proposals();
}

}  // namespace clverify::checker::preconditions
