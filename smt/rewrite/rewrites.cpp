#include "smt/rewrite/rewrites.h"

#include "smt/bounds.h"

namespace clverify::smt {

std::optional<Shape> match(const Terms& terms, Term term, ir::Op op) {
  const Node& node = terms.node(term);
  if (node.kind != NodeKind::Operation || node.operation.op != op) return std::nullopt;
  const auto operand = [&](size_t i) { return i < node.operands.size() ? node.operands[i] : Term::None; };
  return Shape{op, node.width, operand(0), operand(1), operand(2)};
}

std::optional<WithConstant> match_with_constant(const Terms& terms, Term term, ir::Op op) {
  const std::optional<Shape> shape = match(terms, term, op);
  const std::optional<uint64_t> constant = shape ? terms.constant_value(shape->b) : std::nullopt;
  if (!shape || !constant) return std::nullopt;
  return WithConstant{shape->a, *constant};
}

bool are_opposite(const Terms& terms, Term a, Term b) {
  const Node& node = terms.node(a);
  if (node.kind == NodeKind::Operation && is_ordering(node.operation.op)) {
    const ir::Op op = node.operation.op;
    const std::optional<Shape> other = match(terms, b, ordering(is_signed_ordering(op), !is_strict_ordering(op)));
    if (other) return other->a == node.operands[1] && other->b == node.operands[0];
  }
  const std::optional<WithConstant> negated = match_with_constant(terms, std::max(a, b), ir::Op::Xor);
  return node.width == 1 && negated && negated->constant == 1 && negated->operand == std::min(a, b);
}

Rewritten rewrite(Terms& terms, const Shape& shape) {
  for (const std::span<const Rewrite> rules : all_rewrites()) {
    for (const Rewrite& rule : rules) {
      if ((rule.ops & op_set(shape.op)) == 0) continue;
      if (const Rewritten result = rule.apply(terms, shape)) return result;
    }
  }
  return std::nullopt;
}

}  // namespace clverify::smt
