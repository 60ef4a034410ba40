// From lowered code, in which every variable is an Allocate, to the SSA form that the checkers read.
#pragma once

#include <string>

#include "ir/module.h"
#include "support/deadline.h"

namespace clverify::ir {

// Drops unreachable blocks, promotes every Allocate that is only accessed at constant offsets, folds constants and
// constant branches, shares equal pure values and removes dead ones. Loads from shared memory are never removed.
// Afterwards blocks are in reverse post-order, and each natural loop has one entering edge and one back edge.
// Predecessors are in ascending order, so a loop's phi is (on entry, from the latch). In a reducible function the
// blocks of a loop are consecutive. Values are numbered in the order of the blocks, with the constants first.
void simplify(Module& module, Function& function);

// A simplified copy of a kernel with every call to a defined function inlined.
// Throws InputError for recursion, and Unsupported if the result is too large.
Function flatten(const Module& module, const Function& kernel, const Deadline& deadline = {});

// Throws std::logic_error, with the reason, unless the function is well-formed SSA as `simplify` leaves it.
void validate(const Module& module, const Function& function);

std::string print(const Module& module, const Function& function);

}  // namespace clverify::ir
