#include "report/cvl/c_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "ir/c_writer.h"
#include "ir/primitives.h"

namespace clverify::report {
namespace {

bool is_reserved_name(std::string_view name) {
  constexpr std::string_view kNames[] = {"main",  "range", "item",      "work_items", "WORK_ITEMS", "uchar",   "ushort",
                                         "uint",  "ulong", "bool",      "half",       "size_t",     "wchar_t", "NULL",
                                         "linux", "unix",  "ptrdiff_t", "offsetof",   "CHAR_BIT"};
  const auto is_in = [&](const auto& names) {
    return std::find(std::begin(names), std::end(names), name) != std::end(names);
  };
  return is_in(kNames) || is_in(ir::primitives::kWorkItemQueries) || name.ends_with("_MIN") || name.ends_with("_MAX");
}

}  // namespace

std::string Identifiers::fresh(std::string_view wanted) {
  std::string stem;
  std::copy_if(wanted.begin(), wanted.end(), std::back_inserter(stem),
               [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); });
  if (stem.empty() || std::isalpha(stem.front()) == 0) stem.insert(0, "v");
  std::string name = stem;
  while (is_reserved_name(name) || !used_.insert(name).second)
    name = fmt::format("{}_{}", stem, ++last_numbers_[stem] + 1);
  return name;
}

CType CType::of(const ir::Type& type) {
  if (type.kind == ir::TypeKind::Image) return {ir::Scalar::Pointer, false, CTypes::texel()};
  if (type.kind == ir::TypeKind::Pipe) return {ir::Scalar::Pointer, false, type.element};
  if (type.kind != ir::TypeKind::Pointer) return {type.scalar, type.is_signed && !ir::is_float(type.scalar)};
  const bool has_size = type.element->size != 0 && type.element->kind != ir::TypeKind::Void;
  return {ir::Scalar::Pointer, false, has_size ? type.element : nullptr, type.pointee.is_volatile};
}

bool CTypes::has_elements(const ir::Type& type) {
  return (type.kind == ir::TypeKind::Array || type.kind == ir::TypeKind::Vector) && type.element->size != 0;
}

bool CTypes::is_member(const ir::Field& field) { return field.bit_width == 0 && field.type->size != 0; }

const ir::Type* CTypes::texel() {
  static const ir::Type kTexel{.kind = ir::TypeKind::Union, .size = 16};
  return &kTexel;
}

std::string CTypes::name_of(const CType& type) {
  if (type.scalar == ir::Scalar::Pointer)
    return (type.is_volatile ? "volatile " : "") + (type.pointee != nullptr ? name_of(*type.pointee) : "char") + "*";
  if (type.scalar == ir::Scalar::F16) return "half";
  return std::string(type.is_signed ? ir::signed_c_type_name(type.scalar) : ir::c_type_name(type.scalar));
}

std::string CTypes::name_of(const ir::Type& type) {
  if (&type == texel()) return std::string(ir::primitives::kTexel);
  if (type.kind == ir::TypeKind::Bool) return "uchar";
  if (!type.is_aggregate() && type.kind != ir::TypeKind::Vector)
    return name_of(type.scalar == ir::Scalar::Pointer ? CType{ir::Scalar::Pointer} : CType::of(type));
  if (const auto known = names_.find(&type); known != names_.end()) return known->second;
  if (!has_elements(type)) return names_[&type] = define_struct(type);
  const std::string element = name_of(*type.element);
  const std::string name =
      identifiers_.fresh(fmt::format("{}{}{}", element, type.kind == ir::TypeKind::Array ? "_x" : "", type.count));
  definitions_ += fmt::format("typedef {} {}[{}];\n", element, name, type.size / type.element->size);
  return names_[&type] = name;
}

std::string CTypes::define_struct(const ir::Type& type) {
  Identifiers members;
  std::string text;
  uint64_t end = 0;
  const auto pad_to = [&](uint64_t offset) {
    if (offset > end)
      text += fmt::format("  uchar {}[{}];\n", members.fresh(end == 0 ? "bytes" : "padding"), offset - end);
  };
  for (const ir::Field& field : type.fields) {
    if (type.kind != ir::TypeKind::Struct || !is_member(field)) continue;
    pad_to(field.offset);
    const std::string& name = member_names_[&field] = members.fresh(field.name.empty() ? "member" : field.name);
    text += fmt::format("  {};\n", declaration(*field.type, name));
    end = field.offset + field.type->size;
  }
  pad_to(type.size);
  std::string name = identifiers_.fresh(type.name.empty() ? "Record" : type.name.substr(type.name.rfind(' ') + 1));
  definitions_ += fmt::format("typedef struct __attribute__((packed)) {{\n{}}} {};\n", text, name);
  return name;
}

std::string CTypes::declaration(const ir::Type& type, const std::string& name) {
  if (type.kind != ir::TypeKind::Array) return name_of(type) + " " + name;
  return declaration(*type.element, fmt::format("{}[{}]", name, type.count));
}

}  // namespace clverify::report
