// In `if (i == id) { barrier(...); break; }` the barrier never comes round again, so to the control-flow graph it lies
// after the loop, where iterations no longer count. Such a block gets an edge back into the loop, which no run takes
// and which `simplify` cannot see through: it asks whether a group has no work-item in a fourth dimension.
#include "ir/loop_meetings.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/simplify/steps.h"

namespace clverify::ir {
namespace {

class MeetingFinder {
 public:
  explicit MeetingFinder(const Module& module) : meets_(module.functions.size(), false) {
    // Callees usually come first, so the second sweep finds nothing.
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (size_t index = 0; index < meets_.size(); ++index) {
        const Function& function = module.functions[index];
        const auto meets = [&](const Block& block) { return is_in(function, block); };
        if (meets_[index] || std::none_of(function.blocks.begin(), function.blocks.end(), meets)) continue;
        meets_[index] = has_grown = true;
      }
    }
  }

  bool is_in(size_t function) const { return meets_[function]; }

  bool is_in(const Function& function, const Block& block) const {
    return std::any_of(block.instructions.begin(), block.instructions.end(), [&](ValueId id) {
      if (function[id].op != Op::Call) return is_meeting(function[id].op);
      const Instruction& callee = function[function[id].operands[0]];
      return callee.op == Op::FunctionAddress && meets_[callee.immediate];
    });
  }

 private:
  std::vector<bool> meets_;  // by function
};

// The blocks of the loop from which no path leads to another iteration. None if it never has a second one.
std::vector<BlockId> blocks_on_the_way_out(const Function& function, const SourceLoop& loop) {
  const auto is_inside = [&](BlockId block) { return block >= loop.header && block < loop.end; };
  std::vector<bool> comes_round(loop.end - loop.header, false);
  for (std::vector<BlockId> pending = {loop.header}; !pending.empty();) {
    const BlockId block = pending.back();
    pending.pop_back();
    for (const BlockId from : function.blocks[block].predecessors) {
      if (!is_inside(from) || comes_round[from - loop.header]) continue;
      comes_round[from - loop.header] = true;
      pending.push_back(from);
    }
  }
  std::vector<BlockId> leaving;
  for (BlockId block = loop.header; block < loop.end && comes_round.front(); ++block) {
    const std::vector<ValueId>& text = function.blocks[block].instructions;
    if (!comes_round[block - loop.header] && !text.empty() && text.front() < loop.end_of_text) leaving.push_back(block);
  }
  return leaving;
}

void add_untaken_edge(Function& function, BlockId from, BlockId to) {
  const ValueId last = function.blocks[from].instructions.back();
  if (!is_terminator(function[last].op)) return;  // nothing reaches this block
  const auto rest = static_cast<BlockId>(function.blocks.size());
  function.blocks.push_back({{last}, {from}, function.blocks[from].successors});
  for (const BlockId successor : function.blocks[rest].successors) {
    std::vector<BlockId>& predecessors = function.blocks[successor].predecessors;
    std::replace(predecessors.begin(), predecessors.end(), from, rest);
  }
  const SourceRange range = function[last].range;
  const ValueId one = add_unlisted(function, {.op = Op::WorkItem,
                                              .type = Scalar::I64,
                                              .immediate = static_cast<uint64_t>(WorkItemQuery::LocalSize),
                                              .operands = {add_constant(function, Scalar::I32, 3)},
                                              .range = range});
  const ValueId zero = add_constant(function, Scalar::I64, 0);
  const ValueId never =
      add_unlisted(function, {.op = Op::Eq, .type = Scalar::Bool, .operands = {one, zero}, .range = range});
  const ValueId branch = add_unlisted(function, {.op = Op::Branch, .operands = {never}, .range = range});
  Block& block = function.blocks[from];
  block.instructions.pop_back();
  block.instructions.insert(block.instructions.end(), {one, never, branch});
  block.successors = {to, rest};
  function.blocks[to].predecessors.push_back(from);
}

}  // namespace

void keep_meetings_in_loops(Module& module) {
  const MeetingFinder meeting(module);
  for (size_t index = 0; index < module.functions.size(); ++index) {
    Function& function = module.functions[index];
    const std::vector<SourceLoop> loops = std::exchange(function.source_loops, {});
    if (!meeting.is_in(index)) continue;
    std::vector<std::pair<BlockId, BlockId>> edges;
    for (const SourceLoop& loop : loops) {
      for (const BlockId block : blocks_on_the_way_out(function, loop)) {
        if (meeting.is_in(function, function.blocks[block])) edges.emplace_back(block, loop.next);
      }
    }
    for (const auto& [from, to] : edges) add_untaken_edge(function, from, to);
  }
}

}  // namespace clverify::ir
