// Blocks run once each, in reverse post-order, so every path into a block has arrived before it runs. Its guard is the
// join of theirs, and its phis choose among them.
#include <algorithm>

#include "checker/summary/executor.h"

namespace clverify::checker::summary {

using ir::BlockId;
using ir::Op;
using smt::Term;

Executor::Executor(smt::Solver& solver, const SymbolicLaunch& launch, const ir::ControlFlow& flow, Options options,
                   Goal goal, BlockId last_block)
    : solver_(solver),
      launch_(launch),
      terms_(launch.context.terms),
      kernel_(*launch.launch.kernel),
      flow_(flow),
      options_(std::move(options)),
      goal_(goal),
      relevance_(kernel_, flow, goal, last_block),
      summary_(terms_, launch.launch.memory),
      unknowns_(launch),
      log_(launch, summary_, options_.detail),
      registers_(kernel_.instructions.size()),
      nested_effects_(flow.loops.size()) {
  if (goal == Goal::Values) steering_.emplace(kernel_, flow, Goal::Addresses, last_block);
  summary_.facts = launch.facts;
  for (size_t i = 0; i < kernel_.parameters.size(); ++i) {
    const std::vector<ir::ValueId>& lanes = kernel_.parameters[i].values;
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      const semantics::Value argument = launch.launch.arguments[i][lane];
      registers_[lanes[lane]] = from_value(argument, kernel_[lanes[lane]].type);
      if (relevance_.is_read(lanes[lane])) tracked_.insert(summary_.memory.locate(argument).object);
    }
  }
  for (ir::ValueId value = 0; value < kernel_.instructions.size(); ++value) {
    const ir::Instruction& instruction = kernel_[value];
    if (instruction.block == ir::kNone) continue;
    if (instruction.op == Op::GlobalAddress && relevance_.is_read(value)) {
      tracked_.insert(launch.launch.globals[instruction.immediate].object);
    }
    if (instruction.op == Op::Load && instruction.flags.is_ghost && goal != Goal::Requirements && !requirements_) {
      requirements_.emplace(kernel_, flow, Goal::Requirements);
    }
    if (instruction.op == Op::Atomic) has_atomics_ = true;
    if (goal != Goal::Requirements || is_requirement(instruction))
      last_block_ = std::max(last_block_, instruction.block);
  }
  opening_end_ = last_block;
  find_live_outs();
}

Summary Executor::run() && {
  run_region(ir::kNone, 0, {});
  return std::move(summary_);
}

// Runs a loop's body once, or the whole kernel. Returns the edges that leave it or go back to `first`.
std::vector<Executor::Edge> Executor::run_region(uint32_t loop, BlockId first, Path path) {
  const BlockId last = std::min(opening_end_, loop == ir::kNone ? last_block_ : flow_.loops[loop].blocks.back());
  std::vector<Edge> pending;
  path_ = path;
  run_block(first, pending);
  for (;;) {
    BlockId block = ir::kNone;
    for (const Edge& edge : pending) {
      if (edge.to > first && edge.to <= last) block = std::min(block, edge.to);
    }
    if (block == ir::kNone) return pending;
    const auto arriving =
        std::stable_partition(pending.begin(), pending.end(), [&](const Edge& edge) { return edge.to != block; });
    path_ = enter(block, std::span(arriving, pending.end()));
    pending.erase(arriving, pending.end());
    if (flow_.loop_of[block] == loop) {
      run_block(block, pending);
    } else {
      const std::vector<Edge> exits = run_loop(flow_.loop_of[block], path_);
      pending.insert(pending.end(), exits.begin(), exits.end());
    }
  }
}

// Also gives, for each path, the condition that tells it from the others.
Executor::Path Executor::merge(std::span<const Path> paths, std::vector<Term>& conditions) {
  conditions.assign(paths.size(), terms_.truth(true));
  if (paths.size() == 1) return paths[0];
  std::vector<GuardId> guards;
  GuardId shared = paths[0].guard;
  for (const Path& path : paths) {
    guards.push_back(path.guard);
    shared = summary_.guards.common(shared, path.guard);
  }
  for (size_t i = 0; i < paths.size(); ++i) conditions[i] = summary_.guards.condition(guards[i], shared);
  Path merged{summary_.guards.join(guards), paths[0].epochs};
  for (size_t region = 0; region < merged.epochs.size(); ++region) {
    Epoch join{Epoch::Begins::AtJoin, 0, {}, conditions};
    for (const Path& path : paths) join.sources.push_back(path.epochs[region]);
    if (std::count(join.sources.begin(), join.sources.end(), join.sources[0]) != std::ssize(paths)) {
      merged.epochs[region] = add_epoch(std::move(join));
    }
  }
  return merged;
}

Executor::Path Executor::enter(BlockId block, std::span<const Edge> edges) {
  std::vector<Path> paths;
  for (const Edge& edge : edges) paths.push_back(edge.path);
  std::vector<Term> conditions;
  const Path merged = merge(paths, conditions);
  for (const ir::ValueId phi : phis_of(block)) {
    Symbolic value;
    for (size_t i = edges.size(); i-- > 0;) value = choose(conditions[i], incoming(phi, edges[i].from), value);
    registers_[phi] = value;
  }
  return merged;
}

std::vector<ir::ValueId> Executor::phis_of(BlockId block) const {
  std::vector<ir::ValueId> phis;
  for (const ir::ValueId value : kernel_.blocks[block].instructions) {
    if (kernel_[value].op != Op::Phi) break;
    if (relevance_.is_needed(value)) phis.push_back(value);
  }
  return phis;
}

Symbolic Executor::incoming(ir::ValueId phi, BlockId from) const {
  const std::vector<BlockId>& predecessors = kernel_.blocks[kernel_[phi].block].predecessors;
  return operand(kernel_[phi], std::find(predecessors.begin(), predecessors.end(), from) - predecessors.begin());
}

void Executor::run_block(BlockId block, std::vector<Edge>& edges) {
  constexpr uint64_t kMaxInstructions = 20'000'000;
  const ir::Block& code = kernel_.blocks[block];
  launch_.context.deadline.enforce();
  executed_ += code.instructions.size();
  if (executed_ > kMaxInstructions)
    throw Unsupported(kernel_.range.place(), "it is too long for the prover, with its loops probed and unrolled");
  for (const ir::ValueId value : code.instructions) execute(value);

  const ir::ValueId terminator = code.instructions.back();
  if (code.successors.empty()) return;
  if (code.successors.size() == 1 || code.successors[0] == code.successors[1] || !relevance_.is_needed(terminator)) {
    edges.push_back({block, code.successors[0], path_});
    return;
  }
  const Symbolic condition = operand(kernel_[terminator], 0);
  if (goal_ == Goal::Values && probes_ == 0) summary_.branches.push_back({event(kernel_[terminator]), {condition}});
  for (size_t arm = 0; arm < 2; ++arm) {
    const Term taken = arm == 0 ? condition.bits : terms_.negate(condition.bits);
    if (terms_.is_false(taken)) continue;
    edges.push_back({block, code.successors[arm], {summary_.guards.extend(path_.guard, taken), path_.epochs}});
  }
}

Event Executor::event(const ir::Instruction& instruction) const {
  return {&instruction, path_.guard, loop_, position_, path_.epochs};
}

EpochId Executor::add_epoch(Epoch epoch) {
  summary_.epochs.push_back(std::move(epoch));
  return static_cast<EpochId>(summary_.epochs.size() - 1);
}

}  // namespace clverify::checker::summary
