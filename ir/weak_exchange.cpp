// The rest of a loop's round is followed with the exchange's test taken to be false. The attempt is retried if that
// cannot leave the loop, the round has no effect, and each variable that the loop carries is unchanged, reset or read
// anew. Any other, such as the length of a back-off, must not steer an access or an exit, nor be used after the loop.
#include "ir/weak_exchange.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "ir/control_flow.h"
#include "ir/evaluate.h"
#include "ir/fold.h"

namespace clverify::ir {
namespace {

class FailedRound {
 public:
  FailedRound(const Function& function, const ControlFlow& flow, ValueId exchange)
      : function_(function),
        flow_(flow),
        exchange_(exchange),
        loop_index_(flow.loop_of[function[exchange].block]),
        loop_(flow.loops[loop_index_]) {}

  bool only_retries() {
    if (!comes_round()) return false;
    const std::vector<ValueId>& header = function_.blocks[loop_.header].instructions;
    return std::none_of(header.begin(), header.end(),
                        [&](ValueId id) { return is_carried(id) && advances(id) && matters(id); });
  }

 private:
  bool is_carried(ValueId id) const { return function_[id].op == Op::Phi && function_[id].block == loop_.header; }
  bool is_inside(BlockId block) const { return flow_.contains(loop_index_, block); }

  bool comes_round() {
    std::set<BlockId> reached;
    for (const BlockId block : loop_.blocks) {
      const bool is_later = block > function_[exchange_].block;
      if (is_later && !reached.contains(block)) continue;
      for (const ValueId id : function_.blocks[block].instructions) {
        if (has_effect(id)) return false;
        if (id > exchange_) learn(id);
      }
      if (block < function_[exchange_].block) continue;
      const Instruction& last = function_[function_.blocks[block].instructions.back()];
      const std::optional<uint64_t> holds = last.op == Op::Branch ? value_of(last.operands[0]) : std::nullopt;
      const std::vector<BlockId>& successors = function_.blocks[block].successors;
      for (size_t i = 0; i < successors.size(); ++i) {
        if (holds && (*holds != 0) != (i == 0)) continue;
        if (!is_inside(successors[i])) return false;
        edges_.emplace(block, successors[i]);
        reached.insert(successors[i]);
      }
    }
    return true;
  }

  // The attempt that succeeds repeats the stores and checks before the exchange, so those add nothing.
  bool has_effect(ValueId id) const {
    const Instruction& instruction = function_[id];
    switch (instruction.op) {
      case Op::Atomic:
        return !is_part_of_exchange(instruction) && instruction.as<AtomicOp>() != AtomicOp::Load;
      case Op::Store:
      case Op::Copy:
      case Op::Fill:
      case Op::Check:
        return id > exchange_ && !is_part_of_exchange(instruction);
      case Op::Pipe:
      case Op::Barrier:
      case Op::Collective:
      case Op::AsyncCopy:
        return true;
      default:
        return false;
    }
  }

  bool is_part_of_exchange(const Instruction& instruction) const {
    return instruction.range == function_[exchange_].range;
  }

  std::optional<uint64_t> value_of(ValueId id) const {
    const auto known = known_.find(id);
    return known != known_.end() ? known->second : constant_of(function_, id);
  }

  void learn(ValueId id) {
    const Instruction& instruction = function_[id];
    if (instruction.op == Op::Eq && is_part_of_exchange(instruction) && known_.empty()) {
      known_[id] = 0;
    } else if (instruction.op == Op::Phi || instruction.op == Op::Select) {
      std::set<std::optional<uint64_t>> values;
      for (const ValueId source : sources_of(id)) values.insert(value_of(source));
      const std::optional<uint64_t> only = values.size() == 1 ? *values.begin() : std::nullopt;
      if (only && !known_.empty()) known_[id] = *only;
    } else if (is_pure(instruction.op)) {
      std::array<uint64_t, 3> operands{};
      for (size_t i = 0; i < instruction.operands.size(); ++i) {
        const std::optional<uint64_t> value = value_of(instruction.operands[i]);
        if (!value) return;
        operands.at(i) = *value;
      }
      const Operation operation{instruction.op, static_cast<uint8_t>(width_of(instruction.type)),
                                static_cast<uint8_t>(width_of(function_[instruction.operands[0]].type)),
                                static_cast<uint16_t>(instruction.immediate)};
      known_[id] = evaluate(operation, operands[0], operands[1], operands[2]);
    }
  }

