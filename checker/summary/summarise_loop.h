// Summarises one loop of a running sequential program, so that a host need not step through it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checker/summary/summary.h"
#include "smt/solver.h"

namespace clverify::checker::summary {

// A call of a function without a body.
struct ExternalCall {
  const ir::Function& callee;
  const ir::Instruction& instruction;
  std::span<const Symbolic> arguments;
  std::function<smt::Term(smt::SymbolInfo)> fresh;  // a new unknown function of the enclosing counters
};

struct ExternalEffect {
  struct Touch {
    Symbolic pointer;
    smt::Term size = smt::Term::None;
    bool writes = false;  // unknown bytes
  };

  Symbolic result;
  std::vector<Touch> touches;
  bool returns = true;  // not for `exit`
};

// Answers nullopt for a call that cannot be summarised. It is asked several times about one call, so it must have no
// effects of its own: the calls that count are in Summary::actions.
using ExternalModel = std::function<std::optional<ExternalEffect>(const ExternalCall&)>;

struct LoopStart {
  const ir::Module& module;
  const ir::Function& function;
  ir::BlockId header = ir::kNone;
  std::span<const semantics::Value> registers;  // at the header with its phis set, in any iteration
  std::span<const semantics::Value> globals;
  const semantics::Memory& memory;
  std::span<const smt::Term> facts;
  ExternalModel external;
};

struct LoopExit {
  ir::BlockId from = ir::kNone;
  ir::BlockId to = ir::kNone;
  smt::Term condition = smt::Term::None;  // exactly one holds, if the loop ends
};

// A scalar at a fixed address that the loop writes, such as a global counter.
struct Cell {
  semantics::Location location;
  ir::Scalar type = ir::Scalar::Void;
  Symbolic value;  // after the loop
};

struct LoopSummary {
  Summary summary;  // loops[0] is the loop itself
  std::vector<LoopExit> exits;
  std::vector<std::pair<ir::ValueId, Symbolic>> registers;  // that it defines and that are used after it
  std::vector<Cell> cells;                                  // their stores are among the accesses too
  std::vector<smt::Term> facts;                             // about those values, once the loop has ended
};

// Follows calls of defined functions. Throws Unsupported (recursion, irreducible control flow, a pointer to an unknown
// object, a call without a model) or OutOfTime.
LoopSummary summarise_loop(semantics::Context& context, smt::Solver& solver, const LoopStart& start);

// Nullopt for a pointer that may point into several objects.
std::optional<semantics::Value> to_value(semantics::Context& context, Symbolic symbolic);

}  // namespace clverify::checker::summary
