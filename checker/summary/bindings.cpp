// `n == 1024` replaces n everywhere, and `0 < n && n <= m` replaces it by a symbol with a smaller range. Each
// replacement can make another fact simple enough to use, so this goes in rounds.
#include "checker/summary/bindings.h"

#include <algorithm>
#include <map>
#include <utility>

#include "checker/summary/guards.h"
#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::checker::summary {
namespace {

using smt::Interval;
using smt::Term;

class Binder {
 public:
  Binder(smt::Terms& terms, std::span<const Term> facts) : terms_(terms) {
    for (const Term fact : facts) split_conjuncts(terms, fact, facts_);
  }

  std::vector<std::pair<Term, Term>> run() {
    constexpr int kMaxNarrowings = 4;  // `a < b && b < a` would go on for ever
    for (int round = 0; round < kMaxNarrowings; ++round) {
      while (bind_an_equality()) {
      }
      if (!narrow()) break;
    }
    return std::move(bindings_);
  }

 private:
  struct Views {
    Interval as_unsigned;
    Interval as_signed;
  };

  bool is_plain_symbol(Term term) const {
    return terms_.node(term).kind == smt::NodeKind::Symbol && terms_.node(term).operands.empty();
  }

  void bind(Term symbol, Term replacement) {
    bindings_.emplace_back(symbol, replacement);
    smt::Substitution substitution{{symbol, replacement}};
    std::vector<Term> updated;
    for (const Term fact : facts_) split_conjuncts(terms_, terms_.substitute(fact, substitution), updated);
    facts_ = std::move(updated);
  }

  // A replacement must be as tightly bounded as its symbol, or terms would lose what they know.
  bool can_replace(Term symbol, Term replacement) const {
    if (!is_plain_symbol(symbol)) return false;
    const std::vector<Term> parts = terms_.subterms(std::array{replacement});
    return smt::interval_of(terms_, symbol, false).contains(smt::interval_of(terms_, replacement, false)) &&
           !std::binary_search(parts.begin(), parts.end(), symbol);
  }

  bool bind_an_equality() {
    for (const Term fact : facts_) {
      const std::optional<smt::Shape> equal = smt::match(terms_, fact, ir::Op::Eq);
      if (!equal) continue;
      for (const auto& [symbol, replacement] : {std::pair(equal->a, equal->b), std::pair(equal->b, equal->a)}) {
        if (!can_replace(symbol, replacement)) continue;
        bind(symbol, replacement);
        return true;
      }
    }
    return false;
  }

  void confine(Term side, bool is_signed, Interval values) {
    if (const auto extension = smt::match(terms_, side, ir::Op::ZExt)) {
      side = extension->a;
      is_signed = false;
    } else if (const auto signed_extension = smt::match(terms_, side, ir::Op::SExt)) {
      if (!is_signed && values.high >= smt::power_of_two(terms_.width(side) - 1)) return;
      if (!is_signed) values.low = std::max<smt::Integer>(values.low, 0);
      side = signed_extension->a;
      is_signed = true;
    }
    if (!is_plain_symbol(side)) return;
    Interval& view = is_signed ? views_[side].as_signed : views_[side].as_unsigned;
    view = intersect(view, values);
  }

  // `n == 1 || n == 8` keeps n between the two.
  void observe_either(Term a, Term b, unsigned depth) {
    std::map<Term, Views> known = std::exchange(views_, {});
    observe(a, depth);
    const std::map<Term, Views> if_a = std::exchange(views_, {});
    observe(b, depth);
    for (const auto& [symbol, if_b] : views_) {
      if (!if_a.contains(symbol)) continue;
      Views& views = known[symbol];
      views.as_unsigned = intersect(views.as_unsigned, hull(if_a.at(symbol).as_unsigned, if_b.as_unsigned));
      views.as_signed = intersect(views.as_signed, hull(if_a.at(symbol).as_signed, if_b.as_signed));
    }
    views_ = std::move(known);
  }

  void observe(Term fact, unsigned depth = 0) {
    constexpr unsigned kMaxDepth = 12;
    if (const auto either = smt::match(terms_, fact, ir::Op::Or); either && depth < kMaxDepth) {
      return observe_either(either->a, either->b, depth + 1);
    }
    const smt::Node& node = terms_.node(fact);
    if (node.kind != smt::NodeKind::Operation) return;
    const ir::Op op = node.operation.op;
    const std::optional<smt::Shape> equal =
        smt::match(terms_, op == ir::Op::Xor && terms_.is_true(node.operands[1]) ? node.operands[0] : fact, ir::Op::Eq);
    if (smt::is_ordering(op)) {
      const bool is_signed = smt::is_signed_ordering(op);
      const int gap = smt::is_strict_ordering(op) ? 1 : 0;
      const Term lesser = node.operands[0];
      const Term greater = node.operands[1];
      confine(lesser, is_signed, Interval::at_most(smt::interval_of(terms_, greater, is_signed).high - gap));
      confine(greater, is_signed, Interval::at_least(smt::interval_of(terms_, lesser, is_signed).low + gap));
    } else if (op == ir::Op::Eq) {
      confine(equal->a, true, smt::interval_of(terms_, equal->b, true));
      confine(equal->b, true, smt::interval_of(terms_, equal->a, true));
    } else if (equal && terms_.constant_value(equal->b) == 0U) {
      confine(equal->a, false, Interval::at_least(1));
    }
  }

  bool narrow() {
    views_.clear();
    for (const Term fact : facts_) observe(fact);
    const size_t before = bindings_.size();
    for (const auto& [symbol, views] : views_) {
      const Interval old = smt::interval_of(terms_, symbol, false);
      const Interval as_signed = intersect(views.as_signed, smt::interval_of(terms_, symbol, true));
      Interval values = intersect(old, views.as_unsigned);
      if (as_signed.low >= 0 || values.high < smt::power_of_two(terms_.width(symbol) - 1)) {
        values = intersect(values, as_signed);
      }
      if (values.is_empty() || values == old) continue;
      smt::SymbolInfo info = terms_.info(terms_.node(symbol).symbol);
      info.range = {static_cast<uint64_t>(values.low), static_cast<uint64_t>(values.high)};
      bind(symbol, values.is_point() ? terms_.constant(info.width, info.range.low) : terms_.variable(info));
    }
    return bindings_.size() > before;
  }

  smt::Terms& terms_;
  std::vector<Term> facts_;
  std::map<Term, Views> views_;
  std::vector<std::pair<Term, Term>> bindings_;
};

}  // namespace

std::vector<std::pair<Term, Term>> find_bindings(smt::Terms& terms, std::span<const Term> facts) {
  return Binder(terms, facts).run();
}

}  // namespace clverify::checker::summary
