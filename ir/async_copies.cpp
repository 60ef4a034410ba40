// Each copy gets a private flag, which it sets and every wait clears. `simplify` turns the flags into values, and the
// checks of most kernels then fold away.
#include "ir/async_copies.h"

#include <map>
#include <utility>
#include <vector>

#include "ir/simplify/steps.h"

namespace clverify::ir {
namespace {

class PendingFlags {
 public:
  explicit PendingFlags(Function& kernel) : kernel_(kernel) {}

  void add_for(const std::vector<ValueId>& copies) {
    for (const ValueId copy : copies) {
      flags_[copy] = add(copy, Op::Allocate, Scalar::Pointer, {add_constant(kernel_, Scalar::I64, 1)});
      set(copy, 0);
    }
    for (Block& block : kernel_.blocks) {
      for (const ValueId id : block.instructions) visit(id);
      block.instructions = std::exchange(list_, {});
    }
  }

 private:
  void visit(ValueId id) {
    const Op op = kernel_[id].op;
    if (op == Op::AsyncCopy) set(id, 1);
    if (op == Op::WaitEvent || op == Op::Return) {
      for (const auto& [copy, flag] : flags_) op == Op::Return ? check(copy) : set(copy, 0);
    }
    list_.push_back(id);
  }

  void set(ValueId copy, uint64_t is_pending) { add(copy, Op::Store, Scalar::Void, {flags_[copy], byte(is_pending)}); }

  void check(ValueId copy) {
    const ValueId is_pending = add(copy, Op::Load, Scalar::I8, {flags_[copy]});
    const ValueId is_done = add(copy, Op::Eq, Scalar::Bool, {is_pending, byte(0)});
    Instruction& test = kernel_.instructions[add(copy, Op::Check, Scalar::Void, {is_done})];
    test.immediate = static_cast<uint64_t>(Kind::ApiMisuse);
    test.complaint = "is not waited for before the kernel ends";
  }

  ValueId byte(uint64_t bits) { return add_constant(kernel_, Scalar::I8, bits); }

  // What is added for a copy stands at its place in the source.
  ValueId add(ValueId copy, Op op, Scalar type, std::initializer_list<ValueId> operands) {
    return list_.emplace_back(add_unlisted(kernel_, {.op = op,
                                                     .type = type,
                                                     .space = Space::Private,
                                                     .call_site = kernel_[copy].call_site,
                                                     .operands = operands,
                                                     .range = kernel_[copy].range}));
  }

  Function& kernel_;
  std::map<ValueId, ValueId> flags_;  // by copy
  std::vector<ValueId> list_;         // of the block that is being rewritten
};

}  // namespace

void check_copies_are_awaited(Function& kernel) {
  std::vector<ValueId> copies;
  for (const Block& block : kernel.blocks) {
    for (const ValueId id : block.instructions) {
      if (kernel[id].op == Op::AsyncCopy) copies.push_back(id);
    }
  }
  if (!copies.empty()) PendingFlags(kernel).add_for(copies);
}

}  // namespace clverify::ir
