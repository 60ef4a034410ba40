#include "report/cvl/c_expression.h"

#include <fmt/format.h>

#include <cmath>

#include "ir/evaluate.h"

namespace clverify::report {
namespace {

CExpression float_literal(CTypes& types, const CType& type, uint64_t bits) {
  const unsigned width = ir::width_of(type.scalar);
  const double number = ir::to_double(bits, width);
  if (!std::isfinite(number)) {
    const CType integer{width == 16 ? ir::Scalar::I16 : width == 32 ? ir::Scalar::I32 : ir::Scalar::I64};
    return {fmt::format("$as({}, {})", literal(types, integer, bits).text, types.name_of(type)), Precedence::Postfix,
            type};
  }
  const std::string digits =
      width == 64 ? fmt::format("{:#}", number) : fmt::format("{:#}f", static_cast<float>(number));
  const CExpression written{digits, std::signbit(number) ? Precedence::Unary : Precedence::Postfix, type};
  return width == 16 ? cast(types, written, type) : written;
}

CExpression plain_number(int64_t number) {
  return {std::to_string(number), number < 0 ? Precedence::Unary : Precedence::Postfix};
}

}  // namespace

CExpression cast(CTypes& types, const CExpression& operand, const CType& type) {
  return {fmt::format("({}){}", types.name_of(type), operand.within(Precedence::Unary)), Precedence::Unary, type};
}

CExpression literal(CTypes& types, const CType& type, uint64_t bits) {
  if (ir::is_float(type.scalar)) return float_literal(types, type, bits);
  if (type.scalar == ir::Scalar::Pointer) return cast(types, {fmt::format("{}ul", bits)}, type);
  const unsigned width = ir::width_of(type.scalar);
  const bool is_least = type.is_signed && bits == uint64_t{1} << (width - 1);
  if (is_least && width >= 32) return {width == 32 ? "INT_MIN" : "LONG_MIN", Precedence::Postfix, type};
  CExpression number = type.is_signed ? plain_number(ir::to_signed(bits, width)) : CExpression{std::to_string(bits)};
  if (width < 32) return cast(types, number, type);
  number.text += fmt::format("{}{}", type.is_signed ? "" : "u", width == 64 ? "l" : "");
  number.type = type;
  return number;
}

CPlace::CPlace(CTypes& types, const CExpression& pointer)
    : types_(&types), address_(pointer), lvalue_(pointer.within(Precedence::Postfix) + "[0]") {}

CPlace::CPlace(CTypes& types, const std::string& variable, const ir::Type& type)
    : types_(&types),
      address_{"&" + variable, Precedence::Unary, {ir::Scalar::Pointer, false, &type}},
      lvalue_(variable) {}

void CPlace::step(const CExpression& index) {
  const std::string base = address_.within(Precedence::Postfix);
  address_.text = fmt::format("{} + {}", address_.within(Precedence::Sum), index.within(Precedence::Product));
  address_.precedence = Precedence::Sum;
  lvalue_ = is_in_struct_ ? fmt::format("({})[0]", address_.text) : fmt::format("{}[{}]", base, index.text);
}

// Goes into the element or member that holds the byte at `offset`, which becomes an offset in that.
bool CPlace::enter_part(uint64_t& offset) {
  const ir::Type* whole = address_.type.pointee;
  if (whole == nullptr) return false;
  if (CTypes::has_elements(*whole)) {
    const uint64_t index = offset / whole->element->size;
    address_ = {index == 0 ? lvalue_ : fmt::format("{} + {}", lvalue_, index),
                index == 0 ? Precedence::Postfix : Precedence::Sum, address_.type};
    address_.type.pointee = whole->element;
    lvalue_ += fmt::format("[{}]", index);
    offset %= whole->element->size;
    return true;
  }
  if (whole->kind != ir::TypeKind::Struct) return false;
  types_->name_of(*whole);  // which names its members
  for (const ir::Field& field : whole->fields) {
    if (!CTypes::is_member(field) || offset - field.offset >= field.type->size) continue;
    lvalue_ += "." + types_->member_name(field);
    address_ = {"&" + lvalue_, Precedence::Unary, address_.type};
    address_.type.pointee = field.type;
    is_in_struct_ = true;
    offset -= field.offset;
    return true;
  }
  return false;
}

void CPlace::view_as_bytes() {
  *this = {*types_, cast(*types_, first_element(), {ir::Scalar::Pointer, false, nullptr, address_.type.is_volatile})};
}

void CPlace::advance(const CExpression& index, uint64_t stride) {
  CPlace part = *this;
  for (uint64_t offset = 0; part.size() != stride && part.enter_part(offset);) {
  }
  if (part.size() == stride) {
    *this = std::move(part);
    return step(index);
  }
  view_as_bytes();
  if (stride == 1) return step(index);
  step({fmt::format("{} * {}l", index.within(Precedence::Product), stride), Precedence::Product});
}

void CPlace::advance(int64_t bytes) {
  if (size() == 0) view_as_bytes();
  const auto whole = static_cast<int64_t>(size());
  const int64_t count = bytes / whole - (bytes % whole < 0 ? 1 : 0);
  if (count != 0) step(plain_number(count));
  auto offset = static_cast<uint64_t>(bytes) - static_cast<uint64_t>(count) * size();
  while (offset != 0 && enter_part(offset)) {
  }
  if (offset == 0) return;
  view_as_bytes();
  step(plain_number(static_cast<int64_t>(offset)));
}

CExpression CPlace::first_element() {
  uint64_t offset = 0;
  if (lvalue_ == address_.text.substr(1) && address_.type.pointee->kind == ir::TypeKind::Array) enter_part(offset);
  return address_;
}

CExpression CPlace::access(ir::Scalar scalar, bool is_signed, bool is_volatile) {
  CPlace part = *this;
  for (uint64_t offset = 0; part.enter_part(offset);) {
  }
  const ir::Type* found = part.address_.type.pointee;
  CType type = found == nullptr ? CType{ir::Scalar::I8, true} : CType::of(*found);
  if (type.scalar == ir::Scalar::Bool) type.scalar = ir::Scalar::I8;
  if (type.scalar == ir::Scalar::Pointer) type = {ir::Scalar::Pointer};
  if (type.scalar == scalar && address_.type.is_volatile == is_volatile)
    return {part.lvalue_, Precedence::Postfix, type};
  if (type.scalar != scalar) type = {scalar, is_signed && !ir::is_float(scalar) && scalar != ir::Scalar::Pointer};
  return {fmt::format("*({}{}*){}", types_->name_of(type), is_volatile ? " volatile" : "",
                      first_element().within(Precedence::Unary)),
          Precedence::Unary, type};
}

}  // namespace clverify::report
