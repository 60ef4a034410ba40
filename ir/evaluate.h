// What each pure operation means on concrete bits. Constant folding, terms and the interpreter all come here.
#pragma once

#include <bit>
#include <cstdint>

#include "ir/instruction.h"

namespace clverify::ir {

constexpr uint64_t mask_of(unsigned width) { return width >= 64 ? ~uint64_t{0} : (uint64_t{1} << width) - 1; }
constexpr int64_t to_signed(uint64_t bits, unsigned width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

double to_double(uint64_t bits, unsigned width);
uint64_t from_double(double value, unsigned width, Rounding rounding = Rounding::NearestEven);

// What an exclusive scan gives its first participant.
uint64_t identity_of(const Instruction& collective);

// A pure operation at given widths. Integers may have any width from 1 to 64.
struct Operation {
  Op op = Op::Add;
  uint8_t width = 0;          // of the result
  uint8_t operand_width = 0;  // of the first operand
  uint16_t immediate = 0;

  bool operator==(const Operation&) const = default;
};

// The rest of `evaluate`: floats, and integer operations too rare to inline.
uint64_t evaluate_uncommon(Operation operation, uint64_t a, uint64_t b, uint64_t c);

// Operands and result are zero-extended to 64 bits.
[[gnu::always_inline]] inline uint64_t evaluate(Operation operation, uint64_t a, uint64_t b = 0, uint64_t c = 0) {
  const unsigned width = operation.operand_width;
  const uint64_t mask = mask_of(operation.width);
  switch (operation.op) {
    case Op::Add:
      return (a + b) & mask;
    case Op::Sub:
      return (a - b) & mask;
    case Op::Mul:
      return (a * b) & mask;
    case Op::And:
      return a & b;
    case Op::Or:
      return a | b;
    case Op::Xor:
      return a ^ b;
    case Op::Shl:
      return (a << (b % width)) & mask;
    case Op::LShr:
      return a >> (b % width);
    case Op::AShr:
      return static_cast<uint64_t>(to_signed(a, width) >> (b % width)) & mask;
    case Op::Eq:
      return a == b ? 1 : 0;
    case Op::ULt:
      return a < b ? 1 : 0;
    case Op::ULe:
      return a <= b ? 1 : 0;
    case Op::SLt:
      return to_signed(a, width) < to_signed(b, width) ? 1 : 0;
    case Op::SLe:
      return to_signed(a, width) <= to_signed(b, width) ? 1 : 0;
    case Op::Select:
      return a != 0 ? b : c;
    case Op::SExt:
      return static_cast<uint64_t>(to_signed(a, width)) & mask;
    case Op::ZExt:
    case Op::Trunc:
    case Op::Bitcast:
      return a & mask;
    default:
      return evaluate_uncommon(operation, a, b, c);
  }
}

}  // namespace clverify::ir
