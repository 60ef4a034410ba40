#include "checker/summary/opening.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "checker/summary/executor.h"

namespace clverify::checker::summary {

size_t count_instructions(const ir::Function& kernel) {
  size_t count = 0;
  for (const ir::Block& block : kernel.blocks) count += block.instructions.size();
  return count;
}

SummarisedLaunch summarise_opening(semantics::Context& context, smt::Solver& solver, const semantics::Launch& launch,
                                   const semantics::Grid& sizes, const Options& options, size_t length) {
  const ir::Function& kernel = *launch.kernel;
  const ir::ControlFlow flow(kernel);
  if (!flow.is_reducible) throw Unsupported(kernel.range.place(), "a `goto` jumps into the middle of a loop");

  ir::BlockId last = 0;
  for (size_t count = kernel.blocks[0].instructions.size(); count < length && last + 1 < kernel.blocks.size();)
    count += kernel.blocks[++last].instructions.size();
  for (const ir::Instruction& instruction : kernel.instructions) {
    if (is_requirement(instruction)) last = std::max(last, instruction.block);
  }
  std::vector<smt::Term> given = launch.facts;
  given.insert(given.end(), options.facts.begin(), options.facts.end());
  auto symbolic = std::make_unique<SymbolicLaunch>(context, launch, sizes, given);
  Summary summary = Executor(solver, *symbolic, flow, options, Goal::Values, last).run();
  return {std::move(symbolic), std::move(summary), options};
}

}  // namespace clverify::checker::summary
