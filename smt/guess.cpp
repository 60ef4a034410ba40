// A local search for a model.
//
// Pick a false conjunct and a symbol in it, give the symbol a likely value, and keep that unless more conjuncts are
// false than before. Likely values are small numbers, the constants of the question, their neighbours, and what other
// symbols hold. This is how witnesses get floats that really take a branch.
#include <random>

#include "smt/bounds.h"
#include "smt/trial.h"

namespace clverify::smt {
namespace {

constexpr double kLikelyFloats[] = {0, 1, -1, 2, 0.5, -2, 3, 4, 10, 100, 0.25, -100, 1000, 1e6, 1e-3, -1e6, 1e30};
constexpr int64_t kMaxGuesses = 4000;

bool takes_floats(const Node& node) {
  const ir::Op op = node.operation.op;
  return node.kind == NodeKind::Operation && is_float_operation(op) && op != ir::Op::SIntToFloat &&
         op != ir::Op::UIntToFloat;
}

class Guesser {
 public:
  using Gate = Circuit::Gate;

  Guesser(const Terms& terms, Circuit& circuit)
      : terms_(terms), circuit_(circuit), wanted_(circuit.size()), is_float_(circuit.size()) {
    for (Gate gate = circuit.size(); gate-- > 0;) {
      const Node& node = circuit.node(gate);
      if (node.kind == NodeKind::Constant) constants_.push_back(gate);
      if (node.kind == NodeKind::Symbol) symbols_.push_back(gate);
      const bool passes_bits_on = node.kind == NodeKind::Operation && node.operation.op == ir::Op::Select;
      for (const Gate operand : circuit.operands(gate)) {
        const unsigned width = circuit.node(operand).width;
        if (width >= 16 && std::has_single_bit(width) && (takes_floats(node) || (passes_bits_on && is_float_[gate]))) {
          is_float_[operand] = true;
        }
      }
      wanted_[gate] = circuit.value(gate);
    }
  }

  bool search(int64_t guesses) {
    std::vector<Gate> wrong = run();
    for (; !wrong.empty() && guesses > 0; --guesses) {
      const std::optional<Gate> symbol = some_symbol_under(pick(wrong));
      if (!symbol) continue;
      const uint64_t before = wanted_[*symbol];
      wanted_[*symbol] = likely_value(*symbol);
      std::vector<Gate> now_wrong = run();
      if (now_wrong.size() <= wrong.size() || random_() % 64 == 0) {
        wrong = std::move(now_wrong);
      } else {
        wanted_[*symbol] = before;
      }
    }
    return wrong.empty();
  }

 private:
  template <class List>
  auto pick(const List& list) -> std::decay_t<decltype(list[0])> {
    return list[random_() % std::size(list)];
  }

  // Returns the false conjuncts. Of two applications to equal arguments, the first decides.
  std::vector<Gate> run() {
    Model chosen;
    circuit_.run([&](Gate gate) {
      if (circuit_.operands(gate).empty()) return wanted_[gate];
      return chosen.values[circuit_.node(gate).symbol]
          .try_emplace(circuit_.arguments(gate), wanted_[gate])
          .first->second;
    });
    std::vector<Gate> wrong = circuit_.roots();
    std::erase_if(wrong, [this](Gate root) { return circuit_.value(root) != 0; });
    return wrong;
  }

  std::optional<Gate> some_symbol_under(Gate gate) {
    while (circuit_.node(gate).kind != NodeKind::Constant) {
      const std::span<const Gate> operands = circuit_.operands(gate);
      if (circuit_.node(gate).kind == NodeKind::Symbol && (operands.empty() || random_() % 4 != 0)) return gate;
      gate = pick(operands);
      if (circuit_.node(gate).kind == NodeKind::Constant) gate = operands.front();
    }
    return std::nullopt;
  }

  uint64_t likely_value(Gate symbol) {
    const Node& node = circuit_.node(symbol);
    const uint64_t nudge = random_() % 3 - 1;
    uint64_t bits = 0;
    switch (random_() % 8) {
      case 0:
        bits = circuit_.value(pick(symbols_));
        break;
      case 1:
      case 2:
        bits = (constants_.empty() ? 0 : circuit_.value(pick(constants_))) + nudge;
        break;
      case 3:
        bits = is_float_[symbol] ? 0 : wanted_[symbol] + nudge;
        break;
      default:
        bits = is_float_[symbol] ? ir::from_double(pick(kLikelyFloats), node.width) : random_() % (2U << random_() % 8);
    }
    const Range range = terms_.info(node.symbol).range;
    return std::clamp(bits & ir::mask_of(node.width), range.low, range.high);
  }

  const Terms& terms_;
  Circuit& circuit_;
  std::vector<uint64_t> wanted_;
  std::vector<bool> is_float_;
  std::vector<Gate> symbols_;
  std::vector<Gate> constants_;
  std::minstd_rand random_;  // NOLINT(cert-msc51-cpp): the same question must get the same answer
};

}  // namespace

std::optional<Model> guess_model(const Terms& terms, Circuit& circuit, const Model& start, int64_t steps) {
  circuit.run(terms, start);
  if (!Guesser(terms, circuit).search(std::min(steps / circuit.size(), kMaxGuesses))) return std::nullopt;
  return circuit.model();
}

}  // namespace clverify::smt
