// What an expression yields, and how to read and write it.
#pragma once

#include <functional>
#include <optional>

#include "frontend/lower/unit.h"

namespace clverify::frontend {

// An index into an array that is a struct's member. It is checked only if the element is accessed.
struct MemberIndex {
  ir::ValueId index = ir::kNone;  // I64
  uint64_t length = 0;
};

// In a swizzle, the fourth lane of three: `.hi` and `.odd` name it. It holds anything, and keeps nothing.
inline constexpr uint8_t kMissingLane = UINT8_MAX;

// A value, or an lvalue. The one lane of an lvalue or an aggregate is its address.
struct Operand : ir::Typed {
  SourceRange range;
  bool is_lvalue = false;
  bool is_reinterpreted = false;  // a cast pointer, or what is reached through one or through a union
  bool is_bounded = false;        // an array that must not be indexed past its length
  ir::Qualifiers qualifiers = {ir::Space::Generic};
  std::optional<uint64_t> known_value = {};  // of a const variable
  const ir::Field* bit_field = nullptr;
  boost::container::small_vector<uint8_t, 16> swizzle = {};  // the lanes that it names, of the vector at its address
  boost::container::small_vector<MemberIndex, 1> indices = {};

  ir::ValueId id() const { return lanes[0]; }
};

inline Operand scalar_value(const ir::Type* type, ir::ValueId id, SourceRange range) { return {{type, {id}}, range}; }
Operand void_value(Unit& unit, SourceRange range);
Operand constant_value(Unit& unit, const ir::Type* type, uint64_t bits, SourceRange range);  // in every lane
Operand undefined_value(Unit& unit, const ir::Type* type, SourceRange range);
ir::ValueId missing_lane(Unit& unit, const ir::Type& vector, SourceRange range);

Operand lvalue_at(ir::ValueId address, const QualifiedType& type, SourceRange range);
Operand temporary(Unit& unit, const ir::Type* type, SourceRange range);  // an lvalue
Operand in_memory(Unit& unit, const Operand& operand);                   // itself if it has an address, else a copy

// The part of an lvalue or an aggregate at `offset`.
Operand part_of(Unit& unit, const Operand& whole, uint64_t offset, const ir::Type* type);

// Reads an lvalue. Arrays and functions become pointers, and an aggregate stays where it is.
Operand value_of(Unit& unit, Operand operand);

Operand address_of(Unit& unit, const Operand& operand, SourceRange range);

// Writes a value of the target's own type.
void store(Unit& unit, const Operand& target, const Operand& value);

// A sequentially consistent operation on an atomic lvalue. Yields the old value.
ir::ValueId access_atomic(Unit& unit, const Operand& target, ir::AtomicOp op, std::optional<ir::ValueId> value);

void fill_with_zeros(Unit& unit, const Operand& target);

// An I64, which is not constant for a variable-length array.
ir::ValueId size_in_bytes(Unit& unit, const ir::Type& type, SourceRange range);

}  // namespace clverify::frontend
