// A first, short run computes only the `__requires` lines. What they say about inputs shapes the real run, so that
// `__requires(n == 1024)` costs the solver nothing.
#include "checker/summary/summarise.h"

#include <algorithm>

#include "checker/summary/executor.h"

namespace clverify::checker::summary {
namespace {

using smt::Term;

bool is_about_inputs(const smt::Terms& terms, const SymbolicLaunch& launch, Term condition) {
  const std::vector<Term> parts = terms.subterms(std::array{condition});
  return std::none_of(parts.begin(), parts.end(), [&](Term part) {
    const smt::Node& node = terms.node(part);
    const auto is_id = [&](const WorkItem& item) {
      return std::count(item.variables.begin(), item.variables.end(), part);
    };
    return node.kind == smt::NodeKind::Symbol &&
           (!terms.info(node.symbol).is_input || is_id(launch.self) != 0 || is_id(launch.other) != 0);
  });
}

ir::ControlFlow reducible_flow(const ir::Function& kernel) {
  ir::ControlFlow flow(kernel);
  if (!flow.is_reducible) throw Unsupported(kernel.range.place(), "a `goto` jumps into the middle of a loop");
  return flow;
}

std::vector<Term> facts_given(const semantics::Launch& launch, const Options& options) {
  std::vector<Term> given = launch.facts;
  given.insert(given.end(), options.facts.begin(), options.facts.end());
  return given;
}

}  // namespace

SummarisedLaunch summarise(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                           const semantics::Grid& sizes, const Options& options) {
  const ir::Function& kernel = *launch.kernel;
  const ir::ControlFlow flow = reducible_flow(kernel);
  std::vector<Term> given = facts_given(launch, options);
  auto symbolic = std::make_unique<SymbolicLaunch>(context, launch, sizes, given);
  if (std::any_of(kernel.instructions.begin(), kernel.instructions.end(), is_requirement)) {
    const Summary first = Executor(solver, *symbolic, flow, {}, Goal::Requirements).run();
    std::vector<Term> required;
    for (const Fact& fact : first.facts) {
      if (fact.assumption != nullptr && fact.guard == kAlways && fact.loop == ir::kNone) {
        split_conjuncts(context.terms, fact.condition, required);
      }
    }
    // The first run's terms are about its own bindings, so those must hold in the second.
    for (const auto& [symbol, replacement] : symbolic->bindings) given.push_back(context.terms.eq(symbol, replacement));
    std::copy_if(required.begin(), required.end(), std::back_inserter(given),
                 [&](Term condition) { return is_about_inputs(context.terms, *symbolic, condition); });
    symbolic = std::make_unique<SymbolicLaunch>(context, launch, sizes, given);
  }
  const Goal goal = options.detail == Detail::Addresses ? Goal::Addresses : Goal::Values;
  Summary summary = Executor(solver, *symbolic, flow, options, goal).run();
  return {std::move(symbolic), std::move(summary), options};
}

SummarisedLaunch summarise_opening(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                                   const semantics::Grid& sizes, const Options& options, size_t length) {
  const ir::Function& kernel = *launch.kernel;
  const ir::ControlFlow flow = reducible_flow(kernel);
  ir::BlockId last = 0;
  for (size_t count = kernel.blocks[0].instructions.size(); count < length && last + 1 < kernel.blocks.size();)
    count += kernel.blocks[++last].instructions.size();
  for (const ir::Instruction& instruction : kernel.instructions) {
    if (is_requirement(instruction)) last = std::max(last, instruction.block);
  }
  auto symbolic = std::make_unique<SymbolicLaunch>(context, launch, sizes, facts_given(launch, options));
  Summary summary = Executor(solver, *symbolic, flow, options, Goal::Values, last).run();
  return {std::move(symbolic), std::move(summary), options};
}

}  // namespace clverify::checker::summary
