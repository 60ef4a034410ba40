// Operators on values that have already been computed. Vectors are worked on lane by lane.
#pragma once

#include "frontend/lower/operand.h"

namespace clverify::frontend {

// Any binary operator. `&&` and `||` come here only for vectors, where both sides are evaluated.
Operand apply_binary(Unit& unit, Word op, const Operand& left, const Operand& right, SourceRange range);

// `+`, `-`, `~` and `!`.
Operand apply_unary(Unit& unit, Word op, const Operand& operand, SourceRange range);

// The result of a scalar comparison whose truth is `condition`.
Operand truth_value(Unit& unit, ir::ValueId condition, SourceRange range);

// `condition ? then : otherwise` for a vector condition, which looks at each lane's top bit.
Operand select_lanes(Unit& unit, const Operand& condition, const Operand& then, const Operand& otherwise,
                     SourceRange range);

// The type that two arithmetic operands, scalars or vectors, are both converted to. Null if they have none.
const ir::Type* balanced_type(Unit& unit, const ir::Type* a, const ir::Type* b);

// `index` is an I64.
Operand advance_pointer(Unit& unit, const Operand& pointer, ir::ValueId index, SourceRange range);

}  // namespace clverify::frontend
