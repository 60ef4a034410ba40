// Types, members and values as users write them.
#include <fmt/format.h>

#include <cmath>

#include "ir/evaluate.h"
#include "ir/type.h"

namespace clverify::ir {
namespace {

std::string arithmetic_name(const Type& type) {
  constexpr const char* kNames[] = {"void", "bool", "char", "short", "int", "long", "half", "float", "double"};
  const bool is_unsigned = type.kind == TypeKind::Integer && !type.is_signed;
  return std::string(is_unsigned ? "u" : "") + kNames[static_cast<size_t>(type.scalar)];
}

std::string qualifier_words(Qualifiers qualifiers) {
  constexpr const char* kSpaces[] = {"", "global ", "local ", "constant ", ""};
  const bool says_const = qualifiers.is_const && qualifiers.space != Space::Constant;
  return fmt::format("{}{}{}{}", kSpaces[static_cast<size_t>(qualifiers.space)], says_const ? "const " : "",
                     qualifiers.is_volatile ? "volatile " : "", qualifiers.is_atomic ? "_Atomic " : "");
}

std::string base_name(const Type& type) {
  constexpr const char* kAccesses[] = {"read_only", "write_only", "read_write"};
  const char* access = kAccesses[static_cast<size_t>(type.access)];
  switch (type.kind) {
    case TypeKind::Vector:
      return to_string(*type.element) + std::to_string(type.count);
    case TypeKind::Struct:
      return type.name.empty() ? "struct {...}" : type.name;
    case TypeKind::Union:
      return type.name.empty() ? "union {...}" : type.name;
    case TypeKind::Image:
      return fmt::format("{} {}", access, type.name);
    case TypeKind::Pipe:
      return fmt::format("{} pipe {}", access, to_string(*type.element));
    case TypeKind::Sampler:
      return "sampler_t";
    case TypeKind::Opaque:
      return type.name;
    default:
      return arithmetic_name(type);
  }
}

bool leads_to_function(const Type& type) {
  return type.kind == TypeKind::Function || (type.element != nullptr && leads_to_function(*type.element));
}

// Parameters that lead to functions are cut short, since each level of those can double the text.
std::string parameter_list(const Type& function) {
  std::vector<std::string> parameters;
  parameters.reserve(function.fields.size() + 1);
  for (const Field& field : function.fields) {
    parameters.push_back(leads_to_function(*field.type) ? "(*)(...)" : to_string(*field.type));
  }
  if (function.is_variadic) parameters.emplace_back("...");
  return fmt::format("({})", fmt::join(parameters, ", "));
}

// C declares inside out: `declarator` is what stands around the name so far.
std::string declaration(const Type& type, const std::string& qualifiers, std::string declarator) {
  if (type.kind == TypeKind::Pointer) {
    return declaration(*type.element, qualifier_words(type.pointee), "*" + qualifiers + declarator);
  }
  if (type.kind != TypeKind::Array && type.kind != TypeKind::Function) {
    const bool needs_blank = !declarator.empty() && declarator.front() != '[';
    return qualifiers + base_name(type) + (needs_blank ? " " : "") + declarator;
  }
  if (declarator.starts_with('*')) declarator = "(" + declarator + ")";
  if (type.kind == TypeKind::Function) return declaration(*type.element, "", declarator + parameter_list(type));
  return declaration(*type.element, qualifiers,
                     fmt::format("{}[{}]", declarator, type.is_complete ? std::to_string(type.count) : ""));
}

// Of a union's members that hold the bytes, the one with the longest path names them most exactly.
std::string member_path(const Type& type, uint64_t offset, uint64_t size) {
  std::string best;
  for (const Field& field : type.fields) {
    const bool is_flexible = field.type->kind == TypeKind::Array && field.type->size == 0;
    if (offset < field.offset || (!is_flexible && offset + size > field.offset + field.type->size)) continue;
    std::string path = (field.name.empty() ? "" : "." + field.name) +
                       path_to(*field.type, static_cast<int64_t>(offset - field.offset), size);
    const bool fits_exactly = offset == field.offset && size == field.type->size;
    if (fits_exactly) return path;
    if (path.size() > best.size()) best = std::move(path);
  }
  return best;
}

std::string format_float(uint64_t bits, unsigned width) {
  const double value = to_double(bits, width);
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  const std::string text = width == 64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace

std::string to_string(const Type& type) { return declaration(type, "", ""); }

std::string path_to(const Type& type, int64_t offset, uint64_t size) {
  const bool is_whole = offset == 0 && size == type.size;
  if (type.kind == TypeKind::Array && type.element->size != 0 && (!is_whole || type.count <= 1)) {
    const auto stride = static_cast<int64_t>(type.element->size);
    const int64_t index = offset / stride - (offset % stride < 0 ? 1 : 0);
    return fmt::format("[{}]{}", index, path_to(*type.element, (offset % stride + stride) % stride, size));
  }
  if (is_whole || offset < 0) return "";
  if (type.kind != TypeKind::Vector) return member_path(type, static_cast<uint64_t>(offset), size);
  const uint64_t lane = static_cast<uint64_t>(offset) / type.element->size;
  if (size > type.element->size || lane >= type.count) return "";
  return type.count <= 4 ? fmt::format(".{}", "xyzw"[lane]) : fmt::format(".s{:x}", lane);
}

std::string format_value(const Type& lane_type, uint64_t bits) {
  const unsigned width = width_of(lane_type.scalar);
  if (is_float(lane_type.scalar)) return format_float(bits, width);
  if (lane_type.scalar == Scalar::Bool) return bits != 0 ? "true" : "false";
  if (lane_type.scalar == Scalar::Pointer) return bits == 0 ? "NULL" : fmt::format("{:#x}", bits);
  return lane_type.is_signed ? std::to_string(to_signed(bits, width)) : std::to_string(bits & mask_of(width));
}

}  // namespace clverify::ir
