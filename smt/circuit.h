// Terms laid out to be evaluated many times.
#pragma once

#include <span>
#include <vector>

#include "smt/term.h"

namespace clverify::smt {

struct Model;

// Each distinct subterm is a gate, and comes after its operands.
class Circuit {
 public:
  using Gate = uint32_t;

  Circuit(const Terms& terms, std::span<const Term> roots);

  Gate size() const { return static_cast<Gate>(gates_.size()); }
  Gate gate_of(Term term) const;
  Term term(Gate gate) const { return terms_[gate]; }
  const Node& node(Gate gate) const { return *gates_[gate].node; }
  std::span<const Gate> operands(Gate gate) const {
    return std::span(wires_).subspan(gates_[gate].first_wire, node(gate).operands.size());
  }
  const std::vector<Gate>& roots() const { return roots_; }

  uint64_t value(Gate gate) const { return values_[gate]; }
  std::vector<uint64_t> arguments(Gate gate) const;  // the values of its operands
  bool are_roots_true() const;
  Model model() const;  // of the symbols' present values

  void set(Gate gate, uint64_t bits) { values_[gate] = bits; }
  void compute(Gate operation);

  // `choose` gives the value of each symbol's gate, once its arguments are known.
  template <class Choose>
  void run(const Choose& choose) {
    for (Gate gate = 0; gate < size(); ++gate) {
      if (node(gate).kind == NodeKind::Operation) compute(gate);
      if (node(gate).kind == NodeKind::Symbol) set(gate, choose(gate));
    }
  }
  void run(const Terms& terms, const Model& model);
  uint64_t look_up(const Terms& terms, const Model& model, Gate symbol) const;

 private:
  struct Wiring {
    const Node* node;
    uint32_t first_wire;
  };

  std::vector<Term> terms_;
  std::vector<Wiring> gates_;
  std::vector<Gate> wires_;
  std::vector<Gate> roots_;
  std::vector<uint64_t> values_;
};

}  // namespace clverify::smt
