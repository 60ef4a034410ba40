// Initialisers, flattened to the values that they put at each offset.
#pragma once

#include <vector>

#include "frontend/lower/operand.h"

namespace clverify::frontend {

struct InitialPart {
  uint64_t offset = 0;
  Operand value;  // already converted
  const ir::Field* bit_field = nullptr;
};

struct Initializer {
  const ir::Type* type = nullptr;       // with an array's length filled in
  std::vector<InitialPart> parts = {};  // later ones override earlier ones, and what none covers is zero
};

// Evaluates the expressions, in the current body.
Initializer lower_initializer(Unit& unit, const ir::Type* type, const ast::Expr& expr);

void initialize(Unit& unit, const Operand& place, const Initializer& initializer);

}  // namespace clverify::frontend
