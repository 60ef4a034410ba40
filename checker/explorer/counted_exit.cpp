// The exit must compare a counter with a bound that the loop does not change. A counter moves in every iteration: by a
// constant, by a size of the launch, or by a factor. One that is capped, or whose step may be 0, can stand still. A
// counter that overflows instead of meeting its bound makes the loop endless, but not by waiting.
#include "checker/explorer/counted_exit.h"

#include <algorithm>

#include "ir/fold.h"

namespace clverify::checker {
namespace {

class CounterFinder {
 public:
  CounterFinder(const Dependence& dependence, uint32_t loop)
      : dependence_(dependence), function_(dependence.function), loop_(loop) {}

  bool is_counted(ir::ValueId condition) const {
    using enum ir::Op;
    while (function_[condition].op == Xor && ir::constant_of(function_, function_[condition].operands[1])) {
      condition = function_[condition].operands[0];
    }
    const ir::Instruction& test = function_[condition];
    if (test.op < Eq || test.op > SLe) return false;
    const auto counts = [&](size_t side) {
      return is_fixed(test.operands[1 - side]) && is_counter(test.operands[side], test.op == Eq);
    };
    return counts(0) || counts(1);
  }

 private:
  bool is_fixed(ir::ValueId value) const {
    const Slice slice = dependence_.slice(std::array{value}, {.loop = loop_});
    return std::ranges::none_of(slice.values, [&](ir::ValueId id) {
      return function_[id].op == ir::Op::Phi || dependence_.writes(function_[id]) != 0;
    });
  }

  // A narrow counter may never reach a wide bound, so only casts among int and long are looked through.
  ir::ValueId uncast(ir::ValueId value) const {
    const auto is_wide = [&](ir::ValueId id) { return ir::width_of(function_[id].type) >= 32; };
    while (function_[value].op >= ir::Op::ZExt && function_[value].op <= ir::Op::Trunc && is_wide(value) &&
           is_wide(function_[value].operands[0])) {
      value = function_[value].operands[0];
    }
    return value;
  }

  bool is_header_phi(ir::ValueId value) const {
    return function_[value].op == ir::Op::Phi && function_[value].block == dependence_.flow.loops[loop_].header;
  }

  bool is_counter(ir::ValueId value, bool must_hit_bound) const {
    value = uncast(value);
    if (!is_header_phi(value) && function_[value].operands.size() == 2) {
      const auto& operands = function_[value].operands;
      const ir::ValueId phi = uncast(operands[is_header_phi(uncast(operands[0])) ? 0 : 1]);
      const bool is_offset = function_[value].op == ir::Op::Add && (is_fixed(operands[0]) || is_fixed(operands[1]));
      if (!is_header_phi(phi) || (!is_offset && uncast(function_[phi].operands.back()) != value)) return false;
      value = phi;
    }
    return is_header_phi(value) && moves(value, must_hit_bound);
  }

  bool moves(ir::ValueId phi, bool must_hit_bound) const {
    using enum ir::Op;
    const ir::Instruction& next = function_[uncast(function_[phi].operands.back())];
    if (next.operands.size() != 2) return false;
    const bool is_first = uncast(next.operands[0]) == phi;
    if (!is_first && (next.op != Add || uncast(next.operands[1]) != phi)) return false;
    const ir::ValueId step = next.operands[is_first ? 1 : 0];
    const uint64_t amount = ir::constant_of(function_, step).value_or(0);
    if (next.op == Add || next.op == Sub) return must_hit_bound ? amount % 2 == 1 : is_never_zero(step);
    if (must_hit_bound || amount <= (next.op == Mul || next.op == UDiv || next.op == SDiv ? 1 : 0)) return false;
    if (next.op == Mul || next.op == Shl) return is_never_zero(function_[phi].operands.front());
    return next.op == LShr || next.op == AShr || next.op == UDiv || next.op == SDiv;
  }

  bool is_never_zero(ir::ValueId value) const {
    using enum ir::WorkItemQuery;
    value = uncast(value);
    const ir::Instruction& made = function_[value];
    if (made.op == ir::Op::Mul) return is_never_zero(made.operands[0]) && is_never_zero(made.operands[1]);
    if (made.op != ir::Op::WorkItem) return ir::constant_of(function_, value).value_or(0) != 0;
    const auto query = made.as<ir::WorkItemQuery>();
    return query == GlobalSize || query == LocalSize || query == EnqueuedLocalSize || query == NumGroups;
  }

  const Dependence& dependence_;
  const ir::Function& function_;
  uint32_t loop_;
};

}  // namespace

bool is_counted_exit(const Dependence& dependence, uint32_t loop, ir::ValueId exit) {
  return CounterFinder(dependence, loop).is_counted(dependence.function[exit].operands[0]);
}

}  // namespace clverify::checker
