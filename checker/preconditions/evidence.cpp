#include <algorithm>

#include "checker/preconditions/proposals.h"
#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::checker::preconditions {

using smt::Term;

std::vector<const summary::Access*> Evidence::accesses_of(const prover::Doubt& doubt) const {
  std::vector<const summary::Access*> found;
  for (const summary::Access& access : summary.accesses) {
    if (std::find(doubt.events.begin(), doubt.events.end(), &access) != doubt.events.end()) found.push_back(&access);
  }
  return found;
}

std::optional<Term> Evidence::divisor_of(const prover::Doubt& doubt) const {
  smt::Terms& terms = vocabulary.terms;
  for (const summary::Action& check : summary.actions) {
    if (doubt.kind != Kind::DivisionByZero || &check != doubt.events.front()) continue;
    const std::optional<smt::Shape> is_zero = smt::match(terms, terms.negate(check.operands[0].bits), ir::Op::Eq);
    if (!is_zero) break;
    return terms.sub(is_zero->a, is_zero->b);
  }
  return std::nullopt;
}

std::vector<Term> Evidence::indices_of(const prover::Doubt& doubt) const {
  const smt::Terms& terms = vocabulary.terms;
  std::vector<Term> indices;
  for (const summary::Access* access : accesses_of(doubt)) indices.push_back(access->address.offset);
  if (const std::optional<Term> divisor = divisor_of(doubt)) indices.push_back(*divisor);

  std::vector<Term> conditions;
  for (const summary::Event* event : doubt.events) {
    const std::vector<Term> guard = summary.guards.conjuncts(event->guard);
    conditions.insert(conditions.end(), guard.begin(), guard.end());
    for (const summary::LoopId loop : summary.loops_around(event->loop)) {
      if (summary.loops[loop].continues != Term::None) conditions.push_back(summary.loops[loop].continues);
    }
  }
  const auto is_data = [&](Term side) {
    const smt::Node& node = terms.node(uncast(terms, side));
    return node.kind == smt::NodeKind::Symbol && !node.operands.empty() && terms.info(node.symbol).is_input;
  };
  for (const Term condition : terms.subterms(conditions)) {
    const smt::Node& node = terms.node(condition);
    if (node.kind != smt::NodeKind::Operation || !smt::is_ordering(node.operation.op)) continue;
    if (std::none_of(node.operands.begin(), node.operands.end(), is_data)) {
      indices.insert(indices.end(), node.operands.begin(), node.operands.end());
    }
  }
  return indices;
}

}  // namespace clverify::checker::preconditions
