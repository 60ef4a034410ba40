#include "smt/circuit.h"

#include <algorithm>

#include "smt/solver.h"

namespace clverify::smt {

Circuit::Circuit(const Terms& terms, std::span<const Term> roots) : terms_(terms.subterms(roots)) {
  gates_.reserve(terms_.size());
  values_.reserve(terms_.size());
  for (const Term term : terms_) {
    const Node& node = terms.node(term);
    gates_.push_back({&node, static_cast<uint32_t>(wires_.size())});
    values_.push_back(node.bits);
    for (const Term operand : node.operands) wires_.push_back(gate_of(operand));
  }
  for (const Term root : roots) roots_.push_back(gate_of(root));
}

Circuit::Gate Circuit::gate_of(Term term) const {
  return static_cast<Gate>(std::lower_bound(terms_.begin(), terms_.end(), term) - terms_.begin());
}

std::vector<uint64_t> Circuit::arguments(Gate gate) const {
  std::vector<uint64_t> values;
  for (const Gate operand : operands(gate)) values.push_back(value(operand));
  return values;
}

bool Circuit::are_roots_true() const {
  return std::all_of(roots_.begin(), roots_.end(), [this](Gate root) { return value(root) != 0; });
}

void Circuit::compute(Gate operation) {
  const std::span<const Gate> inputs = operands(operation);
  const auto input = [&](size_t i) { return i < inputs.size() ? value(inputs[i]) : 0; };
  set(operation, ir::evaluate(node(operation).operation, input(0), input(1), input(2)));
}

uint64_t Circuit::look_up(const Terms& terms, const Model& model, Gate symbol) const {
  if (const auto table = model.values.find(node(symbol).symbol); table != model.values.end()) {
    if (const auto entry = table->second.find(arguments(symbol)); entry != table->second.end()) return entry->second;
  }
  return terms.info(node(symbol).symbol).range.low;
}

void Circuit::run(const Terms& terms, const Model& model) {
  run([&](Gate gate) { return look_up(terms, model, gate); });
}

Model Circuit::model() const {
  Model found;
  for (Gate gate = 0; gate < size(); ++gate) {
    if (node(gate).kind == NodeKind::Symbol) found.values[node(gate).symbol].try_emplace(arguments(gate), value(gate));
  }
  return found;
}

uint64_t Model::evaluate(const Terms& terms, Term term) const {
  Circuit circuit(terms, {&term, 1});
  circuit.run(terms, *this);
  return circuit.value(circuit.roots().front());
}

}  // namespace clverify::smt
