#include "frontend/lower/types.h"

#include <fmt/core.h>

#include <bit>

#include "frontend/lower/conversions.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/records.h"

namespace clverify::frontend {
namespace {

using Step = ast::Derivation::Kind;

constexpr uint64_t kMaxTypeBytes = uint64_t{1} << 36;
constexpr size_t kMaxTypeDepth = 128;

void add_qualifiers(const Unit& unit, ir::Qualifiers& qualifiers, ast::WordSet words) {
  qualifiers.is_const |= words.has(Word::Const);
  qualifiers.is_volatile |= words.has(Word::Volatile);
  // A host has one thread, to which an atomic is a plain variable.
  qualifiers.is_atomic |= words.has(Word::Atomic) && (unit.dialect.is_opencl() || unit.dialect.is_cvl());
  if (words.has(Word::Global)) qualifiers.space = ir::Space::Global;
  if (words.has(Word::Local)) qualifiers.space = ir::Space::Local;
  if (words.has(Word::Constant)) qualifiers.space = ir::Space::Constant;
  if (words.has(Word::Private)) qualifiers.space = ir::Space::Private;
}

// Null if the words name no type.
const ir::Type* type_of_words(Unit& unit, ast::WordSet words) {
  if (words.has(Word::Void)) return unit.common.void_type;
  if (words.has(Word::Bool)) return unit.common.boolean;
  if (words.has(Word::Float)) return unit.types().floating(32);
  if (words.has(Word::Double)) return unit.types().floating(64);
  const bool is_signed = !words.has(Word::Unsigned);
  if (words.has(Word::Char)) return unit.types().integer(8, is_signed);
  if (words.has(Word::Short)) return unit.types().integer(16, is_signed);
  if (words.has(Word::Long)) return unit.types().integer(64, is_signed);
  if (!is_signed) return unit.types().integer(32, false);
  return words.has(Word::Int) || words.has(Word::Signed) ? unit.common.integer : nullptr;
}

QualifiedType named_type(Unit& unit, const ast::Specifiers& specifiers, std::string_view typedef_name) {
  if (specifiers.record != nullptr) return {resolve_record(unit, specifiers, typedef_name)};
  if (specifiers.enumeration != nullptr) return {resolve_enumeration(unit, specifiers)};
  if (specifiers.type_of != nullptr) {
    QualifiedType type = type_of(unit, *specifiers.type_of);
    if (specifiers.type_of->kind != ast::ExprKind::Type) type.qualifiers.space = ir::Space::Generic;
    return type;
  }
  if (specifiers.type_name == nullptr) return {};
  const Symbol* symbol = unit.symbols.find(*specifiers.type_name->name);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Type) {
    fail(specifiers.type_name->range, fmt::format("`{}` is not a type here", specifiers.type_name->text()));
  }
  return symbol->type;
}

const ir::Type* with_access(Unit& unit, const ir::Type* type, ast::WordSet words) {
  ir::ImageAccess access = words.has(Word::ReadOnly) ? ir::ImageAccess::ReadOnly : type->access;
  if (words.has(Word::WriteOnly)) access = ir::ImageAccess::WriteOnly;
  if (words.has(Word::ReadWrite)) access = ir::ImageAccess::ReadWrite;
  if (words.has(Word::Pipe)) return unit.types().pipe(type, access);
  return type->kind == ir::TypeKind::Image ? unit.types().image(type->name, access) : type;
}

void apply_attributes(Unit& unit, QualifiedType& type, std::span<const ast::Attribute> attributes) {
  type.alignment = std::max(type.alignment, requested_alignment(unit, attributes));
  for (const ast::Attribute& attribute : attributes) {
    if (attribute.name != "vector_size" && attribute.name != "ext_vector_type") continue;
    int64_t lanes = attribute.arguments.size() == 1 ? integer_constant(unit, *attribute.arguments[0]) : 0;
    const bool is_number = is_arithmetic(*type.type) && type.type->kind != ir::TypeKind::Bool;
    if (is_number && attribute.name == "vector_size") lanes /= static_cast<int64_t>(type.type->size);
    if (!is_number || lanes < 1 || lanes > 64 || (lanes != 3 && !std::has_single_bit(static_cast<uint64_t>(lanes)))) {
      fail(attribute.range, "a vector must have 1, 2, 3, 4, 8, 16, 32 or 64 numbers");
    }
    type.type = unit.types().vector(type.type, static_cast<unsigned>(lanes));
  }
}

const ir::Type* variable_length_array(Unit& unit, const ir::Type* element, ir::ValueId count, SourceRange range) {
  if (unit.dialect.is_opencl()) fail(range, "the length of an array must be a constant in OpenCL C");
  if (unit.is_at_file_scope()) fail(range, "the length of an array must be a constant outside functions");
  ir::Type* type = unit.types().fresh(ir::TypeKind::Array);
  type->element = element;
  type->is_complete = false;
  type->alignment = element->alignment;
  const ir::ValueId step = size_in_bytes(unit, *element, range);
  unit.runtime_sizes[type] = {unit.at(range).binary(ir::Op::Mul, count, step),
                              unit.body->is_scratch ? nullptr : unit.body};
  return type;
}

const ir::Type* array_type(Unit& unit, const ir::Type* element, const ast::Derivation& step) {
  const bool has_runtime_rows = unit.runtime_sizes.contains(element);
  if (element->kind == ir::TypeKind::Function || (!element->is_complete && !has_runtime_rows)) {
    fail(step.range, fmt::format("there can be no array of `{}`, whose size is unknown", ir::to_string(*element)));
  }
  if (step.size == nullptr) return unit.types().array(element, std::nullopt);
  const ir::ValueId count = as_index(unit, lower_expression(unit, *step.size));
  const std::optional<uint64_t> known = unit.builder().constant_value(count);
  if (!known || has_runtime_rows) return variable_length_array(unit, element, count, step.range);
  if (static_cast<int64_t>(*known) < 0) fail(step.range, "the length of this array is negative");
  const ir::Type* type = unit.types().array(element, *known);
  limit_size(type->size, step.range);
  return type;
}

// Earlier parameters are in scope, for `int a[n][n]`.
std::vector<ParameterInfo> resolve_parameters(Unit& unit, std::span<const ast::Parameter> parameters) {
  const BlockScope scope(unit);
  const Scratch scratch(unit);
  std::vector<ParameterInfo> resolved;
  for (const ast::Parameter& parameter : parameters) {
    const ast::Declarator& declarator = parameter.declared.declarator;
    const QualifiedType type =
        resolve_parameter(unit, resolve_specifiers(unit, parameter.declared.specifiers), declarator);
    if (type.type->kind == ir::TypeKind::Void) {
      if (parameters.size() == 1 && declarator.name == nullptr) break;
      fail(parameter.declared.specifiers.range, "a parameter cannot be `void`");
    }
    resolved.push_back({type, declarator.name, parameter.default_value});
    if (declarator.name != nullptr) unit.symbols.bind(*declarator.name->name, {Symbol::Kind::Local, type});
  }
  return resolved;
}

const ir::Type* function_returning(Unit& unit, QualifiedType result, const ast::Derivation& step) {
  if (result.type->kind == ir::TypeKind::Array || result.type->kind == ir::TypeKind::Function) {
    fail(step.range, "a function cannot return an array or a function");
  }
  if (result.qualifiers.space != ir::Space::Generic)
    unit.warn(step.range, "a return type cannot have an address space");
  for (const ast::Expr* name : step.arguments) {
    if (name->kind != ast::ExprKind::Name) fail(name->range, "expected a parameter's type here");
    if (unit.dialect.is_opencl() || unit.dialect.is_cpp()) {
      const std::string_view text = name->token->text();
      fail(name->range, fmt::format("`{}` is not a known type{}", text, missing_define_advice(text)));
    }
  }
  const bool has_prototype = step.kind == Step::Function || unit.dialect.is_opencl() || unit.dialect.is_cpp();
  return unit.program.function_type({result, resolve_parameters(unit, step.parameters), has_prototype},
                                    step.is_variadic);
}

}  // namespace

