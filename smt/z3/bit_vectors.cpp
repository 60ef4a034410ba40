// Terms in SMT-LIB, as they are: truth values are bit-vectors of width 1.
#include <fmt/format.h>

#include <set>

#include "smt/bounds.h"
#include "smt/z3/rungs.h"

namespace clverify::smt {
namespace {

using ir::Op;

std::string bits_text(uint64_t bits, unsigned width) { return fmt::format("(_ bv{} {})", bits, width); }
std::string sort_text(unsigned width) { return fmt::format("(_ BitVec {})", width); }

// {0}, {1} and {2} are the operands, {3} is the first one's width, {4} the top bit of twice that width, {5} the top
// bit of the result, and {6} how much wider the result is.
std::string_view pattern_of(Op op) {
  constexpr std::pair<Op, std::string_view> kPatterns[] = {
      {Op::Add, "(bvadd {0} {1})"},
      {Op::Sub, "(bvsub {0} {1})"},
      {Op::Mul, "(bvmul {0} {1})"},
      {Op::UDiv, "(bvudiv {0} {1})"},
      {Op::SDiv, "(bvsdiv {0} {1})"},
      {Op::URem, "(bvurem {0} {1})"},
      {Op::SRem, "(bvsrem {0} {1})"},
      {Op::And, "(bvand {0} {1})"},
      {Op::Or, "(bvor {0} {1})"},
      {Op::Xor, "(bvxor {0} {1})"},
      {Op::Shl, "(bvshl {0} (bvurem {1} (_ bv{3} {3})))"},
      {Op::LShr, "(bvlshr {0} (bvurem {1} (_ bv{3} {3})))"},
      {Op::AShr, "(bvashr {0} (bvurem {1} (_ bv{3} {3})))"},
      {Op::UMulHigh, "((_ extract {4} {3}) (bvmul ((_ zero_extend {3}) {0}) ((_ zero_extend {3}) {1})))"},
      {Op::SMulHigh, "((_ extract {4} {3}) (bvmul ((_ sign_extend {3}) {0}) ((_ sign_extend {3}) {1})))"},
      {Op::Eq, "(ite (= {0} {1}) #b1 #b0)"},
      {Op::ULt, "(ite (bvult {0} {1}) #b1 #b0)"},
      {Op::ULe, "(ite (bvule {0} {1}) #b1 #b0)"},
      {Op::SLt, "(ite (bvslt {0} {1}) #b1 #b0)"},
      {Op::SLe, "(ite (bvsle {0} {1}) #b1 #b0)"},
      {Op::Select, "(ite (= {0} #b1) {1} {2})"},
      {Op::ZExt, "((_ zero_extend {6}) {0})"},
      {Op::SExt, "((_ sign_extend {6}) {0})"},
      {Op::Trunc, "((_ extract {5} 0) {0})"},
      {Op::Bitcast, "{0}"},
  };
  for (const auto& [known, pattern] : kPatterns) {
    if (known == op) return pattern;
  }
  return {};
}

std::string bit_count_text(ir::Operation operation, const std::string& operand) {
  const unsigned bits = operation.operand_width;
  std::string text = bits_text(operation.op == Op::PopCount ? 0 : bits, operation.width);
  for (unsigned count = bits; count-- > 0;) {
    const unsigned bit = operation.op == Op::CountLeadingZeros ? bits - 1 - count : count;
    const std::string is_set = fmt::format("(= ((_ extract {0} {0}) {1}) #b1)", bit, operand);
    text = operation.op == Op::PopCount
               ? fmt::format("(bvadd {} (ite {} {} {}))", text, is_set, bits_text(1, operation.width),
                             bits_text(0, operation.width))
               : fmt::format("(ite {} {} {})", is_set, bits_text(count, operation.width), text);
  }
  return text;
}

class BitVectorScript {
 public:
  BitVectorScript(const Terms& terms, const Circuit& circuit) : terms_(terms), circuit_(circuit) {
    for (Circuit::Gate gate = 0; gate < circuit.size(); ++gate) define(gate);
    for (const Circuit::Gate root : circuit.roots()) text += fmt::format("(assert (= g{} #b1))\n", root);
  }

