#include "checker/explorer/dependence.h"

#include <algorithm>

#include "ir/passes.h"

namespace clverify::checker {
namespace {

constexpr Regions kEverywhere = ~Regions{0};
constexpr Regions kUnnamedRegion = Regions{1} << 63;  // objects that are reached only through pointers in memory
constexpr unsigned kLocalBits = 15;
constexpr unsigned kGlobalBits = 47;

}  // namespace

ir::Scalar type_accessed(const ir::Function& function, const ir::Instruction& access) {
  return access.op == ir::Op::Store ? function[access.operands[1]].type : access.type;
}

Dependence::Dependence(const ir::Function& analysed, const semantics::Launch* launch)
    : function(analysed), flow(analysed), targets_(analysed.instructions.size()), is_used_(targets_.size()) {
  for (const ir::Block& block : function.blocks) {
    all.insert(all.end(), block.instructions.begin(), block.instructions.end());
  }
  find_roots(launch);
  follow_pointers();
  find_controllers();
  for (const ir::ValueId id : all) {
    if (writes(function[id]) != 0) writers.push_back(id);
    for (const ir::ValueId operand : function[id].operands) is_used_[operand] = true;
  }
}

Regions Dependence::region_for(uint64_t key, ir::Space space) {
  const size_t count = regions_.size();
  const Regions fresh = space == ir::Space::Private ? kPrivateRegion
                        : space == ir::Space::Local ? Regions{2} << count % kLocalBits
                                                    : Regions{2} << (kLocalBits + count % kGlobalBits);
  return regions_.try_emplace(key, fresh).first->second;
}

Regions Dependence::region_of(semantics::ObjectId object) const {
  const auto known = regions_.find(object);
  return known == regions_.end() ? kUnnamedRegion : known->second;
}

void Dependence::find_roots(const semantics::Launch* launch) {
  std::vector<semantics::Value> arguments;
  if (launch != nullptr) {
    for (const auto& lanes : launch->arguments) arguments.insert(arguments.end(), lanes.begin(), lanes.end());
  }
  for (const ir::ValueId id : all) {
    const ir::Instruction& root = function[id];
    const bool is_parameter = root.op == ir::Op::Parameter;
    if (root.type != ir::Scalar::Pointer || (!is_parameter && root.op != ir::Op::GlobalAddress)) continue;
    if (launch == nullptr) {
      targets_[id] = region_for(root.immediate * 2 + (is_parameter ? 1 : 0), ir::Space::Global);
    } else {
      const semantics::Value address = (is_parameter ? arguments : launch->globals)[root.immediate];
      const semantics::ObjectId object = launch->memory.locate(address).object;
      targets_[id] = region_for(object, launch->memory[object].space);
    }
  }
}

void Dependence::follow_pointers() {
  for (bool grew = true; grew;) {
    grew = false;
    for (const ir::ValueId id : all) {
      const ir::Instruction& pointer = function[id];
      if (pointer.type != ir::Scalar::Pointer) continue;
      Regions targets = targets_[id];
      if (pointer.op == ir::Op::PointerAdd || pointer.op == ir::Op::Phi || pointer.op == ir::Op::Select) {
        for (const ir::ValueId operand : pointer.operands) targets |= targets_[operand];
      } else if (pointer.op == ir::Op::Allocate) {
        targets = kPrivateRegion;
      } else if (targets == 0 && pointer.op != ir::Op::Constant && pointer.op != ir::Op::Undefined) {
        targets = kEverywhere;
      }
      grew |= targets != targets_[id];
      targets_[id] = targets;
    }
  }
}

// A branch controls the blocks on the post-dominator chain of each successor, up to where its own paths meet. If one
// path gets there only in a later iteration, which may never come, it controls the rest of that loop too.
void Dependence::find_controllers() {
  controllers_.resize(function.blocks.size());
  for (ir::BlockId branch = 0; branch < function.blocks.size(); ++branch) {
    if (function.blocks[branch].successors.size() < 2) continue;
    const ir::BlockId join = flow.post_dominator[branch];
    const auto control = [&](ir::BlockId block) {
      const bool is_new = controllers_[block].empty() || controllers_[block].back() != branch;
      if (is_new) controllers_[block].push_back(branch);
      return is_new;
    };
    const auto after = [&](ir::BlockId block) {
      const std::vector<ir::BlockId>& next = function.blocks[block].successors;
      return next.size() == 1 ? next.front() : flow.post_dominator[block];
    };
    ir::BlockId earliest = ir::kNone;
    for (ir::BlockId block : function.blocks[branch].successors) {
      for (; block != ir::kNone && block != join && control(block); block = after(block))
        earliest = std::min(earliest, block);
      earliest = std::min(earliest, block);
    }
    if (earliest > branch || flow.loop_of[earliest] == ir::kNone) continue;
    for (ir::BlockId block = join;
         block != ir::kNone && flow.contains(flow.loop_of[earliest], block) && control(block);)
      block = after(block);
  }
}

Regions Dependence::reads(const ir::Instruction& instruction) const {
  switch (instruction.op) {
    case ir::Op::Atomic:
      if (instruction.as<ir::AtomicOp>() == ir::AtomicOp::Store) return 0;
      [[fallthrough]];
    case ir::Op::Load:
      return targets_[instruction.operands[0]];
    case ir::Op::Copy:
    case ir::Op::AsyncCopy:
      return targets_[instruction.operands[1]];
    case ir::Op::Pipe:
    case ir::Op::Call:
      return writes(instruction);
    default:
      return 0;
  }
}

Regions Dependence::writes(const ir::Instruction& instruction) const {
  switch (instruction.op) {
    case ir::Op::Atomic:
      if (instruction.as<ir::AtomicOp>() == ir::AtomicOp::Load) return 0;
      [[fallthrough]];
    case ir::Op::Store:
    case ir::Op::Copy:
    case ir::Op::Fill:
    case ir::Op::AsyncCopy:
      return targets_[instruction.operands[0]];
    case ir::Op::Pipe:
      return targets_[instruction.operands.front()] | targets_[instruction.operands.back()];
    case ir::Op::Call:
      return kEverywhere;
    default:
      return 0;
  }
}

bool Dependence::is_exit(uint32_t loop, ir::BlockId block) const {
  const std::vector<ir::BlockId>& next = function.blocks[block].successors;
  return std::any_of(next.begin(), next.end(), [&](ir::BlockId to) { return !flow.contains(loop, to); });
}

bool Dependence::has_exit(uint32_t loop) const {
  const std::vector<ir::BlockId>& blocks = flow.loops[loop].blocks;
  return std::any_of(blocks.begin(), blocks.end(), [&](ir::BlockId block) { return is_exit(loop, block); });
}

Slice Dependence::slice(std::span<const ir::ValueId> seeds, Limits limits) const {
  Slice slice{std::vector<bool>(function.instructions.size())};
  const bool is_limited = limits.loop != ir::kNone;
  const auto add = [&](ir::ValueId id) {
    if (slice.contains[id] || (is_limited && !flow.contains(limits.loop, function[id].block))) return;
    slice.contains[id] = true;
    slice.values.push_back(id);
  };
  // Leaving the loop is no influence on what happens in it.
  const auto add_branch = [&](ir::BlockId block) {
    if (!is_limited || !is_exit(limits.loop, block)) add(terminator(block));
  };
  std::for_each(seeds.begin(), seeds.end(), add);
  std::vector<bool> is_reached(function.blocks.size());
  const auto reach = [&](ir::BlockId block) {
    if (!is_reached[block]) std::for_each(controllers_[block].begin(), controllers_[block].end(), add_branch);
    is_reached[block] = true;
  };
  for (size_t next = 0; next < slice.values.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
    const ir::Instruction& instruction = function[slice.values[next]];
    std::for_each(instruction.operands.begin(), instruction.operands.end(), add);
    reach(instruction.block);
    if (instruction.op == ir::Op::Phi) {
      for (const ir::BlockId from : function.blocks[instruction.block].predecessors) {
        add_branch(from);
        reach(from);
      }
    }
    const Regions read =
        reads(instruction) & (limits.ghosts_read_launch && instruction.flags.is_ghost ? kPrivateRegion : kEverywhere);
    if ((read & ~slice.reads) == 0) continue;
    slice.reads |= read;
    for (const ir::ValueId writer : writers) {
      if ((writes(function[writer]) & read) != 0) add(writer);
    }
  }
  return slice;
}

ir::Function keep_only(const ir::Module& module, const Dependence& dependence, const Slice& slice) {
  ir::Function kept = dependence.function;
  for (const ir::ValueId id : dependence.all) {
    ir::Instruction& instruction = kept.instructions[id];
    const bool is_needed =
        slice.contains[id] || ir::is_terminator(instruction.op) || instruction.op == ir::Op::Parameter;
    if (!is_needed) instruction.block = ir::kNone;
  }
  for (ir::BlockId index = 0; index < kept.blocks.size(); ++index) {
    ir::Block& block = kept.blocks[index];
    std::erase_if(block.instructions, [&](ir::ValueId id) { return kept[id].block == ir::kNone; });
    ir::Instruction& last = kept.instructions[block.instructions.back()];
    if (last.op != ir::Op::Branch || slice.contains[block.instructions.back()]) continue;

    // Nothing between here and where the paths meet is needed, so none of these blocks has a phi left.
    for (const ir::BlockId successor : block.successors) std::erase(kept.blocks[successor].predecessors, index);
    const ir::BlockId join = dependence.flow.post_dominator[index];
    last.op = join == ir::kNone ? ir::Op::Return : ir::Op::Jump;
    last.operands.clear();
    block.successors.clear();
    if (join == ir::kNone) continue;
    block.successors.push_back(join);
    kept.blocks[join].predecessors.push_back(index);
  }
  return ir::flatten(module, kept);
}

}  // namespace clverify::checker