QualifiedType resolve_specifiers(Unit& unit, const ast::Specifiers& specifiers, std::string_view typedef_name) {
  QualifiedType type = named_type(unit, specifiers, typedef_name);
  const ir::Type* basic = type_of_words(unit, specifiers.words);
  if (basic != nullptr && type.type != nullptr)
    fail(specifiers.range, "this declaration names two types; is a `;` missing?");
  if (type.type == nullptr) type.type = basic;
  add_qualifiers(unit, type.qualifiers, specifiers.words);
  if (type.type == nullptr) {
    if (specifiers.words.has(Word::Auto)) return type;
    unit.warn(specifiers.range, "this declaration names no type, so it is `int`");
    type.type = unit.common.integer;
  }
  type.type = with_access(unit, type.type, specifiers.words);
  apply_attributes(unit, type, specifiers.attributes);
  return type;
}

QualifiedType apply_declarator(Unit& unit, QualifiedType type, const ast::Declarator& declarator) {
  const SourceRange range = declarator.name != nullptr ? declarator.name->range : unit.builder().range;
  if (type.type == nullptr) fail(range, "`auto` needs an initialiser");
  for (const ast::Derivation& step : declarator.derivations) {
    if (step.kind == Step::Pointer) {
      type = {unit.types().pointer(type.type, type.qualifiers)};
      add_qualifiers(unit, type.qualifiers, step.qualifiers);
    } else if (step.kind == Step::Reference) {
      if (!unit.dialect.is_cpp()) fail(step.range, "references are C++; pass a pointer instead");
      type.is_reference = true;
    } else if (step.kind == Step::Array) {
      type.type = array_type(unit, type.type, step);
    } else {
      type = {function_returning(unit, type, step)};
    }
    depth_of(unit, *type.type, range);
  }
  apply_attributes(unit, type, declarator.attributes);
  return type;
}