  std::string text;

 private:
  void define(Circuit::Gate gate) {
    const Node& node = circuit_.node(gate);
    const std::string body = body_of(gate);
    text += fmt::format("(define-fun g{} () {} {})\n", gate, sort_text(node.width), body);
    if (node.kind != NodeKind::Symbol) return;
    const Range range = terms_.info(node.symbol).range;
    text += fmt::format("(assert (and (bvule {1} g{0}) (bvule g{0} {2})))\n", gate, bits_text(range.low, node.width),
                        bits_text(range.high, node.width));
  }

  std::string body_of(Circuit::Gate gate) {
    const Node& node = circuit_.node(gate);
    if (node.kind == NodeKind::Constant) return bits_text(node.bits, node.width);
    if (node.kind == NodeKind::Symbol) return call(fmt::format("s{}", static_cast<uint32_t>(node.symbol)), gate);
    const ir::Operation operation = node.operation;
    std::array<std::string, 3> operands;
    for (size_t i = 0; i < node.operands.size(); ++i) operands[i] = fmt::format("g{}", circuit_.operands(gate)[i]);
    if (operation.op >= Op::CountLeadingZeros && operation.op <= Op::PopCount) {
      return bit_count_text(operation, operands[0]);
    }
    const std::string_view pattern = pattern_of(operation.op);
    if (pattern.empty()) return call(fmt::format("o{}_{}", static_cast<int>(operation.op), operation.immediate), gate);
    const int width = operation.operand_width;
    return fmt::format(fmt::runtime(pattern), operands[0], operands[1], operands[2], width, 2 * width - 1,
                       operation.width - 1, operation.width - width);
  }

  // Of an unknown function, which is declared on first use.
  std::string call(std::string function, Circuit::Gate gate) {
    std::string sorts;
    std::string arguments;
    function += fmt::format("_{}", circuit_.node(gate).width);
    for (const Circuit::Gate operand : circuit_.operands(gate)) {
      function += fmt::format("_{}", circuit_.node(operand).width);
      sorts += sort_text(circuit_.node(operand).width);
      arguments += fmt::format(" g{}", operand);
    }
    if (declared_.insert(function).second) {
      text += fmt::format("(declare-fun {} ({}) {})\n", function, sorts, sort_text(circuit_.node(gate).width));
    }
    return arguments.empty() ? function : fmt::format("({}{})", function, arguments);
  }

  const Terms& terms_;
  const Circuit& circuit_;
  std::set<std::string> declared_;
};

}  // namespace

Answer ask_z3_about_bits(Z3Session& z3, const Terms& terms, Circuit& circuit, uint32_t resources) {
  Z3Question question{BitVectorScript(terms, circuit).text, "qfufbv"};
  std::vector<Circuit::Gate> unknowns;
  for (Circuit::Gate gate = 0; gate < circuit.size(); ++gate) {
    if (!is_unknown_function(circuit.node(gate))) continue;
    unknowns.push_back(gate);
    question.wanted.push_back(fmt::format("g{}", gate));
  }
  const Z3Reply reply = z3.ask(question, resources);
  if (reply.result != Satisfiability::Satisfiable) return {reply.result};
  for (size_t i = 0; i < unknowns.size(); ++i) circuit.set(unknowns[i], static_cast<uint64_t>(reply.values[i]));
  for (Circuit::Gate gate = 0; gate < circuit.size(); ++gate) {
    if (circuit.node(gate).kind == NodeKind::Operation && !is_unknown_function(circuit.node(gate)))
      circuit.compute(gate);
  }
  return circuit.are_roots_true() ? Answer{Satisfiability::Satisfiable, circuit.model()} : Answer();
}

}  // namespace clverify::smt
