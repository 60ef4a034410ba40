// Bit-fields are read and written a byte at a time, so that an access touches no member outside their run.
#pragma once

#include "frontend/lower/operand.h"

namespace clverify::frontend {

unsigned bytes_under(const ir::Field& field);

// Yields an int if one holds every value of the field, as C's promotions say.
Operand load_bit_field(Unit& unit, const Operand& place);

void store_bit_field(Unit& unit, const Operand& place, const Operand& value);

// What the field holds after `value` is stored in it.
Operand fit_bit_field(Unit& unit, const ir::Field& field, const Operand& value);

bool has_bit_fields(const ir::Type& type);

}  // namespace clverify::frontend