QualifiedType resolve_type(Unit& unit, const ast::TypeName& name) {
  unit.builder().range = name.specifiers.range;
  return apply_declarator(unit, resolve_specifiers(unit, name.specifiers), name.declarator);
}

QualifiedType resolve_parameter(Unit& unit, QualifiedType base, ast::Declarator declarator) {
  // The outermost length means nothing, so it need not be constant, even in a kernel.
  const bool is_array = !declarator.derivations.empty() && declarator.derivations.back().kind == Step::Array;
  if (is_array) declarator.derivations = declarator.derivations.first(declarator.derivations.size() - 1);
  QualifiedType type = apply_declarator(unit, base, declarator);
  if (is_array) return {unit.types().pointer(type.type, type.qualifiers)};
  const ir::Type* adjusted = decayed(unit, type);
  return type.is_reference || adjusted == type.type ? type : QualifiedType{adjusted};
}

const ir::Type* decayed(Unit& unit, const QualifiedType& type) {
  if (type.type->kind == ir::TypeKind::Array) return unit.types().pointer(type.type->element, type.qualifiers);
  return type.type->kind == ir::TypeKind::Function ? unit.types().pointer(type.type, {ir::Space::Generic}) : type.type;
}

const ast::Attribute* find_attribute(std::span<const ast::Attribute> attributes, std::string_view name) {
  for (const ast::Attribute& attribute : attributes) {
    if (attribute.name == name) return &attribute;
  }
  return nullptr;
}

uint32_t requested_alignment(Unit& unit, std::span<const ast::Attribute> attributes) {
  uint64_t largest = 0;
  for (const ast::Attribute& attribute : attributes) {
    if (attribute.name != "aligned") continue;
    uint64_t alignment = 16;
    if (!attribute.arguments.empty()) {
      const ast::Expr& argument = *attribute.arguments[0];
      alignment = argument.kind == ast::ExprKind::Type ? type_of(unit, argument).type->alignment
                                                       : static_cast<uint64_t>(integer_constant(unit, argument));
    }
    if (std::popcount(alignment) > 1 || alignment > (1U << 28))
      fail(attribute.range, "an alignment must be a power of two");
    largest = std::max(largest, alignment);
  }
  return static_cast<uint32_t>(largest);
}

bool has_runtime_size(const Unit& unit, const ir::Type& type) {
  return unit.runtime_sizes.contains(&type) || (type.element != nullptr && has_runtime_size(unit, *type.element));
}

size_t depth_of(Unit& unit, const ir::Type& type, SourceRange range) {
  size_t depth = 0;
  const ir::Type* inner = &type;
  for (; inner->element != nullptr; inner = inner->element) ++depth;
  if (const auto record = unit.type_depths.find(inner); record != unit.type_depths.end() && type.is_aggregate())
    depth += record->second;
  if (depth > kMaxTypeDepth) fail(range, fmt::format("this type nests deeper than the limit of {}", kMaxTypeDepth));
  return depth;
}

void limit_size(uint64_t bytes, SourceRange range) {
  if (bytes > kMaxTypeBytes) fail(range, fmt::format("this is larger than the limit of {} GiB", kMaxTypeBytes >> 30));
}

}  // namespace clverify::frontend
