// Inlining. Each call gets a copy of its callee's body, in which a Parameter becomes a Bitcast of the argument and a
// Return becomes a jump to the rest of the caller's block, where the Call has become a phi of the results. So no use
// needs rewriting, and one `simplify` at the end cleans up.
#include <fmt/format.h>

#include <algorithm>

#include "ir/async_copies.h"
#include "ir/passes.h"
#include "ir/simplify/steps.h"
#include "support/error.h"

namespace clverify::ir {
namespace {

constexpr size_t kMaxFlatInstructions = 1'000'000;
constexpr size_t kMaxCallDepth = 1000;

class Inliner {
 public:
  Inliner(const Module& module, Function& flat, const Deadline& deadline)
      : module_(module), flat_(flat), deadline_(deadline) {}

  void run(const Function& kernel) {
    active_.push_back(&kernel);
    inline_calls(0, static_cast<BlockId>(flat_.blocks.size()));
    std::vector<ValueId>& entry = flat_.blocks.front().instructions;
    entry.insert(entry.begin(), hoisted_.begin(), hoisted_.end());
  }

 private:
  const Function* defined_callee(const Instruction& instruction) const {
    if (instruction.op != Op::Call || flat_[instruction.operands[0]].op != Op::FunctionAddress) return nullptr;
    const Function& callee = module_.functions[flat_[instruction.operands[0]].immediate];
    return callee.is_defined() ? &callee : nullptr;
  }

  void inline_calls(BlockId first, BlockId end) {
    for (BlockId original = first; original < end; ++original) {
      const std::vector<ValueId> list = std::exchange(flat_.blocks[original].instructions, {});
      const std::vector<BlockId> successors = flat_.blocks[original].successors;
      BlockId block = original;
      for (const ValueId id : list) {
        if (const Function* callee = defined_callee(flat_[id])) {
          block = inline_call(id, *callee, block);
        } else {
          place(id, block);
        }
      }
      if (block == original) continue;
      flat_.blocks[block].successors = successors;
      for (const BlockId successor : successors) {
        std::vector<BlockId>& predecessors = flat_.blocks[successor].predecessors;
        *std::find(predecessors.begin(), predecessors.end(), original) = block;
      }
    }
  }

  void place(ValueId id, BlockId block) {
    Instruction& instruction = flat_.instructions[id];
    const bool is_hoisted = belongs_in_entry(instruction);
    instruction.block = is_hoisted ? 0 : block;
    (is_hoisted ? hoisted_ : flat_.blocks[block].instructions).push_back(id);
  }

  void refuse_if_impossible(const Instruction& call, const Function& callee) const {
    deadline_.enforce();
    if (std::find(active_.begin(), active_.end(), &callee) != active_.end()) {
      throw InputError(call.range.place(),
                       fmt::format("this call of `{}` is recursive, which OpenCL C does not allow", callee.name));
    }
    if (callee.type != nullptr && callee.type->is_variadic) {
      throw Unsupported(call.range.place(), fmt::format("a kernel calls the variadic function `{}`", callee.name));
    }
    if (active_.size() > kMaxCallDepth) {
      throw Unsupported(call.range.place(), fmt::format("calls nest more than {} deep", kMaxCallDepth));
    }
    if (flat_.instructions.size() + callee.instructions.size() > kMaxFlatInstructions) {
      throw Unsupported(flat_.range.place(), fmt::format("with its calls inlined, `{}` has more than {} instructions",
                                                         flat_.name, kMaxFlatInstructions));
    }
  }

  // Returns the block in which the caller goes on.
  BlockId inline_call(ValueId id, const Function& callee, BlockId block) {
    const Instruction call = flat_[id];
    refuse_if_impossible(call, callee);
    const auto entry = static_cast<BlockId>(flat_.blocks.size());
    copy_body(call, callee);
    const auto rest = static_cast<BlockId>(flat_.blocks.size());
    flat_.blocks.emplace_back();

    place(add_unlisted(flat_, {.op = Op::Jump, .call_site = call.call_site, .range = call.range}), block);
    flat_.blocks[block].successors = {entry};
    flat_.blocks[entry].predecessors = {block};
    flat_.instructions[id].op = Op::Phi;
    flat_.instructions[id].operands.clear();
    for (BlockId from = entry; from < rest; ++from) redirect_return(from, rest, id);
    if (call.type != Scalar::Void) place(id, rest);

    active_.push_back(&callee);
    inline_calls(entry, rest);
    active_.pop_back();
    return rest;
  }

  void copy_body(const Instruction& call, const Function& callee) {
    const auto first_value = static_cast<ValueId>(flat_.instructions.size());
    const auto first_block = static_cast<BlockId>(flat_.blocks.size());
    const auto site = static_cast<uint32_t>(flat_.call_sites.size());
    flat_.call_sites.push_back({call.range, callee.name, call.call_site});
    const auto inlined = [&](uint32_t own_site) { return own_site == kNone ? site : site + 1 + own_site; };
    for (const CallSite& own : callee.call_sites)
      flat_.call_sites.push_back({own.range, own.callee, inlined(own.parent)});
    for (Instruction instruction : callee.instructions) {
      for (ValueId& operand : instruction.operands) operand += first_value;
      if (instruction.op == Op::Parameter) {
        if (instruction.immediate + 1 >= call.operands.size()) {
          throw InputError(call.range.place(), fmt::format("too few arguments for `{}`", callee.name));
        }
        instruction.op = Op::Bitcast;
        instruction.operands = {call.operands[std::exchange(instruction.immediate, 0) + 1]};
      }
      instruction.call_site = inlined(instruction.call_site);
      if (call.flags.is_ghost && can_be_ghost(instruction)) instruction.flags.is_ghost = true;
      flat_.instructions.push_back(std::move(instruction));
    }
    for (Block block : callee.blocks) {
      for (ValueId& id : block.instructions) id += first_value;
      for (BlockId& predecessor : block.predecessors) predecessor += first_block;
      for (BlockId& successor : block.successors) successor += first_block;
      flat_.blocks.push_back(std::move(block));
    }
  }

  void redirect_return(BlockId from, BlockId rest, ValueId result) {
    Block& block = flat_.blocks[from];
    if (block.instructions.empty() || flat_[block.instructions.back()].op != Op::Return) return;
    Instruction& exit = flat_.instructions[block.instructions.back()];
    ValueId value = exit.operands.empty() ? kNone : exit.operands[0];
    exit.op = Op::Jump;
    exit.operands.clear();
    block.successors = {rest};
    flat_.blocks[rest].predecessors.push_back(from);
    if (flat_[result].type == Scalar::Void) return;
    if (value == kNone) {
      value = add_unlisted(flat_, {.op = Op::Undefined, .type = flat_[result].type, .block = 0, .range = exit.range});
      hoisted_.push_back(value);
    }
    flat_.instructions[result].operands.push_back(value);
  }

  const Module& module_;
  Function& flat_;
  const Deadline& deadline_;
  std::vector<const Function*> active_;
  std::vector<ValueId> hoisted_;
};

}  // namespace

Function flatten(const Module& module, const Function& kernel, const Deadline& deadline) {
  Function flat = kernel;
  if (!flat.is_defined()) return flat;
  Inliner(module, flat, deadline).run(kernel);
  check_copies_are_awaited(flat);
  simplify_body(module.language, flat);
  return flat;
}

}  // namespace clverify::ir
