// The two halves of `type-mismatch`: bytes written as one kind of number, and arithmetic on them as another.
#pragma once

#include "ir/instruction.h"

namespace clverify::semantics {

enum class NumberKind : uint8_t { Bytes, Integer, Half, Single, Double };

constexpr NumberKind number_kind(ir::Scalar type) {
  switch (type) {
    case ir::Scalar::I16:
    case ir::Scalar::I32:
    case ir::Scalar::I64:
      return NumberKind::Integer;
    case ir::Scalar::F32:
      return NumberKind::Single;
    case ir::Scalar::F64:
      return NumberKind::Double;
    case ir::Scalar::F16:
      return NumberKind::Half;
    default:
      return NumberKind::Bytes;
  }
}

constexpr bool are_different_numbers(ir::Scalar read, ir::Scalar written) {
  // Hosts have no half type, so they keep halves in 16-bit integers.
  const bool is_half_in_short = ir::width_of(read) == 16 && ir::width_of(written) == 16;
  return number_kind(read) != number_kind(written) && number_kind(read) != NumberKind::Bytes &&
         number_kind(written) != NumberKind::Bytes && !is_half_in_short;
}

// Of a pure operation.
constexpr bool is_arithmetic(ir::Op op) {
  return op != ir::Op::Bitcast && op != ir::Op::Select && (op < ir::Op::And || op > ir::Op::Xor);
}

}  // namespace clverify::semantics
