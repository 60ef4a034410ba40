// Pruned SSA construction, after Cytron et al.
//
// A slot needs a phi in each block of its stores' iterated dominance frontier where it is live. A walk down the
// dominator tree then tracks each slot's latest value. Loads and stores turn into Bitcasts in place: folding removes
// those that change nothing, and what is left is exactly the program's type punning.
#include <algorithm>

#include "ir/simplify/slots.h"
#include "ir/simplify/steps.h"

namespace clverify::ir {
namespace {

std::vector<std::vector<BlockId>> dominance_frontiers(const Function& function, const Dominators& dominators) {
  const std::vector<BlockId>& parent = dominators.immediate();
  std::vector<std::vector<BlockId>> frontiers(function.blocks.size());
  for (BlockId join = 0; join < function.blocks.size(); ++join) {
    for (BlockId block : function.blocks[join].predecessors) {
      for (; block != parent[join] && (frontiers[block].empty() || frontiers[block].back() != join);
           block = parent[block]) {
        frontiers[block].push_back(join);
      }
    }
  }
  return frontiers;
}

class Promoter {
 public:
  Promoter(Function& function, const Dominators& dominators, std::vector<Slot> slots)
      : function_(function),
        dominators_(dominators),
        slots_(std::move(slots)),
        frontiers_(dominance_frontiers(function, dominators)),
        blocks_(function.blocks.size()),
        slot_of_(function.instructions.size(), kNone) {}

  void run() {
    for (uint32_t slot = 0; slot < slots_.size(); ++slot) {
      for (const ValueId access : slots_[slot].accesses) slot_of_[access] = slot;
      latest_.push_back(add_undefined(slot));
      place_phis(slot);
    }
    rename();
    for (BlockId block = 0; block < blocks_.size(); ++block) {
      std::vector<ValueId>& list = function_.blocks[block].instructions;
      list.insert(list.begin(), blocks_[block].added.begin(), blocks_[block].added.end());
    }
  }

 private:
  // The marks name the last slot that they held for, so they never need clearing.
  struct BlockState {
    uint32_t stores = kNone;
    uint32_t is_live_in = kNone;
    uint32_t is_in_frontier = kNone;
    std::vector<ValueId> added;  // phis, or in the entry block the slots' undefined values
  };

  // A value is named only after a variable that it is the whole of.
  const Variable* name_for(uint32_t slot) const {
    const Variable* variable = function_[slots_[slot].allocation].variable;
    const bool is_whole =
        variable != nullptr && !variable->type->is_aggregate() && variable->type->size == size_of(slots_[slot].type);
    return is_whole ? variable : nullptr;
  }

  ValueId add(uint32_t slot, BlockId block, Op op, const Variable* variable) {
    const Instruction& allocation = function_[slots_[slot].allocation];
    const ValueId id = add_unlisted(function_, {.op = op,
                                                .type = slots_[slot].type,
                                                .block = block,
                                                .call_site = allocation.call_site,
                                                .range = variable != nullptr ? variable->declared : allocation.range,
                                                .variable = variable});
    slot_of_.push_back(slot);
    blocks_[block].added.push_back(id);
    return id;
  }

  ValueId add_undefined(uint32_t slot) {
    return add(slot, 0, Op::Undefined, function_[slots_[slot].allocation].variable);
  }

  void place_phis(uint32_t slot) {
    std::vector<BlockId> storing;
    std::vector<BlockId> reading;  // before any store of their own
    for (const ValueId access : slots_[slot].accesses) {
      const BlockId block = function_[access].block;
      if (blocks_[block].stores == slot) continue;
      if (function_[access].op == Op::Store) blocks_[block].stores = slot;
      (function_[access].op == Op::Store ? storing : reading).push_back(block);
    }
    if (reading.empty()) return;
    const std::vector<BlockId> joins = iterated_frontier(slot, std::move(storing));
    if (joins.empty()) return;
    mark_live(slot, std::move(reading));
    for (const BlockId join : joins) {
      if (blocks_[join].is_live_in != slot) continue;
      const ValueId phi = add(slot, join, Op::Phi, name_for(slot));
      function_.instructions[phi].operands.resize(function_.blocks[join].predecessors.size());
    }
  }

  std::vector<BlockId> iterated_frontier(uint32_t slot, std::vector<BlockId> pending) {
    std::vector<BlockId> joins;
    while (!pending.empty()) {
      const BlockId block = pending.back();
      pending.pop_back();
      for (const BlockId join : frontiers_[block]) {
        if (std::exchange(blocks_[join].is_in_frontier, slot) == slot) continue;
        joins.push_back(join);
        pending.push_back(join);
      }
    }
    return joins;
  }

  void mark_live(uint32_t slot, std::vector<BlockId> pending) {
    while (!pending.empty()) {
      const BlockId block = pending.back();
      pending.pop_back();
      if (std::exchange(blocks_[block].is_live_in, slot) == slot) continue;
      for (const BlockId predecessor : function_.blocks[block].predecessors) {
        if (blocks_[predecessor].stores != slot) pending.push_back(predecessor);
      }
    }
  }

  void rename() {
    for (const BlockId block : dominators_.preorder()) {
      for (; !shadowed_.empty() && !dominators_.dominates(shadowed_.back().block, block); shadowed_.pop_back()) {
        latest_[shadowed_.back().slot] = shadowed_.back().value;
      }
      for (const ValueId id : blocks_[block].added) define(id);
      for (const ValueId id : function_.blocks[block].instructions) {
        if (slot_of_[id] != kNone) rewrite_access(id);
      }
      for (const BlockId successor : function_.blocks[block].successors) {
        const std::vector<BlockId>& predecessors = function_.blocks[successor].predecessors;
        const auto position = std::lower_bound(predecessors.begin(), predecessors.end(), block) - predecessors.begin();
        for (const ValueId phi : blocks_[successor].added) {
          function_.instructions[phi].operands[position] = latest_[slot_of_[phi]];
        }
      }
    }
  }

  void define(ValueId value) {
    const uint32_t slot = slot_of_[value];
    shadowed_.push_back({function_[value].block, slot, std::exchange(latest_[slot], value)});
  }

  void rewrite_access(ValueId id) {
    Instruction& access = function_.instructions[id];
    const uint32_t slot = slot_of_[id];
    if (access.op == Op::Store) {
      access.operands = {access.operands[1]};
      access.type = slots_[slot].type;
      access.variable = name_for(slot);
      define(id);
    } else {
      access.operands = {latest_[slot]};
    }
    access.op = Op::Bitcast;
    access.space = Space::Generic;
    access.flags = {};
  }

  // What a slot held before a definition in `block`.
  struct Shadowed {
    BlockId block;
    uint32_t slot;
    ValueId value;
  };

  Function& function_;
  const Dominators& dominators_;
  std::vector<Slot> slots_;
  std::vector<std::vector<BlockId>> frontiers_;
  std::vector<BlockState> blocks_;
  std::vector<uint32_t> slot_of_;
  std::vector<ValueId> latest_;
  std::vector<Shadowed> shadowed_;
};

}  // namespace

bool promote_variables(Language language, Function& function, const Dominators& dominators) {
  Slots found = find_slots(language, function);
  if (found.slots.empty()) return found.split_copies;
  Promoter(function, dominators, std::move(found.slots)).run();
  return true;
}

}  // namespace clverify::ir
