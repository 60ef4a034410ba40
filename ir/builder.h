// Appends instructions to a function, and folds constants as it goes.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <span>

#include "ir/module.h"

namespace clverify::ir {

// A source-level value: one lane for a scalar, several for a vector, none for void, an address for an aggregate.
// A source `bool` is a Bool lane, and an I8 in memory.
struct Typed {
  const Type* type = nullptr;
  boost::container::small_vector<ValueId, 4> lanes;
};

class Builder {
 public:
  Builder(Module& module, Function& function);  // adds the entry block, and starts there

  Module& module() { return module_; }
  Types& types() { return module_.types; }
  Function& function() { return function_; }
  Scalar type_of(ValueId value) const { return function_[value].type; }
  std::optional<uint64_t> constant_value(ValueId value) const;

  // Every instruction made from now on carries these.
  SourceRange range;
  bool is_ghost = false;

  BlockId add_block();
  BlockId current_block() const { return block_; }
  void move_to(BlockId block) { block_ = block; }
  bool is_terminated() const;

  // Folds a pure operation on constants and simple identities; otherwise appends the instruction as it is.
  // Constants are shared. They, parameters and the allocations of variables go to the entry block.
  ValueId emit(Instruction instruction);
  ValueId emit(Op op, Scalar type, std::initializer_list<ValueId> operands, uint64_t immediate = 0);

  ValueId constant(Scalar type, uint64_t bits);
  ValueId float_constant(Scalar type, double value);
  ValueId binary(Op op, ValueId a, ValueId b, bool is_signed = false);  // Bool for comparisons, else the type of `a`
  ValueId logical_not(ValueId condition);
  ValueId select(ValueId condition, ValueId then, ValueId otherwise);
  ValueId unspecified(ValueId legal_value);  // any value
  ValueId resize(ValueId integer, Scalar type, bool is_signed);
  ValueId is_nonzero(ValueId value);  // C's truth, for any scalar

  // C's conversion between two scalar types. Floats become integers toward zero unless `rounding` says otherwise.
  ValueId convert(ValueId value, const Type& from, const Type& to, std::optional<Rounding> rounding = std::nullopt);

  ValueId allocate(const Type& type, const Variable* variable = nullptr);  // in the entry block
  ValueId pointer_add(ValueId pointer, ValueId bytes);
  ValueId pointer_add_constant(ValueId pointer, int64_t bytes);

  // A scalar or a whole vector. Storing three lanes writes the fourth too.
  Typed load(ValueId pointer, const Type& type, Qualifiers qualifiers, Flags flags = {});
  void store(ValueId pointer, const Typed& value, Qualifiers qualifiers, Flags flags = {});

  void check(Kind kind, ValueId condition, std::optional<ValueId> value_at_fault = std::nullopt);

  // After a terminator, instructions go to a fresh unreachable block until `move_to`.
  void jump(BlockId target);
  void branch(ValueId condition, BlockId then, BlockId otherwise);
  void return_value(std::optional<ValueId> value);

 private:
  ValueId append(Instruction instruction);
  void terminate(Op op, std::initializer_list<ValueId> operands, std::initializer_list<BlockId> targets);

  Module& module_;
  Function& function_;
  BlockId block_ = 0;
  std::map<std::pair<Scalar, uint64_t>, ValueId> constants_;
};

}  // namespace clverify::ir
