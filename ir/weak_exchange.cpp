// The rest of a loop's round is followed with the exchange's test taken to be false. The attempt is retried if that
// cannot leave the loop, the round has no effect, and each variable that the loop carries is unchanged, reset or read
// anew. Any other, such as the length of a back-off, must not steer an access or an exit, nor be used after the loop.
#include "ir/weak_exchange.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "ir/control_flow.h"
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

  // The attempt that succeeds repeats the accesses and checks before the exchange, so those add nothing, unless a
  // store carries something into the next round.
  bool has_effect(ValueId id) const {
    const Instruction& instruction = function_[id];
    if (is_part_of_exchange(instruction)) return false;
    switch (instruction.op) {
      case Op::Atomic:
        return instruction.as<AtomicOp>() != AtomicOp::Load;
      case Op::Load:
        return id > exchange_ && !only_polls(instruction);
      case Op::Store:
      case Op::Copy:
      case Op::Fill:
        return id > exchange_ || may_be_read_in_next_round(id);
      case Op::Check:
        return id > exchange_;
      case Op::Pipe:
      case Op::Barrier:
      case Op::Collective:
      case Op::AsyncCopy:
        return true;
      default:
        return false;
    }
  }

  bool only_polls(const Instruction& load) const {
    return load.operands[0] == function_[exchange_].operands[0] || base_of(load.operands[0]).op == Op::Allocate;
  }

  const Instruction& base_of(ValueId pointer) const {
    return function_[pointer].op == Op::PointerAdd ? base_of(function_[pointer].operands[0]) : function_[pointer];
  }

  bool may_be_read_in_next_round(ValueId store) const {
    const Instruction& written = base_of(function_[store].operands[0]);
    for (ValueId id = function_.blocks[loop_.header].instructions.front(); id <= store; ++id) {
      const Instruction& read = function_[id];
      if (read.op != Op::Load && read.op != Op::Copy && read.op != Op::Atomic) continue;
      if (read.op == Op::Atomic && read.operands[0] == function_[exchange_].operands[0]) continue;
      const Instruction& source = base_of(read.operands[read.op == Op::Copy ? 1 : 0]);
      const auto is_object = [](const Instruction& base) {
        return base.op == Op::Allocate || base.op == Op::GlobalAddress || base.op == Op::Parameter;
      };
      if (&source == &written || !is_object(source) || !is_object(written)) return true;
    }
    return false;
  }

  bool is_part_of_exchange(const Instruction& instruction) const {
    return instruction.call_site == function_[exchange_].call_site;
  }

  std::optional<uint64_t> value_of(ValueId id) const {
    const auto known = known_.find(id);
    return known != known_.end() ? known->second : constant_of(function_, id);
  }

  // A .cvl program's primitive yields only the old value, so there the test is the program's own.
  bool is_test_of_success(const Instruction& instruction) const {
    if (instruction.op != Op::Eq) return false;
    const std::array compared{exchange_, function_[exchange_].operands[2]};
    return is_part_of_exchange(instruction) ||
           std::is_permutation(compared.begin(), compared.end(), instruction.operands.begin());
  }

  void learn(ValueId id) {
    const Instruction& instruction = function_[id];
    if (is_test_of_success(instruction) && known_.empty()) {
      known_[id] = 0;
    } else if (instruction.op == Op::Phi || instruction.op == Op::Select) {
      std::set<std::optional<uint64_t>> values;
      for (const ValueId source : sources_of(id)) values.insert(value_of(source));
      const std::optional<uint64_t> only = values.size() == 1 ? *values.begin() : std::nullopt;
      if (only && !known_.empty()) known_[id] = *only;
    } else if (const auto bits =
                   evaluate_known(function_, instruction, [this](ValueId operand) { return value_of(operand); })) {
      known_[id] = *bits;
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
        if (user.op == Op::Branch) add_choices_of(user.block, influenced);
      }
    }
    return false;
  }

  // The phis that choose by the way that the block's branch went.
  void add_choices_of(BlockId block, std::set<ValueId>& values) const {
    for (BlockId later = block + 1; later <= flow_.post_dominator[block]; ++later) {
      for (const ValueId id : function_.blocks[later].instructions) {
        if (function_[id].op == Op::Phi) values.insert(id);
      }
    }
  }

  // Whether the block's branch only chooses among paths of this round that do nothing and come together again.
  bool only_delays(BlockId block) const {
    const BlockId meeting = flow_.post_dominator[block];
    if (meeting == kNone || meeting <= block || !is_inside(meeting)) return false;
    const auto acts = [&](ValueId id) {
      const Op op = function_[id].op;
      return op >= Op::Load && op != Op::Fence && !is_terminator(op);
    };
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

void mark_weak_exchange(Function& function, ValueId first, SourceRange call) {
  for (Instruction& instruction : std::span(function.instructions).subspan(first)) {
    instruction.call_site = static_cast<uint32_t>(function.call_sites.size());
  }
  function.call_sites.push_back({call, std::string(kWeakExchange)});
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
