#include "smt/slices.h"

#include <bitset>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <unordered_set>

#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::smt {

std::vector<Term> flatten_conjuncts(Terms& terms, std::span<const Term> conjuncts) {
  std::vector<Term> flat;
  std::unordered_set<Term> seen;
  std::vector<Term> pending(conjuncts.rbegin(), conjuncts.rend());
  while (!pending.empty()) {
    const Term next = pending.back();
    pending.pop_back();
    if (terms.is_true(next) || !seen.insert(next).second) continue;
    const std::optional<WithConstant> negation = match_with_constant(terms, next, ir::Op::Xor);
    if (const std::optional<Shape> both = match(terms, next, ir::Op::And)) {
      pending.insert(pending.end(), {both->b, both->a});
    } else if (const auto neither = negation ? match(terms, negation->operand, ir::Op::Or) : std::nullopt) {
      pending.insert(pending.end(), {terms.negate(neither->b), terms.negate(neither->a)});
    } else {
      flat.push_back(next);
    }
  }
  return flat;
}

std::vector<std::vector<Term>> independent_slices(const Terms& terms, const std::vector<Term>& conjuncts) {
  const Circuit circuit(terms, conjuncts);
  boost::disjoint_sets_with_storage<> sets(circuit.size());
  std::map<Symbol, Circuit::Gate> first_use;
  for (Circuit::Gate gate = 0; gate < circuit.size(); ++gate) {
    const Node& node = circuit.node(gate);
    if (node.kind == NodeKind::Symbol && !node.operands.empty()) {
      sets.union_set(gate, first_use.try_emplace(node.symbol, gate).first->second);
    }
    for (const Circuit::Gate operand : circuit.operands(gate)) {
      if (circuit.node(operand).kind != NodeKind::Constant) sets.union_set(gate, operand);
    }
  }
  std::vector<std::vector<Term>> slices;
  std::map<size_t, size_t> slice_of_set;
  for (size_t i = conjuncts.size(); i-- > 0;) {
    const auto [entry, is_new] = slice_of_set.try_emplace(sets.find_set(circuit.roots()[i]), slices.size());
    if (is_new) slices.emplace_back();
    slices[entry->second].push_back(conjuncts[i]);
  }
  for (std::vector<Term>& slice : slices) std::reverse(slice.begin(), slice.end());
  return slices;
}

std::vector<bool> remote_products(const Terms& terms, const Circuit& circuit) {
  using Symbols = std::bitset<128>;  // symbols beyond that many share bits, which only makes fewer conjuncts remote
  std::vector<Symbols> used(circuit.size());
  std::vector<Symbols> multiplied(circuit.size());
  size_t symbol_count = 0;
  for (Circuit::Gate gate = 0; gate < circuit.size(); ++gate) {
    for (const Circuit::Gate operand : circuit.operands(gate)) {
      used[gate] |= used[operand];
      multiplied[gate] |= multiplied[operand];
    }
    if (circuit.node(gate).kind == NodeKind::Symbol) used[gate].set(symbol_count++ % Symbols().size());
    if (is_nonlinear(terms, circuit.node(gate))) multiplied[gate] = used[gate];
  }
  const Symbols goal = used[circuit.roots().back()];
  Symbols near = goal;
  for (const Circuit::Gate root : circuit.roots()) {
    if (multiplied[root].none() && (used[root] & goal).any()) near |= used[root];
  }
  std::vector<bool> is_remote;
  for (const Circuit::Gate root : circuit.roots()) is_remote.push_back((multiplied[root] & ~near).any());
  return is_remote;
}

}  // namespace clverify::smt
