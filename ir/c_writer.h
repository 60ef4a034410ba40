// Prints a flattened function as C statements: a label for each block, and assignments on the edges for its phis.
// What C and OpenCL C spell alike is here. A subclass prints the rest, and declares the variables.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/module.h"

namespace clverify::ir {

// "uint", "float", ... Integers are unsigned, a half is held in a `float`, and a pointer is an `address`.
std::string_view c_type_name(Scalar type);
std::string_view signed_c_type_name(Scalar type);

std::string c_literal(Scalar type, uint64_t bits);

class CWriter {
 public:
  explicit CWriter(const Function& function) : function_(function) {}
  virtual ~CWriter() = default;

 protected:
  std::string write_blocks();

  // An expression for a value: a variable, unless it is a constant.
  virtual std::string value(ValueId id) const;
  // Anything but a constant, a phi, a jump or a branch.
  virtual void write_instruction(ValueId id) = 0;
  // Statements to run just before an edge is taken.
  virtual void write_edge(BlockId /*from*/, BlockId /*to*/) {}

  std::string operand(ValueId id, size_t index) const { return value(function_[id].operands[index]); }
  Scalar operand_type(ValueId id, size_t index) const { return function_[function_[id].operands[index]].type; }
  std::string signed_operand(ValueId id, size_t index) const;

  // The instruction as an expression of C's operators, if that is possible. Division does not trap.
  std::optional<std::string> operator_expression(ValueId id) const;

  // One step of a reduction or scan, and the value that it starts from.
  std::string combination(ValueId id, const std::string& a, const std::string& b) const;
  std::string identity_of_combination(ValueId id) const;

  void line(std::string_view statement);
  void assign(ValueId id, std::string_view expression);

  const Function& function_;

 private:
  void write_jump(BlockId from, BlockId to);
  std::string division(ValueId id) const;

  std::string text_;
  unsigned depth_ = 1;
};

}  // namespace clverify::ir
