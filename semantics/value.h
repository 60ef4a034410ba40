// Run-time values: concrete bits or a term. Concrete values never touch the term table.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <string>

#include "smt/term.h"
#include "support/deadline.h"

namespace clverify::semantics {

using ObjectId = uint32_t;
inline constexpr ObjectId kNoObject = 0;  // null pointers, and addresses made from plain numbers

using TaintId = uint32_t;  // 0 for none
using UnknownId = uint32_t;

struct Value {
  uint64_t bits = 0;  // zero-extended; a pointer's byte offset; the term's index if `is_symbolic`
  ObjectId object = kNoObject;
  TaintId taint : 31 = 0;
  bool is_symbolic : 1 = false;

  static Value of(uint64_t bits) { return {bits}; }
  static Value pointer(ObjectId object, uint64_t offset = 0) { return {offset, object}; }
  smt::Term term() const { return static_cast<smt::Term>(bits); }
  bool is_null() const { return !is_symbolic && object == kNoObject && bits == 0; }
  bool operator==(const Value&) const = default;
};

enum class Side : uint8_t { Host, Device };

// Who last wrote a byte, and as what.
struct Tag {
  ir::Scalar type = ir::Scalar::I8;
  Side side = Side::Host;

  bool operator==(const Tag&) const = default;
};

// Why a value cannot be trusted. It follows the value through arithmetic and memory.
struct Taint {
  // The results of a failed OpenCL call are no fault: they are followed to see whether the host tests them.
  enum class Cause : uint8_t { Unset, Mistyped, Failure };

  Cause cause = Cause::Unset;
  std::string name;    // of the variable or buffer
  SourceRange origin;  // where it was declared or allocated; where it was loaded, if mistyped
  Tag written_as;      // if mistyped
};

// Bytes that are not known one by one. Reading them gives a function of the offset, one for each width.
struct Unknown {
  std::string name;
  bool is_input = false;  // any contents are possible; otherwise they are lazy: definite, but not computed
  std::array<std::optional<smt::Symbol>, 4> symbols;  // for 1, 2, 4 and 8 bytes, made on first use
};

// The tables that values index. One serves a whole kernel, host or .cvl program.
class Context {
 public:
  explicit Context(Deadline limit = {}) : deadline(limit) {}

  smt::Terms terms;
  Deadline deadline;

  Value value_of(smt::Term term);                  // concrete if the term is a constant
  smt::Term term_of(Value value, unsigned width);  // of a pointer, its offset
  Value input(std::string name, unsigned width, smt::Range range = {});
  Value approximation(std::string name, unsigned width);  // a fresh value that no witness may choose

  // A pure operation on plain numbers. The result is tainted if it depends on a tainted operand.
  Value apply(ir::Operation operation, std::span<const Value> operands);
  Value binary(ir::Op op, unsigned width, Value a, Value b);
  Value select(unsigned width, Value condition, Value then, Value otherwise);

  // Whether the value's bits mean nothing.
  bool is_unset(Value value) const { return value.taint != 0 && taint(value.taint).cause == Taint::Cause::Unset; }

  TaintId add_taint(Taint taint);
  const Taint& taint(TaintId id) const { return taints_[id - 1]; }

  UnknownId add_unknown(Unknown unknown);
  UnknownId add_unknown(std::string name, bool is_input) { return add_unknown({std::move(name), is_input}); }
  const Unknown& unknown(UnknownId id) const { return unknowns_[id]; }
  smt::Term read_unknown(UnknownId id, unsigned bytes, smt::Term offset);

 private:
  std::deque<Taint> taints_;
  std::deque<Unknown> unknowns_;
};

// Objects lie 2^40 bytes apart.
constexpr uint64_t address_of_object(ObjectId object) { return uint64_t{object} << 40; }
constexpr ObjectId object_near(uint64_t address) {
  return static_cast<ObjectId>((address + address_of_object(1) / 2) >> 40);
}

// A pointer as the 64-bit number that memory and casts see, and back.
Value address_of(Context& context, Value pointer);
Value pointer_at(Context& context, Value address);  // kNoObject if a symbolic address names no one object

// What an atomic operation leaves in memory.
Value atomic_update(Context& context, ir::AtomicOp op, unsigned width, Value old, Value operand, Value expected);

}  // namespace clverify::semantics
