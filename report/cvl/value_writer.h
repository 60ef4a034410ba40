// Writes the instructions of a flattened kernel as C expressions, which compile to much the same instructions again.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/cvl/c_expression.h"
#include "report/cvl/inlining.h"

namespace clverify::report {

// A C variable that stands for a value, or whose address does.
struct CVariable {
  std::string name;
  CType type;
  const ir::Type* object = nullptr;  // its type, if the value is its address
};

class ValueWriter {
 public:
  // `given` has each Parameter and GlobalAddress. Throws InputError for what a .cvl program cannot say.
  ValueWriter(const ir::Function& kernel, Identifiers& identifiers, CTypes& types,
              std::map<ir::ValueId, CVariable> given);

  // For an instruction that is no phi or terminator; nothing if it needs no statement. Take blocks in order.
  std::optional<std::string> statement(ir::ValueId id);

  // Sets the phis of `to`, all at once.
  std::vector<std::string> assignments(ir::BlockId from, ir::BlockId to);

  std::string condition(ir::ValueId id, bool is_negated);
  std::string declarations();  // of the variables that were used so far

 private:
  const CVariable& variable(ir::ValueId id, const CType& usual);
  void declare_object(ir::ValueId id);
  bool reads(ir::ValueId id, ir::ValueId phi) const;
  std::string assignment(const CVariable& target, ir::ValueId source);

  CExpression value(ir::ValueId id);
  CExpression value_as(ir::ValueId id, const CType& type);
  CExpression integer(ir::ValueId id, bool is_signed);
  std::string exact(ir::ValueId id);
  std::string loose(ir::ValueId id, const CType& type);
  CExpression index(ir::ValueId id);
  CPlace place(ir::ValueId pointer);
  CPlace advanced(const ir::Instruction& addition);

  CExpression compute(ir::ValueId id);
  CExpression arithmetic(const ir::Instruction& instruction);
  CExpression comparison(const ir::Instruction& instruction, bool is_negated);
  CExpression negation(ir::ValueId id);
  CExpression conversion(const ir::Instruction& instruction);
  CExpression math(const ir::Instruction& instruction);

  // In primitive_writer.cpp.
  CExpression primitive(const ir::Instruction& instruction);
  CExpression atomic(const ir::Instruction& instruction);
  CExpression collective(const ir::Instruction& instruction);
  std::string check(const ir::Instruction& instruction);
  std::string address(ir::ValueId pointer) { return value(pointer).text; }
  [[noreturn]] void refuse(const ir::Instruction& instruction) const;

  const ir::Function& kernel_;
  const Inlining inlining_;
  Identifiers& identifiers_;
  CTypes& types_;
  std::map<ir::ValueId, CVariable> variables_;
  std::vector<std::string> objects_;                         // declarations
  std::map<std::string, std::vector<std::string>> scalars_;  // names, by type
  unsigned unnamed_ = 0;
};

}  // namespace clverify::report
