#include "ir/escapes.h"

namespace clverify::ir {
namespace {

bool only_addresses(const Instruction& user, size_t operand) {
  using enum Op;
  return user.op == Load || user.op == Copy || user.op == Fill || user.op == PointerAdd || user.op == EnterScope ||
         user.op == LeaveScope || (user.op == Store && operand == 0);
}

}  // namespace

std::vector<bool> find_escapes(const Function& function) {
  std::vector<bool> escapes(function.instructions.size());
  for (const Instruction& user : function.instructions) {
    for (size_t i = 0; i < user.operands.size() && user.block != kNone; ++i) {
      ValueId base = user.operands[i];
      if (only_addresses(user, i)) continue;
      while (function[base].op == Op::PointerAdd) base = function[base].operands[0];
      escapes[base] = true;
    }
  }
  return escapes;
}

}  // namespace clverify::ir
