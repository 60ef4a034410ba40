#include "checker/preconditions/digits.h"

#include <algorithm>

#include "checker/summary/unknowns.h"
#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::checker::preconditions {
namespace {

using ir::Op;
using smt::Term;

constexpr unsigned kMaxDigitDepth = 24;
constexpr size_t kMaxDigits = 48;
constexpr uint64_t kLargestPlainExtent = 1 << 12;  // a wider range is just that of the type

// Without casts and added constants.
Term core_of(const smt::Terms& terms, Term term) {
  term = uncast(terms, term);
  while (const std::optional<smt::WithConstant> sum = smt::match_with_constant(terms, term, Op::Add)) {
    term = uncast(terms, sum->operand);
  }
  return term;
}

}  // namespace

Monomial Monomial::times(const smt::Terms& terms, const Expression& factor) const {
  Monomial product = *this;
  if (terms.constant_value(factor.term)) {
    const smt::Integer exact = smt::magnitude(smt::saturating_product(scale, terms.signed_range(factor.term).low));
    product.scale = static_cast<int64_t>(std::clamp<smt::Integer>(exact, 1, INT64_MAX));
  } else {
    const auto by_text = [](const Expression& a, const Expression& b) { return a.text < b.text; };
    product.factors.insert(std::upper_bound(product.factors.begin(), product.factors.end(), factor, by_text), factor);
  }
  return product;
}

std::optional<Term> product_of_mul24(const smt::Terms& terms, Term term) {
  const std::optional<smt::Shape> choice = smt::match(terms, term, Op::Select);
  if (!choice || !summary::is_wide_product(terms, terms.node(choice->c))) return std::nullopt;
  return choice->b;
}

DigitReader::DigitReader(const Vocabulary& vocabulary, std::span<const Term> conditions)
    : vocabulary_(vocabulary), terms_(vocabulary.terms) {
  for (const Term condition : conditions) {
    const smt::Node& node = terms_.node(condition);
    if (node.kind != smt::NodeKind::Operation || !smt::is_ordering(node.operation.op)) continue;
    const Term index = core_of(terms_, node.operands[0]);
    std::optional<Expression> extent = vocabulary.express(core_of(terms_, node.operands[1]));
    if (!extent || vocabulary.express(index)) continue;
    if (const std::optional<uint64_t> bound = terms_.constant_value(extent->term)) {
      if (*bound == 0 || *bound > kLargestPlainExtent) continue;
      extent = number(terms_, static_cast<int64_t>(*bound) + (smt::is_strict_ordering(node.operation.op) ? 0 : 1));
    }
    // What an argument says of an index is closer to the author's meaning than what the launch does.
    const auto [known, is_new] = guarded_.try_emplace(index, *extent);
    if (!is_new && !vocabulary.arguments_in(extent->term).empty()) known->second = *extent;
  }
}

std::optional<Expression> DigitReader::own_extent(Term term) const {
  for (const Op op : {Op::URem, Op::SRem}) {
    if (const std::optional<smt::Shape> rest = smt::match(terms_, term, op)) return vocabulary_.express(rest->b);
  }
  const uint64_t high = terms_.range(term).high;
  if (high < kLargestPlainExtent) return number(terms_, static_cast<int64_t>(high) + 1);
  return std::nullopt;
}

// Returns false if the term has no parts.
bool DigitReader::read_parts(Term term, const Monomial& stride, unsigned depth, std::vector<Digit>& digits) const {
  term = product_of_mul24(terms_, term).value_or(term);
  const smt::Node& node = terms_.node(term);
  if (node.kind != smt::NodeKind::Operation || depth > kMaxDigitDepth || digits.size() > kMaxDigits) return false;
  const Op op = node.operation.op;
  if (op == Op::Add || op == Op::Sub || op == Op::Or) {
    for (const Term operand : node.operands) read(operand, stride, depth + 1, digits);
    return true;
  }
  if (op != Op::Mul) return false;
  for (size_t side = 2; side-- > 0;) {
    const Term factor = node.operands[side];
    const std::optional<Expression> whole = vocabulary_.express(factor);
    std::vector<Digit> parts;
    read(factor, stride, depth + 1, parts);
    const bool is_monomial =
        parts.size() == 1 && parts.front().index == Term::None && core_of(terms_, factor) == uncast(terms_, factor);
    if (!whole && !is_monomial) continue;
    read(node.operands[1 - side], is_monomial ? parts.front().stride : stride.times(terms_, *whole), depth + 1, digits);
    return true;
  }
  return false;
}

void DigitReader::read(Term term, const Monomial& stride, unsigned depth, std::vector<Digit>& digits) const {
  term = uncast(terms_, term);
  if (terms_.constant_value(term)) return;
  const std::optional<Expression> shared = vocabulary_.express(term);
  if (const auto guarded = guarded_.find(term); guarded != guarded_.end()) {
    digits.push_back({stride, term, guarded->second});
  } else if (const std::optional<Expression> extent = vocabulary_.extent_of_id(term)) {
    digits.push_back({stride, term, extent});
  } else if (shared && shared->precedence == Precedence::Operand) {
    digits.push_back({stride.times(terms_, *shared)});
  } else if (!read_parts(term, stride, depth, digits)) {
    digits.push_back(shared ? Digit{stride.times(terms_, *shared)} : Digit{stride, term, own_extent(term)});
  }
}

std::vector<Digit> DigitReader::digits_of(Term term) const {
  std::vector<Digit> digits;
  term = uncast(terms_, term);
  if (const std::optional<Expression> extent = vocabulary_.extent_of_id(term)) return {{{}, term, extent}};
  if (!read_parts(term, {}, 0, digits)) read(term, {}, 0, digits);
  return digits;
}

}  // namespace clverify::checker::preconditions
