// Rewrites of truth values and choices. Each rule on `&` has its mirror image on `|`.
#include "smt/bounds.h"
#include "smt/rewrite/rewrites.h"

namespace clverify::smt {
namespace {

using ir::Op;

Op mirror_of(Op op) { return op == Op::And ? Op::Or : Op::And; }

// Whether `test` holds of `term`, or of a nearby operand in its tree of `op`.
template <class Test>
bool has_member(const Terms& terms, Term term, Op op, const Test& test, unsigned depth = 4) {
  if (test(term)) return true;
  const std::optional<Shape> tree = depth > 0 ? match(terms, term, op) : std::nullopt;
  return tree && (has_member(terms, tree->a, op, test, depth - 1) || has_member(terms, tree->b, op, test, depth - 1));
}

// !(x < y)  ->  y <= x
Rewritten negate_ordering(Terms& terms, const Shape& shape) {
  const Node& node = terms.node(shape.a);
  const Op op = node.operation.op;
  if (node.kind != NodeKind::Operation || !is_ordering(op) || !terms.is_true(shape.b)) return std::nullopt;
  return terms.binary(ordering(is_signed_ordering(op), !is_strict_ordering(op)), node.operands[1], node.operands[0]);
}

// (p & q) & p  ->  p & q, and (p | q) & p  ->  p
Rewritten absorb(Terms& terms, const Shape& shape) {
  const Term tree = std::max(shape.a, shape.b);
  const Term leaf = std::min(shape.a, shape.b);
  const auto is_leaf = [&](Term member) { return member == leaf; };
  if (has_member(terms, tree, shape.op, is_leaf)) return tree;
  if (has_member(terms, tree, mirror_of(shape.op), is_leaf)) return leaf;
  return std::nullopt;
}

// (p & q) & !p  ->  false
Rewritten meet_opposite(Terms& terms, const Shape& shape) {
  if (shape.width != 1) return std::nullopt;
  const auto opposes = [&](Term tree, Term leaf) {
    return has_member(terms, tree, shape.op, [&](Term member) { return are_opposite(terms, member, leaf); });
  };
  if (!opposes(shape.a, shape.b) && !opposes(shape.b, shape.a)) return std::nullopt;
  return terms.truth(shape.op == Op::Or);
}

// (p & q) | !p  ->  q | !p
Rewritten drop_decided_member(Terms& terms, const Shape& shape) {
  for (const auto& [tree, leaf] : {std::pair(shape.a, shape.b), std::pair(shape.b, shape.a)}) {
    const std::optional<Shape> inner = match(terms, tree, mirror_of(shape.op));
    if (!inner) continue;
    if (are_opposite(terms, inner->a, leaf)) return terms.binary(shape.op, inner->b, leaf);
    if (are_opposite(terms, inner->b, leaf)) return terms.binary(shape.op, inner->a, leaf);
  }
  return std::nullopt;
}

// (g & p) | (g & q)  ->  g & (p | q). This is what gives the code after an `if` its old guard back.
Rewritten factor_guard(Terms& terms, const Shape& shape) {
  const std::optional<Shape> left = match(terms, shape.a, Op::And);
  const std::optional<Shape> right = match(terms, shape.b, Op::And);
  if (shape.width != 1 || !left || !right) return std::nullopt;
  for (const auto& [guard, rest] : {std::pair(left->a, left->b), std::pair(left->b, left->a)}) {
    if (guard == right->a) return terms.both(guard, terms.either(rest, right->b));
    if (guard == right->b) return terms.both(guard, terms.either(rest, right->a));
  }
  return std::nullopt;
}

// zext(p) & zext(q)  ->  zext(p & q), which is how C spells logic on truth values
Rewritten combine_extended_truths(Terms& terms, const Shape& shape) {
  const auto is_truth = [&](Term term) {
    const std::optional<Shape> extension = match(terms, term, Op::ZExt);
    return extension && terms.width(extension->a) == 1;
  };
  if (!is_truth(shape.a) || (!is_truth(shape.b) && !terms.is_true(shape.b))) return std::nullopt;
  return terms.resize(terms.binary(shape.op, terms.resize(shape.a, 1), terms.resize(shape.b, 1)), shape.width);
}

// true ? x : y  ->  x, false ? x : y  ->  y, and p ? x : x  ->  x
Rewritten choose_known_arm(Terms& terms, const Shape& shape) {
  if (terms.is_true(shape.a) || shape.b == shape.c) return shape.b;
  return terms.is_false(shape.a) ? Rewritten(shape.c) : std::nullopt;
}

// !p ? x : y  ->  p ? y : x
Rewritten swap_arms(Terms& terms, const Shape& shape) {
  const std::optional<WithConstant> negation = match_with_constant(terms, shape.a, Op::Xor);
  if (!negation || negation->constant != 1) return std::nullopt;
  return terms.select(negation->operand, shape.c, shape.b);
}

// p ? (p ? x : y) : z  ->  p ? x : z, and likewise in the other arm
Rewritten skip_repeated_condition(Terms& terms, const Shape& shape) {
  const std::optional<Shape> then = match(terms, shape.b, Op::Select);
  if (then && then->a == shape.a) return terms.select(shape.a, then->b, shape.c);
  const std::optional<Shape> otherwise = match(terms, shape.c, Op::Select);
  if (otherwise && otherwise->a == shape.a) return terms.select(shape.a, shape.b, otherwise->c);
  return std::nullopt;
}

// p ? q : false  ->  p & q, and likewise for any truth value with a constant arm
Rewritten choice_as_logic(Terms& terms, const Shape& shape) {
  if (shape.width != 1) return std::nullopt;
  if (terms.is_false(shape.c) || shape.c == shape.a) return terms.both(shape.a, shape.b);
  if (terms.is_true(shape.b) || shape.b == shape.a) return terms.either(shape.a, shape.c);
  if (terms.is_true(shape.c)) return terms.implies(shape.a, shape.b);
  if (terms.is_false(shape.b)) return terms.both(terms.negate(shape.a), shape.c);
  return std::nullopt;
}

constexpr Rewrite kLogicRewrites[] = {
    {"negate_ordering", op_set(Op::Xor), negate_ordering},
    {"absorb", op_set(Op::And, Op::Or), absorb},
    {"meet_opposite", op_set(Op::And, Op::Or), meet_opposite},
    {"drop_decided_member", op_set(Op::And, Op::Or), drop_decided_member},
    {"factor_guard", op_set(Op::Or), factor_guard},
    {"combine_extended_truths", op_set(Op::And, Op::Or, Op::Xor), combine_extended_truths},
    {"choose_known_arm", op_set(Op::Select), choose_known_arm},
    {"swap_arms", op_set(Op::Select), swap_arms},
    {"skip_repeated_condition", op_set(Op::Select), skip_repeated_condition},
    {"choice_as_logic", op_set(Op::Select), choice_as_logic},
};

}  // namespace

std::span<const Rewrite> logic_rewrites() { return kLogicRewrites; }

}  // namespace clverify::smt