  // The values among which a Phi or a Select may choose in this round.
  std::vector<ValueId> sources_of(ValueId choice) const {
    const Instruction& instruction = function_[choice];
    if (instruction.op == Op::Select) {
      const std::optional<uint64_t> holds = value_of(instruction.operands[0]);
      if (holds) return {instruction.operands[*holds != 0 ? 1 : 2]};
      return {instruction.operands[1], instruction.operands[2]};
    }
    std::vector<ValueId> sources;
    const std::vector<BlockId>& predecessors = function_.blocks[instruction.block].predecessors;
    for (size_t i = 0; i < predecessors.size(); ++i) {
      const bool is_followed = choice > exchange_ && predecessors[i] < instruction.block;
      if (!is_followed || edges_.contains({predecessors[i], instruction.block}))
        sources.push_back(instruction.operands[i]);
    }
    return sources;
  }

  bool advances(ValueId carried) const {
    const ValueId first = function_[carried].operands.front();
    std::vector<ValueId> next{function_[carried].operands.back()};
    for (size_t i = 0; i < next.size(); ++i) {
      const ValueId id = next[i];
      const Instruction& instruction = function_[id];
      if (id == carried || id == first || (value_of(id) && value_of(id) == value_of(first))) continue;
      if (is_carried(id) || !is_inside(instruction.block)) return true;
      if (instruction.op == Op::Phi || instruction.op == Op::Select) {
        append_unseen(next, sources_of(id));
      } else if (!is_read_anew(id)) {
        return true;
      }
    }
    return false;
  }

  // Whether the value comes from this round's reads of memory, and from no carried variable.
  bool is_read_anew(ValueId value) const {
    bool reads = false;
    std::vector<ValueId> parts{value};
    for (size_t i = 0; i < parts.size(); ++i) {
      const Instruction& part = function_[parts[i]];
      if (is_carried(parts[i])) return false;
      if (!is_inside(part.block)) continue;
      if (part.op == Op::Atomic || part.op == Op::Load) {
        reads = true;
        append_unseen(parts, {part.operands[0]});
      } else if (part.op == Op::Phi || part.op == Op::Select) {
        append_unseen(parts, sources_of(parts[i]));
      } else {
        append_unseen(parts, {part.operands.begin(), part.operands.end()});
      }
    }
    return reads;
  }

  bool matters(ValueId carried) const {
    std::set<ValueId> influenced{carried};
    for (size_t before = 0; before != influenced.size();) {
      before = influenced.size();
      for (ValueId id = 0; id < function_.instructions.size(); ++id) {
        const Instruction& user = function_[id];
        const auto is_influenced = [&](ValueId operand) { return influenced.contains(operand); };
        if (user.block == kNone || std::none_of(user.operands.begin(), user.operands.end(), is_influenced)) continue;
        const bool is_harmless =
            is_pure(user.op) || user.op == Op::Phi || (user.op == Op::Branch && only_delays(user.block));
        if (!is_harmless || !is_inside(user.block)) return true;
        influenced.insert(id);
      }
    }
    return false;
  }

  // Whether the block's branch only chooses among paths of this round that do nothing and come together again.
  bool only_delays(BlockId block) const {
    const BlockId meeting = flow_.post_dominator[block];
    if (meeting == kNone || meeting <= block || !is_inside(meeting)) return false;
    const auto acts = [&](ValueId id) { return function_[id].op == Op::Atomic || function_[id].op == Op::Store; };
    for (BlockId arm = block + 1; arm < meeting; ++arm) {
      const std::vector<ValueId>& ids = function_.blocks[arm].instructions;
      if (std::any_of(ids.begin(), ids.end(), acts)) return false;
    }
    return true;
  }

  static void append_unseen(std::vector<ValueId>& list, const std::vector<ValueId>& more) {
    for (const ValueId id : more) {
      if (std::find(list.begin(), list.end(), id) == list.end()) list.push_back(id);
    }
  }

  const Function& function_;
  const ControlFlow& flow_;
  ValueId exchange_;
  uint32_t loop_index_;
  const Loop& loop_;
  std::map<ValueId, uint64_t> known_;  // the exchange's own test comes first
  std::set<std::pair<BlockId, BlockId>> edges_;
};

}  // namespace

void mark_weak_exchange(Function& function, ValueId atomic) {
  Instruction& instruction = function.instructions[atomic];
  instruction.call_site = static_cast<uint32_t>(function.call_sites.size());
  function.call_sites.push_back({instruction.range, std::string(kWeakExchange)});
}

std::vector<WeakExchange> find_weak_exchanges(const Function& function) {
  std::vector<WeakExchange> found;
  std::optional<ControlFlow> flow;
  for (ValueId id = 0; id < function.instructions.size(); ++id) {
    const Instruction& atomic = function[id];
    if (atomic.op != Op::Atomic || atomic.block == kNone || atomic.call_site == kNone ||
        function.call_sites[atomic.call_site].callee != kWeakExchange)
      continue;
    if (!flow) flow.emplace(function);
    const bool is_in_loop = flow->is_reducible && flow->loop_of[atomic.block] != kNone;
    found.push_back({atomic.range, is_in_loop && FailedRound(function, *flow, id).only_retries()});
  }
  return found;
}

}  // namespace clverify::ir
