#include "smt/integer/case.h"

namespace clverify::smt {
namespace {

// Formulas share their parts, so looking all the way down could take exponential time.
constexpr unsigned kMaxJudgingDepth = 4;

enum class Judgement : uint8_t { Holds, Fails, Open };

// Adds to `reasons` only why it fails.
Judgement judge(const System& system, Formula formula, Reasons& reasons, unsigned depth) {
  const FormulaNode& node = system.problem().node(formula);
  Reasons own = 0;
  if (node.kind == FormulaNode::Kind::Atom) {
    system.work().spend();
    const Interval possible = system.bounds(node.polynomial, own);
    if (!intersect(possible, node.allowed).is_empty()) {
      return node.allowed.contains(possible) ? Judgement::Holds : Judgement::Open;
    }
    reasons |= own;
    return Judgement::Fails;
  }
  if (depth == kMaxJudgingDepth) return Judgement::Open;
  const Judgement decisive = node.kind == FormulaNode::Kind::All ? Judgement::Fails : Judgement::Holds;
  Judgement result = node.kind == FormulaNode::Kind::All ? Judgement::Holds : Judgement::Fails;
  for (const Formula part : node.parts) {
    const Judgement judgement = judge(system, part, own, depth + 1);
    if (judgement == Judgement::Open || judgement == decisive) result = judgement;
    if (judgement == decisive) break;
  }
  if (result == Judgement::Fails) reasons |= own;
  return result;
}

// Returns whether it was set before.
bool test_and_set(std::vector<bool>& flags, size_t index) {
  if (flags.size() <= index) flags.resize(index + 64);
  const bool was_set = flags[index];
  flags[index] = true;
  return was_set;
}

}  // namespace

void Case::activate(Variable variable, std::vector<Fact>& pending) {
  Factors reached{variable};
  while (!reached.empty()) {
    const Variable next = reached.back();
    reached.pop_back();
    if (test_and_set(active_, next)) continue;
    const VariableInfo& info = system_.problem().info(next);
    if (info.definition != Formula::True) pending.push_back({info.definition});
    reached.insert(reached.end(), info.inputs.begin(), info.inputs.end());
  }
}

void Case::assume(Fact fact) {
  std::vector<Fact> pending{fact};
  for (size_t i = 0; i < pending.size(); ++i) {
    const Fact next = pending[i];
    if (test_and_set(assumed_, static_cast<size_t>(next.formula))) continue;
    const FormulaNode& node = system_.problem().node(next.formula);
    switch (node.kind) {
      case FormulaNode::Kind::All:
        for (const Formula part : node.parts) pending.push_back({part, next.reasons});
        break;
      case FormulaNode::Kind::Any:
        disjunctions_.push_back(next);
        break;
      case FormulaNode::Kind::Atom:
        system_.add(node.polynomial, node.allowed, next.reasons);
        for (const Summand& summand : node.polynomial.summands) activate(summand.variable, pending);
        break;
    }
  }
}

std::vector<Formula> Case::alternatives(Fact& disjunction) const {
  std::vector<Formula> left;
  for (const Formula part : system_.problem().node(disjunction.formula).parts) {
    const Judgement judgement = judge(system_, part, disjunction.reasons, 1);
    if (judgement == Judgement::Holds) return {Formula::True};
    if (judgement == Judgement::Open) left.push_back(part);
  }
  return left;
}

void Case::close(Formula disjunction) {
  std::erase_if(disjunctions_, [&](const Fact& fact) { return fact.formula == disjunction; });
}

bool Case::propagate() {
  for (bool has_settled = true; has_settled;) {
    if (!system_.simplify()) return false;
    has_settled = false;
    for (size_t i = disjunctions_.size(); i-- > 0 && !system_.conflict();) {
      Fact disjunction = disjunctions_[i];
      const std::vector<Formula> left = alternatives(disjunction);
      if (left.size() > 1) continue;
      disjunctions_.erase(disjunctions_.begin() + static_cast<ptrdiff_t>(i));
      if (left.empty()) {
        system_.refute(disjunction.reasons);
      } else if (left.front() != Formula::True) {
        assume({left.front(), disjunction.reasons});
        has_settled = true;
      }
    }
  }
  return !system_.conflict();
}

}  // namespace clverify::smt
