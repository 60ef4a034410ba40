// Picks among functions of one name: C++'s, and OpenCL's `overloadable` ones.
#pragma once

#include <span>
#include <string>

#include "frontend/lower/operand.h"

namespace clverify::frontend {

struct Choice {
  const Overload* overload = nullptr;  // null if none fits
  bool is_exact = false;
};

// The overload whose conversions cost least in all, and the first of equals.
Choice choose_overload(Unit& unit, std::span<const Overload> overloads, std::span<const Operand> arguments);

// Whether a call may have `count` arguments.
bool takes_count(const Signature& signature, bool is_variadic, size_t count);

// "int, float *"
std::string list_types(std::span<const Operand> arguments);

}  // namespace clverify::frontend
