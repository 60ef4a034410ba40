// A loop may wait if leaving it depends on what another process writes, and no counter of its own bounds it.
//
// Another process's writes arrive through an atomic, a pipe, a volatile load of what atomics write, or any shared load
// in a loop that takes a lock. Taking a ticket is no waiting: it gives a new value each time. A loop that makes no
// headway and only re-reads plain shared memory waits too, for a write that cannot legally come.
#include "checker/explorer/wait_loops.h"

#include <algorithm>

#include "checker/explorer/counted_exit.h"
#include "checker/explorer/explorer.h"
#include "ir/fold.h"

namespace clverify::checker {
namespace {

class WaitFinder {
 public:
  explicit WaitFinder(const Dependence& dependence) : dependence_(dependence), function_(dependence.function) {
    for (const ir::ValueId id : dependence.writers) {
      const ir::Instruction& writer = function_[id];
      if (writer.op != ir::Op::Atomic) continue;
      const int64_t step =
          ir::to_signed(ir::constant_of(function_, writer.operands[1]).value_or(0), ir::width_of(writer.type));
      const bool is_increment = writer.as<ir::AtomicOp>() == ir::AtomicOp::Add && step > 0;
      (is_increment ? incremented_ : exchanged_) |= dependence.writes(writer);
      if (is_increment) increments_.push_back(id);
    }
  }

  std::optional<WaitLoop> examine(uint32_t index) const {
    const ir::Loop& loop = dependence_.flow.loops[index];
    const bool has_poll = takes_lock(loop);
    WaitLoop waiting{index};
    for (const ir::BlockId block : loop.blocks) {
      if (!dependence_.is_exit(index, block)) continue;
      const ir::ValueId exit = dependence_.terminator(block);
      const Slice slice = dependence_.slice(std::array{exit}, {.loop = index});
      const bool makes_headway = has_headway(index, slice);
      const bool any_load_polls = has_poll || !makes_headway;
      const size_t earlier_polls = waiting.polls.size();
      std::copy_if(slice.values.begin(), slice.values.end(), std::back_inserter(waiting.polls), [&](ir::ValueId id) {
        return polls(id) || tests_low_bits(id, slice) || (any_load_polls && is_shared_load(id));
      });
      const bool is_own =
          waiting.polls.size() == earlier_polls && makes_headway && dependence_.flow.dominates(block, loop.latch);
      if (is_own && (!has_poll || takes_ticket(slice) || is_counted_exit(dependence_, index, exit)))
        return std::nullopt;
      waiting.exits.push_back(exit);
    }
    if (waiting.polls.empty()) return std::nullopt;
    return waiting;
  }

  // Without loops to look at, every branch might be the way out of a wait.
  std::optional<WaitLoop> examine_irreducible() const {
    WaitLoop waiting;
    for (const ir::ValueId id : dependence_.all) {
      if (function_[id].op == ir::Op::Branch) waiting.exits.push_back(id);
      if (polls(id) || (is_shared_load(id) && function_[id].flags.is_volatile)) waiting.polls.push_back(id);
    }
    if (waiting.polls.empty()) return std::nullopt;
    return waiting;
  }

 private:
  bool is_shared_load(ir::ValueId id) const {
    const ir::Instruction& load = function_[id];
    return load.op == ir::Op::Load && !load.flags.is_ghost && (dependence_.reads(load) & kSharedRegions) != 0;
  }

  bool is_ticket(ir::ValueId id) const {
    return std::binary_search(increments_.begin(), increments_.end(), id) &&
           (dependence_.writes(function_[id]) & exchanged_) == 0;
  }

  bool takes_ticket(const Slice& exit) const {
    return std::any_of(exit.values.begin(), exit.values.end(), [&](ir::ValueId id) { return is_ticket(id); });
  }

  // An even step leaves the low bits of a ticket for others to change.
  bool tests_low_bits(ir::ValueId id, const Slice& exit) const {
    if (!is_ticket(id) || ir::constant_of(function_, function_[id].operands[1]).value_or(0) % 2 == 1) return false;
    return std::any_of(exit.values.begin(), exit.values.end(), [&](ir::ValueId user) {
      using enum ir::Op;
      const ir::Instruction& test = function_[user];
      const bool is_cyclic = test.op == And || test.op == URem || test.op == SRem || test.op == Eq || test.op == Trunc;
      return is_cyclic && std::find(test.operands.begin(), test.operands.end(), id) != test.operands.end();
    });
  }

  bool polls(ir::ValueId id) const {
    const ir::Instruction& read = function_[id];
    if (read.op == ir::Op::Atomic) return dependence_.is_used(id) && !is_ticket(id);
    if (read.op == ir::Op::Pipe) return true;
    return is_shared_load(id) && read.flags.is_volatile && (dependence_.reads(read) & (incremented_ | exchanged_)) != 0;
  }

  bool takes_lock(const ir::Loop& loop) const {
    return std::any_of(loop.blocks.begin(), loop.blocks.end(), [&](ir::BlockId block) {
      const std::vector<ir::ValueId>& ids = function_.blocks[block].instructions;
      return std::any_of(ids.begin(), ids.end(), [&](ir::ValueId id) { return polls(id); });
    });
  }

  // Whether the loop itself changes something that the slice depends on.
  bool has_headway(uint32_t index, const Slice& slice) const {
    const ir::BlockId header = dependence_.flow.loops[index].header;
    return std::any_of(slice.values.begin(), slice.values.end(), [&](ir::ValueId id) {
      const ir::Instruction& instruction = function_[id];
      if (instruction.op == ir::Op::Phi) return instruction.block == header && feeds_itself(index, id);
      return dependence_.writes(instruction) != 0;
    });
  }

  // Whether the phi's next value is computed from its present one.
  bool feeds_itself(uint32_t loop, ir::ValueId phi) const {
    std::vector<ir::ValueId> reached{function_[phi].operands.back()};
    for (size_t i = 0; i < reached.size(); ++i) {
      const ir::Instruction& instruction = function_[reached[i]];
      if (!dependence_.flow.contains(loop, instruction.block)) continue;
      const bool computes = instruction.op != ir::Op::Phi && instruction.op != ir::Op::Select;
      for (const ir::ValueId operand : instruction.operands) {
        const bool is_header_phi =
            function_[operand].op == ir::Op::Phi && function_[operand].block == function_[phi].block;
        if (computes && is_header_phi) return true;
        if (std::find(reached.begin(), reached.end(), operand) == reached.end()) reached.push_back(operand);
      }
    }
    return false;
  }

  const Dependence& dependence_;
  const ir::Function& function_;
  std::vector<ir::ValueId> increments_;
  Regions incremented_ = 0;
  Regions exchanged_ = 0;  // written atomically in any other way
};

}  // namespace

std::vector<WaitLoop> find_wait_loops(const Dependence& dependence) {
  const WaitFinder finder(dependence);
  std::vector<WaitLoop> loops;
  for (uint32_t index = 0; index < dependence.flow.loops.size(); ++index) {
    if (auto loop = finder.examine(index)) loops.push_back(std::move(*loop));
  }
  if (!dependence.flow.is_reducible) {
    if (auto cycles = finder.examine_irreducible()) loops.push_back(std::move(*cycles));
  }
  return loops;
}

bool may_wait(const ir::Function& kernel) {
  return kernel.is_defined() && !find_wait_loops(Dependence(kernel)).empty();
}

}  // namespace clverify::checker
