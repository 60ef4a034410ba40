// Trying every value, for questions about a few small ids.
//
// Symbols are assigned in order. Each gate is computed as soon as its last symbol has a value, so a false conjunct
// cuts off all the values of the symbols after that one.
#include "smt/trial.h"

namespace clverify::smt {
namespace {

class Enumerator {
 public:
  using Gate = Circuit::Gate;

  Enumerator(const Terms& terms, Circuit& circuit, Deadline deadline) : circuit_(circuit), deadline_(deadline) {
    std::vector<size_t> level_of(circuit.size());
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
      const Node& node = circuit.node(gate);
      for (const Gate operand : circuit.operands(gate)) level_of[gate] = std::max(level_of[gate], level_of[operand]);
      if (node.kind == NodeKind::Operation) levels_[level_of[gate]].operations.push_back(gate);
      if (node.kind != NodeKind::Symbol) continue;
      has_functions_ |= !node.operands.empty();
      level_of[gate] = levels_.size();
      levels_.push_back({gate, terms.info(node.symbol).range});
    }
    for (const Gate root : circuit.roots()) levels_[level_of[root]].conjuncts.push_back(root);
  }

  bool fits(int64_t steps) const {
    double assignments = 1;
    double total = 0;
    for (size_t i = 1; i < levels_.size(); ++i) {
      assignments *= static_cast<double>(levels_[i].range.high - levels_[i].range.low) + 1;
      total += assignments * static_cast<double>(levels_[i].operations.size() + 1);
    }
    return !has_functions_ && total <= static_cast<double>(steps);
  }

  // Whether the levels from this one on can be completed, given its symbol and those before it.
  bool complete(size_t level) {
    for (const Gate gate : levels_[level].operations) circuit_.compute(gate);
    for (const Gate conjunct : levels_[level].conjuncts) {
      if (circuit_.value(conjunct) == 0) return false;
    }
    if (level + 1 == levels_.size()) return true;
    deadline_.enforce();
    const Level& next = levels_[level + 1];
    for (uint64_t offset = 0; offset <= next.range.high - next.range.low; ++offset) {
      circuit_.set(next.symbol, next.range.low + offset);
      if (complete(level + 1)) return true;
    }
    return false;
  }

 private:
  struct Level {
    Gate symbol = 0;
    Range range;
    std::vector<Gate> operations;
    std::vector<Gate> conjuncts;
  };

  Circuit& circuit_;
  Deadline deadline_;
  std::vector<Level> levels_{1};  // the first has no symbol
  bool has_functions_ = false;
};

}  // namespace

Answer enumerate_models(const Terms& terms, Circuit& circuit, int64_t steps, Deadline deadline) {
  Enumerator enumerator(terms, circuit, deadline);
  if (!enumerator.fits(steps)) return {};
  if (!enumerator.complete(0)) return {Satisfiability::Unsatisfiable};
  return {Satisfiability::Satisfiable, circuit.model()};
}

}  // namespace clverify::smt
