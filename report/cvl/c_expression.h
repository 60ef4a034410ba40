// C expressions that know their type, and when they need brackets.
#pragma once

#include <string>
#include <string_view>

#include "report/cvl/c_names.h"

namespace clverify::report {

enum class Precedence : uint8_t { Postfix, Unary, Product, Sum, Bitwise, Comparison };

struct CExpression {
  std::string text;
  Precedence precedence = Precedence::Postfix;
  CType type;

  // As an operand that must bind at least so tightly.
  std::string within(Precedence loosest) const { return precedence > loosest ? "(" + text + ")" : text; }
};

CExpression cast(CTypes& types, const CExpression& operand, const CType& type);
CExpression literal(CTypes& types, const CType& type, uint64_t bits);  // of exactly that type

// Some bytes, reached from a variable by indices and members as far as its type has them, and by casts beyond that.
class CPlace {
 public:
  CPlace(CTypes& types, const CExpression& pointer);
  CPlace(CTypes& types, const std::string& variable, const ir::Type& type);

  void advance(const CExpression& index, uint64_t stride);
  void advance(int64_t bytes);

  const CExpression& address() const { return address_; }
  CExpression first_element();  // the address, as an array gives it
  CExpression access(ir::Scalar scalar, bool is_signed, bool is_volatile);

 private:
  uint64_t size() const { return address_.type.pointee != nullptr ? address_.type.pointee->size : 1; }
  void step(const CExpression& index);
  bool enter_part(uint64_t& offset);
  void view_as_bytes();

  CTypes* types_;
  CExpression address_;
  std::string lvalue_;
  bool is_in_struct_ = false;  // where C checks an index against the length of its array
};

}  // namespace clverify::report
