// The steps of `simplify`. Between them, only instructions that a block lists count, and constants need not be listed.
#pragma once

#include <utility>

#include "ir/dominators.h"
#include "ir/module.h"

namespace clverify::ir {

// All of them, as `simplify` describes.
void simplify_body(Language language, Function& function);

// Drops unreachable blocks and the predecessors whose edge is gone, and puts the blocks in reverse post-order.
void order_blocks(Function& function);

// Joins each block to its only predecessor, if that has no other successor. Keeps the order.
void merge_blocks(Function& function);

// Gives each loop one entering edge and one back edge, and consecutive blocks.
void shape_loops(Function& function);

struct Folding {
  bool removed_edges = false;  // so the blocks must be ordered again
  bool left_work = false;      // folding again would find more
};

// Folds instructions and constant branches, and shares equal values.
Folding fold_values(Function& function, const Dominators& dominators);

void remove_dead_values(Function& function);

// Turns variables into values. It leaves copies behind, for `fold_values` to remove. False if it found nothing to do.
bool promote_variables(Language language, Function& function, const Dominators& dominators);

// Keeps only the instructions in use, numbered in order.
void compact(Function& function);

// Its result depends on nothing but its operands, and it does nothing else.
constexpr bool is_shareable(Op op) {
  return is_pure(op) || op == Op::Constant || (op >= Op::GlobalAddress && op <= Op::ImageInfo) ||
         (op >= Op::PointerAdd && op <= Op::SpaceOf);
}

// Adds an instruction that no block lists yet.
inline ValueId add_unlisted(Function& function, Instruction instruction) {
  function.instructions.push_back(std::move(instruction));
  return static_cast<ValueId>(function.instructions.size() - 1);
}

inline ValueId add_constant(Function& function, Scalar type, uint64_t bits) {
  return add_unlisted(function, {.op = Op::Constant, .type = type, .block = 0, .immediate = bits});
}

inline bool has_edge(const Function& function, BlockId from, BlockId to) {
  const std::vector<BlockId>& successors = function.blocks[from].successors;
  return !successors.empty() && (successors.front() == to || successors.back() == to);
}

}  // namespace clverify::ir
