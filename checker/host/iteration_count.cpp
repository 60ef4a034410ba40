// For a comparison of integers, the gap between its sides and the rate at which that closes give the answer. Any other
// condition that depends only on the iteration is searched by doubling and bisection.
#include "checker/host/iteration_count.h"

#include <algorithm>
#include <vector>

#include "smt/interval.h"

namespace clverify::checker::host {
namespace {

using smt::Term;

constexpr uint64_t kMostIterations = uint64_t{1} << 56;

class IterationCounter {
 public:
  IterationCounter(smt::Terms& terms, const AtIteration& at_iteration, Term condition)
      : terms_(terms), at_iteration_(at_iteration), condition_(condition) {}

  std::optional<uint64_t> count() {
    const Term first = at(condition_, 0);
    if (terms_.is_false(first)) return 0;
    if (const std::optional<uint64_t> solved = by_closing_gap()) return solved;
    return terms_.is_true(first) ? by_search() : std::nullopt;
  }

 private:
  Term at(Term term, uint64_t iteration) {
    smt::Substitution substitution = at_iteration_(iteration);
    return terms_.substitute(term, substitution);
  }

  bool stops_at(uint64_t iteration) { return terms_.is_false(at(condition_, iteration)); }

  smt::Integer widest_gap(const smt::Node& comparison, uint64_t iteration) {
    const Term left = at(comparison.operands[0], iteration);
    const Term right = at(comparison.operands[1], iteration);
    if (comparison.operation.op == ir::Op::ULt || comparison.operation.op == ir::Op::ULe) {
      return smt::Integer{terms_.range(right).high} - terms_.range(left).low;
    }
    return smt::Integer{terms_.signed_range(right).high} - terms_.signed_range(left).low;
  }

  std::optional<uint64_t> by_closing_gap() {
    const smt::Node* node = &terms_.node(condition_);
    if (node->kind == smt::NodeKind::Operation && node->operation.op == ir::Op::Xor)
      node = &terms_.node(node->operands[0]);
    if (node->kind != smt::NodeKind::Operation || node->operation.op < ir::Op::Eq || node->operation.op > ir::Op::SLe) {
      return std::nullopt;
    }
    const smt::Integer gap = widest_gap(*node, 0);
    const smt::Integer rate = gap - widest_gap(*node, 1);
    if (rate == 0 || gap / rate < 0 || gap / rate > kMostIterations) return std::nullopt;
    const auto estimate = static_cast<uint64_t>(gap / rate);
    for (const uint64_t iteration : {estimate, estimate + 1}) {
      if (stops_at(iteration) && (iteration == 0 || !stops_at(iteration - 1))) return iteration;
    }
    return std::nullopt;
  }

  std::optional<uint64_t> by_search() {
    uint64_t goes_on = 0;
    uint64_t stops = 1;
    for (; !stops_at(stops); stops *= 2) {
      if (stops > kMostIterations) return std::nullopt;
      goes_on = stops;
    }
    while (stops - goes_on > 1) {
      const uint64_t middle = goes_on + (stops - goes_on) / 2;
      (stops_at(middle) ? stops : goes_on) = middle;
    }
    return stops;
  }

  smt::Terms& terms_;
  const AtIteration& at_iteration_;
  Term condition_;
};

}  // namespace

std::optional<uint64_t> count_iterations(smt::Terms& terms, std::span<const Term> conditions,
                                         const AtIteration& at_iteration) {
  std::optional<uint64_t> fewest;
  std::vector<Term> pending(conditions.begin(), conditions.end());
  while (!pending.empty()) {
    const Term condition = pending.back();
    pending.pop_back();
    const smt::Node& node = terms.node(condition);
    if (node.kind == smt::NodeKind::Operation && node.operation.op == ir::Op::And) {
      pending.insert(pending.end(), node.operands.begin(), node.operands.end());
    } else if (const std::optional<uint64_t> count = IterationCounter(terms, at_iteration, condition).count()) {
      fewest = std::min(*count, fewest.value_or(UINT64_MAX));
    }
  }
  return fewest;
}

}  // namespace clverify::checker::host
